//! Who reads a value, how strictly, and what comes of a bad one.

use crate::finding::{Component, Minor};
use crate::net::grammar::{Quirk, Quirks};

#[derive(Clone, Copy)]
pub struct Judge {
    pub refuser: Option<Component>,
    /// A bad value stops something, and is not just dropped.
    pub is_fatal: bool,
    pub refuses: Quirks,
    pub(super) refuses_from: Minor,
    /// It warns of every odd spelling from `WARNS_FROM`, and refuses most from `STRICT_FROM`.
    pub(super) is_gated: bool,
}

pub(super) const WARNS_FROM: Minor = 33;
pub(super) const STRICT_FROM: Minor = 36;
pub(super) const AMBIGUOUS: Quirks =
    Quirks::NONE.and(Quirk::LeadingZeros).and(Quirk::Mapped).and(Quirk::PaddedPrefix).and(Quirk::HostBits);

impl Judge {
    /// Nobody checks the value, and what uses it then fails.
    pub const UNCHECKED: Judge =
        Judge { refuser: None, is_fatal: true, refuses: Quirks::NONE, refuses_from: 0, is_gated: false };
    /// A bad value is ignored.
    pub const DROPPED: Judge = Judge { is_fatal: false, ..Judge::UNCHECKED };
    /// Most fields of the API server's objects.
    pub const API_SERVER: Judge = Judge { is_gated: true, ..Judge::lenient(Component::ApiServer) };
    /// The API server's newer fields, which take one spelling only.
    pub const CANONICAL: Judge =
        Judge { refuses: AMBIGUOUS.and(Quirk::NotCanonical), ..Judge::lenient(Component::ApiServer) };

    /// A field that was lenient until the API server began to warn of spellings.
    pub const NOW_CANONICAL: Judge = Judge { refuses_from: WARNS_FROM, ..Judge::CANONICAL };

    /// Kubernetes' own parser, which takes every odd spelling.
    pub const fn lenient(component: Component) -> Judge {
        Judge { refuser: Some(component), ..Judge::UNCHECKED }
    }

    /// Go's `net` package.
    pub const fn go(component: Component) -> Judge {
        Judge::lenient(component).refusing(Quirk::LeadingZeros)
    }

    /// Go's `netip` package.
    pub const fn netip(component: Component) -> Judge {
        Judge::go(component).refusing(Quirk::PaddedPrefix)
    }

    pub const fn refusing(self, quirk: Quirk) -> Judge {
        Judge { refuses: self.refuses.and(quirk), ..self }
    }
}
