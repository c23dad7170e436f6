use netvet_base::finding::{Example, Rule, Severity};

pub static UNUSABLE_POOL: Rule = Rule {
    id: "unusable-pool",
    severity: Severity::Error,
    summary: "The API server accepts a ClusterCIDR that the controller never uses.",
    explanation: "An IPv6 range may hold at most 65,536 blocks; past that the whole pool is left out, its IPv4 half \
        too. Both families share `perNodeHostBits`, so a /64 with 8 host bits is unusable.",
    example: Example::Text {
        bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv6: fd00:10::/64
",
        repair: ("/64", "/112"),
    },
};
