//! What each cloud allows in its networks.

use netvet_base::finding::Component;
use netvet_base::net::{Cidr, IpAddr, space};
use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

pub struct Cloud {
    pub refuser: Option<Component>,
    /// What it calls a network.
    pub network: &'static str,
    /// The IPv4 prefix lengths of a network's own blocks. `None` where a network is nothing but its subnets.
    pub block_sizes: Option<RangeInclusive<u8>>,
    pub subnet_sizes: RangeInclusive<u8>,
    /// The prefix lengths that an IPv6 subnet may have. Empty if any will do.
    pub ipv6_subnet_sizes: &'static [u8],
    /// A network may be given IPv6 blocks that no file names.
    pub chooses_ipv6: bool,
    /// How many of a subnet's addresses no machine gets.
    pub kept_addresses: u8,
    /// The network's second address is its gateway, whichever subnet that falls in.
    pub has_one_gateway: bool,
    /// The gateway of machines' public interfaces, where that is a private address.
    pub public_gateway: Option<Ipv4Addr>,
    /// No route of any kind may lead to a subnet's addresses.
    pub guards_subnet_routes: bool,
    pub refuses_host_bits: bool,
    pub is_private_only: bool,
    /// No block or subnet may touch these.
    pub forbidden: &'static [Cidr],
    /// Whether a network with the first block may be given the second.
    pub may_add: fn(Cidr, Cidr) -> bool,
    /// Two peers of one network may not overlap, though they are not peered with each other.
    pub keeps_peers_apart: bool,
    /// All of a network's subnets must be in one zone.
    pub has_one_zone: bool,
}

/// A network whose owner sets no rules that netvet knows.
pub const ANY: Cloud = Cloud {
    refuser: None,
    network: "network",
    block_sizes: Some(0..=32),
    subnet_sizes: 0..=32,
    ipv6_subnet_sizes: &[],
    chooses_ipv6: false,
    has_one_gateway: false,
    public_gateway: None,
    guards_subnet_routes: false,
    kept_addresses: 2,
    refuses_host_bits: false,
    is_private_only: false,
    forbidden: &[],
    may_add: |_, _| true,
    keeps_peers_apart: false,
    has_one_zone: false,
};

const THIS_NETWORK: Cidr = Cidr::v4(0, 0, 0, 8);
const LOOPBACK: Cidr = Cidr::v4(127, 0, 0, 8);
const MULTICAST: Cidr = Cidr::v4(224, 0, 0, 4);
const BROADCAST: Cidr = Cidr::starting_at(Ipv4Addr::BROADCAST, 32);

pub static AWS: Cloud = Cloud {
    refuser: Some(Component::Aws),
    network: "VPC",
    block_sizes: Some(16..=28),
    subnet_sizes: 16..=28,
    kept_addresses: 5,
    ipv6_subnet_sizes: &[44, 48, 52, 56, 60, 64],
    chooses_ipv6: true,
    forbidden: &[THIS_NETWORK, LOOPBACK, space::LINK_LOCAL[0], MULTICAST],
    may_add: aws_may_add,
    ..ANY
};

pub static GOOGLE: Cloud = Cloud {
    refuser: Some(Component::GoogleCloud),
    network: "VPC network",
    block_sizes: None,
    subnet_sizes: 4..=29,
    kept_addresses: 4,
    refuses_host_bits: true,
    guards_subnet_routes: true,
    forbidden: &[
        THIS_NETWORK,
        LOOPBACK,
        space::LINK_LOCAL[0],
        MULTICAST,
        BROADCAST,
        Cidr::starting_at(Ipv4Addr::new(199, 36, 153, 4), 30),
        Cidr::starting_at(Ipv4Addr::new(199, 36, 153, 8), 30),
    ],
    keeps_peers_apart: true,
    ..ANY
};

pub static AZURE: Cloud = Cloud {
    refuser: Some(Component::Azure),
    network: "virtual network",
    subnet_sizes: 2..=29,
    ipv6_subnet_sizes: &[64],
    kept_addresses: 5,
    refuses_host_bits: true,
    forbidden: &[
        LOOPBACK,
        space::LINK_LOCAL[0],
        MULTICAST,
        BROADCAST,
        Cidr::starting_at(Ipv4Addr::new(168, 63, 129, 16), 32),
    ],
    keeps_peers_apart: true,
    ..ANY
};

pub static HETZNER: Cloud = Cloud {
    refuser: Some(Component::Hetzner),
    block_sizes: Some(8..=24),
    subnet_sizes: 8..=30,
    is_private_only: true,
    has_one_zone: true,
    has_one_gateway: true,
    public_gateway: Some(Ipv4Addr::new(172, 31, 1, 1)),
    ..ANY
};

pub static ORACLE: Cloud = Cloud {
    refuser: Some(Component::OracleCloud),
    network: "VCN",
    block_sizes: Some(16..=30),
    subnet_sizes: 16..=30,
    kept_addresses: 3,
    ..ANY
};

impl Cloud {
    /// Whether the cloud keeps this address of the subnet: the last, with Google the one before it, and the first few.
    pub fn keeps(&self, subnet: Cidr, address: IpAddr) -> bool {
        let at_end = if self.refuser == Some(Component::GoogleCloud) { 2 } else { 1 };
        let position = subnet.blocks_before(address, 32).0;
        address.is_ipv4()
            && subnet.contains(address)
            && (position < u128::from(self.kept_addresses) - at_end || position + at_end >= subnet.size().0)
    }
}

/// AWS keeps, for its own links into a VPC, the private space that the VPC's first block is not in.
fn aws_may_add(first: Cidr, further: Cidr) -> bool {
    const BENCHMARKING: Cidr = Cidr::v4(198, 19, 0, 16);
    let private_space = |block| space::PRIVATE.iter().position(|space| space.covers(block));
    let is_kept = Cidr::v4(172, 31, 0, 16).covers(further)
        || (Cidr::v4(10, 0, 0, 16).covers(further) && Cidr::v4(10, 0, 0, 15).covers(first));
    match private_space(further) {
        Some(space) => private_space(first) == Some(space) && !is_kept,
        None => !BENCHMARKING.covers(further) || BENCHMARKING.covers(first),
    }
}
