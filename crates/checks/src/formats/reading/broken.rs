//! Documents that do not parse: which are findings, and which are merely not netvet's.

use super::found::Reading;
use crate::formats::{outline, syntax};
use crate::rules::UNCHECKED_VALUE;
use netvet_base::finding::Component;
use netvet_base::paths::Language;
use netvet_base::source::yaml::{Cause, SyntaxError};
use netvet_base::source::{File, Object, Place};
use netvet_deploy::Repository;
use std::rc::Rc;

impl Reading {
    /// Reports a document that does not parse, if it is of a kind that netvet reads or the user named its YAML file.
    pub(super) fn broken(
        &mut self,
        error: &SyntaxError,
        repository: &Repository<'_>,
        object: Object,
        is_surely_ours: bool,
    ) {
        let (file, path) = (repository.file(object.file), repository.path(object.file));
        let text = &file.text[error.span.clone()];
        let reader = outline::reader_of(text, path);
        let is_ours = is_surely_ours || reader.is_some() || outline::is_config_map_of_addresses(text);
        let is_ours =
            is_ours && (file.required || error.cause == Cause::Separator || !outline::is_plain_workload(text));
        let is_reported = match repository.classification(object.file).language {
            Language::Yaml | Language::Template => file.required || (is_ours && !error.is_templated),
            Language::Unknown => is_ours && (file.required || !error.is_templated),
            Language::Program => file.required && is_ours,
        };
        if is_reported {
            self.report_syntax(error, file, object, reader.flatten());
        } else {
            self.skipped += 1;
        }
    }

    pub(super) fn report_syntax(&mut self, error: &SyntaxError, file: &File, object: Object, by: Option<Component>) {
        if let Cause::Limit(what) = error.cause {
            return self.exceed(syntax::past_limit(what, file, error.at));
        }
        let object = Rc::new(object);
        let place = |span| Place::in_text(object.clone(), span);
        let language = Language::of(&file.path(), &file.text);
        if language == Language::Program {
            let message = "this part of the program is not YAML as it stands, so it was not checked".into();
            let start = file.text.floor_char_boundary(error.at);
            self.findings.add(&UNCHECKED_VALUE, &place(start..start), message).help("Check the text that it writes.");
            return;
        }
        // No template makes up for a tab or a stray character.
        let may_be_filled_in = language == Language::Template && matches!(error.cause, Cause::Syntax(_));
        let error = SyntaxError { is_templated: error.is_templated || may_be_filled_in, ..error.clone() };
        syntax::diagnose(&error, &file.text, &place, &mut self.findings);
        if let Some(finding) = self.findings.drafts.last_mut()
            && !error.is_templated
        {
            finding.rejected_by(by);
        }
    }
}
