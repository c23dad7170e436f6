use crate::plan::cloud::{Interface, LinkedNetwork};
use crate::rules::prelude::*;
use crate::rules::shared::siting::{Breach, breaches};
use netvet_base::order::in_key_order;
use std::collections::HashMap;

pub static NOT_CONTAINED: Rule = Rule {
    id: "not-contained",
    severity: Severity::Error,
    summary: "A range or address lies outside the range that must hold it.",
    explanation: "An exception outside its `ipBlock`, a subnet outside its VPC, a virtual IP outside the machine \
        network, or a pool outside the native routing range.",
    example: Example::Text {
        bad: "\
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: allow
spec:
  ingress:
    - from:
        - ipBlock:
            cidr: 172.20.0.0/16
            except: [172.21.1.0/24]
",
        repair: ("172.21", "172.20"),
    },
};

/// When so many members are outside and none is inside, it is the network that is wrong.
const ALL_OF_SEVERAL: usize = 3;

/// The ranges of one network.
struct Holder<'p> {
    noun: &'p str,
    ranges: Vec<&'p Range>,
    place: &'p Place,
}

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    networks(plan, findings);
    private_space(plan, findings);
    aggregated_routes(plan, findings);
}

/// A subnet or an address outside the network that must hold it.
fn networks(plan: &Plan<'_>, findings: &mut Findings) {
    let mut by_key: HashMap<&str, (Vec<&Network>, Vec<&Contained>)> = HashMap::new();
    for network in &plan.networks {
        by_key.entry(&network.key).or_default().0.push(network);
    }
    for member in &plan.contained {
        by_key.entry(&member.network).or_default().1.push(member);
    }
    for (_, (parts, members)) in &in_key_order(by_key) {
        if let Some(first) = parts.first().filter(|_| parts.iter().all(|part| part.complete)) {
            let ranges = parts.iter().flat_map(|part| &part.ranges).collect();
            check_members(Holder { noun: first.noun, ranges, place: &first.place }, members, findings);
        }
    }
    for network in &plan.infrastructure.networks {
        subnets(network, findings);
        interfaces(network, findings);
    }
}

fn subnets(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let Some(first) = network.blocks.first().filter(|_| network.complete) else { return };
    let has_ipv6 = network.blocks.iter().any(|block| block.family() == Family::V6);
    let is_judged = |range: &&Range| range.family() == Family::V4 || has_ipv6 || !network.cloud.chooses_ipv6;
    let ranges = network.subnets.iter().flat_map(|subnet| &subnet.ranges).filter(is_judged);
    let member = |range: &Range| Contained {
        name: range.to_string(),
        ..Contained::range("", "", range.cidr, range.place.clone(), network.cloud.refuser)
    };
    let members: Vec<Contained> = ranges.map(member).collect();
    let holder = Holder { noun: network.cloud.network, ranges: network.blocks.clone(), place: &first.place };
    check_members(holder, &members.iter().collect::<Vec<_>>(), findings);
}

/// A network that is made elsewhere may have further subnets.
fn interfaces(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let are_all_known = network.vpc.is_some() && network.subnets.iter().all(|subnet| !subnet.ranges.is_empty());
    let mut ranges: Vec<&Range> = network.subnets.iter().flat_map(|subnet| &subnet.ranges).collect();
    let mut noun = "subnet";
    if !are_all_known || ranges.is_empty() {
        (ranges, noun) = (if network.complete { network.blocks.clone() } else { Vec::new() }, network.cloud.network);
    }
    let Some(&first) = ranges.first() else { return };
    let member = |interface: &&Interface| Contained::address("", "address", &interface.address, network.cloud.refuser);
    let members: Vec<Contained> = network.interfaces.iter().map(member).collect();
    check_members(Holder { noun, ranges, place: &first.place }, &members.iter().collect::<Vec<_>>(), findings);
}

fn check_members(Holder { noun, ranges, place }: Holder<'_>, members: &[&Contained], findings: &mut Findings) {
    let Some(first) = ranges.first() else { return };
    let index = index_of(ranges.iter().copied());
    let mut network = format!("{noun} {}", first.cidr);
    if let Some(default) = &first.default {
        network += &format!(" (the {} default)", default.owner.name());
    }
    if ranges.len() > 1 {
        network += &format!(" or its {}", counted(&(ranges.len() - 1), "other range"));
    }
    // Of the ranges that hold its first address, the index gives the one that reaches furthest.
    let is_outside = |member: &&Contained| {
        index.holding(member.interval.first).is_none_or(|at| !ranges[at].cidr.contains(member.interval.last))
    };
    let outside: Vec<&Contained> = members.iter().copied().filter(is_outside).collect();
    if outside.len() == members.len() && outside.len() >= ALL_OF_SEVERAL {
        let message = format!("{} and {} more are not inside {network}", outside[0].name, outside.len() - 1);
        let finding = findings.add(&NOT_CONTAINED, place, message).rejected_by(outside[0].refuser);
        return also(finding, outside.iter().map(|member| &member.place), "outside it");
    }
    for member in outside {
        findings
            .add(&NOT_CONTAINED, &member.place, format!("{} is not inside {network}", member.name))
            .rejected_by(member.refuser)
            .about(member.party())
            .related(place, "the range that must hold it");
    }
}

fn private_space(plan: &Plan<'_>, findings: &mut Findings) {
    for (range, breach, service) in breaches(plan) {
        if let Breach::NotPrivate(message) = breach {
            findings.add(&NOT_CONTAINED, &range.place, message).rejected_by(service);
        }
    }
}

/// Routes that would announce more than the pool whose addresses they are for.
fn aggregated_routes(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.aggregations.is_empty() {
        return;
    }
    // For each owner and family, the narrowest run of each pool, and under no name that of all.
    let mut narrowest: HashMap<(Component, u8, Option<&str>), (u8, &LoadBalancerPool)> = HashMap::new();
    for &pool in &plan.load_balancer_pools {
        let (prefix, bits) = (pool.interval.widest_prefix(), Family::of(pool.interval.first).bits());
        for name in [None, pool.name.as_deref()] {
            let known = narrowest.entry((pool.owner, bits, name)).or_insert((prefix, pool));
            if prefix > known.0 {
                *known = (prefix, pool);
            }
        }
    }
    for Aggregation { owner, pools, family, prefix, place } in &plan.aggregations {
        let names = pools.iter().map(|name| Some(name.as_str())).chain(pools.is_empty().then_some(None));
        let mut runs = names.filter_map(|name| narrowest.get(&(*owner, family.bits(), name)));
        if let Some((widest, pool)) = runs.find(|(widest, _)| widest > prefix) {
            let message = format!("a /{prefix} route is wider than any prefix within pool {}", pool.interval);
            findings
                .add(&NOT_CONTAINED, place, message)
                .rejected_by(Some(*owner))
                .related(&pool.place, "the pool")
                .help(&format!("Use a length from {widest} to {}.", family.bits()));
        }
    }
}
