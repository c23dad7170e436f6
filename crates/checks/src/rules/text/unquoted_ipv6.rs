use netvet_base::finding::{Example, Rule, Severity};

pub static UNQUOTED_IPV6: Rule = Rule {
    id: "unquoted-ipv6",
    severity: Severity::Error,
    summary: "YAML reads an unquoted IPv6 value as something else.",
    explanation: "A value that starts with a bracket is a list, and one that ends in a colon is a key. To Ansible, \
        decimal digits and colons can be a number in base 60.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
controlPlaneEndpoint: [fd00::10]:6443
",
        repair: ("[fd00::10]:6443", "\"[fd00::10]:6443\""),
    },
};
