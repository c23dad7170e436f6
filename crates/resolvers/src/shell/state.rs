//! A shell's variables, and what is left of them when branches meet again.

use crate::machine::Machine;
use crate::text;
use netvet_base::source::{Cause, Place, Type, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

type Variables<'t> = BTreeMap<Rc<str>, Value<'t>>;

/// Cheap to clone, since each branch works on its own copy.
#[derive(Clone, Default)]
pub struct State<'t> {
    /// A string, or a list for an array. One that is missing may still come from the caller's environment.
    pub variables: Rc<Variables<'t>>,
    /// Those that the programs which this shell starts do not see.
    pub(super) unexported: Rc<BTreeSet<Rc<str>>>,
    /// Those that they see on some paths only.
    pub(super) doubtfully_exported: Rc<BTreeSet<Rc<str>>>,
    /// `set -a`.
    pub(super) exports_all: bool,
    /// It is set on some paths only.
    pub(super) may_export_all: bool,
    /// What the local variables of the function in hand stand in front of.
    pub(super) shadowed: Rc<Variables<'t>>,
    /// `$1` and so on. `None` if the caller is out of sight, and is taken to pass nothing.
    pub arguments: Option<Rc<[Value<'t>]>>,
    /// They were changed, and it is not known how.
    pub(super) has_unknown_arguments: bool,
    /// Something that is not followed may have set variables, so one that is missing may well be set.
    pub has_unseen_variables: bool,
    /// This path has ended in `exit`, or has jumped, so the statements that follow are not run on it.
    pub(super) has_left: bool,
    pub machine: Machine<'t>,
}

impl<'t> State<'t> {
    pub fn on(machine: Machine<'t>) -> State<'t> {
        State { machine, ..State::default() }
    }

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

    /// As a script sets it: a new variable is the shell's alone.
    pub(super) fn assign(&mut self, name: &str, value: Value<'t>) {
        if self.may_export_all {
            if self.unexported.contains(name) || !self.variables.contains_key(name) {
                self.doubt_export(name);
            }
        } else if self.exports_all {
            self.export(name);
        } else if !self.variables.contains_key(name) {
            Rc::make_mut(&mut self.unexported).insert(name.into());
        }
        self.set(name, value);
    }

    pub(super) fn export(&mut self, name: &str) {
        if !self.variables.contains_key(name) {
            self.set(name, Value::default());
        }
        if self.unexported.contains(name) {
            Rc::make_mut(&mut self.unexported).remove(name);
        }
        if self.doubtfully_exported.contains(name) {
            Rc::make_mut(&mut self.doubtfully_exported).remove(name);
        }
    }

    pub(super) fn doubt_export(&mut self, name: &str) {
        self.export(name);
        Rc::make_mut(&mut self.doubtfully_exported).insert(name.into());
    }

    pub(super) fn unset(&mut self, name: &str) {
        Rc::make_mut(&mut self.variables).remove(name);
        Rc::make_mut(&mut self.unexported).remove(name);
    }

    /// Something that is not followed may have set any variable. Scripts leave `IFS` as they found it.
    pub(super) fn forget_all(&mut self, cause: &Cause, place: &Place) {
        for (name, value) in Rc::make_mut(&mut self.variables).iter_mut().filter(|(name, _)| &***name != "IFS") {
            *value = Value::placeholder(cause.clone(), name, place.clone());
        }
        self.has_unseen_variables = true;
    }

    pub(super) fn pass(&mut self, arguments: Option<&[Value<'t>]>) {
        (self.arguments, self.has_unknown_arguments) = (arguments.map(Rc::from), false);
    }

    /// Leaves what a program that this shell starts would see.
    pub(super) fn keep_exported(&mut self) {
        let unexported = std::mem::take(&mut self.unexported);
        Rc::make_mut(&mut self.variables).retain(|name, _| !unexported.contains(name));
        for name in std::mem::take(&mut self.doubtfully_exported).iter() {
            if self.get(name).is_set() && !self.get(name).is_unknown() {
                self.set(name, Value::placeholder(Cause::RunTime, name, self.get(name).place()));
            }
        }
        (self.exports_all, self.may_export_all) = (false, false);
    }

    pub(super) fn make_local(&mut self, name: &str) {
        if !self.shadowed.contains_key(name) {
            let outer = self.get(name);
            Rc::make_mut(&mut self.shadowed).insert(name.into(), outer);
            self.assign(name, Value::default());
        }
    }

    /// Ends the local variables of the function in hand.
    pub(super) fn leave_function(&mut self) {
        for (name, outer) in std::mem::take(&mut self.shadowed).iter() {
            self.restore(name, outer.clone());
            // It may be the local one alone that was exported.
            if outer.is_set() && !self.unexported.contains(name) {
                self.doubt_export(name);
            }
        }
    }

    pub(super) fn restore(&mut self, name: &str, earlier: Value<'t>) {
        if earlier.is_present() { self.set(name, earlier) } else { self.unset(name) }
    }

    /// Takes on the variables of several paths, one of which was run. The machine is left as it is.
    pub(super) fn join(&mut self, paths: &[State<'t>]) {
        let mut going_on = paths.iter().filter(|path| !path.has_left);
        let Some(first) = going_on.next() else { return self.has_left |= !paths.is_empty() };
        *self = State { machine: std::mem::take(&mut self.machine), ..first.clone() };
        going_on.for_each(|path| self.admit(path));
    }

    fn admit(&mut self, other: &State<'t>) {
        let address = |state: &State<'t>| state.arguments.as_ref().map(|arguments| Rc::as_ptr(arguments).cast::<()>());
        self.has_unknown_arguments |= other.has_unknown_arguments || address(self) != address(other);
        self.has_unseen_variables |= other.has_unseen_variables;
        self.may_export_all |= other.may_export_all || self.exports_all != other.exports_all;
        self.exports_all |= other.exports_all;
        if !Rc::ptr_eq(&self.shadowed, &other.shadowed) {
            self.shadowed = Rc::new(self.shadowed_on_either(other));
        }
        if !Rc::ptr_eq(&self.variables, &other.variables) {
            for name in differing(&self.variables, &other.variables) {
                self.set(&name, either(&name, &self.get(&name), &other.get(&name)));
            }
        }
        if !Rc::ptr_eq(&self.doubtfully_exported, &other.doubtfully_exported) {
            other.doubtfully_exported.iter().for_each(|name| self.doubt_export(name));
        }
        if !Rc::ptr_eq(&self.unexported, &other.unexported) {
            let in_doubt: Vec<Rc<str>> = self.unexported.symmetric_difference(&other.unexported).cloned().collect();
            for name in in_doubt {
                self.doubt_export(&name);
                if self.get(&name).is_set() && !self.get(&name).is_unknown() {
                    self.set(&name, Value::placeholder(Cause::RunTime, &name, self.get(&name).place()));
                }
            }
        }
    }

    /// What is local on one path only is unknown outside the function, which may go on to set it.
    fn shadowed_on_either(&self, other: &State<'t>) -> Variables<'t> {
        let joined = |(name, outer): (&Rc<str>, &Value<'t>)| {
            let value = match (self.shadowed.get(name), other.shadowed.get(name)) {
                (Some(one), Some(other)) => either(name, one, other),
                _ => {
                    let mut places = [self.get(name), other.get(name), outer.clone()].into_iter();
                    let written = places.find(Value::is_present);
                    written.map_or_else(Value::default, |value| Value::placeholder(Cause::RunTime, name, value.place()))
                }
            };
            (name.clone(), value)
        };
        self.shadowed.iter().chain(other.shadowed.iter()).map(joined).collect()
    }

    /// Whether just as much is known of both.
    pub(super) fn knows_the_same(&self, other: &State<'t>) -> bool {
        let flags = |state: &State<'t>| {
            (state.has_unknown_arguments, state.has_unseen_variables, state.may_export_all, state.variables.len())
        };
        flags(self) == flags(other) && self.variables.iter().all(|(name, value)| is_same(value, &other.get(name)))
    }
}

/// The names that are not the very same value in both. A branch leaves most as they are.
fn differing(one: &Variables<'_>, other: &Variables<'_>) -> Vec<Rc<str>> {
    let (mut names, mut others) = (Vec::new(), other.iter().peekable());
    for (name, value) in one {
        while let Some((earlier, _)) = others.next_if(|(theirs, _)| !Rc::ptr_eq(theirs, name) && *theirs < name) {
            names.push(earlier.clone());
        }
        if others.next_if(|(theirs, _)| *theirs == name).is_none_or(|(_, theirs)| theirs.id() != value.id()) {
            names.push(name.clone());
        }
    }
    names.extend(others.map(|(name, _)| name.clone()));
    names
}

fn is_same(one: &Value<'_>, other: &Value<'_>) -> bool {
    let texts = |value: &Value<'_>| value.each().iter().map(|item| item.str().to_string()).collect::<Vec<_>>();
    one.id() == other.id() || texts(one) == texts(other)
}

/// The value of a variable that is one of two.
pub fn either<'t>(name: &str, one: &Value<'t>, other: &Value<'t>) -> Value<'t> {
    // An option that the caller may pass leaves the default standing, as in `${1:-default}`.
    let is_passed = |value: &Value<'t>| match value.as_placeholder().map(|unknown| &unknown.cause) {
        Some(Cause::Undefined(name)) => matches!(&**name, "1" | "2" | "OPTARG"),
        _ => false,
    };
    if is_same(one, other) || (is_passed(other) && !one.str().is_empty()) {
        one.clone()
    } else if is_passed(one) && !other.str().is_empty() {
        other.clone()
    } else {
        with_shared_start(name, one, other)
    }
}

/// Flags that both have stay known when a branch only adds more.
fn with_shared_start<'t>(name: &str, one: &Value<'t>, other: &Value<'t>) -> Value<'t> {
    let unknown = Value::placeholder(Cause::RunTime, name, if other.is_present() { other } else { one }.place());
    if one.type_of() == Type::List {
        let shared =
            one.items().into_iter().zip(other.items()).take_while(|(a, b)| a.str() == b.str() && !a.is_unknown());
        return Value::list(one.place(), shared.map(|(item, _)| item).chain([unknown]));
    }
    let shared = one.str().split_whitespace().zip(other.str().split_whitespace()).take_while(|(a, b)| a == b);
    let mut words: Vec<Value<'t>> = shared.map(|(word, _)| text::part(one, word)).collect();
    while words.last().is_some_and(|word| word.as_placeholder().is_some()) {
        words.pop();
    }
    words.push(unknown);
    text::joined(&words, " ")
}

/// Where a path goes on. A loop is told by how many others stand around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Return,
    Break(usize),
    Continue(usize),
}
