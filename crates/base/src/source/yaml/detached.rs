//! Documents that were parsed on another thread. A tree cannot leave its thread, since it shares its places.

use super::Parser;
use crate::source::decoded::Decoded;
use crate::source::layout::Node;
use crate::source::{Field, File, Tree, Type, paste, range_of};
use std::ops::Range;

pub struct Detached {
    nodes: Vec<Node>,
    decoded: Vec<Decoded>,
    tags: Vec<(u32, Range<usize>)>,
    is_templated: bool,
    /// What `Parser::last_span` said of it.
    pub span: Range<usize>,
}

impl Detached {
    /// The documents of a file that every reader takes alike: it is all one stream, with no error and no list of objects.
    pub fn all_of(file: &File) -> Option<Vec<Detached>> {
        if file.item_type.is_some() || paste::regions(&file.text).len() > 1 {
            return None;
        }
        let (mut parser, mut documents) = (Parser::new(&file.text, 0..file.text.len(), file.literal), Vec::new());
        let mut has_objects = false;
        while let Some(document) = parser.next_document(&mut |item: Field<'_>| {
            has_objects |= item.tree().root().type_of() != Type::List || item.key("kind").is_present();
            false
        }) {
            let tree = document.ok()?;
            let tags = tree.tags.iter().map(|(&id, tag)| (id, range_of(&file.text, tag))).collect();
            let (is_templated, span) = (tree.is_partial(), parser.last_span());
            documents.push(Detached { nodes: tree.nodes, decoded: tree.decoded, tags, is_templated, span });
        }
        (!has_objects).then_some(documents)
    }

    /// `file` is the one that it is of.
    pub fn into_tree(self, file: &File) -> Tree<'_> {
        let mut tree = Tree::new(&file.text, None, file.literal);
        (tree.nodes, tree.decoded) = (self.nodes, self.decoded);
        for (id, span) in self.tags {
            tree.tags.insert(id, &file.text[span]);
        }
        if self.is_templated {
            tree.set_templated();
        }
        tree
    }
}
