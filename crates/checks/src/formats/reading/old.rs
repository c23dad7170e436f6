//! Which object of a file's previous version a new one is an update of, for its owner's rules on updates. What the
//! change does to the cluster is found by the engine, which takes that version for a base.

use super::found::Reading;
use crate::formats::doc::{Doc, Format, item_doc};
use crate::rules::NOT_COMPARED;
use netvet_base::limits::Exceeded;
use netvet_base::source::yaml::{self, Cause, Parser};
use netvet_base::source::{File, Object, Place, Purpose, Tree, paste};
use std::collections::HashMap;
use std::rc::Rc;

const KUBEADM: &str = "ClusterConfiguration";

pub struct OldObjects<'t> {
    by_kind_and_name: HashMap<(&'t str, &'t str), Vec<Doc<'t>>>,
}

/// Why an object has no old version.
#[derive(Clone, Copy)]
pub enum Unpaired {
    Absent,
    Ambiguous,
}

impl<'t> OldObjects<'t> {
    pub fn new(trees: &'t [Tree<'t>], input: &'t File, path: &'t str) -> OldObjects<'t> {
        let mut by_kind_and_name: HashMap<_, Vec<Doc<'t>>> = HashMap::new();
        for root in trees.iter().map(Tree::root) {
            let items = root.key("items").or(root).items();
            for object in if items.is_empty() { vec![root] } else { items } {
                let doc = item_doc(object, path).unwrap_or_else(|| Doc::new(object, path).with_type_of(input));
                by_kind_and_name.entry(kind_and_name(&doc)).or_default().push(doc);
            }
        }
        OldObjects { by_kind_and_name }
    }

    pub fn find(&self, new: &Doc<'_>, format: &Format) -> Result<Doc<'t>, Unpaired> {
        let by_kind_and_name: &HashMap<(&str, &str), Vec<Doc<'t>>> = &self.by_kind_and_name;
        let key = kind_and_name(new);
        let mut candidates = by_kind_and_name.get(&key).cloned().unwrap_or_default();
        // Kinds such as `Cluster` belong to several formats, so the old object must not be another's.
        candidates
            .retain(|old| key.0 == KUBEADM || old.format().is_none_or(|old_format| std::ptr::eq(old_format, format)));
        if !new.name.is_empty()
            && let Some(&same) = candidates
                .iter()
                .rfind(|old| old.identity() == new.identity() && has_namespace(old) == has_namespace(new))
        {
            return Ok(same);
        }
        // A manifest with no namespace goes to whichever one it is applied in.
        candidates.retain(|old| !has_namespace(old) || !has_namespace(new));
        match candidates[..] {
            [] => Err(Unpaired::Absent),
            [only] => Ok(only),
            _ => candidates
                .into_iter()
                .find(|old| !new.name.is_empty() && old.identity() == new.identity())
                .ok_or(Unpaired::Ambiguous),
        }
    }
}

/// A live cluster keeps its kubeadm file in a ConfigMap, so the two are versions of one thing.
fn kind_and_name<'t>(doc: &Doc<'t>) -> (&'t str, &'t str) {
    if doc.kind == KUBEADM || doc.is_config_map_with(KUBEADM) { (KUBEADM, "") } else { (doc.kind, doc.name) }
}

fn has_namespace(doc: &Doc<'_>) -> bool {
    let namespace = doc.get("metadata.namespace");
    !doc.is_cluster_scoped() && !namespace.is_blank() && !namespace.is_templated()
}

impl Reading {
    /// The documents of a file's previous version.
    pub(super) fn old_documents<'t>(&mut self, input: &'t File, file: usize) -> Vec<Tree<'t>> {
        let Some(old) = &input.old else { return Vec::new() };
        let mut trees = Vec::new();
        for region in paste::regions(old).into_iter().filter(|region| !region.is_surrounding) {
            let (read, error) = yaml::read_all(Parser::new(old, region.span, input.literal));
            trees.extend(read);
            if let Some(Cause::Limit(what)) = error.map(|error| error.cause) {
                self.exceed(Exceeded(format!("in the old version, {what}")));
            }
        }
        for (document, tree) in trees.iter().enumerate() {
            tree.set_object(Rc::new(Object { file, document, is_old: true, ..Object::default() }));
        }
        trees
    }

    /// Keeps the place of what is no object, if either side of an update has it.
    pub(super) fn note_setup(&mut self, input: &File, place: impl FnOnce() -> Place) {
        if input.old.is_some() || input.purpose == Purpose::Base {
            self.setups.push(place());
        }
    }

    /// Says that part of an update was checked as if it were new.
    pub(super) fn report_unpaired(&mut self, name: &str, place: &Place, why: Unpaired) {
        let cause = match why {
            Unpaired::Absent => "has no old version",
            Unpaired::Ambiguous => "could be an update of several old objects",
        };
        self.findings.add(&NOT_COMPARED, place, format!("{name} {cause}, so it was checked as new"));
    }
}
