//! `toYaml`.

use super::output::print;
use netvet_base::limits;
use netvet_base::source::{Place, Splice, Type, Value};

/// `None` for a value that is too large.
pub fn block<'t>(value: &Value<'t>, place: &Place) -> Option<Value<'t>> {
    let mut writer = Writer { out: Splice::default(), place };
    writer.value(value, 0)?;
    Some(writer.out.into_string())
}

struct Writer<'w, 't> {
    out: Splice<'t>,
    place: &'w Place,
}

impl<'t> Writer<'_, 't> {
    fn put(&mut self, text: &str) {
        self.out.push_computed(text, self.place.clone());
    }

    fn value(&mut self, value: &Value<'t>, depth: usize) -> Option<()> {
        if depth > limits::GO_TEMPLATE_DEPTH || self.out.as_str().len() > limits::COPIED_BYTES {
            return None;
        }
        let entries = value.entries().into_iter().map(|(key, value)| (format!("{}:", quoted(&key)), value));
        let parts: Vec<_> = entries.chain(value.items().into_iter().map(|item| ("-".into(), item))).collect();
        if parts.is_empty() {
            self.put(if depth > 0 { " " } else { "" });
            self.leaf(value);
        }
        for (index, (lead, part)) in parts.iter().enumerate() {
            let line_break = if depth == 0 && index == 0 { "" } else { "\n" };
            self.put(&[line_break, &"  ".repeat(depth), lead].concat());
            self.value(part, depth + 1)?;
        }
        Some(())
    }

    fn leaf(&mut self, value: &Value<'t>) {
        match value.type_of() {
            Type::Map => self.put("{}"),
            Type::List => self.put("[]"),
            Type::Null => self.put("null"),
            Type::String if value.str().contains(['"', '\\', '\n']) => {
                self.out.push_computed(&quoted(value.str()), value.place());
            }
            Type::String => {
                self.put("\"");
                print(value, &mut self.out);
                self.put("\"");
            }
            _ => print(value, &mut self.out),
        }
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
