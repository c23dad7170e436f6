//! What a format tells the cross-checks about how its cluster works, so that they need not know its name.

use crate::finding::{Component, Minor};

/// A cross-check that some installers make themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    PodsWithinServices,
    ServicesWithinPods,
    NodeNetworkOverlap,
    BlockSize,
    BlockCount,
    PoolInsidePods,
    SameFamilies,
    DnsInServices,
    SameOnAllServers,
}

/// How a cluster works, where that decides what is a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Refuses(Check, Component),
    /// It is set up by kubeadm, whose record other components read.
    Kubeadm,
    /// The DNS Service gets the address this far into the first service range.
    DnsOffset(u8),
    /// The controller manager hands out no node blocks.
    NoNodeBlocks,
    /// Nor does a cloud provider.
    NoAllocator,
    /// Pods take their addresses from their node's block.
    UsesNodeBlocks,
    /// This CNI does, and cannot start without one.
    NeedsNodeBlocks(Component),
    /// The CNI hands out addresses without regard to node blocks.
    OwnIpam,
    PodsShareNodeNetwork,
    /// Before this release, the installer passes the IPv6 pod range first whatever is written.
    Ipv6PodsFirstBefore(Minor),
    NoKubeProxy,
    NoEndpointReconciler,
    /// Its owner allows a service range inside the pod range.
    ServicesMayLieInPods,
    /// The ranges are passed to providers that netvet does not see: none may overlap, and their order is theirs.
    Delegated,
    /// One of several such pools or ranges is templated or faulty, so "in none of them" cannot be said.
    UnknownPool,
    UnknownLoadBalancerPool,
    UnknownServiceRange,
    UnknownCniNetwork,
}
