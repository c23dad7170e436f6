//! The ranges that seem to be a cluster's, in files of which no format took a range.

use crate::plan::{Duty, Fact, Statement};
use netvet_base::source::{Purpose, first_cluster_range};
use netvet_deploy::{Repository, Resolution};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// The first of its file.
pub struct UnreadRange {
    pub file: usize,
    pub key: String,
    pub span: Range<usize>,
}

pub fn find(repository: &Repository<'_>, resolution: &Resolution<'_>, statements: &[Statement]) -> Vec<UnreadRange> {
    let mut read = HashSet::new();
    for statement in statements.iter().filter(|statement| speaks_of_ranges(statement)) {
        read.extend(statement.layers.iter().map(|&(file, _)| file).chain([statement.file]));
    }
    let first_of = |file| {
        let (key, span) = first_cluster_range(&repository.file(file).text)?;
        (!is_schema(&repository.file(file).text)).then(|| UnreadRange { file, key: key.into(), span })
    };
    let is_unread = |file: &usize| !read.contains(file) && repository.file(*file).purpose == Purpose::Input;
    let mut unread: Vec<_> = repository.all().filter(is_unread).filter_map(first_of).collect();
    let dropped = dropped(&unread, resolution);
    unread.retain(|range| !dropped.contains_key(&range.file));
    unread
}

/// Its defaults and examples set nothing.
fn is_schema(text: &str) -> bool {
    let starts_a_line = |key: &&str| text.lines().any(|line| line.starts_with(key));
    ["\"swagger\":", "\"openapi\":", "openAPIV3Schema", "json-schema.org/"].iter().any(|sign| text.contains(sign))
        || ["swagger:", "openapi:"].iter().any(starts_a_line)
}

fn speaks_of_ranges(statement: &Statement) -> bool {
    let does = |fact: &Fact| match fact {
        Fact::Service(_) | Fact::Address(_) => false,
        Fact::Copied(copy) => copy.duty != Duty::Unknown,
        _ => true,
    };
    statement.declares() || statement.facts.iter().any(does)
}

/// Those that Kustomize took and did not pass on, as when a patch replaces them. They were read, and set nothing.
fn dropped(unread: &[UnreadRange], resolution: &Resolution<'_>) -> HashMap<usize, Range<usize>> {
    let built = unread.iter().filter(|range| resolution.is_built(range.file));
    let mut dropped: HashMap<_, _> = built.map(|range| (range.file, range.span.clone())).collect();
    let mut seen = HashSet::new();
    let items = resolution.deployments.iter().flat_map(|deployment| &deployment.items);
    for value in items.flat_map(|item| item.body.values()) {
        if dropped.is_empty() || !seen.insert(value.id()) {
            continue;
        }
        value.with_scalars(&mut |scalar| {
            let place = scalar.str().contains('/').then(|| scalar.place())?;
            if place.span.contains(&dropped.get(&place.object.file)?.start) {
                dropped.remove(&place.object.file);
            }
            None
        });
    }
    dropped
}
