use netvet_base::finding::{Example, Rule, Severity};

pub static SYNTAX_ERROR: Rule = Rule {
    id: "syntax-error",
    severity: Severity::Error,
    summary: "The text is not valid YAML, JSON or INI.",
    explanation: "The document was not checked; the others in the file were. In a folder, only files that look like \
        one of netvet's formats are reported.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: \"10.244.0.0/16
",
        repair: ("/16", "/16\""),
    },
};
