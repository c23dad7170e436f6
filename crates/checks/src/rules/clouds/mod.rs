//! A cloud's networks, and whether a cluster fits in them.

mod firewall_source;
mod kept_address;
mod peering_overlap;
mod route_destination;
mod subnet_without_ipv6;
mod too_few_addresses;
mod too_few_zones;
mod unknown_range;

pub use peering_overlap::PEERING_OVERLAP;
pub use too_few_addresses::TOO_FEW_ADDRESSES;
pub use too_few_zones::TOO_FEW_ZONES;
pub use unknown_range::UNKNOWN_RANGE;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&TOO_FEW_ADDRESSES, CrossCheck::Cluster(too_few_addresses::check)),
    (&PEERING_OVERLAP, CrossCheck::Cluster(peering_overlap::check)),
    (&UNKNOWN_RANGE, CrossCheck::Cluster(unknown_range::check)),
    (&TOO_FEW_ZONES, CrossCheck::Cluster(too_few_zones::check)),
    (&subnet_without_ipv6::SUBNET_WITHOUT_IPV6, CrossCheck::Cluster(subnet_without_ipv6::check)),
    (&kept_address::KEPT_ADDRESS, CrossCheck::Cluster(kept_address::check)),
    (&route_destination::ROUTE_DESTINATION, CrossCheck::Cluster(route_destination::check)),
    (&firewall_source::FIREWALL_SOURCE, CrossCheck::Cluster(firewall_source::check)),
];
