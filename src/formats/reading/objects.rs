//! Reads one object with its format.

use super::{Reading, header};
use crate::formats::doc::{Doc, Format, item_doc};
use crate::formats::installers::cluster_api;
use crate::formats::reader::Reader;
use crate::formats::syntax;
use crate::formats::update::{self, OldObjects};
use crate::limits::Exceeded;
use crate::plan::Part;
use crate::source::yaml::{self, Cause, Parser};
use crate::source::{Field, File, Object, Tree, paste};
use std::rc::Rc;

/// Where an object stands.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    pub input: &'s File,
    pub file: usize,
    pub document: usize,
    /// It is a patch, and nothing in sight applies it.
    pub is_stray_patch: bool,
    pub old: &'s OldObjects<'s>,
}

impl Reading {
    /// Reads a document, or each item if it is a list.
    pub(super) fn document(&mut self, doc: &Doc<'_>, site: Site<'_>) {
        if !doc.is_list() {
            return self.object(doc, site);
        }
        for item in doc.get("items").items() {
            self.document(&item_doc(item, doc.path).unwrap_or_else(|| Doc::new(item, doc.path)), site);
        }
    }

    pub(super) fn object(&mut self, doc: &Doc<'_>, site: Site<'_>) {
        if self.exceeded.is_some() {
            return;
        }
        let respelt = header::respelt(doc);
        let doc = &respelt.unwrap_or_else(|| with_stated_type(*doc, site.input));
        let Some(format) = doc.format() else {
            self.skipped += usize::from(doc.root.is_set());
            let first = doc.get("items").or(doc.root).each().into_iter().next();
            self.kindless += usize::from(first.is_some_and(is_kindless));
            return;
        };
        let identity = doc.identity();
        let old = site.old.find(&identity, format);
        let label = if doc.name.is_empty() { doc.kind.into() } else { [doc.kind, "/", doc.name].concat() };
        let identity = if doc.name.is_empty() { String::new() } else { identity };
        if site.input.is_admitted {
            self.admitted = identity.clone();
        } else if !identity.is_empty() && identity == self.admitted {
            self.superseded += 1;
            return;
        }
        let tree = doc.root.tree();
        let label = (!label.is_empty()).then_some(label);
        tree.set_object(Rc::new(Object { label, identity, ..self.next_object(site.file, site.document) }));
        if respelt.is_some() {
            header::report_spelling(doc, &mut self.findings);
        }
        let is_patch = site.is_stray_patch || doc.get("$patch").is_present() || doc.get("spec.$patch").is_present();
        let was_partial = doc.root.is_in_partial();
        tree.set_partial(was_partial || is_patch);
        self.state(site.file, old, &mut |cx| read_object(format, doc, is_patch, cx));
        tree.set_partial(was_partial);
    }

    /// The documents of a file's previous version.
    pub(super) fn old_documents<'t>(&mut self, input: &'t File, file: usize) -> Vec<Tree<'t>> {
        let Some(old) = &input.old else { return Vec::new() };
        let mut trees = Vec::new();
        for region in paste::regions(old).into_iter().filter(|region| !region.is_surrounding) {
            let (read, error) = yaml::read_all(Parser::new(old, region.span, input.literal));
            trees.extend(read);
            match error.filter(|error| !error.is_templated).map(|error| (error.cause, error.at)) {
                Some((Cause::Limit(what), _)) => self.exceed(Exceeded(format!("in the old version, {what}"))),
                Some((_, at)) => syntax::report_old(old, at, file, &mut self.findings),
                None => {}
            }
        }
        trees
    }
}

/// An object that states no type has the one that the caller gives its file.
pub fn with_stated_type<'t>(doc: Doc<'t>, input: &'t File) -> Doc<'t> {
    match &input.item_type {
        Some((api_version, kind)) if is_kindless(doc.root) && doc.kind.is_empty() => doc.of_type(api_version, kind),
        _ => doc,
    }
}

fn is_kindless(object: Field<'_>) -> bool {
    !object.key("kind").is_set() && ["metadata", "spec"].iter().any(|key| object.key(key).is_set())
}

fn read_object(format: &Format, doc: &Doc<'_>, is_patch: bool, cx: &mut Reader<'_>) {
    for text in ["apiVersion", "kind"].iter().filter_map(|key| doc.get(key).text()) {
        cx.is_free_of_strays(text, None);
    }
    (format.read)(doc, cx);
    cluster_api::follow_label(doc, cx);
    if let Some(old) = cx.old() {
        update::compare(cx, &mut |cx| (format.read)(&Doc::new(old, doc.path), cx));
    }
    if is_patch {
        cx.statement.part = Part::Alone;
    }
}
