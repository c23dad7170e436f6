use netvet_base::finding::{Example, Rule, Severity};

pub static NOTHING_CHECKED: Rule = Rule {
    id: "nothing-checked",
    severity: Severity::Warning,
    summary: "The input holds no document that netvet knows.",
    explanation: "An empty report would look like a clean one. Check the path, and that the document has its \
        `apiVersion` and `kind`.",
    example: Example::Text {
        bad: "\
kind: ClusterConfiguration
",
        repair: ("kind:", "apiVersion: kubeadm.k8s.io/v1beta4\nkind:"),
    },
};
