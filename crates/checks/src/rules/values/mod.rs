//! Faults in one value.

mod ambiguous_address;
mod endpoint_port;
mod invalid_address;
mod invalid_endpoint;
mod invalid_name;
mod invalid_node_ip;
mod invalid_port;
mod invalid_range;
mod invalid_value;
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
pub use invalid_value::INVALID_VALUE;
pub use unbracketed_ipv6::UNBRACKETED_IPV6;
pub use unusable_address::UNUSABLE_ADDRESS;
pub use wrong_family::WRONG_FAMILY;

use super::registry::Check;
use netvet_base::finding::Rule;
use netvet_deploy::rules::RANGE_FUNCTION_FAILS;

pub(super) static RULES: &[(&Rule, Check)] = &[
    (&INVALID_RANGE, Check::Elsewhere),
    (&RANGE_FUNCTION_FAILS, Check::Elsewhere),
    (&INVALID_ADDRESS, Check::Elsewhere),
    (&AMBIGUOUS_ADDRESS, Check::Elsewhere),
    (&WRONG_FAMILY, Check::Elsewhere),
    (&UNUSABLE_ADDRESS, Check::Elsewhere),
    (&INVALID_NODE_IP, Check::Elsewhere),
    (&INVALID_ENDPOINT, Check::Elsewhere),
    (&UNBRACKETED_IPV6, Check::Elsewhere),
    (&INVALID_NAME, Check::Elsewhere),
    (&INVALID_PORT, Check::Elsewhere),
    (&ENDPOINT_PORT, Check::Cluster(endpoint_port::check)),
    (&INVALID_VALUE, Check::Elsewhere),
];
