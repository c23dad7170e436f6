//! Services, the cluster DNS and load balancers.

use netvet_base::finding::{Rule, Severity};

pub(super) static RULES: &[&Rule] =
    &[&CLUSTER_DNS, &CLUSTER_IP_UNAVAILABLE, &SERVICE_FAMILY, &LOAD_BALANCER_OVERLAP, &LOAD_BALANCER_ADDRESS];

pub static CLUSTER_DNS: Rule = Rule {
    id: "cluster-dns",
    severity: Severity::Warning,
    summary: "The cluster DNS address is outside the service range, or is not the DNS Service's.",
    explanation: "Pods send every lookup to this address. Being inside the service range is not enough: it must be \
        the DNS Service's cluster IP. A cache on each node, usually at a link-local address, is fine.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  serviceSubnet: 10.200.0.0/16
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
clusterDNS: [10.96.0.10]
",
    repair: ("10.96.0.10", "10.200.0.10"),
};

pub static CLUSTER_IP_UNAVAILABLE: Rule = Rule {
    id: "cluster-ip-unavailable",
    severity: Severity::Error,
    summary: "A Service asks for a cluster IP that it cannot have.",
    explanation: "The address must lie in a service range, be neither its first address nor, in IPv4, its last, and \
        belong to no other Service. The address after the first belongs to the Service `kubernetes`.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata:
  name: kubernetes
spec:
  cidrs: [10.96.0.0/16]
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  clusterIP: 10.97.0.20
",
    repair: ("10.97", "10.96"),
};

pub static SERVICE_FAMILY: Rule = Rule {
    id: "service-family",
    severity: Severity::Error,
    summary: "A Service asks for a family that the cluster has no range of.",
    explanation: "`RequireDualStack` needs both families, and `PreferDualStack` does not. A family that is named \
        must exist under any policy. A headless Service with no selector is exempt.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata:
  name: kubernetes
spec:
  cidrs: [10.96.0.0/16]
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  ipFamilyPolicy: RequireDualStack
",
    repair: ("Require", "Prefer"),
};

pub static LOAD_BALANCER_OVERLAP: Rule = Rule {
    id: "load-balancer-overlap",
    severity: Severity::Error,
    summary: "A load-balancer pool holds a node's address, or overlaps a pod range, a service range or another \
        pool.",
    explanation: "A Service that is given a node's address, or the API's virtual IP, takes it off the network. A \
        layer-2 pool inside the nodes' subnet is normal, so only exact addresses are compared. A pool that is the \
        whole LAN is a note while every Service in sight is pinned to a free address.",
    bad: "\
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: lan
spec:
  addresses: [192.168.10.20-192.168.10.29]
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  addresses:
    - { type: InternalIP, address: 192.168.10.21 }
",
    repair: ("10.21", "10.11"),
};

pub static LOAD_BALANCER_ADDRESS: Rule = Rule {
    id: "load-balancer-address",
    severity: Severity::Warning,
    summary: "A Service asks for a load-balancer address that it cannot have.",
    explanation: "The address is in no pool, or not in the pool that is named; a machine has it; or another Service \
        takes it, with no common sharing key or on the same port. Services, Gateways and any chart's values are \
        read, and in a live Service the address that it was given.",
    bad: "\
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: lan
spec:
  addresses: [192.168.10.20-192.168.10.29]
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  type: LoadBalancer
  loadBalancerIP: 192.168.10.30
",
    repair: ("10.30", "10.25"),
};
