use crate::rules::prelude::*;
use crate::rules::registry::LinkedPair;

pub static DUPLICATE_MESH_ID: Rule = Rule {
    id: "duplicate-mesh-id",
    severity: Severity::Error,
    summary: "Two clusters of one mesh have the same id.",
    explanation: "Cilium builds security identities from the cluster's id, and does not connect to a cluster whose id \
        is taken.",
    example: Example::Text {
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
    },
};

pub(super) fn check(LinkedPair { plans: [a, b], bond }: &LinkedPair<'_, '_>, findings: &mut Findings) {
    let Some(Bond::Mesh { sides: [first, second], .. }) = a.mesh_with(b).filter(|_| !matches!(bond, Bond::Peering))
    else {
        return;
    };
    if let (Some((id, place)), Some((other_id, other_place))) = (&second.id, &first.id)
        && id == other_id
    {
        findings
            .add(&DUPLICATE_MESH_ID, place, format!("{} and {} both have mesh id {id}", a.name, b.name))
            .related(other_place, &format!("the id of {}", a.name))
            .help("Give each cluster of the mesh an id of its own.");
    }
}
