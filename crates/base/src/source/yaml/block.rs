//! Mappings and lists that are laid out by indentation.

use super::{Cause, ItemSink, Parsed, Parser, Properties, is_separator};
use crate::source::layout::Kind;
use crate::source::stray;

impl<'t> Parser<'t> {
    /// Reads the value that follows a key, a dash or the start of a document, whose parent is indented by `indent`.
    pub(super) fn block_node(
        &mut self,
        parent: u32,
        indent: isize,
        after_key: bool,
        sink: ItemSink<'_>,
    ) -> Parsed<u32> {
        let empty_at = self.at;
        let mut above = Properties::default();
        let id = loop {
            self.skip_blank(true)?;
            let (start, column, starts_line) = (self.at, self.column(), self.at == self.line_content);
            let is_item = self.at_indicator(b'-');
            // A list may stand at the indentation of its key.
            if self.at_document_end() || (starts_line && column + isize::from(is_item && after_key) <= indent) {
                break self.push(Kind::Plain, empty_at..empty_at, parent);
            }
            let may_be_collection = starts_line || !after_key;
            if is_item || self.at_indicator(b'?') {
                if !may_be_collection {
                    return Err(self.expected("a list must start on the line below its key"));
                }
                let id = self.open(if is_item { Kind::List } else { Kind::Map }, start, parent)?;
                if is_item { self.block_list(id, column, sink) } else { self.block_map(id, column, false, sink) }?;
                break id;
            }
            let beside = self.properties();
            if !beside.is_empty() && (is_separator(self.peek()) || self.peek() == b'#') {
                above = Properties { anchor: beside.anchor.or(above.anchor), tag: beside.tag.or(above.tag) };
                continue;
            }
            let id = if matches!(self.peek(), b'|' | b'>') {
                self.block_scalar(parent, indent)?
            } else {
                if may_be_collection {
                    self.check_stray()?;
                }
                let (line, is_alias) = (self.line_start, self.peek() == b'*');
                let id = self.inline_node(parent, false, sink)?;
                if self.at_colon() && line == self.line_start {
                    if !may_be_collection {
                        return Err(self.expected("a colon here would start a second key on the line; quote the value"));
                    }
                    break self.map_from_key(id, beside, start, column, sink)?;
                }
                if self.node(id).kind == Kind::Plain && !is_alias {
                    self.continue_plain(id, indent, false)?;
                }
                id
            };
            self.apply(beside, id);
            break id;
        };
        self.apply(above, id);
        Ok(id)
    }

    /// Moves to the colon that makes the value just read a key, if there is one.
    #[inline(always)]
    fn at_colon(&mut self) -> bool {
        self.at = self.after_blanks(self.at);
        self.at_indicator(b':')
    }

    /// What was read as a value turns out to be the first key of a mapping.
    fn map_from_key(
        &mut self,
        id: u32,
        of_key: Properties<'t>,
        start: usize,
        column: isize,
        sink: ItemSink<'_>,
    ) -> Parsed<u32> {
        self.make_key(id);
        let mut key = *self.node(id);
        self.tree.nodes.pop();
        let map = self.open(Kind::Map, start, key.parent)?;
        (key.parent, key.after) = (map, map + 2);
        self.tree.nodes.push(key);
        self.apply(of_key, map + 1);
        self.block_map(map, column, true, sink)?;
        Ok(map)
    }

    fn block_map(&mut self, map: u32, indent: isize, mut has_key: bool, sink: ItemSink<'_>) -> Parsed {
        loop {
            if has_key || self.block_key(map, indent, sink)? {
                self.at += 1;
                self.block_node(map, indent, self.at != self.line_content + 1, sink)?;
            } else {
                self.push(Kind::Plain, self.at..self.at, map);
            }
            has_key = false;
            self.check_size()?;
            if !self.next_entry(indent)? {
                self.close(map);
                return Ok(());
            }
        }
    }

    /// Reads a key, and says whether a colon follows. Only a key after `?` may do without.
    fn block_key(&mut self, map: u32, indent: isize, sink: ItemSink<'_>) -> Parsed<bool> {
        let (start, line) = (self.at, self.line_start);
        if self.at_indicator(b'?') {
            self.skip_indicator()?;
            let key = self.block_node(map, indent, false, sink)?;
            self.make_key(key);
            self.skip_blank(true)?;
            return Ok(self.column() == indent && self.at_indicator(b':'));
        }
        if self.at_indicator(b'-') {
            return Err(self.expected("a list item stands among the keys of a mapping"));
        }
        self.check_stray()?;
        let properties = self.properties();
        let key = self.inline_node(map, false, sink)?;
        if !self.at_colon() || line != self.line_start {
            return Err(self.fail(start, Cause::Syntax("a key must be followed by a colon and a space")));
        }
        self.make_key(key);
        self.apply(properties, key);
        Ok(true)
    }

    fn block_list(&mut self, list: u32, indent: isize, sink: ItemSink<'_>) -> Parsed {
        for index in 0.. {
            self.skip_indicator()?;
            let decoded = self.tree.decoded.len();
            let item = self.block_node(list, indent, false, sink)?;
            self.finish_item(list, item, index, decoded, sink)?;
            if !self.next_entry(indent)? || !self.at_indicator(b'-') {
                break;
            }
        }
        self.close(list);
        Ok(())
    }

    /// Moves to the next line with content, and says whether it belongs to the collection at `indent`.
    #[inline(always)]
    fn next_entry(&mut self, indent: isize) -> Parsed<bool> {
        self.skip_blank(true)?;
        if self.at_document_end() {
            return Ok(false);
        }
        if self.at != self.line_content || self.column() > indent {
            return Err(self.misplaced());
        }
        Ok(self.column() == indent)
    }

    /// A key or dash with a no-break space before it is valid YAML, and silently means something else.
    #[inline(always)]
    fn check_stray(&mut self) -> Parsed {
        let at = self.at + usize::from(self.peek() == b'-');
        if self.byte(at) < 0x80 {
            return Ok(());
        }
        let rest = &self.tree.text[at..];
        let is_space = |c| stray::identify(c).is_some_and(|(_, meant)| meant.trim().is_empty());
        let is_quoted_key = rest.starts_with(stray::is_stray) && crate::source::line_at(rest, 0).contains("”:");
        if rest.starts_with(is_space) || is_quoted_key { Err(self.fail(at, Cause::Stray)) } else { Ok(()) }
    }
}
