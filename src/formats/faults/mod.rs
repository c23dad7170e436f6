//! The rules that formats raise while they read. Cross-checks that find the same fault share these.

mod objects;
mod text;
mod values;

pub use objects::*;
pub use text::*;
pub use values::*;

use crate::finding::Rule;

pub static ALL: &[&Rule] = &[
    &SYNTAX_ERROR,
    &STRAY_CHARACTER,
    &UNQUOTED_IPV6,
    &WRONG_TYPE,
    &LOST_KEY,
    &UNCHECKED_VALUE,
    &NOTHING_CHECKED,
    &INVALID_RANGE,
    &INVALID_ADDRESS,
    &AMBIGUOUS_ADDRESS,
    &WRONG_FAMILY,
    &UNUSABLE_ADDRESS,
    &INVALID_NODE_IP,
    &INVALID_ENDPOINT,
    &UNBRACKETED_IPV6,
    &INVALID_NAME,
    &INVALID_PORT,
    &INVALID_VALUE,
    &RANGE_SIZE,
    &MISSING_FIELD,
    &CONFLICTING_FIELDS,
    &INEFFECTIVE_SETTING,
    &RANGE_COUNT,
    &RANGE_OVERLAP,
    &NOT_CONTAINED,
    &NODE_BLOCK_SIZE,
    &MAX_PODS,
    &INVALID_SELECTOR,
    &MISLEADING_SELECTOR,
    &UNUSABLE_POOL,
    &API_VERSION,
    &UNINITIALIZED_NODE,
    &VOLUME_ZONE_MISMATCH,
    &IMMUTABLE_FIELD,
    &RANGE_CHANGED,
];

/// Rules whose examples are updates. The good example is the old version.
pub static ON_UPDATE: [&Rule; 2] = [&IMMUTABLE_FIELD, &RANGE_CHANGED];
