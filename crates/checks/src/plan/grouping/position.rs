//! Where a bundle stands: which environment it is for, and whether it is in use at all.

use crate::plan::{Bundle, Fact, Statement};
use netvet_base::paths::{Paths, application_of, canonical};
use std::collections::HashMap;

/// What its file's path says, unless its tool or the user knows better.
pub struct Position {
    /// Its folders and its file's stem, outermost first, each as `canonical` spells it.
    pub parts: Vec<String>,
    /// The one of several clusters or stages that it is for.
    pub environment: Option<String>,
    /// The environment is the name of a cluster, and not only of a variant.
    pub names_a_cluster: bool,
    /// A sample, test data or an archive.
    pub is_aside: bool,
    /// How many of its folders lead to the outermost that makes it so, that one included.
    pub aside_depth: usize,
}

/// `is_listed` tells the files that the user's settings put in a cluster.
pub fn of_all(
    bundles: &[Bundle],
    statements: &[Statement],
    paths: &Paths<'_>,
    is_listed: &dyn Fn(usize) -> bool,
) -> Vec<Position> {
    let of_bundle = |bundle: &Bundle| {
        let path = paths.classification(bundle.file);
        let (environment, folder) =
            (path.environment.as_ref(), path.aside.as_ref().and_then(|aside| aside.folder.as_ref()));
        Position {
            parts: path.parts.clone(),
            environment: bundle.target.as_deref().map(canonical).or_else(|| Some(environment?.name.clone())),
            names_a_cluster: bundle.target.is_some() || environment.is_some_and(|environment| environment.is_cluster),
            is_aside: path.aside.is_some() && !is_listed(bundle.file),
            aside_depth: folder.map_or(path.parts.len() - 1, |folder| folder.matches('/').count()),
        }
    };
    let mut positions: Vec<Position> = bundles.iter().map(of_bundle).collect();
    for overlay in overlays_of_one_base(bundles, statements, paths) {
        let position = &mut positions[overlay];
        position.environment = position.environment.take().or_else(|| position.parts.iter().rev().nth(1).cloned());
    }
    positions
}

/// Deployments that each make something of the same file are for different clusters, whatever they are called.
/// Applications may share a component, though, if it holds nothing of which a cluster has one.
fn overlays_of_one_base(bundles: &[Bundle], statements: &[Statement], paths: &Paths<'_>) -> Vec<usize> {
    let application = |bundle: &Bundle| application_of(&paths.all()[bundle.file]);
    let mut first_user = HashMap::new();
    let mut overlays = Vec::new();
    for (index, bundle) in bundles.iter().enumerate().filter(|(_, bundle)| bundle.tool.is_some() && !bundle.is_unused) {
        for statement in
            bundle.statements.iter().map(|&at| &statements[at]).filter(|statement| !statement.facts.is_empty())
        {
            let first = *first_user.entry(statement.file).or_insert(index);
            let are_two_applications =
                application(&bundles[first]).zip(application(bundle)).is_some_and(|(a, b)| a != b);
            let is_component =
                are_two_applications && !statement.declares() && !statement.facts.iter().any(Fact::is_central);
            if bundles[first].file != bundle.file && bundles[first].tool == bundle.tool && !is_component {
                overlays.extend([first, index]);
            }
        }
    }
    overlays
}
