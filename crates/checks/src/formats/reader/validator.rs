//! Who reads a value, how strictly, and what comes of a bad one.

use netvet_base::finding::{Component, Minor};
use netvet_base::net::grammar::{Quirk, Quirks};

#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct Validator {
    pub refuser: Option<Component>,
    /// A bad value stops something, and is not just dropped.
    pub is_fatal: bool,
    pub refuses: Quirks,
    pub(super) history: History,
}

/// How a field's grammar has changed over the API server's releases.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum History {
    Unchanged,
    /// It warns of every odd spelling from `WARNS_FROM`, and refuses most from `STRICT_FROM`.
    Gated,
    /// The same, but it has warned since `SERVICE_WARNS_FROM`.
    GatedInService,
    /// It has warned since then, and refuses nothing.
    WarnedInService,
    /// It has refused what it does since `WARNS_FROM`.
    Tightened,
}

pub(super) const SERVICE_WARNS_FROM: Minor = 27;
pub(super) const WARNS_FROM: Minor = 33;
pub(super) const STRICT_FROM: Minor = 36;
pub(super) const AMBIGUOUS: Quirks =
    Quirks::NONE.and(Quirk::LeadingZeros).and(Quirk::Mapped).and(Quirk::PaddedPrefix).and(Quirk::HostBits);

impl Validator {
    /// Nobody checks the value, and what uses it then fails.
    pub const UNCHECKED: Validator =
        Validator { refuser: None, is_fatal: true, refuses: Quirks::NONE, history: History::Unchanged };
    /// A bad value is ignored.
    pub const DROPPED: Validator = Validator { is_fatal: false, ..Validator::UNCHECKED };
    /// Most fields of the API server's objects.
    pub const API_SERVER: Validator = Validator { history: History::Gated, ..Validator::lenient(Component::ApiServer) };
    pub const SERVICE: Validator = Validator { history: History::GatedInService, ..Validator::API_SERVER };
    pub const LOAD_BALANCER_IP: Validator = Validator { history: History::WarnedInService, ..Validator::DROPPED };
    /// The API server's newer fields, which take one spelling only.
    pub const CANONICAL: Validator =
        Validator { refuses: AMBIGUOUS.and(Quirk::NotCanonical), ..Validator::lenient(Component::ApiServer) };

    /// A field that was lenient until the API server began to warn of spellings.
    pub const NOW_CANONICAL: Validator = Validator { history: History::Tightened, ..Validator::CANONICAL };

    /// Kubernetes' own parser, which takes every odd spelling.
    pub const fn lenient(component: Component) -> Validator {
        Validator { refuser: Some(component), ..Validator::UNCHECKED }
    }

    /// Go's `net` package.
    pub const fn go(component: Component) -> Validator {
        Validator::lenient(component).refusing(Quirk::LeadingZeros)
    }

    /// Go's `netip` package.
    pub const fn netip(component: Component) -> Validator {
        Validator::go(component).refusing(Quirk::PaddedPrefix)
    }

    pub const fn refusing(self, quirk: Quirk) -> Validator {
        Validator { refuses: self.refuses.and(quirk), ..self }
    }
}
