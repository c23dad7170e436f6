//! What setting machines up gives besides objects: commands, environments, and lists of the machines themselves.

use netvet_base::source::{Place, Value};

/// A command line, with its variables filled in.
#[derive(Clone)]
pub struct Command<'t> {
    pub program: Value<'t>,
    pub arguments: Vec<Value<'t>>,
}

impl Command<'_> {
    /// The program without its folder.
    pub fn name(&self) -> &str {
        self.program.str().rsplit('/').next().unwrap_or("")
    }
}

#[derive(Clone)]
pub struct Environment<'t> {
    /// A mapping.
    pub variables: Value<'t>,
    /// It is the container runtime's, and not the whole machine's.
    pub is_of_runtime: bool,
}

#[derive(Clone)]
pub struct Machines<'t> {
    pub listed: Vec<Listed<'t>>,
    /// Otherwise two of them may be one machine under two names.
    pub are_distinct: bool,
    pub place: Place,
}

/// A machine in a list. Its addresses may be names.
#[derive(Clone)]
pub struct Listed<'t> {
    pub name: Value<'t>,
    pub addresses: Vec<Value<'t>>,
}
