//! `IPAddress`, whose name is the address.

use super::api_server::served;
use crate::formats::prelude::*;
use netvet_base::finding::Minor;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("networking.k8s.io", "IPAddress"), read };

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    const BY: Validator = Validator::CANONICAL;
    if doc.version == "v1" {
        served(doc, 33..Minor::MAX, cx);
    }
    require::field(doc.root, "metadata.name", BY, cx);
    cx.address_in(doc.get("metadata.name"), BY);
    let parent = doc.get("spec.parentRef");
    if require::field(doc.root, "spec.parentRef", BY, cx) {
        for key in ["resource", "name"] {
            require::field(parent, key, BY, cx);
        }
        if cx.old().is_some_and(|old| parent.differs_from(old.get("spec.parentRef"))) {
            cx.frozen(BY, parent, "`parentRef`");
        }
    }
}
