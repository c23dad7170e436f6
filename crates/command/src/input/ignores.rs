//! Patterns in the syntax of `.gitignore`, each set relative to its folder.

use super::read;
use crate::host::Kind;
use crate::locations::{ancestors, contains};
use crate::session::Session;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::rc::Rc;

#[derive(Clone)]
pub struct Layer {
    /// Absolute, with its final slash.
    folder: String,
    patterns: Rc<Gitignore>,
}

impl Layer {
    /// A malformed pattern matches nothing, as in git.
    pub fn new<'p>(folder: &str, patterns: impl Iterator<Item = &'p str>) -> Layer {
        let mut builder = GitignoreBuilder::new(".");
        for pattern in patterns {
            builder.add_line(None, pattern).ok();
        }
        Layer { folder: folder.into(), patterns: Rc::new(builder.build().unwrap_or_else(|_| Gitignore::empty())) }
    }

    /// That of an ignore file in an absolute folder, if it can be read.
    pub fn of_file(session: &Session<'_>, folder: &str, name: &str) -> Option<Layer> {
        let path = [folder, name].concat();
        session.host.metadata(&path).ok().filter(|metadata| metadata.kind == Kind::File)?;
        Some(Layer::new(folder, read::text(session.host, &path).ok()?.lines()))
    }

    /// Whether it ignores an absolute folder, or one above that.
    pub fn hides(&self, folder: &str) -> bool {
        ancestors(folder).any(|above| is_ignored(std::slice::from_ref(self), above))
    }
}

/// The layers that reach a folder from above, nearest first: up to the top of the git checkout, or outside one, up to
/// the working folder.
pub fn gitignores_above(session: &Session<'_>, folder: &str) -> Vec<Layer> {
    let checkout = ancestors(folder).find(|above| session.exists(&[above, ".git"].concat()));
    let top = checkout.unwrap_or(session.here.path());
    let above = ancestors(folder).skip(1).filter(|above| contains(top, above));
    let private = checkout.and_then(|top| Layer::of_file(session, top, ".git/info/exclude"));
    above.filter_map(|above| Layer::of_file(session, above, ".gitignore")).chain(private).collect()
}

/// The first layer with an opinion decides. The path is absolute, and a folder's ends in a slash.
pub fn is_ignored(layers: &[Layer], path: &str) -> bool {
    let opinion = |layer: &Layer| {
        let name = path.strip_prefix(&layer.folder).filter(|name| !name.is_empty())?;
        match layer.patterns.matched(name.trim_end_matches('/'), name.ends_with('/')) {
            Match::None => None,
            decided => Some(decided.is_ignore()),
        }
    };
    layers.iter().find_map(opinion).unwrap_or(false)
}
