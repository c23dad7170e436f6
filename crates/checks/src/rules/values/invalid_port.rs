use netvet_base::finding::{Example, Rule, Severity};

pub static INVALID_PORT: Rule = Rule {
    id: "invalid-port",
    severity: Severity::Error,
    summary: "A port or port range is out of bounds.",
    explanation: "Ports run from 1 to 65535. Some fields also take 0, for the default or for off.",
    example: Example::Text {
        bad: "\
kube-apiserver --service-cluster-ip-range=10.96.0.0/16 --service-node-port-range=32767-30000
",
        repair: ("32767-30000", "30000-32767"),
    },
};
