//! A YAML or JSON document, with its layers.

use netvet_base::source::Value;

#[derive(Clone)]
pub struct Document<'t> {
    pub value: Value<'t>,
    /// Where its lowest layer is written: the file, and which of the file's documents.
    pub file: usize,
    pub index: usize,
}
