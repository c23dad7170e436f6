use crate::rules::prelude::*;
use std::collections::HashSet;

pub static CNI_RANGE_MISMATCH: Rule = Rule {
    id: "cni-range-mismatch",
    severity: Severity::Warning,
    summary: "A CNI's pool or network, or kube-proxy's range, does not fit the pod range.",
    explanation: "Flannel's network and kube-proxy's `clusterCIDR` must hold the pod range. Calico's pools belong \
        inside it, as do Cilium's unless Cilium replaces kube-proxy, which otherwise masquerades their pods. Stock \
        manifests do not follow the cluster. A native routing range that misses the pod range altogether is an error.",
    example: Example::Files {
        bad: &[
            (
                "kubeadm.yaml",
                "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.32.0.0/16
",
            ),
            (
                "kube-flannel.yaml",
                "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-flannel-cfg
data:
  net-conf.json: '{\"Network\": \"10.244.0.0/16\"}'
",
            ),
        ],
        repair: ("10.32", "10.244"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    local_traffic(plan, findings);
    service_copies(plan, findings);
    let Some(pods) = plan.known_pods() else { return node_blocks(plan, findings) };
    let index = index_of(&pods.ranges);
    for pool in plan.ranges_of(Role::CniPool).chain(plan.ranges_of(Role::IdlePool)) {
        let is_inside = index.find(pool.cidr.interval()).is_some_and(|at| pods.ranges[at].cidr.covers(pool.cidr));
        // A CNI's operator compares its pools with the range that the installer publishes.
        let operator = if plan.profile.publishes_pod_range.is(true) { pool.owner } else { None };
        let refuser = if pool.role == Role::CniPool {
            plan.profile.enforcer(Check::PoolInsidePods).or(operator)
        } else {
            operator
        };
        let is_masqueraded = pool.role == Role::CniPool && plan.profile.relies_on_kube_proxy();
        if is_inside || (refuser.is_none() && !is_masqueraded) {
            continue;
        }
        let Some(range) = pods.of_family(pool.family()).or(operator.and(pods.ranges.first())) else { continue };
        let finding = mismatch(pool, "is not inside", range, findings).rejected_by(refuser);
        if pool.default.is_some() && range.default.is_some() {
            finding.severity(Severity::Note);
        }
    }

    for native in plan.ranges_of(Role::NativeRouting) {
        if let Some(range) = pods.of_family(native.family()).filter(|range| !native.cidr.covers(range.cidr)) {
            let finding = mismatch(native, "does not hold", range, findings);
            // One that holds a part of the range serves the nodes whose blocks lie there.
            if !native.cidr.overlaps(range.cidr) {
                finding.fails_as_written();
            }
        }
    }

    let networks: Vec<&Range> = plan.ranges_of(Role::CniNetwork).collect();
    if networks.is_empty() {
        return;
    }
    for range in &pods.ranges {
        let of_family = || networks.iter().filter(|network| network.family() == range.family());
        for network in of_family().filter(|network| !network.cidr.covers(range.cidr)) {
            // It refuses a node whose block is outside. One that holds the first blocks works until they run out.
            let refuser = network.owner.filter(|_| !network.cidr.contains(range.cidr.first()));
            mismatch(network, "does not hold", range, findings).severity(Severity::Error).rejected_by(refuser);
        }
        if of_family().next().is_none() && !plan.profile.is_unknown(Unknown::CniNetworks) {
            point_at(
                findings.add(
                    &CNI_RANGE_MISMATCH,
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
            let finding =
                findings.add(&CNI_RANGE_MISMATCH, &network.place, format!("{network} does not hold node block {cidr}"));
            finding.severity(Severity::Error).rejected_by(network.owner).related(place, "the node's block");
        }
    }
}

fn service_copies(plan: &Plan<'_>, findings: &mut Findings) {
    for copy in plan.ranges_of(Role::CniServices) {
        let range = plan.known_services().and_then(|services| services.of_family(copy.family()));
        if let Some(range) = range.filter(|range| !copy.cidr.covers(range.cidr)) {
            mismatch(copy, "does not hold", range, findings);
        }
    }
}

fn local_traffic(plan: &Plan<'_>, findings: &mut Findings) {
    let outermost = Family::BOTH.map(|family| outermost_pools(plan, family));
    let warner = proxy_range_warner(plan);
    for local in plan.ranges_of(Role::LocalTraffic) {
        let pools = &outermost[local.family() as usize];
        let left_out = pools.iter().copied().find(|pool| !local.cidr.covers(pool.cidr));
        let holds_pools = !pools.is_empty() && left_out.is_none();
        let pods = plan.known_pods().map(|pods| pods.of_family(local.family()).unwrap_or(&pods.ranges[0]));
        if let Some(range) = pods.or(left_out)
            && !local.cidr.covers(range.cidr)
            && !holds_pools
        {
            mismatch(local, "does not hold", range, findings);
        } else if let Some(installer) = warner {
            let message = format!("this is not the pod range, which {} will warn of", installer.name());
            findings.add(&CNI_RANGE_MISMATCH, &local.place, message).severity(Severity::Note);
        }
    }
}

/// The written pools that reach lowest and highest. A range that holds these two holds them all.
fn outermost_pools<'f>(plan: &Plan<'f>, family: Family) -> Vec<&'f Range> {
    let pools = || plan.ranges_of(Role::CniPool).filter(|pool| pool.default.is_none() && pool.family() == family);
    let lowest = pools().min_by_key(|pool| pool.cidr.first());
    let highest = pools().max_by_key(|pool| pool.cidr.last());
    lowest.into_iter().chain(highest).collect()
}

/// The installer that will warn that kube-proxy's ranges are not the very pod ranges.
fn proxy_range_warner(plan: &Plan<'_>) -> Option<Component> {
    let installer = plan.profile.warner(Check::ProxyRangeIsPods)?;
    let pods = plan.pods.as_ref().filter(|pods| pods.complete)?;
    let ends = |range: &Range| (range.cidr.first(), range.cidr.last());
    let local: HashSet<_> = plan.ranges_of(Role::LocalTraffic).map(ends).collect();
    let is_same = !pods.ranges.is_empty() && pods.ranges.iter().all(|range| local.contains(&ends(range)));
    (!is_same).then_some(installer)
}

fn mismatch<'f>(copy: &Range, relation: &str, pods: &Range, findings: &'f mut Findings) -> &'f mut Draft {
    let finding = findings.add(&CNI_RANGE_MISMATCH, &copy.place, format!("{copy} {relation} {pods}"));
    point_at(finding, pods).between(copy.party(), pods.party());
    if copy.family() == pods.family() && copy.role != Role::IdlePool {
        offer_value(finding, copy, pods.cidr, format!("Use the {}, {}", pods.role.name(), pods.cidr));
    }
    finding
}
