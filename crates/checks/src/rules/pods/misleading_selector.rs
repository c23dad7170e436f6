use netvet_base::finding::{Example, Rule, Severity};

pub static MISLEADING_SELECTOR: Rule = Rule {
    id: "misleading-selector",
    severity: Severity::Warning,
    summary: "A ClusterCIDR's selector does not mean what it would in node affinity.",
    explanation: "The allocator requires every term to hold, where node affinity is content with one. It also looks \
        `matchFields` up among the labels, so they never see the node's name.",
    example: Example::Text {
        bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/16
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: rack, operator: Exists }
      - matchExpressions:
          - { key: gpu, operator: Exists }
",
        repair: ("}\n      - matchExpressions:", "}"),
    },
};
