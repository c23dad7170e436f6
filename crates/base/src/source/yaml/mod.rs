//! YAML as kubectl and Ansible read it, JSON included, in one pass over the bytes.
//!
//! The reader is netvet's own for three reasons: a general one takes a quarter of the module's size budget, differs
//! from kubectl exactly where IPv6 is written unquoted, and cannot step over templates. A property test holds it
//! against `granit-parser`.

mod block;
mod cursor;
mod detached;
mod flow;
mod scalar;
#[cfg(test)]
mod tests;
pub mod writer;

pub use detached::Detached;

use super::layout::{Kind, NONE, Node};
use super::template::{self, Scanner};
use super::{Field, Text, Tree, line_at};
use crate::limits;
use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Syntax(&'static str),
    /// A tab is used to indent, at the start of a line or behind a dash.
    Tab,
    /// Text follows `---` with nothing between.
    Separator,
    /// A no-break space or the like stands where punctuation belongs.
    Stray,
    Limit(&'static str),
}

impl Cause {
    pub fn describe(self) -> &'static str {
        match self {
            Cause::Syntax(message) | Cause::Limit(message) => message,
            Cause::Tab => "a tab stands where YAML allows only spaces",
            Cause::Separator => "only a comment may follow `---` on its line",
            Cause::Stray => "a typographic character stands where YAML needs a plain one",
        }
    }
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub at: usize,
    pub cause: Cause,
    /// The document that was given up.
    pub span: Range<usize>,
    /// The document holds templates, so it may well be sound once they are filled in.
    pub is_templated: bool,
}

/// Offered each item of a top-level list as soon as it is read. An item that is taken is released, which keeps
/// the memory for a dump of any size to that of one object.
pub type ItemSink<'s> = &'s mut dyn FnMut(Field<'_>) -> bool;

/// Reads the documents of a stream one by one.
pub struct Parser<'t> {
    tree: Tree<'t>,
    /// The text, up to the end of the stream.
    bytes: &'t [u8],
    at: usize,
    line_start: usize,
    /// Where the last line with content has its first token.
    line_content: usize,
    /// The indentation of the whole stream, as pasted from an indented block.
    margin: usize,
    depth: usize,
    anchors: HashMap<String, usize>,
    /// Nodes below this are kept, since an alias may still ask for them.
    last_anchor: usize,
    aliased: usize,
    templates: Scanner,
    /// How many template conditions and loops are open.
    conditions: i32,
    is_templated: bool,
    is_json: bool,
    failure: (usize, Cause),
    document_start: usize,
}

/// The cause is kept in the parser, so that results stay small on the hot path.
struct Failed;
type Parsed<T = ()> = Result<T, Failed>;

#[derive(Clone, Copy, Default)]
struct Properties<'t> {
    anchor: Option<&'t str>,
    tag: Option<&'t str>,
}

impl Properties<'_> {
    fn is_empty(self) -> bool {
        self.anchor.is_none() && self.tag.is_none()
    }
}

/// A blank, a line end, or the zero that stands for the end of the text.
#[inline(always)]
fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | 0)
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str, span: Range<usize>, literal: bool) -> Parser<'t> {
        Parser::over(Tree::new(text, None, literal), span)
    }

    /// Reads the documents that are written in a scalar.
    pub fn within(host: Text<'t>) -> Parser<'t> {
        Parser::over(Tree::new(host.as_str(), Some(host), host.is_literal()), 0..host.len())
    }

    fn over(tree: Tree<'t>, span: Range<usize>) -> Parser<'t> {
        let mut contents = tree.text[span.clone()].split('\n').filter(|line| !line.trim_start().starts_with('#'));
        let first = contents.find(|line| !line.trim_start().is_empty()).unwrap_or("");
        Parser {
            bytes: &tree.text.as_bytes()[..span.end],
            at: span.start,
            line_start: span.start,
            line_content: span.start,
            margin: first.bytes().take_while(|&byte| byte == b' ').count(),
            depth: 0,
            anchors: HashMap::new(),
            last_anchor: 0,
            aliased: 0,
            templates: Scanner::new(!tree.literal),
            conditions: 0,
            is_templated: false,
            is_json: false,
            failure: (0, Cause::Tab),
            document_start: span.start,
            tree,
        }
    }

    /// The next document that is not empty. After an error, reading goes on with the one that follows.
    pub fn next_document(&mut self, sink: ItemSink<'_>) -> Option<Result<Tree<'t>, SyntaxError>> {
        (self.depth, self.last_anchor, self.is_templated) = (0, 0, false);
        self.anchors.clear();
        self.document_start = self.at;
        let outcome = self.document(sink);
        let fresh = Tree::new(self.tree.text, self.tree.host, self.tree.literal);
        let tree = std::mem::replace(&mut self.tree, fresh);
        match outcome {
            Ok(found) => found.then_some(Ok(tree)),
            Err(Failed) => {
                let (at, cause) = self.failure;
                self.skip_to_marker();
                let is_templated = !tree.literal && (tree.is_partial() || self.may_be_filled_in(at));
                Some(Err(SyntaxError { at, cause, span: self.last_span(), is_templated }))
            }
        }
    }

    /// Whether templates could account for the failure at `at`, in the document that was read last.
    fn may_be_filled_in(&self, at: usize) -> bool {
        let document = String::from_utf8_lossy(&self.bytes[self.last_span()]);
        let mut lines = document.lines().filter(|line| !line.trim_start().starts_with('#'));
        let has_tag = !self.is_json && lines.any(|line| line.contains("{{") || line.contains("{%"));
        // A line that is only a variable can stand for any keys.
        let line = line_at(self.tree.text, at).trim();
        self.is_templated || has_tag || (!line.contains([':', ' ']) && template::is_in(line))
    }

    /// The text of the document that was read last.
    pub fn last_span(&self) -> Range<usize> {
        self.document_start..self.at
    }

    fn document(&mut self, sink: ItemSink<'_>) -> Parsed<bool> {
        loop {
            self.skip_blank(true)?;
            if self.at >= self.bytes.len() {
                return Ok(false);
            } else if self.at_marker() {
                self.at += 3;
                self.document_start = self.at;
                if !is_separator(self.peek()) && self.peek() != b'#' {
                    return Err(self.fail(self.at, Cause::Separator));
                }
            } else if self.peek() == b'%' && self.at == self.line_start {
                self.skip_line();
            } else if self.at == self.line_start && self.bytes[self.at..].starts_with("\u{feff}".as_bytes()) {
                // Files that were joined with `cat` each bring their own byte order mark.
                self.at += 3;
                self.line_start = self.at;
            } else {
                break;
            }
        }
        self.is_json = matches!(self.peek(), b'{' | b'[') && self.byte(self.at + 1) != b'{';
        self.block_node(NONE, -1, false, sink)?;
        self.skip_blank(true)?;
        // A stream of JSON objects needs no separators.
        if self.at_document_end() || (self.is_json && self.peek() == b'{') {
            return Ok(true);
        }
        Err(self.misplaced())
    }

    #[cold]
    fn fail(&mut self, at: usize, cause: Cause) -> Failed {
        self.failure = (at.min(self.bytes.len()), cause);
        Failed
    }

    #[cold]
    fn expected(&mut self, message: &'static str) -> Failed {
        self.fail(self.at, Cause::Syntax(message))
    }

    #[cold]
    fn misplaced(&mut self) -> Failed {
        self.expected(if self.at == self.line_content {
            "this line's indentation matches no open mapping or list"
        } else {
            "more text follows a complete value"
        })
    }

    fn node(&mut self, id: u32) -> &mut Node {
        &mut self.tree.nodes[id as usize]
    }

    #[inline]
    fn push(&mut self, kind: Kind, span: Range<usize>, parent: u32) -> u32 {
        let id = self.tree.push(kind, span, parent);
        if self.conditions > 0 {
            self.node(id).opaque = true;
        }
        id
    }

    fn open(&mut self, kind: Kind, start: usize, parent: u32) -> Parsed<u32> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(self.fail(start, Cause::Limit("values are nested more than 200 deep")));
        }
        Ok(self.push(kind, start..start, parent))
    }

    fn close(&mut self, id: u32) {
        self.depth -= 1;
        self.tree.close(id);
    }

    #[inline]
    fn check_size(&mut self) -> Parsed {
        if self.tree.nodes.len() > limits::VALUES {
            return Err(self.fail(self.at, Cause::Limit("one object has more than 2,000,000 values")));
        }
        Ok(())
    }

    /// Numbers an item that was just read, and offers it to the sink if its list is the root or the root's `items`.
    fn finish_item(&mut self, list: u32, item: u32, index: u32, decoded: usize, sink: ItemSink<'_>) -> Parsed {
        self.node(item).index = index;
        if list == 0 || (self.depth == 2 && self.tree.key_of(list).is_some_and(|key| self.tree.value(key) == "items")) {
            self.tree.close(list);
            self.tree.close(0);
            if sink(Field::at(&self.tree, item)) {
                if self.last_anchor <= item as usize {
                    self.tree.nodes.truncate(item as usize);
                    self.tree.decoded.truncate(decoded);
                } else {
                    self.node(item).taken = true;
                }
            }
        }
        self.check_size()
    }

    /// Reduces the nodes from `id` on to the single one that a key must be.
    #[inline]
    fn make_key(&mut self, id: u32) {
        if self.tree.nodes.len() > id as usize + 1 || matches!(self.node(id).kind, Kind::Map | Kind::List) {
            self.tree.nodes.truncate(id as usize + 1);
            if self.last_anchor > id as usize + 1 {
                self.anchors.clear();
            }
            let node = self.node(id);
            (node.kind, node.after) = (Kind::Quoted, id + 1);
        }
    }

    /// Gives node `id` the anchor and tag that were written before it.
    #[inline]
    fn apply(&mut self, properties: Properties<'t>, id: u32) {
        if let Some(name) = properties.anchor {
            // Of two anchors with one name the later counts, also if it lies inside the earlier.
            let anchored = self.anchors.entry(name.into()).or_default();
            *anchored = (*anchored).max(id as usize);
            self.last_anchor = self.tree.nodes.len();
        }
        match properties.tag {
            None => {}
            Some("!!str") if self.node(id).kind == Kind::Plain => self.node(id).kind = Kind::Quoted,
            // Nobody means `!10.0.0.0/8` as a tag. It is kept as unquoted text, for its format to say so.
            Some(tag)
                if is_negated_address(tag) && self.node(id).kind == Kind::Plain && self.tree.value(id).is_empty() =>
            {
                let span = super::range_of(self.tree.text, tag);
                (self.node(id).start, self.node(id).end) = (span.start as u32, span.end as u32);
            }
            Some(tag) if tag.starts_with("!!") => {}
            Some(tag) => {
                self.node(id).opaque = true;
                self.tree.tags.insert(id, &tag[1..]);
            }
        }
    }

    /// Copies the anchored nodes, so that every value has one path. An anchor is known only once its value is
    /// complete, so there are no cycles.
    fn alias(&mut self, parent: u32) -> Parsed<u32> {
        let start = self.at;
        let name = self.name();
        let Some(&first) = self.anchors.get(&name[1..]) else {
            return Err(self.fail(
                start,
                Cause::Syntax("no anchor of this name is defined above; quote a value that starts with *"),
            ));
        };
        let (id, after) = (self.tree.nodes.len() as u32, self.tree.nodes[first].after as usize);
        self.aliased += after - first;
        if self.aliased > limits::ALIAS_VALUES {
            return Err(self.fail(start, Cause::Limit("aliases expand to more than 1,000,000 values")));
        }
        let shift = id - first as u32;
        let mut open = Vec::new();
        for original in first..after {
            let node = self.tree.nodes[original];
            while open.last().is_some_and(|&end| end <= original as u32) {
                open.pop();
            }
            open.push(node.after);
            if self.depth + open.len() > limits::NESTING {
                return Err(self.fail(start, Cause::Limit("aliases nest values more than 200 deep")));
            }
            self.tree.nodes.push(Node {
                parent: node.parent.wrapping_add(shift),
                after: node.after + shift,
                taken: false,
                ..node
            });
        }
        self.node(id).parent = parent;
        Ok(id)
    }
}

/// Every document of a stream that could be read, kept whole.
pub fn read_all<'t>(mut parser: Parser<'t>) -> (Vec<Tree<'t>>, Option<SyntaxError>) {
    let (mut trees, mut first_error) = (Vec::new(), None);
    while let Some(document) = parser.next_document(&mut |_| false) {
        match document {
            Ok(tree) if trees.len() < limits::OBJECTS => trees.push(tree),
            Ok(_) => {
                let (span, cause) = (parser.last_span(), Cause::Limit("there are more than 1,000,000 documents"));
                return (trees, Some(SyntaxError { at: span.start, cause, span, is_templated: false }));
            }
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    (trees, first_error)
}

fn is_negated_address(tag: &str) -> bool {
    tag[1..].trim_start_matches(|c: char| c.is_ascii_hexdigit()).starts_with(['.', ':'])
}
