//! Faults in the text itself, and what could not be checked.

mod lost_key;
mod nothing_checked;
mod stray_character;
mod unquoted_ipv6;
mod unread_addressing;
mod wrong_type;

pub use lost_key::LOST_KEY;
pub use nothing_checked::NOTHING_CHECKED;
pub use stray_character::STRAY_CHARACTER;
pub use unquoted_ipv6::UNQUOTED_IPV6;
pub use unread_addressing::UNREAD_ADDRESSING;
pub use wrong_type::WRONG_TYPE;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;
use netvet_deploy::rules::{INCLUDE_CYCLE, MISSING_PATH, SYNTAX_ERROR, UNCHECKED_VALUE, UNFILLED_VARIABLE};

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&SYNTAX_ERROR, CrossCheck::Elsewhere),
    (&STRAY_CHARACTER, CrossCheck::Elsewhere),
    (&UNQUOTED_IPV6, CrossCheck::Elsewhere),
    (&WRONG_TYPE, CrossCheck::Elsewhere),
    (&LOST_KEY, CrossCheck::Elsewhere),
    (&INCLUDE_CYCLE, CrossCheck::Elsewhere),
    (&MISSING_PATH, CrossCheck::Elsewhere),
    (&UNFILLED_VARIABLE, CrossCheck::Elsewhere),
    (&UNCHECKED_VALUE, CrossCheck::Elsewhere),
    (&UNREAD_ADDRESSING, CrossCheck::Elsewhere),
    (&NOTHING_CHECKED, CrossCheck::Elsewhere),
];
