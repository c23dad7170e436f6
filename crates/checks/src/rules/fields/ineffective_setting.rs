use netvet_base::finding::{Example, Rule, Severity};

pub static INEFFECTIVE_SETTING: Rule = Rule {
    id: "ineffective-setting",
    severity: Severity::Warning,
    summary: "A setting is accepted and then ignored, or is deprecated.",
    explanation: "The component may warn of it, but nothing fails at once.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.244.1.0/24
  podCIDRs: [10.244.2.0/24]
",
        repair: ("244.2", "244.1"),
    },
};
