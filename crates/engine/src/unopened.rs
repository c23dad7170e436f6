//! Files that lie beside the input and are no part of it. A copy of a range in one of them stops a move.

use netvet_base::net::mention::{Mention, mentions};
use netvet_base::source::Locator;
use std::collections::HashSet;
use std::rc::Rc;

/// Finds them. It is asked only once a move is otherwise possible.
pub type Search<'s> = &'s dyn Fn() -> Rc<[Unopened]>;

/// For a caller that has given all that it has.
pub const NOTHING: Search<'static> = &|| Rc::new([]);

pub struct Unopened {
    pub(crate) name: String,
    /// The first mention of each address or range, with its line. `None` if the file could not be read.
    pub(crate) mentions: Option<(Vec<Mention>, Vec<usize>)>,
}

impl Unopened {
    /// `None` if the text holds no address.
    pub fn of(name: &str, text: &str) -> Option<Unopened> {
        let (mut seen, mut locator) = (HashSet::new(), Locator::new(text));
        let found: Vec<Mention> =
            mentions(text).filter(|mention| seen.insert((mention.address, mention.cidr.prefix()))).collect();
        let lines = found.iter().map(|mention| locator.position(mention.span.start).line).collect();
        (!found.is_empty()).then(|| Unopened { name: name.into(), mentions: Some((found, lines)) })
    }

    pub fn unreadable(name: &str) -> Unopened {
        Unopened { name: name.into(), mentions: None }
    }
}
