use netvet_base::finding::{Example, Rule, Severity};

pub static UNUSABLE_ADDRESS: Rule = Rule {
    id: "unusable-address",
    severity: Severity::Error,
    summary: "A loopback, link-local, multicast or unspecified address stands where other machines must reach \
        it.",
    explanation: "The kubelet takes none of these as its node IP, and the API server takes none as an endpoint or an \
        external IP, wider multicast aside.",
    example: Example::Text {
        bad: "\
kubelet --node-ip=127.0.1.1
",
        repair: ("127.0.1.1", "192.168.10.11"),
    },
};
