use netvet_base::finding::{Example, Rule, Severity};

pub static UNREAD_ADDRESSING: Rule = Rule {
    id: "unread-addressing",
    severity: Severity::Warning,
    summary: "A file seems to set a cluster's ranges, and was not read.",
    explanation: "It has a range under a key that speaks of pods, services or the cluster, in a form that netvet does \
        not know. Nothing was checked against that range. It is a note if some other file gives a cluster's ranges.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: installer.example.com/v1
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16
",
        repair: ("installer.example.com/v1", "kubeadm.k8s.io/v1beta4"),
    },
};
