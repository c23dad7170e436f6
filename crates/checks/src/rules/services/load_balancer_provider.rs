use crate::plan::cloud::{Own, Subnet};
use crate::rules::prelude::*;
use netvet_base::net::space;
use std::collections::HashSet;

pub static LOAD_BALANCER_PROVIDER: Rule = Rule {
    id: "load-balancer-provider",
    severity: Severity::Warning,
    summary: "A Service asks for what the cluster's load balancer does not do, or two load balancers serve it.",
    explanation: "Each provider reads only its own annotation. MetalLB takes both of a dual-stack Service's \
        addresses from one pool, a cloud an internal address from its network, and none \
        serves a family that the cluster's Services lack.",
    example: Example::Text {
        bad: "\
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: { name: lan }
spec: { addresses: [192.168.10.0/28] }
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: { lbipam.cilium.io/ips: 192.168.10.5 }
spec: { type: LoadBalancer, ports: [{ port: 80 }] }
",
        repair: ("lbipam.cilium.io/ips", "metallb.io/loadBalancerIPs"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(pool) = plan.load_balancer_pools.first() else { return outside_network(plan, findings) };
    let owners: HashSet<Component> = plan.load_balancer_pools.iter().map(|pool| pool.owner).collect();
    missing_family(plan, findings);
    two_providers(plan, &owners, findings);
    if plan.profile.is_unknown(Unknown::LoadBalancerPools) {
        return;
    }
    let is_absent = |provider| needs_pool(provider) && !owners.contains(&provider);
    let lacks_dual_pool = owners.len() == 1 && draws_on_one_pool(pool.owner) && !may_have_dual_pool(plan);
    for request in &plan.requests {
        if let Some((provider, key, place)) = request.annotations.first()
            && request.annotations.iter().all(|&(provider, ..)| is_absent(provider))
        {
            let (provider, owner) = (provider.name(), pool.owner.name());
            let message = format!("only {provider} reads `{key}`, and the cluster's pools are {owner}'s");
            findings.add(&LOAD_BALANCER_PROVIDER, place, message).related(&pool.place, "a pool");
        }
        if let Some(place) = request.requires_dual_stack.as_ref().filter(|_| lacks_dual_pool) {
            let message = "`RequireDualStack` needs one pool with both families, and there is none".into();
            findings.add(&LOAD_BALANCER_PROVIDER, place, message).related(&pool.place, "a pool");
        }
    }
}

/// With no pool, the load balancer is the cloud's, and a private address is that of an internal one.
fn outside_network(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(home) = plan.infrastructure.home.as_ref().filter(|home| home.siting.is_some()) else { return };
    let network = &plan.infrastructure.networks[home.network];
    let is_outside = |at: &Located| {
        network.complete
            && space::is_private(at.value)
            && !network.blocks.iter().any(|block| block.cidr.contains(at.value))
    };
    let of_cloud = plan.load_balancers.iter().filter(|service| service.provider.is_none());
    for at in of_cloud.flat_map(|service| &service.pinned).filter(|at| is_outside(at)) {
        let message =
            format!("{} is outside the cluster's network, so no internal load balancer can have it", at.value);
        point_at(findings.add(&LOAD_BALANCER_PROVIDER, &at.place, message), network.blocks[0]);
    }
    let mut of_nodes = home.siting.into_iter().flat_map(|siting| &siting.subnets);
    let are_in_sight = of_nodes.all(|name| plan.infrastructure.subnet(name).is_some());
    for request in &plan.requests {
        let (subnets, why): (Vec<&Subnet>, _) = match &request.subnet {
            Own::Inherited if are_in_sight => {
                (home.subnets.clone(), "the nodes' subnet, and no annotation names another")
            }
            Own::Known(name) => {
                let is_it = |subnet: &&Subnet| subnet.names.iter().any(|own| own.is_of_subnet_called(name));
                (network.subnets.iter().copied().filter(is_it).collect(), "the subnet that its annotation names")
            }
            _ => continue,
        };
        let Some(first) = subnets.first().and_then(|subnet| subnet.ranges.first()) else { continue };
        let may_hold = |subnet: &Subnet, at: &Located| {
            subnet.ranges.iter().all(|range| range.family() != Family::of(at.value))
                || subnet.ranges.iter().any(|range| range.cidr.contains(at.value))
        };
        for at in request.internal.iter().filter(|at| !is_outside(at)) {
            if !subnets.iter().any(|subnet| may_hold(subnet, at)) {
                let message = format!("{} is outside {why}", at.value);
                point_at(findings.add(&LOAD_BALANCER_PROVIDER, &at.place, message), first);
            }
        }
    }
}

fn may_have_dual_pool(plan: &Plan<'_>) -> bool {
    let runs: HashSet<_> =
        plan.load_balancer_pools.iter().map(|pool| (pool.name.as_deref(), pool.interval.first.is_ipv4())).collect();
    runs.iter().any(|&(name, is_ipv4)| name.is_none() || runs.contains(&(name, !is_ipv4)))
}

fn missing_family(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(ranges) = plan.known_services() else { return };
    for at in plan.load_balancers.iter().flat_map(|service| &service.pinned) {
        let family = Family::of(at.value);
        // An address in no pool is reported as that.
        if ranges.of_family(family).is_none()
            && plan.load_balancer_pools.iter().any(|pool| pool.interval.contains(at.value))
        {
            let message = format!("{} is {family}, but the cluster has only {}", at.value, ranges.ranges[0]);
            point_at(findings.add(&LOAD_BALANCER_PROVIDER, &at.place, message), &ranges.ranges[0]);
        }
    }
}

fn two_providers(plan: &Plan<'_>, owners: &HashSet<Component>, findings: &mut Findings) {
    let serving = plan.profile.serves_every_service.iter().filter(|&(&by, _)| !needs_pool(by) || owners.contains(&by));
    let serving = serving.filter_map(|(&by, serves)| Some((by, serves.place_of(true)?)));
    if let Some((one, place)) = serving.clone().min_by_key(|found| found.0)
        && let Some((other, other_place)) = serving.max_by_key(|found| found.0).filter(|found| found.0 != one)
    {
        let message =
            format!("both {} and {} give an address to every Service that names no class", one.name(), other.name());
        let finding = findings.add(&LOAD_BALANCER_PROVIDER, place, message);
        finding.related(other_place, "the other").help("Turn one of the two load balancers off, or give it a class.");
    }
}
