//! What a deployment asks of a cloud, in whichever language it is written.

use netvet_base::source::{Place, Value};

#[derive(Clone)]
pub struct Resource<'t> {
    pub mode: Mode,
    /// As its language spells it, such as `aws_vpc`, or a module's source. It says what the properties mean.
    pub type_name: String,
    /// What references to it call it.
    pub address: String,
    /// Tells its deployment from all others, since addresses repeat among them.
    pub scope: String,
    /// A mapping of what the user sets.
    pub properties: Value<'t>,
    /// An unknown count or condition decides whether it exists.
    pub is_uncertain: bool,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The deployment creates it.
    Managed,
    /// The deployment only looks it up.
    LookedUp,
    /// A published module, which is out of sight and known by its inputs.
    Module,
}

impl Mode {
    /// Baselines store it, as part of an object's name.
    pub fn noun(self) -> &'static str {
        match self {
            Mode::Managed => "resource",
            Mode::LookedUp => "data",
            Mode::Module => "module",
        }
    }
}
