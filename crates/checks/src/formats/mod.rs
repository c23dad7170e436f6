//! One module a format: it recognises its documents, applies its owner's own rules, and states its facts.
//! Checks that other formats would want belong in `rules`.

mod addons;
mod clouds;
mod commands;
mod components;
mod doc;
mod installers;
mod kubernetes;
mod machines;
mod netplan;
mod outline;
mod prelude;
mod reader;
mod reading;
mod repair;
mod syntax;

pub use reading::{ItemFormats, Reading, UnreadRange, read};

use doc::{Doc, Format};

/// Each folder lists its own formats.
static FOLDERS: &[&[Format]] = &[
    kubernetes::FORMATS,
    components::FORMATS,
    installers::FORMATS,
    clouds::FORMATS,
    addons::FORMATS,
    &[netplan::FORMAT],
];

impl Doc<'_> {
    /// The first format that recognises it.
    fn format(&self) -> Option<&'static Format> {
        FOLDERS.iter().copied().flatten().find(|format| (format.recognises)(self))
    }
}
