//! A value as one tree, which formats read like any other. Each node remembers where it came from.

use super::{Key, Shape, Value};
use crate::limits::{self, Exceeded};
use crate::source::layout::{Kind, LAYERED, NONE, Node, Origin, Source};
use crate::source::{Field, Place, Tree};

impl Source<'_> {
    pub fn text(&self) -> &str {
        match self {
            Source::Written(field) => field.tree().value(field.id()),
            Source::Spliced(splice) => splice.as_str(),
            Source::Key(name) => name,
            Source::Changed(_) | Source::Placed(_) => "",
        }
    }

    pub fn place(&self) -> Place {
        match self {
            Source::Written(field) | Source::Changed(field) => field.place(),
            Source::Spliced(splice) => splice.place(0..splice.as_str().len()),
            Source::Placed(place) => place.with_span(place.span.clone(), false),
            Source::Key(_) => Place::nowhere(),
        }
    }
}

impl<'t> Value<'t> {
    pub fn flatten(&self) -> Result<Tree<'t>, Exceeded> {
        let mut tree = Tree::new("", None, false);
        self.write(&mut tree, NONE, 0)?;
        Ok(tree)
    }

    fn write(&self, tree: &mut Tree<'t>, parent: u32, depth: usize) -> Result<u32, Exceeded> {
        // Shared parts are written out once for each use, so a small value can stand for a vast one.
        if depth > limits::NESTING || tree.nodes.len() > limits::VALUES {
            return Err(Exceeded("a document resolves to more than 2,000,000 values, or 200 levels".into()));
        }
        let used_at = self.used_at.clone();
        let id = match &self.shape {
            Shape::Absent => push(tree, Kind::Plain, parent, Source::Placed(Place::nowhere()), None),
            Shape::Written(field) => copy(tree, *field, parent, used_at),
            Shape::Text(splice) => {
                let kind = if splice.is_plain { Kind::Plain } else { Kind::Quoted };
                let id = push(tree, kind, parent, Source::Spliced(splice.clone()), used_at);
                tree.nodes[id as usize].opaque = splice.opaque.is_some();
                id
            }
            Shape::List(list) => {
                let id = push(tree, Kind::List, parent, list.source.clone(), used_at);
                for (index, item) in (0..).zip(self.items().iter().filter(|item| item.is_present())) {
                    let item = item.write(tree, id, depth + 1)?;
                    tree.nodes[item as usize].index = index;
                }
                tree.close(id);
                id
            }
            Shape::Map(map) => {
                let id = push(tree, Kind::Map, parent, map.source.clone(), used_at);
                for (key, value) in self.entries().into_iter().filter(|(_, value)| value.is_present()) {
                    match key {
                        Key::Written(text) => copy(tree, text.field(), id, None),
                        Key::Spliced(splice) => push(tree, Kind::Quoted, id, Source::Spliced(splice), None),
                        Key::Made(name) => push(tree, Kind::Quoted, id, Source::Key(name), None),
                    };
                    value.write(tree, id, depth + 1)?;
                }
                tree.close(id);
                id
            }
        };
        if matches!(tree.node(id).kind, Kind::Map | Kind::List) && !tree.is_partial() {
            tree.replace_partial(self.partial());
        }
        Ok(id)
    }
}

fn push<'t>(tree: &mut Tree<'t>, kind: Kind, parent: u32, source: Source<'t>, used_at: Option<Place>) -> u32 {
    let id = tree.push(kind, 0..0, parent);
    tree.nodes[id as usize].decoded = LAYERED;
    tree.origins.push(Origin { source, used_at });
    id
}

/// Appends a written value, with all that is in it.
fn copy<'t>(tree: &mut Tree<'t>, field: Field<'t>, parent: u32, used_at: Option<Place>) -> u32 {
    let (from, first, id) = (field.tree(), field.id(), tree.nodes.len() as u32);
    for original in first..from.node(first).after {
        let node = *from.node(original);
        let parent = if original == first { parent } else { node.parent - first + id };
        tree.nodes.push(Node { parent, after: node.after - first + id, decoded: LAYERED, ..node });
        tree.origins.push(Origin { source: Source::Written(Field::at(from, original)), used_at: used_at.clone() });
    }
    id
}
