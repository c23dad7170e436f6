use crate::rules::prelude::*;

pub static MISSING_POD_RANGE: Rule = Rule {
    id: "missing-pod-range",
    severity: Severity::Error,
    summary: "The CNI needs a block for each node, and the cluster has no pod range.",
    explanation: "Flannel, and Cilium or Calico when they use the nodes' blocks, wait for ever on a node with no \
        `podCIDR`. kubeadm hands none out unless `podSubnet` is set.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-flannel-cfg
data:
  net-conf.json: '{\"Network\": \"10.244.0.0/16\"}'
",
        repair: ("---", "networking:\n  podSubnet: 10.244.0.0/16\n---"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    unpublished_pod_range(plan, findings);
    no_node_blocks(plan, findings);
}

/// An operator that looks for the installer's record of the pod range gives up if the record has none.
fn unpublished_pod_range(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(pods) = plan.pods.as_ref().filter(|pods| pods.complete && pods.ranges.is_empty()) else { return };
    if plan.profile.publishes_pod_range.is(true)
        && let Some((pool, operator)) = plan.ranges_of(Role::CniPool).find_map(|pool| Some((pool, pool.owner?)))
    {
        let message = format!("{}'s operator reads the pod range from the installer, which has none", operator.name());
        findings
            .add(&MISSING_POD_RANGE, &pool.place, message)
            .rejected_by(Some(operator))
            .related(&pods.place, "no pod range is set here")
            .help(&format!("Give the cluster the pod range {}.", pool.cidr));
    }
}

/// A CNI that waits for node blocks that nothing hands out.
fn no_node_blocks(plan: &Plan<'_>, findings: &mut Findings) {
    // A pool, or a node that holds a block, shows that something else hands blocks out.
    if !plan.pools.is_empty() || plan.nodes.iter().any(|node| !node.pod_ranges.is_empty()) {
        return;
    }
    let has_range = plan.lists.iter().any(|list| list.role == Role::Pods && !list.ranges.is_empty());
    let turned_off = plan.profile.block_allocator.place_of(BlockAllocator::Nobody);
    let (cause, why, severity) = match (plan.pods.as_ref().filter(|pods| pods.complete && !has_range), turned_off) {
        (Some(pods), _) => (&pods.place, "the cluster has no pod range", Severity::Error),
        // Somebody may be setting each node's block by hand.
        (None, Some(place)) => (place, "the controller manager hands none out", Severity::Warning),
        (None, None) => return,
    };
    for &(cni, place) in &plan.profile.needs_node_blocks {
        let finding =
            findings.add(&MISSING_POD_RANGE, place, format!("{} needs a block for each node, but {why}", cni.name()));
        finding
            .severity(severity)
            .related(cause, why)
            .help("Give the cluster a pod range to allocate from, before it is created.");
    }
}
