//! `IPAddress`, whose name is the address.

use super::served;
use crate::finding::Minor;
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("networking.k8s.io", "IPAddress"), read };

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    const BY: Judge = Judge::CANONICAL;
    if doc.version == "v1" {
        served(doc, 33..Minor::MAX, cx);
    }
    cx.require(doc.root, "metadata.name", BY);
    cx.address_in(doc.get("metadata.name"), BY);
    let parent = doc.get("spec.parentRef");
    if cx.require(doc.root, "spec.parentRef", BY) {
        ["resource", "name"].into_iter().for_each(|key| _ = cx.require(parent, key, BY));
        if cx.old().is_some_and(|old| parent.differs_from(old.get("spec.parentRef"))) {
            cx.frozen(BY, parent, "`parentRef`");
        }
    }
}
