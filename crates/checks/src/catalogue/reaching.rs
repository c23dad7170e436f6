//! How machines and pods reach the API server.

use netvet_base::finding::{Rule, Severity};

pub(super) static RULES: &[&Rule] = &[&VIRTUAL_IP, &NO_PROXY, &WITHOUT_KUBE_PROXY];

pub static VIRTUAL_IP: Rule = Rule {
    id: "virtual-ip",
    severity: Severity::Error,
    summary: "A virtual IP is a node's own address, or lies off the nodes' network.",
    explanation: "When the address moves to another machine, two answer for it. One that is announced by ARP is \
        reached only on the nodes' own link: that is a warning, and where no mask is in sight, the link is taken to \
        be a /16.",
    bad: "\
config:
  address: 192.168.10.11
env:
  cp_enable: 'true'
  vip_arp: 'true'
---
apiVersion: v1
kind: Node
metadata:
  name: server-1
status:
  addresses:
    - { type: InternalIP, address: 192.168.10.11 }
",
    repair: ("config:\n  address: 192.168.10.11", "config:\n  address: 192.168.10.10"),
};

pub static NO_PROXY: Rule = Rule {
    id: "no-proxy",
    severity: Severity::Warning,
    summary: "`NO_PROXY` leaves out the service range, the pod range or the API server's address.",
    explanation: "The control plane inherits the proxy of the shell that installs it, and a CNI's plugin that of the \
        container runtime. Their calls within the cluster then go to a proxy that cannot reach it. Go takes \
        addresses and ranges in the list, and no pattern such as `10.96.*`.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
apiServer:
  extraEnvs:
    - { name: HTTPS_PROXY, value: 'http://proxy.example.com:3128' }
    - { name: NO_PROXY, value: 'localhost' }
",
    repair: ("localhost", "localhost,10.96.0.0/12"),
};

pub static WITHOUT_KUBE_PROXY: Rule = Rule {
    id: "without-kube-proxy",
    severity: Severity::Warning,
    summary: "The cluster runs no kube-proxy, and the CNI is not set up to do without it.",
    explanation: "Something must serve cluster IPs. Cilium can, but only once it has reached the API server, which it \
        does at a cluster IP unless it is given another address.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16
proxy:
  disabled: true
---
kubeProxyReplacement: true
ipam:
  mode: kubernetes
",
    repair: ("ipam:", "k8sServiceHost: 192.168.10.10\nk8sServicePort: 6443\nipam:"),
};
