//! A cluster's ranges: their number, size and families, and what they overlap.

use netvet_base::finding::{Rule, Severity};

pub(super) static RULES: &[&Rule] = &[
    &RANGE_SIZE,
    &RANGE_COUNT,
    &RANGE_OVERLAP,
    &NOT_CONTAINED,
    &ADDRESS_IN_RANGE,
    &RESERVED_OVERLAP,
    &SPECIAL_RANGE,
    &FAMILY_MISMATCH,
    &PRIMARY_FAMILY,
    &RANGE_DISAGREEMENT,
];

pub static RANGE_SIZE: Rule = Rule {
    id: "range-size",
    severity: Severity::Error,
    summary: "A range is too small or too large for the component that reads it.",
    explanation: "kubeadm takes service ranges from /12 to /28 and /108 to /124. The API server has the same upper \
        limit until 1.33, and cannot use an IPv6 range wider than /64 after it.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  serviceSubnet: 10.96.0.0/11
",
    repair: ("/11", "/12"),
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

pub static ADDRESS_IN_RANGE: Rule = Rule {
    id: "address-in-range",
    severity: Severity::Error,
    summary: "A node's address, or an endpoint, lies inside a pod or service range.",
    explanation: "Traffic for that address is routed to a pod or swallowed by kube-proxy, so pods and other nodes \
        lose the machine. Often the range is a default that the file never names.",
    bad: "\
cluster-init: true
node-ip: 10.42.1.37
",
    repair: ("true\n", "true\ncluster-cidr: 10.52.0.0/16\n"),
};

pub static RESERVED_OVERLAP: Rule = Rule {
    id: "reserved-overlap",
    severity: Severity::Error,
    summary: "A pod or service range overlaps a network that the site or the CNI already uses.",
    explanation: "Pods cannot reach whatever lives in that network. The site's networks come from the `reserved` \
        option; OVN-Kubernetes keeps some for itself.",
    bad: "\
apiVersion: v1
baseDomain: example.com
platform:
  none: {}
networking:
  clusterNetwork:
    - { cidr: 100.64.0.0/15, hostPrefix: 23 }
",
    repair: ("100.64", "100.68"),
};

pub static SPECIAL_RANGE: Rule = Rule {
    id: "special-range",
    severity: Severity::Warning,
    summary: "A pod or service range lies in public, multicast, link-local or other special space.",
    explanation: "Pods cannot reach the real owners of a public IPv4 range, and nothing can be reached in multicast, \
        loopback or link-local space. Docker's default bridge is a note. 100.64.0.0/10, the documentation ranges and \
        global IPv6 are fine.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 172.32.0.0/16
",
    repair: ("172.32", "172.31"),
};

pub static FAMILY_MISMATCH: Rule = Rule {
    id: "family-mismatch",
    severity: Severity::Error,
    summary: "The pod and service ranges are of families that do not go together.",
    explanation: "A Service needs pods of its family behind it. Dual-stack pods go with any services, except under \
        k3s, RKE2, k0s and OpenShift, which want the same families in the same order. Elsewhere a different order is \
        a warning.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: fd00:10:244::/56
  serviceSubnet: 10.96.0.0/16
",
    repair: ("10.96.0.0/16", "fd00:10:96::/112"),
};

pub static PRIMARY_FAMILY: Rule = Rule {
    id: "primary-family",
    severity: Severity::Warning,
    summary: "The API server or a node goes by another family than the cluster's first.",
    explanation: "The first service range sets the cluster's family. The API server exits if the address that it \
        advertises is of the other one, and a node's first address decides the order of its pods' addresses.",
    bad: "\
kube-apiserver --advertise-address=192.168.10.11 --service-cluster-ip-range=fd00:10:96::/112
",
    repair: ("192.168.10.11", "fd00:1::11"),
};

pub static RANGE_DISAGREEMENT: Rule = Rule {
    id: "range-disagreement",
    severity: Severity::Warning,
    summary: "Two documents of one cluster disagree on its pod range, service range or domain.",
    explanation: "Each component acts on its own copy. Servers of k3s and RKE2 refuse to join when theirs differ.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16
controllerManager:
  extraArgs:
    - { name: cluster-cidr, value: 10.245.0.0/16 }
",
    repair: ("10.245", "10.244"),
};
