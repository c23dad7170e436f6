use netvet_base::finding::{Example, Rule, Severity};

pub static UNCHECKED_VALUE: Rule = Rule {
    id: "unchecked-value",
    severity: Severity::Note,
    summary: "A value cannot be told from the files, and was not checked.",
    explanation: "The note names the cause, such as a template, a secret or a variable that nothing defines. netvet \
        uses the default of `${VAR:=default}` and guesses nothing else. To cover the rest, add the files that give the \
        value, or render the template and check the result.",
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
