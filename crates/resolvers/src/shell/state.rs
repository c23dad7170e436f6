//! A shell's variables, and what is left of them when branches meet again.

use crate::machine::Machine;
use crate::text;
use netvet_base::source::{Cause, Type, Value};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Cheap to clone, since each branch works on its own copy.
#[derive(Clone, Default)]
pub struct State<'t> {
    /// A string, or a list for an array. One that is missing may still come from the caller's environment.
    pub variables: Rc<BTreeMap<String, Value<'t>>>,
    /// `$1` and so on, if the caller is in sight.
    pub arguments: Option<Rc<[Value<'t>]>>,
    /// A file of settings that is out of sight was read, so a variable that is missing may well be set.
    pub has_unseen_variables: bool,
    /// The branch ended in `exit`.
    pub has_exited: bool,
    pub machine: Machine<'t>,
}

impl<'t> State<'t> {
    pub fn get(&self, name: &str) -> Value<'t> {
        let found = match (name.parse::<usize>(), &self.arguments) {
            (Ok(position), Some(arguments)) => position.checked_sub(1).and_then(|index| arguments.get(index)),
            _ => self.variables.get(name),
        };
        found.cloned().unwrap_or_default()
    }

    pub fn set(&mut self, name: &str, value: Value<'t>) {
        Rc::make_mut(&mut self.variables).insert(name.into(), value);
    }

    /// Takes on what branches made of copies of it, one of which was run.
    pub fn merge(&mut self, branches: &[State<'t>]) {
        self.machine.merge(&branches.iter().map(|branch| &branch.machine).collect::<Vec<_>>());
        let going_on: Vec<&State<'t>> = branches.iter().filter(|branch| !branch.has_exited).collect();
        self.has_unseen_variables |= going_on.iter().any(|branch| branch.has_unseen_variables);
        if going_on.iter().any(|branch| branch.arguments.is_none()) {
            self.arguments = None;
        }
        if going_on.iter().all(|branch| Rc::ptr_eq(&branch.variables, &self.variables)) {
            return;
        }
        let mut merged: BTreeMap<String, Value<'t>> = BTreeMap::new();
        for (name, value) in going_on.iter().flat_map(|branch| branch.variables.iter()) {
            let either = merged.get(name).map_or_else(|| value.clone(), |other| either(name, other, value));
            merged.insert(name.clone(), either);
        }
        self.variables = Rc::new(merged);
    }
}

/// The value of a variable that is one of two.
pub fn either<'t>(name: &str, one: &Value<'t>, other: &Value<'t>) -> Value<'t> {
    // An option that the caller may pass leaves the default standing, as in `${1:-default}`.
    let is_passed = |value: &Value<'t>| match value.as_placeholder().map(|unknown| &unknown.cause) {
        Some(Cause::Undefined(name)) => matches!(&**name, "1" | "2" | "OPTARG"),
        _ => false,
    };
    let is_same = one.id() == other.id()
        || (one.type_of() != Type::List && other.type_of() != Type::List && one.str() == other.str());
    if is_same || (is_passed(other) && !one.str().is_empty()) {
        one.clone()
    } else if is_passed(one) && !other.str().is_empty() {
        other.clone()
    } else {
        with_shared_start(name, one, other)
    }
}

/// Flags that both have stay known when a branch only adds more.
fn with_shared_start<'t>(name: &str, one: &Value<'t>, other: &Value<'t>) -> Value<'t> {
    let unknown = Value::placeholder(Cause::RunTime, name, other.place());
    if one.type_of() == Type::List {
        let shared = one.items().into_iter().zip(other.items()).take_while(|(a, b)| a.str() == b.str());
        return Value::list(one.place(), shared.map(|(item, _)| item).chain([unknown]));
    }
    let shared = one.str().split_whitespace().zip(other.str().split_whitespace()).take_while(|(a, b)| a == b);
    let mut words: Vec<Value<'t>> = shared.map(|(word, _)| text::part(one, word)).collect();
    words.push(unknown);
    text::joined(&words, " ")
}
