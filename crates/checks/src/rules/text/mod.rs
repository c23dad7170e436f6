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

use super::registry::Check;
use netvet_base::finding::Rule;
use netvet_deploy::rules::{INCLUDE_CYCLE, SYNTAX_ERROR, UNCHECKED_VALUE};

pub(super) static RULES: &[(&Rule, Check)] = &[
    (&SYNTAX_ERROR, Check::Elsewhere),
    (&STRAY_CHARACTER, Check::Elsewhere),
    (&UNQUOTED_IPV6, Check::Elsewhere),
    (&WRONG_TYPE, Check::Elsewhere),
    (&LOST_KEY, Check::Elsewhere),
    (&INCLUDE_CYCLE, Check::Elsewhere),
    (&UNCHECKED_VALUE, Check::Elsewhere),
    (&UNREAD_ADDRESSING, Check::Elsewhere),
    (&NOTHING_CHECKED, Check::Elsewhere),
];
