//! What Flux, Argo CD and Fleet share: objects that name folders, which hold further such objects.
//!
//! A root is what somebody applies by hand. It is found by elimination: nothing else that is in sight leads to it.

mod census;
mod checkout;
mod passed_by;
mod root;
mod tree;

pub use census::Census;
pub use checkout::{Checkout, Reference};
pub use root::{Holders, Root};
pub use tree::{Destination, Tree, Unit, identity, merge};

use crate::kustomize::{Build, Builder};
use netvet_base::limits::Exceeded;
use netvet_base::order::Order;
use netvet_deploy::{Repository, Resolution};
use passed_by::PassedBy;
use std::collections::{HashMap, HashSet};

/// Follows a tool's objects from what a root holds.
pub type Follow<'f, 't> = &'f dyn Fn(&mut Builder<'_, 't>, &Root, Build<'t>) -> Result<Vec<Unit<'t>>, Exceeded>;

/// The tree of each candidate that is a root. It claims the files that they use, and marks those that they pass by.
pub fn walk<'t>(
    repository: &Repository<'t>,
    resolution: &mut Resolution<'t>,
    holders: &Holders,
    mut candidates: Vec<Root>,
    follow: Follow<'_, 't>,
) -> Result<Vec<Tree<'t>>, Exceeded> {
    candidates.order_by_key(|root| (!root.is_declared, repository.path(root.file).matches('/').count(), root.file));
    candidates.dedup_by_key(|root| root.file);
    // A candidate that proves to be no root may have led to files that nothing applies, so the walk starts afresh.
    let (builder, mut trees) = loop {
        let mut builder = Builder::new(repository);
        let (trees, mistaken) = walk_in_order(repository, &mut builder, &candidates, follow)?;
        if mistaken.is_empty() {
            break (builder, trees);
        }
        candidates.retain(|root| !mistaken.contains(&root.file));
    };
    let passed_by = PassedBy::new(repository, &builder, holders, &trees);
    for tree in &mut trees {
        tree.is_unused = passed_by.is_root(&tree.root);
    }
    for file in passed_by.files(&trees) {
        if !resolution.is_claimed(file) {
            resolution.mark_unused(file);
        }
    }
    builder.finish(resolution);
    Ok(merge(repository, trees, |tree| (repository.folder(tree.root.file), tree.root.is_declared)))
}

/// The trees of the candidates that no earlier one reaches, and the candidates that were walked by mistake.
fn walk_in_order<'t>(
    repository: &Repository<'t>,
    builder: &mut Builder<'_, 't>,
    candidates: &[Root],
    follow: Follow<'_, 't>,
) -> Result<(Vec<Tree<'t>>, HashSet<usize>), Exceeded> {
    let (mut trees, mut reached, mut mistaken) = (Vec::new(), HashSet::new(), HashSet::new());
    let mut walked: HashMap<usize, &Root> = HashMap::new();
    for root in candidates {
        if reached.contains(&root.file) {
            continue;
        }
        let seed = repository.attempt(root.file, || root.build(builder, repository))?;
        trees.push(Tree {
            root: root.clone(),
            units: repository.attempt(root.file, || follow(builder, root, seed))?,
            is_unused: false,
        });
        for file in builder.take_entered() {
            // What leads to a declared root is a copy of it, or a template for it.
            mistaken.extend(walked.get(&file).map(|earlier| if earlier.is_declared { root.file } else { file }));
            reached.insert(file);
        }
        walked.insert(root.file, root);
    }
    Ok((trees, mistaken))
}

/// Whether a revision is a version's tag: that of a project's stock manifests, which hold none of the user's addresses.
pub fn is_release(revision: &str) -> bool {
    revision.split('.').count() > 1 && revision.contains(|c: char| c.is_ascii_digit())
}
