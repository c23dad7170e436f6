//! A CNI that waits for node blocks that nothing hands out.

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-pod-range",
    severity: Severity::Error,
    summary: "The CNI needs a block for each node, and the cluster has no pod range.",
    explanation: "Flannel, and Cilium or Calico when they use the nodes' blocks, wait for ever on a node with no \
        `podCIDR`. kubeadm hands none out unless `podSubnet` is set.",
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
};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(pods) = plan.pods.as_ref().filter(|pods| pods.complete && pods.ranges.is_empty()) else { return };
    // A copy of the range, a pool or a node that holds a block all show that something else hands blocks out.
    let has_range = plan.lists.iter().any(|list| list.role == Role::Pods && !list.ranges.is_empty());
    if has_range || !plan.pools.is_empty() || plan.nodes.iter().any(|node| !node.pod_ranges.is_empty()) {
        return;
    }
    for &(kind, place) in plan.traits() {
        if let Trait::NeedsNodeBlocks(cni) = kind {
            let finding = findings.add(
                &RULE,
                place,
                format!("{} needs a block for each node, but the cluster has no pod range", cni.name()),
            );
            finding
                .related(&pods.place, "no pod range is set here")
                .help("Set the cluster's pod range before it is created.");
        }
    }
}
