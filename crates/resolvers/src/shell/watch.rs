//! How a script or a pipeline runs a tool that has a resolver of its own.

use netvet_base::source::Value;

pub struct Invocation<'t> {
    pub folder: Value<'t>,
    pub words: Vec<Value<'t>>,
    /// The exported variables.
    pub environment: Vec<(String, Value<'t>)>,
}

/// The programs to look out for, and where they were met.
#[derive(Default)]
pub(super) struct Watch<'t> {
    pub programs: &'static [&'static str],
    pub seen: Vec<Invocation<'t>>,
}
