//! Faults between the fields of one document.

use crate::finding::{Rule, Severity};

pub static MISSING_FIELD: Rule = Rule {
    id: "missing-field",
    severity: Severity::Error,
    summary: "A required network field is left out.",
    explanation: "The finding points at the nearest parent that is written.",
    bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  ipv4: 10.244.0.0/16
",
    repair: ("  ipv4", "  perNodeHostBits: 8\n  ipv4"),
};

pub static CONFLICTING_FIELDS: Rule = Rule {
    id: "conflicting-fields",
    severity: Severity::Error,
    summary: "Two settings cannot be used together.",
    explanation: "Each is valid alone. The message names the one that rules the other out.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  type: NodePort
  clusterIP: None
",
    repair: ("NodePort", "ClusterIP"),
};

pub static INEFFECTIVE_SETTING: Rule = Rule {
    id: "ineffective-setting",
    severity: Severity::Warning,
    summary: "A setting is accepted and then ignored, or is deprecated.",
    explanation: "The component may warn of it, but nothing fails at once.",
    bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.244.1.0/24
  podCIDRs: [10.244.2.0/24]
",
    repair: ("244.2", "244.1"),
};

pub static RANGE_COUNT: Rule = Rule {
    id: "range-count",
    severity: Severity::Error,
    summary: "A list has more than one range of a family.",
    explanation: "Pod ranges, service ranges and cluster IPs come alone, or as one IPv4 and one IPv6. Cluster API \
        admits any number, and the machines then fail.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16,10.245.0.0/16
",
    repair: ("0/16,10.245.0.0/16", "0/15"),
};

pub static RANGE_OVERLAP: Rule = Rule {
    id: "range-overlap",
    severity: Severity::Error,
    summary: "Ranges that must be apart overlap.",
    explanation: "Pod, service and node ranges must not share addresses, and few components check. A service range \
        wholly inside a wider pod range can work, because the controller manager keeps it out of node blocks, so \
        that is a warning unless the format forbids it.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.100.0.0/16
  serviceSubnet: 10.96.0.0/12
",
    repair: ("10.100", "10.112"),
};

pub static NOT_CONTAINED: Rule = Rule {
    id: "not-contained",
    severity: Severity::Error,
    summary: "A range or address lies outside the range that must hold it.",
    explanation: "An exception outside its `ipBlock`, a subnet outside its VPC, a virtual IP outside the machine \
        network, or a pool outside the native routing range.",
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

pub static API_VERSION: Rule = Rule {
    id: "api-version",
    severity: Severity::Error,
    summary: "This Kubernetes release does not serve the object's API version.",
    explanation: "`networking.k8s.io/v1alpha1` has ClusterCIDR from 1.25 to 1.28. `networking.k8s.io/v1` has \
        ServiceCIDR and IPAddress from 1.33.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.0
---
apiVersion: networking.k8s.io/v1alpha1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/16
",
    repair: ("networking.k8s.io/v1alpha1", "networking.x-k8s.io/v1"),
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

pub static IMMUTABLE_FIELD: Rule = Rule {
    id: "immutable-field",
    severity: Severity::Error,
    summary: "An update changes a field that is frozen.",
    explanation: "Frozen fields are compared as text and in order, so another spelling of the same address is a \
        change too. Needs the old version.",
    bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.244.2.0/24
",
    repair: ("244.2", "244.1"),
};

pub static RANGE_CHANGED: Rule = Rule {
    id: "range-changed",
    severity: Severity::Warning,
    summary: "An update changes a cluster's pod range, service range or node block size.",
    explanation: "Nothing refuses it, but nodes and Services keep what they have, and the controller manager exits \
        when a node's block is outside its range. Adding a family to a live cluster fails the same way. Needs the \
        old version.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.245.0.0/16
",
    repair: ("245", "244"),
};
