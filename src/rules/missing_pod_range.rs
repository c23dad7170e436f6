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
    // A pool, or a node that holds a block, shows that something else hands blocks out.
    if !plan.pools.is_empty() || plan.nodes.iter().any(|node| !node.pod_ranges.is_empty()) {
        return;
    }
    let has_range = plan.lists.iter().any(|list| list.role == Role::Pods && !list.ranges.is_empty());
    let turned_off = plan.traits().iter().find(|(kind, _)| *kind == Trait::NoAllocator);
    let (cause, why, severity) = match (plan.pods.as_ref().filter(|pods| pods.complete && !has_range), turned_off) {
        (Some(pods), _) => (&pods.place, "the cluster has no pod range", Severity::Error),
        // Somebody may be setting each node's block by hand.
        (None, Some(&(_, place))) => (place, "the controller manager hands none out", Severity::Warning),
        (None, None) => return,
    };
    for &(kind, place) in plan.traits() {
        if let Trait::NeedsNodeBlocks(cni) = kind {
            let finding = findings.add(&RULE, place, format!("{} needs a block for each node, but {why}", cni.name()));
            finding
                .severity(severity)
                .related(cause, why)
                .help("Give the cluster a pod range to allocate from, before it is created.");
        }
    }
}
