use netvet_base::finding::{Example, Rule, Severity};

pub static UNINITIALIZED_NODE: Rule = Rule {
    id: "uninitialized-node",
    severity: Severity::Warning,
    summary: "A node still has the cloud provider's uninitialized taint.",
    explanation: "Until a cloud controller manager removes the taint, the node has no provider ID, zone or cloud \
        addresses, and takes no ordinary pods. On a node that has only just joined, it is no fault.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  taints:
    - key: node.cloudprovider.kubernetes.io/uninitialized
      effect: NoSchedule
",
        repair: ("node.cloudprovider.kubernetes.io/uninitialized", "dedicated"),
    },
};
