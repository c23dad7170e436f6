use netvet_base::finding::{Example, Rule, Severity};

pub static API_VERSION: Rule = Rule {
    id: "api-version",
    severity: Severity::Error,
    summary: "This Kubernetes release does not serve the object's API version.",
    explanation: "`networking.k8s.io/v1alpha1` has ClusterCIDR from 1.25 to 1.28. `networking.k8s.io/v1` has \
        ServiceCIDR and IPAddress from 1.33. kubeadm reads `v1beta2` up to 1.26, and `v1beta3` up to 1.36.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.0
---
apiVersion: networking.k8s.io/v1alpha1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/16
",
        repair: ("networking.k8s.io/v1alpha1", "networking.x-k8s.io/v1"),
    },
};
