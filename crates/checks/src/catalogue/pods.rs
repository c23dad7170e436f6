//! How pods get their addresses: CNIs, node blocks and ClusterCIDRs.

use netvet_base::finding::{Rule, Severity};

pub(super) static RULES: &[&Rule] = &[
    &CNI_RANGE_MISMATCH,
    &MISSING_POD_RANGE,
    &NODE_BLOCK_SIZE,
    &TOO_FEW_NODE_BLOCKS,
    &MAX_PODS,
    &INVALID_SELECTOR,
    &MISLEADING_SELECTOR,
    &UNUSABLE_POOL,
    &NODE_WITHOUT_POOL,
    &POOL_EXHAUSTED,
];

pub static CNI_RANGE_MISMATCH: Rule = Rule {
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

pub static MISSING_POD_RANGE: Rule = Rule {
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

pub static NODE_BLOCK_SIZE: Rule = Rule {
    id: "node-block-size",
    severity: Severity::Error,
    summary: "A pod range cannot be cut into node blocks of the given size.",
    explanation: "A range must hold one block, and may be at most 16 bits wider than it: in IPv6 for the controller \
        manager, in both families for kubeadm. Blocks are /24 and /64 unless set. kubeadm reads only the `-ipv4` and \
        `-ipv6` mask flags.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/25
",
    repair: ("/25", "/16"),
};

pub static TOO_FEW_NODE_BLOCKS: Rule = Rule {
    id: "too-few-node-blocks",
    severity: Severity::Error,
    summary: "The pod range has fewer node blocks than the cluster has nodes.",
    explanation: "The nodes that come last get no block, and run no pod. It is a warning when no CNI is in sight, \
        since some ignore node blocks.",
    bad: "\
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
networking:
  podSubnet: 10.244.0.0/24
nodes:
  - role: control-plane
  - role: worker
",
    repair: ("/24", "/16"),
};

pub static MAX_PODS: Rule = Rule {
    id: "max-pods",
    severity: Severity::Warning,
    summary: "A node's block has fewer addresses than the node may have pods.",
    explanation: "Pods past the block's size are scheduled, and never start. It does not apply under a CNI that \
        takes further blocks of its own, as Calico does.",
    bad: "\
cluster-cidr: 10.42.0.0/16
kubelet-arg:
  - max-pods=400
",
    repair: ("400", "250"),
};

pub static INVALID_SELECTOR: Rule = Rule {
    id: "invalid-selector",
    severity: Severity::Error,
    summary: "A ClusterCIDR's node selector is malformed.",
    explanation: "`In` and `NotIn` take values, `Exists` and `DoesNotExist` none, and `Gt` and `Lt` one whole \
        number. The CRD's schema checks none of this, so the pool is accepted and never used.",
    bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/16
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: rack, operator: Equals, values: [r1] }
",
    repair: ("Equals", "In"),
};

pub static MISLEADING_SELECTOR: Rule = Rule {
    id: "misleading-selector",
    severity: Severity::Warning,
    summary: "A ClusterCIDR's selector does not mean what it would in node affinity.",
    explanation: "The allocator requires every term to hold, where node affinity is content with one. It also looks \
        `matchFields` up among the labels, so they never see the node's name.",
    bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/16
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: rack, operator: Exists }
      - matchExpressions:
          - { key: gpu, operator: Exists }
",
    repair: ("}\n      - matchExpressions:", "}"),
};

pub static UNUSABLE_POOL: Rule = Rule {
    id: "unusable-pool",
    severity: Severity::Error,
    summary: "The API server accepts a ClusterCIDR that the controller never uses.",
    explanation: "An IPv6 range may hold at most 65,536 blocks; past that the whole pool is left out, its IPv4 half \
        too. Both families share `perNodeHostBits`, so a /64 with 8 host bits is unusable.",
    bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv6: fd00:10::/64
",
    repair: ("/64", "/112"),
};

pub static NODE_WITHOUT_POOL: Rule = Rule {
    id: "node-without-pool",
    severity: Severity::Warning,
    summary: "No ClusterCIDR selects a node.",
    explanation: "The node gets no pod range, and so runs no pod. A pool with no selector serves as a last resort.",
    bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/24
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: rack, operator: Exists }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
",
    repair: ("worker-1\n", "worker-1\n  labels: { rack: r1 }\n"),
};

pub static POOL_EXHAUSTED: Rule = Rule {
    id: "pool-exhausted",
    severity: Severity::Error,
    summary: "Every ClusterCIDR that selects a node is full.",
    explanation: "A dual-stack pool is full when either family is. Which nodes are left over is a forecast, in input \
        order; that some are is certain.",
    bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/24
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
",
    repair: ("/24", "/16"),
};
