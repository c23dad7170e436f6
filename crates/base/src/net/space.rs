//! The parts of the address space that have a purpose of their own.

use super::{Cidr, Family, IntervalSet, IpAddr};

pub const PRIVATE: [Cidr; 3] = [Cidr::v4(10, 0, 0, 8), Cidr::v4(172, 16, 0, 12), Cidr::v4(192, 168, 0, 16)];
pub const SHARED: Cidr = Cidr::v4(100, 64, 0, 10);
pub const DOCKER_BRIDGE: Cidr = Cidr::v4(172, 17, 0, 16);
/// The service range of a cluster that names none: the first if its VPC lies in 10.0.0.0/8, and else the second.
pub const CHOSEN_BY_EKS: [Cidr; 2] = [Cidr::v4(172, 20, 0, 16), Cidr::v4(10, 100, 0, 16)];
pub const SITE_LOCAL: Cidr = Cidr::v6(0xfec0, 0, 0, 10);
pub const LINK_LOCAL: [Cidr; 2] = [Cidr::v4(169, 254, 0, 16), Cidr::v6(0xfe80, 0, 0, 10)];

/// Where netvet proposes ranges, best first. Home and office networks crowd the bottom of 10.0.0.0/8 and
/// 192.168.0.0/16, so those come last.
pub const FOR_CLUSTERS: [Cidr; 7] = [
    Cidr::v4(10, 128, 0, 9),
    Cidr::v4(10, 64, 0, 10),
    PRIVATE[1],
    SHARED,
    PRIVATE[0],
    PRIVATE[2],
    Cidr::v6(0xfd00, 0, 0, 8),
];

/// Not private, but not routed on the internet either: shared, benchmarking, future use, documentation, and
/// the range that Google keeps for the Services of every GKE cluster.
const UNROUTED: [Cidr; 8] = [
    Cidr::v4(34, 118, 224, 20),
    SHARED,
    Cidr::v4(198, 18, 0, 15),
    Cidr::v4(240, 0, 0, 4),
    Cidr::v4(192, 0, 0, 24),
    Cidr::v4(192, 0, 2, 24),
    Cidr::v4(198, 51, 100, 24),
    Cidr::v4(203, 0, 113, 24),
];

const NOT_UNICAST: [(Cidr, &str); 5] = [
    (Cidr::v4(127, 0, 0, 8), "loopback"),
    (LINK_LOCAL[0], "link-local"),
    (LINK_LOCAL[1], "link-local"),
    (Cidr::v4(224, 0, 0, 4), "multicast"),
    (Cidr::v6(0xff00, 0, 0, 8), "multicast"),
];

/// Whether part of `range` belongs to somebody on the IPv4 internet.
pub fn is_public_ipv4(range: Cidr) -> bool {
    range.first().is_ipv4() && !PRIVATE.iter().chain(&UNROUTED).any(|space| space.covers(range))
}

/// The space that `range` touches in which no pod or service can be reached, and its name.
pub fn unusable_space(range: Cidr) -> Option<(Cidr, &'static str)> {
    NOT_UNICAST.into_iter().find(|(space, _)| space.overlaps(range))
}

/// Why a node cannot have this address.
pub fn unusable_for_node(address: IpAddr) -> Option<&'static str> {
    match address {
        _ if address.is_unspecified() => Some("unspecified"),
        _ if address.is_loopback() => Some("loopback"),
        _ => NOT_UNICAST.into_iter().find(|(space, _)| space.contains(address)).map(|(_, name)| name),
    }
}

/// Why the API server takes this address for no endpoint. Multicast passes unless it is link-local.
pub fn unusable_for_endpoint(address: IpAddr) -> Option<&'static str> {
    let link_local = match address {
        IpAddr::V4(address) => address.octets()[..3] == [224, 0, 0],
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    };
    if address.is_multicast() { link_local.then_some("link-local multicast") } else { unusable_for_node(address) }
}

/// The best range of this length that touches nothing in `taken`.
pub fn free_range(taken: &IntervalSet, family: Family, prefix: u8) -> Option<Cidr> {
    let mut spaces = FOR_CLUSTERS.into_iter().filter(|space| space.family() == family);
    spaces.find_map(|space| taken.first_free(space, prefix, space.first()))
}

pub fn is_private(address: IpAddr) -> bool {
    PRIVATE.iter().any(|private| private.contains(address))
}

/// The network that a machine is taken to be on, where no mask is written.
pub fn usual_lan(address: IpAddr) -> Option<Cidr> {
    Cidr::new(address, Family::of(address).pick(24, 64))
}
