use netvet_base::finding::{Example, Rule, Severity};

pub static AMBIGUOUS_ADDRESS: Rule = Rule {
    id: "ambiguous-address",
    severity: Severity::Warning,
    summary: "An address or range has a spelling that programs disagree on.",
    explanation: "Leading zeros are decimal to Kubernetes and octal to the C library; `::ffff:10.0.0.1` is IPv4 to \
        some and IPv6 to others; host bits are masked off. It is an error where the component refuses it, as the API \
        server does from 1.36.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.1.0/16
",
        repair: ("244.1", "244.0"),
    },
};
