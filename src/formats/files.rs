//! Takes each file apart into documents, and hands each document to its format.

use super::commands;
use super::installers::kubespray;
use super::patches::Patches;
use super::reader::Reader;
use super::{Doc, Format, syntax, update};
use crate::compact::CollectVec;
use crate::finding::{Component, Findings};
use crate::limits::{self, Exceeded};
use crate::plan::{Standing, Statement};
use crate::source::shell::Script;
use crate::source::yaml::{self, Cause, Parser, SyntaxError};
use crate::source::{Field, File, Object, Place, Tree, Type, paste, scan};
use std::ops::Range;
use std::rc::Rc;

/// All that the formats found in a request.
#[derive(Default)]
pub struct Reading {
    pub statements: Vec<Statement>,
    pub findings: Findings,
    pub checked: usize,
    pub skipped: usize,
    /// Copies of the admitted object that were passed over.
    pub superseded: usize,
    admitted: String,
    facts: usize,
    pub(super) exceeded: Option<Exceeded>,
}

pub fn read(files: &[File]) -> Result<Reading, Exceeded> {
    let mut reading = Reading::default();
    let paths: Vec<String> = files.iter().map(File::path).collect_vec();
    let patches = Patches::new(files, &paths);
    let inventories = kubespray::read_all(files, &paths, &mut reading);
    for (index, file) in files.iter().enumerate().filter(|&(index, _)| !inventories[index]) {
        let path = paths[index].as_str();
        if !file.required && is_helm_template(path, &file.text) {
            reading.skipped += 1;
            continue;
        }
        let is_patch = patches.has(path);
        let old_trees = file.old.as_deref().map_or(Vec::new(), |old| read_old(old, index, file, &mut reading));
        let old = update::OldObjects::new(&old_trees);
        let mut scan = Scan { reading: &mut reading, file, index, path, is_patch, old: &old, document: 0 };
        for region in paste::regions(&file.text) {
            if region.is_surrounding { _ = scan.commands(region.span) } else { scan.stream(region.span) }
        }
    }
    reading.exceeded.take().map_or(Ok(reading), Err)
}

impl Reading {
    /// Runs a format over one object, and keeps what it states.
    pub(super) fn state(
        &mut self,
        file: usize,
        text: &str,
        old: Option<Field<'_>>,
        read: &mut dyn FnMut(&mut Reader<'_>),
    ) {
        let mut cx = Reader::new(&mut self.findings, text, old);
        read(&mut cx);
        let (mut statement, exceeded) = cx.finish();
        (statement.index, statement.file) = (self.statements.len(), file);
        statement.facts.shrink_to_fit();
        self.facts += statement.facts.len();
        self.checked += 1;
        self.statements.push(statement);
        let too_much = self.checked > limits::OBJECTS || self.facts > limits::FACTS;
        self.exceeded = self.exceeded.take().or(exceeded).or_else(|| match () {
            () if too_much => Some(Exceeded("the input has more than 1,000,000 objects or addresses".into())),
            () if self.findings.overflowed => Some(Exceeded(limits::TOO_MANY_FINDINGS.into())),
            () => None,
        });
    }

    /// Reports a document that could not be read.
    pub(super) fn unreadable(&mut self, error: &SyntaxError, file: &File, object: Object, reader: Option<Component>) {
        match error.cause {
            Cause::Limit(what) => self.exceeded = Some(syntax::past_limit(what, file, error.at)),
            _ => {
                let object = Rc::new(object);
                syntax::diagnose(error, &file.text, &|span| Place::in_text(object.clone(), span), &mut self.findings);
                self.findings
                    .drafts
                    .last_mut()
                    .filter(|_| !error.is_templated)
                    .map(|finding| finding.rejected_by(reader));
            }
        }
    }
}

struct Scan<'s> {
    reading: &'s mut Reading,
    file: &'s File,
    index: usize,
    path: &'s str,
    is_patch: bool,
    old: &'s update::OldObjects<'s>,
    document: usize,
}

impl Scan<'_> {
    fn stream(&mut self, span: Range<usize>) {
        let mut parser = Parser::new(&self.file.text, span, self.file.literal);
        while self.reading.exceeded.is_none() {
            let mut items = 0;
            let mut take = |item: Field<'_>| {
                let is_object = self.item(item);
                items += usize::from(is_object);
                is_object
            };
            match parser.next_document(&mut take) {
                None => break,
                Some(Ok(tree)) => self.document(&tree, parser.last_span(), items > 0),
                Some(Err(error)) => self.broken(&error, items > 0),
            }
            self.document += 1;
        }
    }

    /// Reads an item of a list, if it is an object.
    fn item(&mut self, item: Field<'_>) -> bool {
        let doc = item_doc(item, self.path);
        doc.inspect(|doc| self.object(doc)).is_some()
    }

    fn document(&mut self, tree: &Tree<'_>, span: Range<usize>, had_items: bool) {
        let doc = Doc::new(tree.root(), self.path);
        if had_items || (doc.kind.ends_with("List") && doc.get("items").is_present()) {
            doc.get("items").items().into_iter().for_each(|item| _ = self.item(item));
            return;
        }
        // To YAML, a command line is a string, or a key if it happens to end in a colon.
        let is_words =
            doc.root.type_of() == Type::String || doc.root.first_key().is_some_and(|key| scan::contains(&key, " --"));
        if !(is_words && self.commands(span)) {
            self.object(&doc);
        }
    }

    fn object(&mut self, doc: &Doc<'_>) {
        let Some(format) = doc.format().filter(|_| self.reading.exceeded.is_none()) else {
            self.reading.skipped += usize::from(doc.root.is_set());
            return;
        };
        let identity = doc.identity();
        let old = self.old.find(&identity, format);
        let label = if doc.name.is_empty() { doc.kind.into() } else { [doc.kind, "/", doc.name].concat() };
        let identity = if doc.name.is_empty() { String::new() } else { identity };
        if self.file.is_admitted {
            self.reading.admitted = identity.clone();
        } else if !identity.is_empty() && identity == self.reading.admitted {
            self.reading.superseded += 1;
            return;
        }
        doc.root.tree().set_object(Rc::new(Object {
            label: Some(label).filter(|label| !label.is_empty()),
            identity,
            ..self.next_object()
        }));
        let is_patch = self.is_patch || doc.get("$patch").is_present() || doc.get("spec.$patch").is_present();
        let was_partial = doc.root.is_in_partial();
        doc.root.tree().set_partial(was_partial || is_patch);
        self.reading.state(self.index, &self.file.text, old, &mut |cx| read_object(format, doc, is_patch, cx));
        doc.root.tree().set_partial(was_partial);
    }

    fn next_object(&self) -> Object {
        Object {
            file: self.index,
            document: self.document,
            statement: Some(self.reading.statements.len()),
            ..Object::default()
        }
    }

    /// Reads the command lines that start a component or an installer, and says whether there were any.
    fn commands(&mut self, span: Range<usize>) -> bool {
        let script = Script::new(&self.file.text, span, self.file.literal);
        let before = self.reading.checked;
        for words in script.commands() {
            if let Some((program, arguments)) = commands::recognise(&words) {
                script.tree.set_object(Rc::new(Object { label: Some(program.name.into()), ..self.next_object() }));
                self.reading
                    .state(self.index, &self.file.text, None, &mut |cx| program.run(words[0].place(), arguments, cx));
            }
        }
        self.reading.checked > before
    }

    fn broken(&mut self, error: &SyntaxError, had_items: bool) {
        let reader = super::outline::reader_of(&self.file.text[error.span.clone()], self.path);
        let is_ours = had_items || reader.is_some();
        if !is_ours && self.commands(error.span.clone()) {
            return;
        }
        if self.file.required || (is_ours && !error.is_templated) {
            self.reading.unreadable(
                error,
                self.file,
                Object { statement: None, ..self.next_object() },
                reader.flatten(),
            );
        } else {
            self.reading.skipped += 1;
        }
    }
}

fn read_object(format: &Format, doc: &Doc<'_>, is_patch: bool, cx: &mut Reader<'_>) {
    for key in ["apiVersion", "kind"] {
        doc.get(key).text().inspect(|&text| _ = cx.is_free_of_strays(text, None));
    }
    (format.read)(doc, cx);
    super::installers::cluster_api::follow_label(doc, cx);
    if let Some(old) = cx.old() {
        update::compare(cx, &mut |cx| (format.read)(&Doc::new(old, doc.path), cx));
    }
    if is_patch {
        cx.statement.standing = Standing::Alone;
    }
}

/// An item of a list as a document. The items of a `NodeList` and the like have no kind of their own.
pub(super) fn item_doc<'t>(item: Field<'t>, path: &'t str) -> Option<Doc<'t>> {
    let own = Doc::new(item, path);
    if !own.kind.is_empty() {
        return Some(own).filter(|own| !own.version.is_empty());
    }
    let of_list = Doc::typed(item, item.tree().root(), path);
    let kind = of_list.kind.strip_suffix("List").filter(|kind| !kind.is_empty())?;
    Some(Doc { kind, ..of_list })
}

fn read_old<'t>(old: &'t str, index: usize, file: &File, reading: &mut Reading) -> Vec<Tree<'t>> {
    let mut trees = Vec::new();
    for region in paste::regions(old).into_iter().filter(|region| !region.is_surrounding) {
        let (read, error) = yaml::read_all(Parser::new(old, region.span, file.literal));
        trees.extend(read);
        match error.filter(|error| !error.is_templated).map(|error| (error.cause, error.at)) {
            Some((Cause::Limit(what), _)) => reading.exceeded = Some(Exceeded(format!("in the old version, {what}"))),
            Some((_, at)) => syntax::report_old(old, at, index, &mut reading.findings),
            None => {}
        }
    }
    trees
}

fn is_helm_template(path: &str, text: &str) -> bool {
    path.contains("templates/")
        && text.contains("{{")
        && [".Values", ".Release", "include \""].iter().any(|&sign| text.contains(sign))
}
