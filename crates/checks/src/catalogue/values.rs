//! Faults in one value.

use netvet_base::finding::{Rule, Severity};
use netvet_deploy::rules::RANGE_FUNCTION_FAILS;

pub(super) static RULES: &[&Rule] = &[
    &INVALID_RANGE,
    &RANGE_FUNCTION_FAILS,
    &INVALID_ADDRESS,
    &AMBIGUOUS_ADDRESS,
    &WRONG_FAMILY,
    &UNUSABLE_ADDRESS,
    &INVALID_NODE_IP,
    &INVALID_ENDPOINT,
    &UNBRACKETED_IPV6,
    &INVALID_NAME,
    &INVALID_PORT,
    &ENDPOINT_PORT,
    &INVALID_VALUE,
];

pub static INVALID_RANGE: Rule = Rule {
    id: "invalid-range",
    severity: Severity::Error,
    summary: "A range is not an address and a prefix length.",
    explanation: "No component takes a bare address, a dotted mask, brackets or a zone, and most do not trim a space \
        after a comma.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/255.255.0.0
",
    repair: ("255.255.0.0", "16"),
};

pub static INVALID_ADDRESS: Rule = Rule {
    id: "invalid-address",
    severity: Severity::Error,
    summary: "A value is not one bare IP address.",
    explanation: "A name, port, prefix length, zone or brackets make it something else. Where the component only \
        drops the value, this is a warning.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  clusterIP: 10.96.0.20/32
",
    repair: ("/32", ""),
};

pub static AMBIGUOUS_ADDRESS: Rule = Rule {
    id: "ambiguous-address",
    severity: Severity::Warning,
    summary: "An address or range has a spelling that programs disagree on.",
    explanation: "Leading zeros are decimal to Kubernetes and octal to the C library; `::ffff:10.0.0.1` is IPv4 to \
        some and IPv6 to others; host bits are masked off. It is an error where the component refuses it, as the API \
        server does from 1.36.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.1.0/16
",
    repair: ("244.1", "244.0"),
};

pub static WRONG_FAMILY: Rule = Rule {
    id: "wrong-family",
    severity: Severity::Error,
    summary: "An address or range is not of the family that its field calls for.",
    explanation: "An IPv4-mapped address counts as IPv4.",
    bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: fd00:10::/112
",
    repair: ("ipv4", "ipv6"),
};

pub static UNUSABLE_ADDRESS: Rule = Rule {
    id: "unusable-address",
    severity: Severity::Error,
    summary: "A loopback, link-local, multicast or unspecified address stands where other machines must reach \
        it.",
    explanation: "The kubelet takes none of these as its node IP, and the API server takes none as an endpoint or an \
        external IP, wider multicast aside.",
    bad: "\
kubelet --node-ip=127.0.1.1
",
    repair: ("127.0.1.1", "192.168.10.11"),
};

pub static INVALID_NODE_IP: Rule = Rule {
    id: "invalid-node-ip",
    severity: Severity::Error,
    summary: "A node IP is not one address or a dual-stack pair.",
    explanation: "The kubelet takes one address, or one of each family. `0.0.0.0` or `::` alone only says which \
        family to prefer, and may not be part of a pair.",
    bad: "\
kubelet --node-ip=192.168.10.11,192.168.10.12
",
    repair: ("192.168.10.12", "fd00:1::11"),
};

pub static INVALID_ENDPOINT: Rule = Rule {
    id: "invalid-endpoint",
    severity: Severity::Error,
    summary: "A URL or `host:port` cannot be used.",
    explanation: "Some fields take a URL, some a host and port, and some the host alone.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
controlPlaneEndpoint: https://api.example.com:6443
",
    repair: ("https://", ""),
};

pub static UNBRACKETED_IPV6: Rule = Rule {
    id: "unbracketed-ipv6",
    severity: Severity::Error,
    summary: "An IPv6 address in a URL or before a port has no brackets.",
    explanation: "Without them the port is read as the address's last group, or the value does not parse at all.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
etcd:
  external:
    endpoints:
      - https://fd00::21:2379
",
    repair: ("fd00::21", "[fd00::21]"),
};

pub static INVALID_NAME: Rule = Rule {
    id: "invalid-name",
    severity: Severity::Error,
    summary: "A DNS name or certificate name is malformed.",
    explanation: "A name is at most 253 characters of lower-case labels. A certificate name may also be an address, \
        or start with `*.`.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
apiServer:
  certSANs:
    - api.example.com:6443
",
    repair: (":6443", ""),
};

pub static INVALID_PORT: Rule = Rule {
    id: "invalid-port",
    severity: Severity::Error,
    summary: "A port or port range is out of bounds.",
    explanation: "Ports run from 1 to 65535. Some fields also take 0, for the default or for off.",
    bad: "\
kube-apiserver --service-cluster-ip-range=10.96.0.0/16 --service-node-port-range=32767-30000
",
    repair: ("32767-30000", "30000-32767"),
};

pub static ENDPOINT_PORT: Rule = Rule {
    id: "endpoint-port",
    severity: Severity::Warning,
    summary: "An endpoint names a port on which the cluster does not serve it.",
    explanation: "A URL with no port means 443, and a node or a virtual IP forwards nothing from there to 6443. RKE2's \
        machines join on 9345, and not on the API server's port.",
    bad: "\
server: https://192.168.4.11
node-ip: 192.168.4.11
tls-san: [k3s.example.com]
",
    repair: ("https://192.168.4.11", "https://192.168.4.11:6443"),
};

pub static INVALID_VALUE: Rule = Rule {
    id: "invalid-value",
    severity: Severity::Error,
    summary: "A value is not one that its field takes.",
    explanation: "A keyword in the wrong letter case, a number out of bounds, a repeat, or a string or list of the \
        wrong length.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  ipFamilies: [ipv4]
",
    repair: ("ipv4", "IPv4"),
};
