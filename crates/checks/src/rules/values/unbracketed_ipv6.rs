use netvet_base::finding::{Example, Rule, Severity};

pub static UNBRACKETED_IPV6: Rule = Rule {
    id: "unbracketed-ipv6",
    severity: Severity::Error,
    summary: "An IPv6 address in a URL or before a port has no brackets.",
    explanation: "Without them the port is read as the address's last group, or the value does not parse at all.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
etcd:
  external:
    endpoints:
      - https://fd00::21:2379
",
        repair: ("fd00::21", "[fd00::21]"),
    },
};
