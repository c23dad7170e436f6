use netvet_base::finding::{Example, Rule, Severity};

pub static WRONG_TYPE: Rule = Rule {
    id: "wrong-type",
    severity: Severity::Error,
    summary: "A value is of the wrong YAML type.",
    explanation: "A list where one string is expected, a quoted number, or an unquoted one where a string is \
        expected. In an INI inventory, `false` is a string, and so counts as true.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: [10.244.0.0/16]
",
        repair: ("[10.244.0.0/16]", "10.244.0.0/16"),
    },
};
