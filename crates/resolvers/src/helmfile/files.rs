//! The lists of values that environments, releases and parents have: mappings, paths and patterns.

use crate::go_template;
use crate::helm::Release;
use netvet_base::source::{Type, Value};
use netvet_deploy::Repository;

pub struct Files<'f, 't> {
    pub repository: &'f Repository<'t>,
    /// The helmfile's.
    pub folder: &'t str,
    /// A file that does not exist is passed over.
    pub are_optional: bool,
}

impl<'t> Files<'_, 't> {
    /// `missingFileHandler` stops helmfile at such a file, unless it is one of these.
    pub fn is_lenient(handler: &Value<'_>) -> bool {
        matches!(handler.str(), "Warn" | "Info" | "Debug")
    }

    pub fn named_by(&self, entry: &Value<'t>) -> Vec<usize> {
        if entry.type_of() != Type::String || entry.is_unknown() {
            return Vec::new();
        }
        self.repository.matching(self.folder, entry.str())
    }

    /// Adds an entry, and returns its files. `data` is for those that are templates.
    pub fn layer(&self, entry: &Value<'t>, data: &Value<'t>, values: &mut Release<'t>) -> Vec<usize> {
        let files = self.named_by(entry);
        let is_local = entry.type_of() == Type::String && !entry.is_unknown() && !entry.str().contains("://");
        if files.is_empty() && is_local && self.are_optional {
            // Git may be told to ignore it.
            values.leave_open();
        } else if files.is_empty() {
            values.layer(entry);
        }
        for &file in &files {
            if !self.repository.path(file).ends_with(".gotmpl") {
                values.layer_file(self.repository, Some(file));
            } else if let Some(rendered) = go_template::render(self.repository, &self.repository.text(file), data) {
                values.layer_text(self.repository, &rendered.text);
            } else {
                values.unmodelled_layer();
            }
        }
        files
    }
}
