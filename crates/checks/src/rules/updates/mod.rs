//! Changes to a live cluster. In the examples, the good one is the old version.

mod immutable_field;
mod not_compared;
mod range_changed;

pub use super::shared::changes::{Versions, check as check_change};
pub use immutable_field::IMMUTABLE_FIELD;
pub use not_compared::NOT_COMPARED;
pub use range_changed::RANGE_CHANGED;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;
use netvet_deploy::rules::BREAKING_CHANGE;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&BREAKING_CHANGE, CrossCheck::Elsewhere),
    (&IMMUTABLE_FIELD, CrossCheck::Elsewhere),
    (&RANGE_CHANGED, CrossCheck::Elsewhere),
    (&NOT_COMPARED, CrossCheck::Elsewhere),
];
