use netvet_base::finding::{Example, Rule, Severity};

pub static UNCHECKED_VALUE: Rule = Rule {
    id: "unchecked-value",
    severity: Severity::Note,
    summary: "A value depends on a template, and was not checked.",
    explanation: "netvet uses the default of `${VAR:=default}` and guesses nothing else. Render the template and \
        check the result to cover the rest.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: ${POD_CIDR}
",
        repair: ("${POD_CIDR}", "${POD_CIDR:=10.244.0.0/16}"),
    },
};
