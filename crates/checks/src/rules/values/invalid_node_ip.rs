use netvet_base::finding::{Example, Rule, Severity};

pub static INVALID_NODE_IP: Rule = Rule {
    id: "invalid-node-ip",
    severity: Severity::Error,
    summary: "A node IP is not one address or a dual-stack pair.",
    explanation: "The kubelet takes one address, or one of each family. `0.0.0.0` or `::` alone only says which \
        family to prefer, and may not be part of a pair.",
    example: Example::Text {
        bad: "\
kubelet --node-ip=192.168.10.11,192.168.10.12
",
        repair: ("192.168.10.12", "fd00:1::11"),
    },
};
