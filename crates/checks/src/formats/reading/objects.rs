//! Reads one object with its format.

use super::found::Reading;
use super::old::OldObjects;
use super::{header, written};
use crate::formats::doc::{Doc, Format, item_doc};
use crate::formats::installers::cluster_api;
use crate::formats::reader::Reader;
use crate::plan::Part;
use netvet_base::source::{Cause, File, Object, Purpose};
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
        let doc = &respelt.unwrap_or_else(|| doc.with_type_of(site.input));
        let Some(format) = doc.format() else {
            self.skipped += usize::from(doc.root.is_set());
            let first = doc.get("items").or(doc.root).each().into_iter().next();
            self.kindless += usize::from(first.is_some_and(|first| Doc::new(first, doc.path).is_kindless_object()));
            if site.input.purpose == Purpose::Context {
                let object = Object { file: site.file, document: site.document, ..Object::default() };
                doc.root.tree().set_object(Rc::new(object));
                written::find_ranges(doc.root, &mut self.context_ranges);
            }
            return;
        };
        let identity = doc.identity();
        let label = if doc.name.is_empty() { doc.kind.into() } else { [doc.kind, "/", doc.name].concat() };
        let identity = if doc.name.is_empty() { String::new() } else { identity };
        if site.input.purpose == Purpose::Admitted {
            self.admitted = identity.clone();
        } else if !identity.is_empty() && identity == self.admitted {
            self.superseded.push(site.file);
            return;
        }
        let tree = doc.root.tree();
        let label = (!label.is_empty()).then_some(label);
        tree.set_object(Rc::new(Object { label, identity, ..self.next_object(site.file, site.document) }));
        if site.input.purpose == Purpose::Context {
            written::find_ranges(doc.root, &mut self.context_ranges);
        }
        if respelt.is_some() {
            header::report_spelling(doc, &mut self.findings);
        }
        let old = self.old_version(doc, format, site);
        let is_patch = site.is_stray_patch || doc.get("$patch").is_present() || doc.get("spec.$patch").is_present();
        let before = doc.root.partial();
        if is_patch {
            tree.replace_partial(Some(Cause::OutOfSight.at(doc.root.place())));
        }
        self.state(site.file, old.map(|old| old.root), &mut |cx| read_object(format, doc, is_patch, cx));
        tree.replace_partial(before);
    }

    /// In an update, every object is either compared or named.
    fn old_version<'s>(&mut self, doc: &Doc<'_>, format: &Format, site: Site<'s>) -> Option<Doc<'s>> {
        site.input.old.as_ref()?;
        let old = site.old.find(doc, format);
        match old {
            Ok(_) => self.compared += 1,
            Err(why) => {
                let place = doc.get("metadata.name").or(doc.get("kind")).place();
                self.report_unpaired(place.object.label.as_deref().unwrap_or("this document"), &place, why);
            }
        }
        old.ok()
    }
}

fn read_object(format: &Format, doc: &Doc<'_>, is_patch: bool, cx: &mut Reader<'_>) {
    for text in ["apiVersion", "kind"].iter().filter_map(|key| doc.get(key).text()) {
        cx.is_free_of_strays(text, None);
    }
    (format.read)(doc, cx);
    cluster_api::follow_label(doc, cx);
    if is_patch {
        cx.statement.part = Part::Alone;
    }
}
