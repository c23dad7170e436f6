//! Nodes, the ranges that they hold, and the volumes that they must reach.

use netvet_base::finding::{Rule, Severity};

pub(super) static RULES: &[&Rule] = &[
    &DUPLICATE_NODE_ADDRESS,
    &NODE_RANGE_OVERLAP,
    &NODE_RANGE_OUTSIDE,
    &UNINITIALIZED_NODE,
    &VOLUME_ZONE_MISMATCH,
    &VOLUME_UNREACHABLE,
];

pub static DUPLICATE_NODE_ADDRESS: Rule = Rule {
    id: "duplicate-node-address",
    severity: Severity::Error,
    summary: "Two nodes have the same address.",
    explanation: "Logs, exec and overlay traffic reach the wrong machine. Virtual machines behind one NAT all report \
        the same address unless `--node-ip` names another. External addresses may be shared.",
    bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  addresses:
    - { type: InternalIP, address: 10.0.2.15 }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
status:
  addresses:
    - { type: InternalIP, address: 10.0.2.15 }
",
    repair: (
        "worker-2\nstatus:\n  addresses:\n    - { type: InternalIP, address: 10.0.2.15 }\n",
        "worker-2\nstatus:\n  addresses:\n    - { type: InternalIP, address: 10.0.2.16 }\n",
    ),
};

pub static NODE_RANGE_OVERLAP: Rule = Rule {
    id: "node-range-overlap",
    severity: Severity::Error,
    summary: "Two nodes hold overlapping pod ranges.",
    explanation: "Pods on both get the same addresses, and no controller notices.",
    bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.244.0.0/23
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
spec:
  podCIDR: 10.244.1.0/24
",
    repair: ("/23", "/24"),
};

pub static NODE_RANGE_OUTSIDE: Rule = Rule {
    id: "node-range-outside",
    severity: Severity::Error,
    summary: "A node holds a pod range that the cluster's ranges do not account for.",
    explanation: "The controller manager matches a node's ranges to its own by position, and exits when one is \
        outside its range or in the other order. Under ClusterCIDRs, a range in no pool that selects its node can be \
        handed out again.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.245.1.0/24
",
    repair: ("10.245", "10.244"),
};

pub static UNINITIALIZED_NODE: Rule = Rule {
    id: "uninitialized-node",
    severity: Severity::Warning,
    summary: "A node still has the cloud provider's uninitialized taint.",
    explanation: "Until a cloud controller manager removes the taint, the node has no provider ID, zone or cloud \
        addresses, and takes no ordinary pods. On a node that has only just joined, it is no fault.",
    bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  taints:
    - key: node.cloudprovider.kubernetes.io/uninitialized
      effect: NoSchedule
",
    repair: ("node.cloudprovider.kubernetes.io/uninitialized", "dedicated"),
};

pub static VOLUME_ZONE_MISMATCH: Rule = Rule {
    id: "volume-zone-mismatch",
    severity: Severity::Warning,
    summary: "A volume's node affinity contradicts its zone or region label.",
    explanation: "The scheduler honours both, so a pod that claims the volume stays pending or lands where the disk \
        is not.",
    bad: "\
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data
  labels:
    topology.kubernetes.io/zone: north-a
spec:
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            - { key: topology.kubernetes.io/zone, operator: In, values: [north-b] }
",
    repair: ("north-b", "north-a"),
};

pub static VOLUME_UNREACHABLE: Rule = Rule {
    id: "volume-unreachable",
    severity: Severity::Warning,
    summary: "No given node satisfies a volume's node affinity.",
    explanation: "A pod that claims the volume stays pending. Where there is no affinity, the zone and region labels \
        decide. This is checked only when nodes with labels are in sight.",
    bad: "\
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data
  labels: { topology.kubernetes.io/zone: north-b }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: { topology.kubernetes.io/zone: north-a }
",
    repair: ("north-b", "north-a"),
};
