//! The language of `--set`: `a.b[0].c=x,list={y,z},dotted\.key=w`.

use netvet_base::limits;
use netvet_base::source::{Cause, Splice, Type, Value, template};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Typing {
    /// Booleans, null and whole numbers are what they look like.
    Guessed,
    String,
    /// The content of the file that it names.
    File,
}

enum Step {
    Key(String),
    Index(usize),
}

/// Whether every assignment could be read.
pub fn assign_all<'t>(values: &mut Value<'t>, assignments: &Value<'t>, typing: Typing) -> bool {
    let text = assignments.str();
    let mut is_whole = true;
    for part in parts(text, 0..text.len()).into_iter().filter(|part| !part.is_empty()) {
        is_whole &= text[part.clone()].split_once('=').is_some_and(|(path, _)| {
            assign(values, path, value_in(assignments, part.start + path.len() + 1..part.end, typing))
        });
    }
    is_whole
}

/// Whether the path could be read.
pub fn assign<'t>(values: &mut Value<'t>, path: &str, value: Value<'t>) -> bool {
    let Some(steps) = steps(path) else { return false };
    let place = value.place();
    let mut slot = values;
    for step in steps {
        slot = match step {
            Step::Key(key) => {
                if slot.type_of() != Type::Map && !slot.is_unknown() {
                    *slot = Value::map::<&str>(place.clone(), []);
                }
                slot.slot(key.as_str().into())
            }
            Step::Index(index) => {
                if slot.type_of() != Type::List && !slot.is_unknown() {
                    *slot = Value::list(place.clone(), []);
                }
                let items = slot.items_mut();
                items.resize(items.len().max(index + 1), Value::computed_plain("null", place.clone()));
                &mut items[index]
            }
        };
    }
    *slot = value;
    true
}

pub fn whole_value<'t>(value: &Value<'t>, typing: Typing) -> Value<'t> {
    if value.type_of() == Type::String { value_in(value, 0..value.str().len(), typing) } else { value.clone() }
}

fn value_in<'t>(text: &Value<'t>, span: Range<usize>, typing: Typing) -> Value<'t> {
    let written = &text.str()[span.clone()];
    if typing == Typing::File {
        return Value::opaque(Cause::NotModelled, written, text.slice(span).place());
    }
    if written.starts_with('{') && !written.starts_with("{{") && written.ends_with('}') {
        let items = parts(text.str(), span.start + 1..span.end - 1).into_iter().filter(|item| !item.is_empty());
        return Value::list(text.slice(span).place(), items.map(|item| scalar_in(text, item, typing)));
    }
    scalar_in(text, span, typing)
}

fn scalar_in<'t>(text: &Value<'t>, span: Range<usize>, typing: Typing) -> Value<'t> {
    let (mut splice, mut start, mut is_escaped) = (Splice::default(), span.start, false);
    for at in span.clone() {
        is_escaped = !is_escaped && text.str().as_bytes()[at] == b'\\';
        if is_escaped {
            splice.push_part(text, start..at);
            start = at + 1;
        }
    }
    splice.push_part(text, start..span.end);
    if typing == Typing::Guessed && is_typed(splice.as_str()) { splice.into_plain() } else { splice.into_string() }
}

/// Whether `--set` takes this text for something other than a string.
pub fn is_typed(word: &str) -> bool {
    let is_number = word == "0" || (!word.starts_with('0') && word.parse::<i64>().is_ok());
    is_number || ["true", "false", "null"].iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The stretches between the commas that are neither escaped nor in braces.
fn parts(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut depth, mut is_escaped) = (Vec::new(), span.start, 0usize, false);
    for at in span.clone() {
        let byte = text.as_bytes()[at];
        match byte {
            _ if is_escaped => {}
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => {
                parts.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
        is_escaped = !is_escaped && byte == b'\\';
    }
    parts.push(start..span.end);
    parts
}

fn steps(path: &str) -> Option<Vec<Step>> {
    if path.is_empty() || (template::is_in(path) && path.contains(['$', '{'])) {
        return None;
    }
    let (mut steps, mut key, mut characters) = (Vec::new(), String::new(), path.chars());
    while let Some(character) = characters.next() {
        if matches!(character, '.' | '[') && !key.is_empty() {
            steps.push(Step::Key(std::mem::take(&mut key)));
        }
        match character {
            '.' => {}
            '[' => {
                let digits: String = characters.by_ref().take_while(|&next| next != ']').collect();
                steps.push(Step::Index(digits.parse().ok().filter(|&index| index < limits::PARTS)?));
            }
            '\\' => key.extend(characters.next()),
            _ => key.push(character),
        }
    }
    if !key.is_empty() {
        steps.push(Step::Key(key));
    }
    (steps.len() < limits::NESTING && matches!(steps.first(), Some(Step::Key(_)))).then_some(steps)
}
