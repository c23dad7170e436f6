//! What cannot be told from the files: a whole value, a piece of a string, or the rest of a collection.

use super::place::Place;
use super::reference::Reference;
use std::fmt;
use std::rc::Rc;

#[derive(Clone)]
pub struct Unknown {
    pub cause: Cause,
    /// What made it unknown.
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The user's text holds a template or a placeholder, and no tool in sight fills it in.
    Template,
    Secret,
    /// It comes from a file, a layer of values or an object that is not in the input.
    OutOfSight,
    /// A construct that netvet does not follow decides it.
    NotModelled,
    /// A command's output, a host's fact, or a branch that may or may not be taken.
    RunTime,
    /// Only a provider, or whoever runs the tool, knows it. What it belongs to is known.
    Provided(Rc<Reference>),
    /// Nothing in sight defines the variable of this name.
    Undefined(Rc<str>),
    /// The tool would fail on what decides it.
    Invalid,
    /// Working it out passes one of netvet's limits.
    Limit,
}

impl Cause {
    pub fn at(self, place: Place) -> Unknown {
        Unknown { cause: self, place }
    }

    pub fn reference(&self) -> Option<&Rc<Reference>> {
        if let Cause::Provided(reference) = self { Some(reference) } else { None }
    }
}

impl From<Reference> for Cause {
    fn from(reference: Reference) -> Cause {
        Cause::Provided(Rc::new(reference))
    }
}

/// What a message says after "the value".
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Template => f.write_str("depends on a template"),
            Cause::Secret => f.write_str("depends on a secret"),
            Cause::OutOfSight => f.write_str("depends on something that is not in the input"),
            Cause::NotModelled => f.write_str("depends on something that netvet does not evaluate"),
            Cause::RunTime => f.write_str("is only known at run time"),
            Cause::Provided(reference) => write!(f, "depends on `{reference}`, which has no value in sight"),
            Cause::Undefined(name) => write!(f, "depends on `{name}`, which nothing in sight defines"),
            Cause::Invalid => f.write_str("depends on something that its tool would refuse"),
            Cause::Limit => f.write_str("is past one of netvet's limits"),
        }
    }
}
