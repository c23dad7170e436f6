//! The lines of a document that does not parse, cut into what is YAML's own and what is the author's.

use netvet_base::source::stray::{self, Content};

pub struct Line<'d> {
    /// Its indentation, with any dashes. Within a scalar, only the margin.
    pub lead: &'d str,
    /// What follows. Empty within a scalar.
    pub rest: &'d str,
    pub content: Content,
    /// It continues a scalar, so its lead may be part of a value.
    pub is_in_scalar: bool,
    pub is_in_block_scalar: bool,
}

impl Line<'_> {
    /// It is neither blank nor a comment.
    pub fn counts(&self) -> bool {
        self.is_in_scalar || !(self.rest.is_empty() || self.rest.starts_with('#')) || self.lead.contains('-')
    }

    /// The column of its key or value, if a tab is one wide.
    pub fn column(&self) -> usize {
        width(self.lead)
    }
}

/// A scalar that later lines may continue.
struct Open {
    /// They are deeper than this.
    depth: usize,
    is_block: bool,
    margin: Option<usize>,
}

pub fn lines(document: &str) -> Vec<Line<'_>> {
    let (mut lines, mut open) = (Vec::new(), None::<Open>);
    for text in document.split(['\n', '\r']) {
        let indent = &text[..text.len() - text.trim_start_matches(stray::is_blank).len()];
        let is_empty = indent.len() == text.len();
        // Only a block scalar can be told from the next key where tabs leave the depth open.
        let scalar = open.as_mut().filter(|open| is_empty || width(indent) > open.depth);
        if let Some(open) = scalar.filter(|open| open.is_block || !indent.contains('\t')) {
            let margin = if is_empty { open.margin.unwrap_or(0) } else { *open.margin.get_or_insert(width(indent)) };
            let lead = indent.char_indices().nth(margin).map_or(indent, |(end, _)| &indent[..end]);
            let (is_in_scalar, is_in_block_scalar) = (!is_empty || !lead.is_empty(), open.is_block);
            lines.push(Line { lead, rest: &text[..0], content: Content::default(), is_in_scalar, is_in_block_scalar });
            continue;
        }
        let (lead, rest) = text.split_at(lead_length(text));
        let line = Line { lead, rest, content: Content::of(rest), is_in_scalar: false, is_in_block_scalar: false };
        open = line.content.value.clone().filter(|_| line.content.has_key || lead.contains('-')).map(|value| {
            let depth = if line.content.has_key { line.column() } else { width(&lead[..lead.rfind('-').unwrap_or(0)]) };
            Open { depth, is_block: rest[value].starts_with(['|', '>']), margin: None }
        });
        lines.push(line);
    }
    lines
}

fn lead_length(line: &str) -> usize {
    let mut rest = line.trim_start_matches(stray::is_blank);
    while let Some(item) = rest.strip_prefix('-').filter(|item| item.chars().next().is_none_or(stray::is_blank)) {
        rest = item.trim_start_matches(stray::is_blank);
    }
    line.len() - rest.len()
}

fn width(lead: &str) -> usize {
    lead.chars().map(|character| stray::identify(character).map_or(1, |(_, meant)| meant.len())).sum()
}
