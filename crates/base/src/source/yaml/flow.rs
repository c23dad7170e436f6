//! Values that can stand within a line, and collections in brackets. JSON is read here.

use super::{Cause, ItemSink, Parsed, Parser, is_separator};
use crate::source::layout::Kind;
use crate::source::{range_of, template};

impl Parser<'_> {
    /// Reads an alias, a quoted scalar, a collection in brackets, or the first line of a plain scalar.
    pub(super) fn inline_node(&mut self, parent: u32, in_flow: bool, sink: ItemSink<'_>) -> Parsed<u32> {
        match self.peek() {
            b'"' | b'\'' => self.quoted(parent),
            b'{' | b'%' if self.templates.end(self.bytes, self.at).is_some() => self.plain(parent, in_flow),
            b'@' | b'%' if !self.tree.literal && template::starts_with_placeholder(&self.bytes[self.at..]) => {
                self.is_templated = true;
                self.plain(parent, in_flow)
            }
            b'[' | b'{' => self.flow_collection(parent, sink),
            b'*' => self.alias(parent),
            b'$' => self.variable(parent, in_flow, sink),
            b':' if in_flow || is_separator(self.byte(self.at + 1)) => {
                Err(self.expected("a value cannot start with a colon here; quote it"))
            }
            b',' | b']' | b'}' | b'|' | b'>' | b'%' | b'@' | b'`' => {
                Err(self.expected("a value cannot start with this character; quote it"))
            }
            _ => self.plain(parent, in_flow),
        }
    }

    /// A default that is YAML in its own right, as in `${CIDRS:=["10.0.0.0/16"]}`, is read where it stands.
    fn variable(&mut self, parent: u32, in_flow: bool, sink: ItemSink<'_>) -> Parsed<u32> {
        let text = self.tree.text;
        if let Some(end) = self.templates.end(self.bytes, self.at)
            && let Some(default) = template::default_of(&text[self.at..end])
            && default.starts_with(['[', '{', '"', '\''])
            && (is_separator(self.byte(end)) || (in_flow && b",]}".contains(&self.byte(end))))
        {
            let (all, span) = (self.bytes, range_of(text, default));
            (self.bytes, self.at, self.is_templated) = (&all[..span.end], span.start, true);
            let id = self.inline_node(parent, true, sink);
            (self.bytes, self.at) = (all, end);
            return id;
        }
        self.plain(parent, in_flow)
    }

    fn flow_collection(&mut self, parent: u32, sink: ItemSink<'_>) -> Parsed<u32> {
        let (start, is_list) = (self.at, self.peek() == b'[');
        let closer = if is_list { b']' } else { b'}' };
        let id = self.open(if is_list { Kind::List } else { Kind::Map }, start, parent)?;
        self.at += 1;
        for index in 0.. {
            self.next_token(start)?;
            if self.peek() == closer {
                break;
            }
            if is_list {
                let decoded = self.tree.decoded.len();
                let item = self.flow_item(id, start, sink)?;
                self.finish_item(id, item, index, decoded, sink)?;
            } else {
                let key = self.flow_node(id, start, sink)?;
                self.make_key(key);
                self.flow_value(id, start, sink)?;
                self.check_size()?;
            }
            match self.peek() {
                b',' => self.at += 1,
                byte if byte == closer => break,
                _ if self.is_json || self.at != self.line_content => {
                    return Err(self.expected("a comma or a closing bracket is missing before this"));
                }
                _ => return Err(self.unclosed(start)),
            }
        }
        self.at += 1;
        let end = self.at as u32;
        let node = self.node(id);
        (node.flow, node.end) = (true, end);
        self.close(id);
        Ok(id)
    }

    /// An item of a list, where `key: value` is a mapping of one entry.
    fn flow_item(&mut self, list: u32, opened: usize, sink: ItemSink<'_>) -> Parsed<u32> {
        let (start, line) = (self.at, self.line_start);
        let id = self.flow_node(list, opened, sink)?;
        if self.peek() == b':' && line == self.line_start {
            self.make_key(id);
            let mut key = *self.node(id);
            self.tree.nodes.pop();
            self.open(Kind::Map, start, list)?;
            (key.parent, key.after) = (id, id + 2);
            self.tree.nodes.push(key);
            self.flow_value(id, opened, sink)?;
            self.close(id);
        }
        Ok(id)
    }

    /// The value after a key, which may be left out with or without its colon.
    #[inline(always)]
    fn flow_value(&mut self, map: u32, opened: usize, sink: ItemSink<'_>) -> Parsed {
        if self.peek() == b':' {
            self.at += 1;
            self.next_token(opened)?;
            if !matches!(self.peek(), b',' | b']' | b'}') {
                return self.flow_node(map, opened, sink).map(drop);
            }
        }
        self.push(Kind::Plain, self.at..self.at, map);
        Ok(())
    }

    /// Reads a value, and moves to the token after it.
    fn flow_node(&mut self, parent: u32, opened: usize, sink: ItemSink<'_>) -> Parsed<u32> {
        let id = if self.peek() == b'"' {
            self.quoted(parent)?
        } else {
            if self.at_indicator(b'?') {
                self.at += 1;
                self.next_token(opened)?;
            }
            let properties = self.properties();
            self.next_token(opened)?;
            let is_alias = self.peek() == b'*';
            let id = if !properties.is_empty() && matches!(self.peek(), b',' | b']' | b'}') {
                self.push(Kind::Plain, self.at..self.at, parent)
            } else if self.at_indicator(b'-') {
                return Err(self.unclosed(opened));
            } else {
                self.inline_node(parent, true, sink)?
            };
            if self.node(id).kind == Kind::Plain && !is_alias {
                self.continue_plain(id, -1, true)?;
            }
            self.apply(properties, id);
            id
        };
        self.next_token(opened)?;
        Ok(id)
    }

    #[inline(always)]
    fn next_token(&mut self, opened: usize) -> Parsed {
        self.at += usize::from(self.peek() == b' ');
        if self.peek() > b'#' || self.peek() == b'"' {
            return Ok(());
        }
        self.skip_blank(false)?;
        if self.at_document_end() { Err(self.unclosed(opened)) } else { Ok(()) }
    }

    #[cold]
    fn unclosed(&mut self, opened: usize) -> super::Failed {
        self.fail(opened, Cause::Syntax("this bracket is never closed"))
    }
}
