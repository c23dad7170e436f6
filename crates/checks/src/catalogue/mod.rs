//! Every rule, by topic. Resolvers, formats and cross-checks all raise them from here.

mod clouds;
mod fields;
mod links;
mod nodes;
mod pods;
mod ranges;
mod reaching;
mod services;
mod text;
mod updates;
mod values;

pub use clouds::*;
pub use fields::*;
pub use links::*;
pub use netvet_deploy::rules::*;
pub use nodes::*;
pub use pods::*;
pub use ranges::*;
pub use reaching::*;
pub use services::*;
pub use text::*;
pub use updates::*;
pub use values::*;

use netvet_base::finding::Rule;

/// In the order of the manual.
static TOPICS: &[&[&Rule]] = &[
    text::RULES,
    values::RULES,
    fields::RULES,
    ranges::RULES,
    pods::RULES,
    services::RULES,
    nodes::RULES,
    reaching::RULES,
    clouds::RULES,
    links::RULES,
    updates::RULES,
];

/// Rules whose examples are updates.
pub static ON_UPDATE: &[&Rule] = updates::RULES;

pub fn all() -> impl Iterator<Item = &'static Rule> {
    TOPICS.iter().copied().flatten().copied()
}
