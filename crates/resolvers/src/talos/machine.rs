//! The documents of one machine, or of one patch, as a deployment holds them.

use netvet_base::source::Value;
use netvet_deploy::talos::Machine;
use netvet_deploy::{Body, Document, Item};

/// The list of documents counts as written where `at` is.
pub fn of<'t>(documents: Vec<Value<'t>>, at: &Document<'t>) -> Machine<'t> {
    Machine { documents: Value::list(at.value.place(), documents), ..Machine::default() }
}

pub fn item<'t>(machine: Machine<'t>, at: &Document<'t>) -> Item<'t> {
    Item::in_document(Body::TalosMachine(machine), at.file, at.index)
}
