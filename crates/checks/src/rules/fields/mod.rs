//! Faults between the fields of one document.

mod api_version;
mod conflicting_fields;
mod ineffective_setting;
mod missing_field;

pub use api_version::API_VERSION;
pub use conflicting_fields::CONFLICTING_FIELDS;
pub use ineffective_setting::INEFFECTIVE_SETTING;
pub use missing_field::MISSING_FIELD;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&MISSING_FIELD, CrossCheck::Elsewhere),
    (&CONFLICTING_FIELDS, CrossCheck::Cluster(conflicting_fields::check)),
    (&INEFFECTIVE_SETTING, CrossCheck::Elsewhere),
    (&API_VERSION, CrossCheck::Elsewhere),
];
