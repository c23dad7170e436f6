//! Clusters that must reach each other.

use netvet_base::finding::{Rule, Severity};

pub(super) static RULES: &[&Rule] = &[&LINKED_OVERLAP, &DUPLICATE_MESH_ID];

pub static LINKED_OVERLAP: Rule = Rule {
    id: "linked-overlap",
    severity: Severity::Error,
    summary: "Linked clusters share addresses that their link routes.",
    explanation: "Cilium's cluster mesh routes pod ranges. Submariner without Globalnet, and the `links` setting, route \
        service ranges too. It is a warning where both clusters are set up for a mesh, and neither names the other.",
    bad: "\
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: east}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [10.60.0.0/15]}
---
apiVersion: helm.cattle.io/v1
kind: HelmChartConfig
metadata:
  name: rke2-cilium
  labels: {cluster.x-k8s.io/cluster-name: east}
spec:
  valuesContent: |
    cluster: {name: east, id: 1}
    clustermesh: {config: {enabled: true, clusters: [{name: east}, {name: west}]}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: west}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [10.61.0.0/16]}
---
apiVersion: helm.cattle.io/v1
kind: HelmChartConfig
metadata:
  name: rke2-cilium
  labels: {cluster.x-k8s.io/cluster-name: west}
spec:
  valuesContent: |
    cluster: {name: west, id: 2}
    clustermesh: {config: {enabled: true, clusters: [{name: east}, {name: west}]}}
",
    repair: ("/15", "/16"),
};

pub static DUPLICATE_MESH_ID: Rule = Rule {
    id: "duplicate-mesh-id",
    severity: Severity::Error,
    summary: "Two clusters of one mesh have the same id.",
    explanation: "Cilium builds security identities from the cluster's id, and does not connect to a cluster whose id \
        is taken.",
    bad: "\
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: east}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [10.60.0.0/16]}
---
apiVersion: helm.cattle.io/v1
kind: HelmChartConfig
metadata:
  name: rke2-cilium
  labels: {cluster.x-k8s.io/cluster-name: east}
spec:
  valuesContent: |
    cluster: {name: east, id: 1}
    clustermesh: {config: {enabled: true, clusters: [{name: east}, {name: west}]}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: west}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [10.61.0.0/16]}
---
apiVersion: helm.cattle.io/v1
kind: HelmChartConfig
metadata:
  name: rke2-cilium
  labels: {cluster.x-k8s.io/cluster-name: west}
spec:
  valuesContent: |
    cluster: {name: west, id: 1}
    clustermesh: {config: {enabled: true, clusters: [{name: east}, {name: west}]}}
",
    repair: ("west, id: 1", "west, id: 2"),
};
