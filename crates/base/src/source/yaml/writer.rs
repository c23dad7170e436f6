//! Values as YAML or JSON text, in which each scalar keeps its place.
//!
//! The text means what the tool's own would mean. Every string is in double quotes, and no line is folded.

use crate::limits;
use crate::source::{Key, Place, Splice, Type, Value};

/// How one tool writes values.
#[derive(Clone, Copy)]
pub struct Style {
    /// How many levels of collections have a line for each part. Deeper ones are in brackets.
    pub block_levels: usize,
    /// Go's JSON: no spaces, and escapes for what HTML would read.
    pub is_go_json: bool,
    /// A scalar as the tool prints it, which is how it marks one that is unknown.
    pub print: for<'t> fn(&Value<'t>) -> Value<'t>,
}

impl Style {
    pub const BLOCK: Style = Style { block_levels: usize::MAX, ..Style::FLOW };
    pub const FLOW: Style = Style { block_levels: 0, is_go_json: false, print: |scalar| scalar.clone() };
}

/// The text, with no line end after it, and with its punctuation written at `place`. `None` if it is too large.
pub fn write<'t>(value: &Value<'t>, style: Style, place: &Place) -> Option<Value<'t>> {
    let mut writer = Writer { text: Splice::default(), style, place };
    writer.value(value, 0)?;
    Some(writer.text.into_string())
}

struct Writer<'w, 't> {
    text: Splice<'t>,
    style: Style,
    place: &'w Place,
}

/// An entry of a mapping, or an item of a list.
type Part<'t> = (Option<Key<'t>>, Value<'t>);

impl<'t> Writer<'_, 't> {
    fn mark(&mut self, text: &str) {
        self.text.push_computed(text, self.place.clone());
    }

    fn value(&mut self, value: &Value<'t>, depth: usize) -> Option<()> {
        if depth > limits::WRITTEN_DEPTH || self.text.as_str().len() > limits::FILLED_BYTES {
            return None;
        }
        match value.type_of() {
            Type::Map | Type::List if self.is_block(value, depth) => self.block(value, depth)?,
            Type::Map => self.flow(value, ["{", "}"], depth)?,
            Type::List => self.flow(value, ["[", "]"], depth)?,
            Type::Null => self.mark("null"),
            Type::Bool | Type::Number => self.text.push(&(self.style.print)(value)),
            Type::String => self.quoted(&(self.style.print)(value)),
        }
        Some(())
    }

    fn is_block(&self, value: &Value<'t>, depth: usize) -> bool {
        depth < self.style.block_levels && !parts(value).is_empty()
    }

    /// Its first line is begun already.
    fn block(&mut self, collection: &Value<'t>, depth: usize) -> Option<()> {
        let new_line = |depth: usize| format!("\n{}", "  ".repeat(depth));
        for (index, (key, part)) in parts(collection).iter().enumerate() {
            if index > 0 {
                self.mark(&new_line(depth));
            }
            match key {
                Some(key) => {
                    self.key(key, part);
                    self.mark(&if self.is_block(part, depth + 1) { new_line(depth + 1) } else { " ".into() });
                }
                None => self.mark("- "),
            }
            self.value(part, depth + 1)?;
        }
        Some(())
    }

    fn flow(&mut self, collection: &Value<'t>, [opener, closer]: [&str; 2], depth: usize) -> Option<()> {
        self.text.push_computed(opener, collection.place());
        for (index, (key, part)) in parts(collection).iter().enumerate() {
            if index > 0 {
                self.mark(",");
                self.space();
            }
            if let Some(key) = key {
                self.key(key, part);
                self.space();
            }
            self.value(part, depth + 1)?;
        }
        self.mark(closer);
        Some(())
    }

    fn space(&mut self) {
        if !self.style.is_go_json {
            self.mark(" ");
        }
    }

    fn key(&mut self, key: &Key<'t>, value: &Value<'t>) {
        let mut name = Splice::default();
        match key {
            Key::Written(text) => name.push_text(*text),
            Key::Spliced(splice) => name = Splice::clone(splice),
            Key::Made(text) => name.push_computed(text, value.place()),
        }
        self.quoted(&name.into_string());
        self.mark(":");
    }

    fn quoted(&mut self, string: &Value<'t>) {
        let specials = if self.style.is_go_json { "\"\\\u{2028}\u{2029}<>&" } else { "\"\\\u{2028}\u{2029}" };
        let mut copied = 0;
        self.mark("\"");
        for (at, special) in string.str().char_indices().filter(|&(_, c)| c < ' ' || specials.contains(c)) {
            self.part_of(string, copied..at);
            self.text.push_computed(&escape(special), string.place());
            copied = at + special.len_utf8();
        }
        self.part_of(string, copied..string.str().len());
        self.mark("\"");
    }

    fn part_of(&mut self, string: &Value<'t>, part: std::ops::Range<usize>) {
        if !part.is_empty() {
            self.text.push_part(string, part);
        }
    }
}

fn parts<'t>(value: &Value<'t>) -> Vec<Part<'t>> {
    let entries = value.entries().into_iter().map(|(key, value)| (Some(key), value));
    entries.chain(value.items().into_iter().map(|item| (None, item))).collect()
}

fn escape(special: char) -> String {
    match special {
        '"' | '\\' => format!("\\{special}"),
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        '\t' => "\\t".into(),
        _ => format!("\\u{:04x}", u32::from(special)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Tree;
    use crate::source::yaml::{Parser, read_all};

    const SOURCE: &str = "a: {b: [{c: 10.0.0.0/8, d: [[1, true]]}, ~], e: {}}\n'f\"': \"1 < \\\\ 2\\n\"\n";

    fn parsed(text: &str) -> Tree<'_> {
        read_all(Parser::new(text, 0..text.len(), false)).0.remove(0)
    }

    #[test]
    fn each_style_reads_back_as_the_same_value_and_keeps_places() {
        let tree = parsed(SOURCE);
        let (one_level, go) = (Style { block_levels: 1, ..Style::FLOW }, Style { is_go_json: true, ..Style::FLOW });
        for style in [Style::BLOCK, Style::FLOW, one_level, go] {
            let written = write(&tree.root().into(), style, &Place::nowhere()).unwrap();
            assert!(parsed(written.str()).root().equals(tree.root()), "{}", written.str());
            let range = crate::text::part(&written, written.str().matches("10.0.0.0/8").next().unwrap()).place();
            assert_eq!((&SOURCE[range.span.clone()], range.editable), ("10.0.0.0/8", true));
        }
    }
}
