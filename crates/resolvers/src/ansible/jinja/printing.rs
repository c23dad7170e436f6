//! Values as text, in which each scalar keeps its place.

use crate::text;
use netvet_base::limits;
use netvet_base::source::{Key, Place, Splice, Type, Value, template};

/// As a template prints it. A collection is printed in a form that both YAML and Python read.
pub fn printed<'t>(value: &Value<'t>) -> Value<'t> {
    match value.type_of() {
        Type::List | Type::Map => as_json(value),
        // A secret, which would make all the text around it unknown.
        _ if value.is_unknown() && !template::is_in(value.str()) => text::placeholder("", value.place()),
        _ => value.slice(0..value.str().len()),
    }
}

pub fn as_json<'t>(value: &Value<'t>) -> Value<'t> {
    let mut printer = Printer { text: Splice::default(), place: value.place(), is_cut_short: false };
    printer.flow(value, 0);
    printer.finish()
}

/// One line for each entry or item, so that it can be joined with other lines.
pub fn as_yaml<'t>(value: &Value<'t>) -> Value<'t> {
    let mut printer = Printer { text: Splice::default(), place: value.place(), is_cut_short: false };
    for (key, inner) in value.entries() {
        printer.key(&key);
        printer.flow(&inner, 1);
        printer.mark("\n");
    }
    for item in value.items() {
        printer.mark("- ");
        printer.flow(&item, 1);
        printer.mark("\n");
    }
    if printer.text.as_str().is_empty() {
        printer.flow(value, 0);
        printer.mark("\n");
    } else if value.is_partial() {
        printer.text.push(&text::placeholder("", value.place()));
        printer.mark("\n");
    }
    printer.finish()
}

struct Printer<'t> {
    text: Splice<'t>,
    place: Place,
    is_cut_short: bool,
}

impl<'t> Printer<'t> {
    fn finish(self) -> Value<'t> {
        if self.is_cut_short { text::placeholder("", self.place) } else { self.text.into_string() }
    }

    fn mark(&mut self, text: &str) {
        self.text.push_computed(text, self.place.clone());
    }

    fn key(&mut self, key: &Key<'t>) {
        self.mark("\"");
        match key {
            Key::Written(text) => self.text.push_text(*text),
            Key::Made(name) => self.mark(name),
        }
        self.mark("\": ");
    }

    fn flow(&mut self, value: &Value<'t>, depth: usize) {
        self.is_cut_short |= depth > limits::JINJA_NESTING || self.text.as_str().len() > limits::FILLED_BYTES;
        match value.type_of() {
            _ if self.is_cut_short => {}
            Type::Map => {
                self.mark("{");
                for (index, (key, inner)) in value.entries().iter().enumerate() {
                    self.mark(if index > 0 { ", " } else { "" });
                    self.key(key);
                    self.flow(inner, depth + 1);
                }
                self.mark("}");
            }
            Type::List => {
                self.mark("[");
                for (index, item) in value.items().iter().enumerate() {
                    self.mark(if index > 0 { ", " } else { "" });
                    self.flow(item, depth + 1);
                }
                self.mark("]");
            }
            Type::Null => self.mark("null"),
            Type::Bool | Type::Number => self.text.push(value),
            Type::String => {
                // No address needs an escape.
                let needs_escapes = value.str().contains(['"', '\\', '\n']);
                self.mark("\"");
                self.text.push(&if needs_escapes { text::placeholder("", value.place()) } else { printed(value) });
                self.mark("\"");
            }
        }
    }
}
