//! JSON patches (RFC 6902), as Kustomize applies them: `replace` may add a key, and an index may count from the end.

use super::field_path::copy_of;
use netvet_base::limits;
use netvet_base::source::{Cause, Type, Value};

/// Where an operation does not fit the object, its value is still put in, and the object becomes partial.
pub fn apply<'t>(object: &Value<'t>, operations: &Value<'t>) -> Value<'t> {
    let mut patched = object.clone();
    let mut fits = true;
    for operation in operations.items() {
        let (path, from) = (steps(operation.str_at("path")), steps(operation.str_at("from")));
        fits &= match operation.str_at("op") {
            _ if path.len().max(from.len()) > limits::NESTING => false,
            "add" => edit(&mut patched, &path, Edit::Add(operation.key("value"))),
            "replace" => edit(&mut patched, &path, Edit::Replace(operation.key("value"))),
            "remove" => edit(&mut patched, &path, Edit::Remove),
            name @ ("copy" | "move") => {
                let value = copy_of(&from.iter().fold(patched.clone(), |value, step| child(&value, step)));
                (name == "copy" || edit(&mut patched, &from, Edit::Remove))
                    && edit(&mut patched, &path, Edit::Add(value))
            }
            // A `test` changes nothing.
            _ => true,
        };
    }
    if let Some(why) = object.partial() {
        patched.mark_partial(why);
    } else if !fits {
        patched.mark_partial(Cause::NotModelled.at(object.place()));
    }
    patched
}

enum Edit<'t> {
    Add(Value<'t>),
    Replace(Value<'t>),
    Remove,
}

fn steps(pointer: &str) -> Vec<String> {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect()
}

/// The position that a step names among `length` positions.
fn position(step: &str, length: usize) -> Option<usize> {
    let index: isize = if step == "-" { -1 } else { step.parse().ok()? };
    let position = if index < 0 { length.checked_add_signed(index)? } else { index.unsigned_abs() };
    (position < length).then_some(position)
}

fn child<'t>(parent: &Value<'t>, step: &str) -> Value<'t> {
    let items = parent.items();
    position(step, items.len()).map_or_else(|| parent.key(step), |position| items[position].clone())
}

/// Whether the path fits.
fn edit<'t>(value: &mut Value<'t>, path: &[String], change: Edit<'t>) -> bool {
    let Some((step, rest)) = path.split_first() else {
        if let Edit::Add(new) | Edit::Replace(new) = change {
            *value = new;
        }
        return true;
    };
    if !matches!(value.type_of(), Type::Map | Type::List) {
        let (Edit::Add(new) | Edit::Replace(new)) = &change else { return false };
        let is_index = step == "-" || step.parse::<isize>().is_ok();
        *value = if is_index { Value::list(new.place(), []) } else { Value::map::<&str>(new.place(), []) };
        edit(value, path, change);
        return false;
    }
    if value.type_of() == Type::List {
        return edit_list(value.items_mut(), step, rest, change);
    }
    let is_there = value.key(step).is_present();
    if matches!(change, Edit::Remove) && (rest.is_empty() || !is_there) {
        value.remove(&[step]);
        return is_there;
    }
    // Kustomize keeps notes of its own in `annotations`, so they are always there.
    edit(value.slot(step.as_str().into()), rest, change) || step == "annotations"
}

fn edit_list<'t>(items: &mut Vec<Value<'t>>, step: &str, rest: &[String], change: Edit<'t>) -> bool {
    let inserts = rest.is_empty() && matches!(change, Edit::Add(_));
    match (position(step, items.len() + usize::from(inserts)), change) {
        (Some(position), Edit::Add(new)) if inserts => items.insert(position, new),
        (Some(position), Edit::Remove) if rest.is_empty() => drop(items.remove(position)),
        (Some(position), change) => return edit(&mut items[position], rest, change),
        (None, Edit::Remove) => return false,
        (None, change) => {
            let mut item = Value::default();
            edit(&mut item, rest, change);
            items.push(item);
            return false;
        }
    }
    true
}
