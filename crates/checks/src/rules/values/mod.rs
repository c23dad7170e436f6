//! Faults in one value.

mod ambiguous_address;
mod endpoint_port;
mod invalid_address;
mod invalid_endpoint;
mod invalid_name;
mod invalid_node_ip;
mod invalid_port;
mod invalid_range;
mod unbracketed_ipv6;
mod unusable_address;
mod wrong_family;

pub use ambiguous_address::AMBIGUOUS_ADDRESS;
pub use endpoint_port::ENDPOINT_PORT;
pub use invalid_address::INVALID_ADDRESS;
pub use invalid_endpoint::INVALID_ENDPOINT;
pub use invalid_name::INVALID_NAME;
pub use invalid_node_ip::INVALID_NODE_IP;
pub use invalid_port::INVALID_PORT;
pub use invalid_range::INVALID_RANGE;
pub use unbracketed_ipv6::UNBRACKETED_IPV6;
pub use unusable_address::UNUSABLE_ADDRESS;
pub use wrong_family::WRONG_FAMILY;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;
use netvet_deploy::rules::INVALID_VALUE;
use netvet_deploy::rules::RANGE_FUNCTION_FAILS;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&INVALID_RANGE, CrossCheck::Elsewhere),
    (&RANGE_FUNCTION_FAILS, CrossCheck::Elsewhere),
    (&INVALID_ADDRESS, CrossCheck::Elsewhere),
    (&AMBIGUOUS_ADDRESS, CrossCheck::Elsewhere),
    (&WRONG_FAMILY, CrossCheck::Elsewhere),
    (&UNUSABLE_ADDRESS, CrossCheck::Elsewhere),
    (&INVALID_NODE_IP, CrossCheck::Elsewhere),
    (&INVALID_ENDPOINT, CrossCheck::Elsewhere),
    (&UNBRACKETED_IPV6, CrossCheck::Elsewhere),
    (&INVALID_NAME, CrossCheck::Elsewhere),
    (&INVALID_PORT, CrossCheck::Elsewhere),
    (&ENDPOINT_PORT, CrossCheck::Cluster(endpoint_port::check)),
    (&INVALID_VALUE, CrossCheck::Elsewhere),
];
