//! The paths of replacements: `spec.containers.[name=dns].args.0`, `data.net-conf\.json`, `spec.blocks.*.cidr`.

use netvet_base::limits;
use netvet_base::source::{Cause, Place, Type, Value};
use regex_lite::Regex;

pub enum Step {
    Key(String),
    Index(usize),
    Every,
    /// The items whose `field` has this value. With no field, the items that are this value.
    Having {
        field: String,
        value: String,
    },
}

pub fn parse(path: &str) -> Vec<Step> {
    let mut parts: Vec<String> = Vec::new();
    for part in path.trim_start_matches('.').split('.') {
        match parts.last_mut() {
            Some(last) if last.ends_with('\\') || (last.starts_with('[') && !last.ends_with(']')) => {
                last.truncate(last.trim_end_matches('\\').len());
                last.extend([".", part]);
            }
            _ => parts.push(part.into()),
        }
    }
    parts.iter().map(|part| step(part)).collect()
}

fn step(part: &str) -> Step {
    match part.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(inner) => match inner.split_once('=') {
            Some((field, value)) => Step::Having { field: field.into(), value: value.into() },
            None => Step::Key(inner.into()),
        },
        None if part == "*" => Step::Every,
        None => part.parse().map_or_else(|_| Step::Key(part.into()), Step::Index),
    }
}

fn compared<'t>(item: &Value<'t>, field: &str) -> Value<'t> {
    if field.is_empty() { item.clone() } else { item.key(field) }
}

/// The one value that a source's path names.
pub fn find<'t>(root: &Value<'t>, path: &[Step]) -> Value<'t> {
    path.iter().fold(root.clone(), |parent, step| {
        let mut items = parent.items().into_iter();
        let found = match step {
            Step::Key(key) if key == "-" => items.next_back(),
            Step::Key(key) => Some(parent.key(key)),
            Step::Index(index) => items.nth(*index),
            Step::Having { field, value } => items.find(|item| compared(item, field).str() == value),
            Step::Every => None,
        };
        found.unwrap_or_default()
    })
}

/// Gives the new value for an old one. If steps are left, the old one is a string and they lead into its text.
pub type Change<'c, 't> = dyn FnMut(&Value<'t>, &[Step]) -> Option<Value<'t>> + 'c;

/// `old` with each value that a target's path names changed, or `None` if there is none.
/// With `created_at`, what the path lacks is made, and counts as written there.
pub fn rewrite<'t>(
    old: &Value<'t>,
    path: &[Step],
    created_at: Option<&Place>,
    change: &mut Change<'_, 't>,
) -> Option<Value<'t>> {
    if path.len() > limits::NESTING || (!old.is_present() && created_at.is_none()) {
        return None;
    }
    let Some((step, rest)) = path.split_first().filter(|_| old.type_of() != Type::String) else {
        return change(old, path);
    };
    if let Step::Key(key) = step {
        let mut new =
            if old.type_of() == Type::Map { old.clone() } else { Value::map::<&str>(created_at?.clone(), []) };
        *new.slot(key.as_str().into()) = rewrite(&old.key(key), rest, created_at, change)?;
        return Some(new);
    }

    let mut new = if old.type_of() == Type::List { old.clone() } else { Value::list(created_at?.clone(), []) };
    let mut items = old.items();
    let mut selected = positions(step, &items);
    if selected.is_empty() {
        selected.push(items.len());
        items.push(new_item(step, items.len(), created_at?)?);
    }
    let mut is_changed = false;
    for position in selected {
        if let Some(item) = rewrite(&items[position], rest, created_at, change) {
            (items[position], is_changed) = (item, true);
        }
    }
    *new.items_mut() = items;
    is_changed.then_some(new)
}

fn positions(step: &Step, items: &[Value<'_>]) -> Vec<usize> {
    let all = 0..items.len();
    match step {
        Step::Every => all.collect(),
        Step::Index(index) => all.filter(|position| position == index).collect(),
        // In a target the value is a regular expression, and a match anywhere counts.
        Step::Having { field, value } => {
            let Ok(pattern) = Regex::new(value) else { return Vec::new() };
            all.filter(|&position| pattern.is_match(compared(&items[position], field).str())).collect()
        }
        Step::Key(_) => Vec::new(),
    }
}

fn new_item<'t>(step: &Step, position: usize, place: &Place) -> Option<Value<'t>> {
    match step {
        Step::Index(index) if *index == position => Some(Value::default()),
        Step::Having { field, value } => {
            let value = Value::computed_plain(value, place.clone());
            Some(if field.is_empty() { value } else { Value::map(place.clone(), [(field.as_str(), value)]) })
        }
        _ => None,
    }
}

/// The value, to put in a second place. Copies of copies can double without end, so a vast one is unknown.
pub fn copy_of<'t>(value: &Value<'t>) -> Value<'t> {
    let mut level = vec![value.clone()];
    let mut size = 0;
    for _ in 0..limits::NESTING {
        size += level.iter().map(|part| 1 + part.str().len()).sum::<usize>();
        if size > limits::COPIED_BYTES {
            break;
        }
        if level.is_empty() {
            return value.clone();
        }
        let children = |part: &Value<'t>| part.entries().into_iter().map(|(_, child)| child).chain(part.items());
        level = level.iter().flat_map(children).collect();
    }
    Value::opaque(Cause::Limit, "a very large copy", value.place())
}
