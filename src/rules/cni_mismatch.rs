//! A CNI or kube-proxy whose idea of the pod range is not the cluster's.

use super::prelude::*;
use crate::limits;

pub static RULE: Rule = Rule {
    id: "cni-range-mismatch",
    severity: Severity::Warning,
    summary: "A CNI's pool or network, or kube-proxy's range, does not fit the pod range.",
    explanation: "Flannel's network and kube-proxy's `clusterCIDR` must hold the pod range. Calico's pools belong \
        inside it, as do Cilium's unless Cilium replaces kube-proxy, which otherwise masquerades their pods. Stock \
        manifests do not follow the cluster.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.32.0.0/16
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-flannel-cfg
data:
  net-conf.json: '{\"Network\": \"10.244.0.0/16\"}'
",
    repair: ("10.32", "10.244"),
};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    local_traffic(plan, findings);
    let Some(pods) = plan.known_pods() else { return node_blocks(plan, findings) };
    let index = index_of(&pods.ranges);
    for pool in plan.ranges_of(Role::CniPool) {
        let is_inside = index.find(pool.cidr.interval()).is_some_and(|at| pods.ranges[at].cidr.covers(pool.cidr));
        // Calico's operator compares its pools with kubeadm's record.
        let refuser = plan.refuser(Check::PoolInsidePods).or(pool.owner.filter(|_| plan.has(Trait::Kubeadm)));
        let Some(range) = pods
            .of_family(pool.family())
            .filter(|_| !is_inside && (refuser.is_some() || !plan.has(Trait::NoKubeProxy)))
        else {
            continue;
        };
        let finding = mismatch(pool, "is not inside", range, findings).rejected_by(refuser);
        if pool.default.is_some() && range.default.is_some() {
            finding.severity(Severity::Note);
        }
    }

    for native in plan.ranges_of(Role::NativeRouting) {
        if let Some(range) = pods.of_family(native.family()).filter(|range| !native.cidr.covers(range.cidr)) {
            mismatch(native, "does not hold", range, findings);
        }
    }

    let networks: Vec<&Range> = plan.ranges_of(Role::CniNetwork).collect_vec();
    for range in pods.ranges.iter().filter(|_| !networks.is_empty()) {
        let of_family = || networks.iter().filter(|network| network.family() == range.family());
        for network in of_family().filter(|network| !network.cidr.covers(range.cidr)) {
            mismatch(network, "does not hold", range, findings).severity(Severity::Error);
        }
        if of_family().next().is_none() && !plan.has(Trait::UnknownCniNetwork) {
            point_at(
                findings.add(
                    &RULE,
                    &networks[0].place,
                    format!("the CNI has no {} network for {range}", range.family()),
                ),
                range,
            );
        }
    }
}

/// Where no pod range is in sight, the nodes' blocks stand for it.
fn node_blocks(plan: &Plan<'_>, findings: &mut Findings) {
    for network in plan.ranges_of(Role::CniNetwork) {
        let mut held = plan.nodes.iter().flat_map(|node| &node.pod_ranges);
        if let Some((cidr, place)) =
            held.find(|(cidr, _)| cidr.family() == network.family() && !network.cidr.covers(*cidr))
        {
            let finding = findings.add(&RULE, &network.place, format!("{network} does not hold node block {cidr}"));
            finding.severity(Severity::Error).related(place, "the node's block");
        }
    }
}

fn local_traffic(plan: &Plan<'_>, findings: &mut Findings) {
    let pools: Vec<&Range> =
        plan.ranges_of(Role::CniPool).filter(|pool| pool.default.is_none()).take(limits::CNI_POOLS).collect_vec();
    let is_local = |range: &Range| plan.ranges_of(Role::LocalTraffic).any(|local| local.cidr == range.cidr);
    let differs = |pods: &RangeList| pods.complete && (pods.ranges.is_empty() || !pods.ranges.iter().all(is_local));
    let kubeadm_warns = plan.has(Trait::Kubeadm) && plan.pods.as_ref().is_some_and(differs);
    for local in plan.ranges_of(Role::LocalTraffic) {
        let pools = pools.iter().copied().filter(|pool| pool.family() == local.family());
        let holds_pools = pools.clone().next().is_some() && pools.clone().all(|pool| local.cidr.covers(pool.cidr));
        let own = plan.known_pods().map(|pods| pods.of_family(local.family()).unwrap_or(&pods.ranges[0]));
        match own.or(pools.clone().find(|pool| !local.cidr.covers(pool.cidr))) {
            Some(range) if !local.cidr.covers(range.cidr) && !holds_pools => {
                _ = mismatch(local, "does not hold", range, findings)
            }
            _ if kubeadm_warns => {
                findings
                    .add(&RULE, &local.place, "this is not `podSubnet`, which kubeadm will warn of".into())
                    .severity(Severity::Note);
            }
            _ => {}
        }
    }
}

fn mismatch<'f>(own: &Range, relation: &str, pods: &Range, findings: &'f mut Findings) -> &'f mut Draft {
    let finding = findings.add(&RULE, &own.place, format!("{own} {relation} {pods}"));
    point_at(finding, pods).between(own.cidr.interval(), pods.cidr.interval());
    if own.family() == pods.family() {
        offer_value(finding, own, pods.cidr, format!("Use the pod range, {}", pods.cidr));
    }
    finding
}
