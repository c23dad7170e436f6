use crate::rules::prelude::*;
use crate::rules::shared::link::Link;
use netvet_base::net::{IpAddr, space};
use std::collections::HashSet;

pub static OFF_NETWORK: Rule = Rule {
    id: "off-network",
    severity: Severity::Warning,
    summary: "A gateway, a node or a layer-2 pool is off the network that it must be on.",
    explanation: "A gateway must be in its interface's network. A pool that MetalLB announces only by ARP must be on \
        the nodes' link. A node with no mask is suspect if it alone has another /24, and continues the others' numbers.",
    example: Example::Text {
        bad: "\
machine:
  network:
    interfaces:
      - interface: eth0
        addresses: [192.168.10.11/24]
        routes: [{network: 0.0.0.0/0, gateway: 192.168.1.1}]
",
        repair: ("168.1.1", "168.10.1"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    layer_2_pools(plan, findings);
    stray_host(plan, findings);
}

fn layer_2_pools(plan: &Plan<'_>, findings: &mut Findings) {
    let announcements = &plan.lan.announcements;
    if announcements.is_empty() {
        return;
    }
    // `None` stands for every pool.
    let mut ways: HashSet<(Option<&str>, bool)> = HashSet::new();
    for Announcement { pools, is_on_node_link } in announcements.iter().copied() {
        let names = pools.iter().map(|name| Some(name.as_str())).chain(pools.is_empty().then_some(None));
        ways.extend(names.map(|name| (name, *is_on_node_link)));
    }
    let nodes = plan.nodes.iter().flat_map(|node| &node.addresses).chain(plan.addresses_of(AddressRole::Api));
    let link = Link::of(plan, Family::V4, &nodes.map(|at| (at.value, at)).collect());
    // Public addresses are routed to the nodes by whoever lets them out.
    let is_local = |pool: &&&LoadBalancerPool| pool.follows_announcements() && space::is_private(pool.interval.first);
    for pool in plan.load_balancer_pools.iter().filter(is_local) {
        let is_announced = |on_link| [None, pool.name.as_deref()].iter().any(|&name| ways.contains(&(name, on_link)));
        if is_announced(true) && !is_announced(false) {
            link.require(
                &OFF_NETWORK,
                &format!("layer-2 pool {}", pool.interval),
                pool.interval,
                &pool.place,
                findings,
            );
        }
    }
}

/// In a list of hosts that are numbered in one /24, the one whose address has a slip before its number.
fn stray_host(plan: &Plan<'_>, findings: &mut Findings) {
    let mut hosts: Vec<([u8; 4], &Located)> = Vec::new();
    for host in plan.hosts() {
        match &host.addresses[..] {
            [at @ Located { value: IpAddr::V4(address), .. }] => hosts.push((address.octets(), at)),
            _ => return,
        }
    }
    // If only one host strays, two of the first three agree.
    let [(a, _), (b, _), (c, _), ..] = hosts[..] else { return };
    let usual = if a[..3] == b[..3] { a } else { c };
    let (fellows, strays): (Vec<_>, Vec<_>) = hosts.into_iter().partition(|(octets, _)| octets[..3] == usual[..3]);
    let [(octets, stray)] = strays[..] else { return };
    let is_one_slip = (0..3).filter(|&at| octets[at] != usual[at]).count() == 1;
    let nearest = fellows.iter().map(|(fellow, _)| fellow[3].abs_diff(octets[3])).min();
    let is_placed = |range: &&Range| range.role.holder() == Some(Holder::Machines) && range.cidr.contains(stray.value);
    if is_one_slip && nearest == Some(1) && !plan.ranges.iter().any(is_placed) && plan.networks.is_empty() {
        let (_, fellow) = fellows[0];
        let message = format!("{} is off the network of all the other nodes, such as {}", stray.value, fellow.value);
        findings.add(&OFF_NETWORK, &stray.place, message).related(&fellow.place, "another node");
    }
}
