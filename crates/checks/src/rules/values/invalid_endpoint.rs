use netvet_base::finding::{Example, Rule, Severity};

pub static INVALID_ENDPOINT: Rule = Rule {
    id: "invalid-endpoint",
    severity: Severity::Error,
    summary: "A URL or `host:port` cannot be used.",
    explanation: "Some fields take a URL, some a host and port, and some the host alone.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
controlPlaneEndpoint: https://api.example.com:6443
",
        repair: ("https://", ""),
    },
};
