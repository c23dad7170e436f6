use crate::rules::prelude::*;
use crate::rules::shared::machines::{Machines, index_of_addresses};
use netvet_base::net::{Interval, IntervalIndex, IpAddr, space};
use std::collections::{HashMap, HashSet};

pub static API_ADDRESS: Rule = Rule {
    id: "api-address",
    severity: Severity::Warning,
    summary: "The files disagree on the address of the API.",
    explanation: "The virtual IP, the endpoint, the address at which machines join and Cilium's `k8sServiceHost` must \
        agree, and under k3s and RKE2 be in `tls-san`. A load balancer that is out of sight may explain a difference.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
controlPlaneEndpoint: 192.168.10.5:6443
---
config: {address: 192.168.10.50}
env: {cp_enable: 'true'}
",
        repair: ("10.50", "10.5"),
    },
};

/// Addresses, to be found by their own value or by their LAN.
struct Found<'p> {
    all: Vec<&'p Located>,
    index: IntervalIndex,
}

impl<'p> Found<'p> {
    fn new(all: Vec<&'p Located>) -> Found<'p> {
        Found { index: index_of_addresses(all.iter().copied()), all }
    }

    fn has(&self, address: IpAddr) -> bool {
        self.index.holding(address).is_some()
    }

    fn beside(&self, address: IpAddr) -> Option<&'p Located> {
        self.index.find(space::usual_lan(address)?.interval()).map(|at| self.all[at])
    }
}

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let vips = Found::new([AddressRole::Vip, AddressRole::RoutedVip].map(|role| plan.addresses_of(role)).concat());
    let (endpoints, hosts) =
        (Found::new(plan.addresses_of(AddressRole::ApiEndpoint)), plan.addresses_of(AddressRole::ApiHost));
    if vips.all.is_empty() && endpoints.all.is_empty() && hosts.is_empty() {
        return;
    }
    let (machines, certified) = (Machines::of(plan), Found::new(plan.addresses_of(AddressRole::Certified)));
    let is_machine = |address| machines.within(Interval::single(address)).is_some();
    let nodes = Found::new(plan.nodes.iter().flat_map(|node| &node.addresses).collect());
    let pinned = Found::new(plan.load_balancers.iter().flat_map(|service| &service.pinned).collect());
    let in_cluster = index_of(plan.in_use.iter().filter(|range| range.default.is_none() || range.role.is_services()));
    let is_uncertified = |address| plan.profile.lists_certificate_names.is(true) && !certified.has(address);

    let mut seen = HashSet::new();
    for &sought in endpoints.all.iter().chain(&hosts).filter(|at| seen.insert(at.value)) {
        let address = sought.value;
        // One inside the cluster's own ranges has its finding.
        if space::unusable_for_node(address).is_some() || in_cluster.holding(address).is_some() {
            continue;
        }
        let is_served = is_machine(address) || pinned.has(address);
        let other = if is_served {
            None
        } else if let Some(vip) = vips.beside(address) {
            Some((vip, "the virtual IP"))
        } else if let Some(endpoint) =
            endpoints.beside(address).filter(|_| !endpoints.has(address) && !nodes.all.is_empty())
        {
            Some((endpoint, "the cluster's endpoint"))
        } else if let Some(node) = one_slip_from(address, &nodes) {
            Some((node, "a node"))
        } else {
            // Where the cluster's own endpoint is among its nodes, no load balancer elsewhere is in play.
            let is_stray = !endpoints.has(address) && !certified.has(address) && space::is_private(address);
            let endpoint = endpoints.all.iter().find(|endpoint| nodes.beside(endpoint.value).is_some());
            endpoint.filter(|_| is_stray && address.is_ipv4()).map(|&endpoint| (endpoint, "the cluster's endpoint"))
        };
        if let Some((other, noun)) = other {
            let message =
                format!("the API is sought at {address}, which no machine has, but {noun} is at {}", other.value);
            findings.add(&API_ADDRESS, &sought.place, message).related(&other.place, noun);
        } else if is_uncertified(address) && (vips.has(address) || !is_machine(address)) {
            let message = format!("the API is sought at {address}, which is not among its certificate's names");
            let finding =
                findings.add(&API_ADDRESS, &sought.place, message).help("Add it to `tls-san` on each server.");
            also(finding, certified.all.first().map(|at| &at.place), "the names");
        }
    }

    for name in certified.all.iter().filter(|name| !is_machine(name.value) && seen.insert(name.value)) {
        if let Some(vip) = vips.beside(name.value).filter(|vip| is_uncertified(vip.value) && !endpoints.has(vip.value))
        {
            let message = format!("the API's certificate is for {}, and not for virtual IP {}", name.value, vip.value);
            findings.add(&API_ADDRESS, &name.place, message).related(&vip.place, "the virtual IP");
        }
    }
    rival_vips(&vips, &endpoints, findings);
}

/// A node whose IPv4 address differs in one of its first three numbers, where no node is on the address's own LAN.
fn one_slip_from<'p>(address: IpAddr, nodes: &Found<'p>) -> Option<&'p Located> {
    let IpAddr::V4(sought) = address else { return None };
    let is_near = |node: &&Located| match node.value {
        IpAddr::V4(node) => node.octets().iter().zip(sought.octets()).filter(|&(&a, b)| a != b).count() == 1,
        IpAddr::V6(_) => false,
    };
    if nodes.beside(address).is_some() { None } else { nodes.all.iter().copied().find(is_near) }
}

/// Each machine's file repeats the virtual IP. One file may well have several.
fn rival_vips(vips: &Found<'_>, endpoints: &Found<'_>, findings: &mut Findings) {
    let Some(main) = vips.all.iter().find(|vip| endpoints.has(vip.value)).or(vips.all.first()) else { return };
    let mut has_main: HashMap<Option<usize>, bool> = HashMap::new();
    for vip in &vips.all {
        *has_main.entry(vip.place.object.statement).or_default() |= vip.value == main.value;
    }
    let (lan, mut seen) = (space::usual_lan(main.value), HashSet::new());
    for vip in vips.all.iter().filter(|vip| !has_main[&vip.place.object.statement] && seen.insert(vip.value)) {
        if space::usual_lan(vip.value) == lan {
            let message = format!("the virtual IP is {} here, but {} elsewhere", vip.value, main.value);
            findings.add(&API_ADDRESS, &vip.place, message).related(&main.place, "the other virtual IP");
        }
    }
}
