//! A file that no tool deploys, read as it stands. A list's items are streamed, so a dump is never held whole.

use super::found::Reading;
use super::header;
use super::objects::Site;
use super::old::OldObjects;
use crate::formats::doc::{Doc, item_doc};
use crate::formats::{commands, outline};
use crate::plan::Bundle;
use crate::rules::{LOST_KEY, UNCHECKED_VALUE};
use netvet_base::finding::{Findings, Severity};
use netvet_base::paths;
use netvet_base::source::shell::Script;
use netvet_base::source::yaml::{Cause, Parser, SyntaxError};
use netvet_base::source::{Field, File, Object, Place, Tree, Type, is_binary, paste};
use netvet_deploy::Repository;
use std::ops::Range;
use std::rc::Rc;

pub fn read(repository: &Repository<'_>, file: usize, reading: &mut Reading) {
    let (input, path) = (repository.file(file), repository.path(file));
    let is_noise = || is_binary(&input.text) && outline::reader_of(&input.text, path).is_none();
    if !input.required && (is_noise() || is_helm_template(path, &input.text)) {
        reading.skipped += 1;
        return;
    }
    let (first, first_finding) = (reading.statements.len(), reading.findings.drafts.len());
    let old = reading.old_documents(input, file);
    let old = &OldObjects::new(&old, input, path);
    let is_stray_patch = repository.classification(file).is_called_a_patch;
    let site = Site { input, file, document: 0, is_stray_patch, old };
    let mut scan = Scan { reading, repository, input, path, site };
    for region in paste::regions(&input.text) {
        if region.is_surrounding {
            scan.commands(region.span);
        } else {
            scan.stream(region.span);
        }
    }
    if repository.classification(file).is_called_a_template {
        excuse_placeholders(input, first_finding, &mut reading.findings);
    }
    let statements: Vec<usize> = (first..reading.statements.len()).collect();
    if !statements.is_empty() {
        reading.bundles.push(Bundle::of_file(file, statements));
    }
}

struct Scan<'s, 't> {
    reading: &'s mut Reading,
    repository: &'s Repository<'t>,
    input: &'t File,
    path: &'t str,
    site: Site<'s>,
}

impl Scan<'_, '_> {
    fn stream(&mut self, span: Range<usize>) {
        if let Some(documents) = self.repository.take_parsed_ahead(self.site.file) {
            for (tree, span) in documents {
                if self.reading.exceeded.is_none() {
                    self.document(&tree, span, false);
                    self.site.document += 1;
                }
            }
            return;
        }
        let mut parser = Parser::new(&self.input.text, span, self.input.literal);
        let checked = self.reading.checked;
        while self.reading.exceeded.is_none() {
            let mut had_items = false;
            let mut take = |item: Field<'_>| {
                let is_object = self.item(item);
                had_items |= is_object;
                is_object
            };
            match parser.next_document(&mut take) {
                None => break,
                Some(Ok(tree)) => self.document(&tree, parser.last_span(), had_items),
                Some(Err(error)) => {
                    // A faulty separator takes the document before it along.
                    let ends_ours = error.cause == Cause::Separator && self.reading.checked > checked;
                    self.broken(&error, had_items || ends_ours);
                }
            }
            self.site.document += 1;
        }
    }

    /// Reads an item of a list, if it is an object.
    fn item(&mut self, item: Field<'_>) -> bool {
        let stated = || {
            Some(Doc::new(item, self.path).with_type_of(self.input))
                .filter(|doc| !doc.version.is_empty() && !doc.kind.is_empty())
        };
        let Some(doc) = item_doc(item, self.path).or_else(stated) else { return false };
        self.reading.document(&doc, self.site);
        true
    }

    fn document(&mut self, tree: &Tree<'_>, span: Range<usize>, had_items: bool) {
        let doc = Doc::new(tree.root(), self.path);
        // To YAML, a command line is a string, or a key if it happens to end in a colon.
        // Behind the prompt `[root@cp1 ~]#`, it is a list and a comment.
        let is_prompt = || doc.root.type_of() == Type::List && self.input.text[span.clone()].contains("]# ");
        let is_words = doc.root.type_of() == Type::String
            || is_prompt()
            || doc.root.first_key().is_some_and(|key| key.contains(" --"));
        if had_items {
            for item in doc.get("items").or(doc.root).items() {
                if !self.item(item) {
                    self.reading.object(&Doc::new(item, self.path), self.site);
                }
            }
        } else if !(is_words && self.commands(span.clone())) {
            self.whole_document(&doc, span);
        }
    }

    fn whole_document(&mut self, doc: &Doc<'_>, span: Range<usize>) {
        let Site { file, document, .. } = self.site;
        doc.root.tree().set_object(Rc::new(Object { file, document, ..Object::default() }));
        header::check_separator_line(doc, &self.input.text, span, &mut self.reading.findings);
        let is_run_together = header::check_run_together(doc, &mut self.reading.findings);
        let mark = self.reading.findings.drafts.len();
        self.reading.document(doc, self.site);
        if is_run_together {
            // The keys of the lost document have that one cause.
            let drafts = &mut self.reading.findings.drafts;
            let added = drafts.split_off(mark);
            drafts.extend(added.into_iter().filter(|draft| draft.rule.id != LOST_KEY.id));
        }
    }

    /// Reads the command lines that start a component or an installer, and says whether there were any.
    fn commands(&mut self, span: Range<usize>) -> bool {
        let script = Script::new(&self.input.text, span, self.input.literal);
        let before = self.reading.checked;
        for words in script.commands() {
            if let Some((program, arguments)) = commands::recognise(&words) {
                let object = self.reading.next_object(self.site.file, self.site.document);
                script.tree.set_object(Rc::new(Object { label: Some(program.name.into()), ..object }));
                self.reading.note_setup(self.input, || words[0].place());
                self.reading.state(self.site.file, None, &mut |cx| program.run(words[0].place(), arguments, cx));
            }
        }
        if let Some(at) = script.unread.filter(|_| self.reading.checked > before) {
            let place = Place::in_text(Rc::new(Object { file: self.site.file, ..Object::default() }), at..at);
            let message = "commands from here on were not checked: the text has more than 100,000 words".into();
            self.reading.findings.add(&UNCHECKED_VALUE, &place, message).severity(Severity::Warning);
        }
        self.reading.checked > before
    }

    fn broken(&mut self, error: &SyntaxError, is_surely_ours: bool) {
        let is_ours = is_surely_ours || outline::reader_of(&self.input.text[error.span.clone()], self.path).is_some();
        if is_ours || !self.commands(error.span.clone()) {
            let object = Object { file: self.site.file, document: self.site.document, ..Object::default() };
            self.reading.broken(error, self.repository, object, is_ours);
        }
    }
}

/// In a template, a faulty value such as `service_address` is there for `sed` to fill in.
fn excuse_placeholders(input: &File, from: usize, findings: &mut Findings) {
    for draft in findings.drafts.split_off(from) {
        let word = input.text.get(draft.place.span.clone()).unwrap_or("");
        let is_placeholder = word.contains('_') && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        if is_placeholder && draft.rule.id != LOST_KEY.id {
            findings.add(&UNCHECKED_VALUE, &draft.place, "this is a placeholder, and was not checked".into());
        } else {
            findings.drafts.push(draft);
        }
    }
}

fn is_helm_template(path: &str, text: &str) -> bool {
    paths::templates_folder(path).is_some()
        && text.contains("{{")
        && [".Values", ".Release", "include \""].iter().any(|&sign| text.contains(sign))
}
