//! Faults between the fields of one document.

use netvet_base::finding::{Rule, Severity};

pub(super) static RULES: &[&Rule] = &[&MISSING_FIELD, &CONFLICTING_FIELDS, &INEFFECTIVE_SETTING, &API_VERSION];

pub static MISSING_FIELD: Rule = Rule {
    id: "missing-field",
    severity: Severity::Error,
    summary: "A required network field is left out.",
    explanation: "The finding points at the nearest parent that is written.",
    bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  ipv4: 10.244.0.0/16
",
    repair: ("  ipv4", "  perNodeHostBits: 8\n  ipv4"),
};

pub static CONFLICTING_FIELDS: Rule = Rule {
    id: "conflicting-fields",
    severity: Severity::Error,
    summary: "Two settings cannot be used together.",
    explanation: "Each is valid alone. The message names the one that rules the other out.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  type: NodePort
  clusterIP: None
",
    repair: ("NodePort", "ClusterIP"),
};

pub static INEFFECTIVE_SETTING: Rule = Rule {
    id: "ineffective-setting",
    severity: Severity::Warning,
    summary: "A setting is accepted and then ignored, or is deprecated.",
    explanation: "The component may warn of it, but nothing fails at once.",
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
};

pub static API_VERSION: Rule = Rule {
    id: "api-version",
    severity: Severity::Error,
    summary: "This Kubernetes release does not serve the object's API version.",
    explanation: "`networking.k8s.io/v1alpha1` has ClusterCIDR from 1.25 to 1.28. `networking.k8s.io/v1` has \
        ServiceCIDR and IPAddress from 1.33. kubeadm reads `v1beta2` up to 1.26, and `v1beta3` up to 1.36.",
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
};
