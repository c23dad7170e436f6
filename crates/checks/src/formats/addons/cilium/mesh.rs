//! Cilium's cluster mesh.

use crate::formats::prelude::*;
use netvet_base::source::integer;

pub fn read_values(values: Field<'_>, cx: &mut Reader<'_>) {
    let (server, config) = (values.get("clustermesh.useAPIServer"), values.get("clustermesh.config"));
    let switch = [server, config.get("enabled")].into_iter().find(|switch| switch.is_on());
    // Older charts take a list of clusters, and newer ones also a mapping.
    let clusters = config.get("clusters");
    let listed = clusters.items().into_iter().map(|peer| (peer.get("name").str(), peer));
    let peers = listed.chain(clusters.entries()).filter(|(_, peer)| !peer.get("enabled").is_off());
    let peers = peers.map(|(name, _)| name.into()).collect();
    state(values.get("cluster.name"), values.get("cluster.id"), switch, peers, cx);
}

/// It does not show whether the mesh is on, but another cluster may name this one.
pub fn read_config_map(data: Field<'_>, cx: &mut Reader<'_>) {
    state(data.get("cluster-name"), data.get("cluster-id"), None, Vec::new(), cx);
}

fn state(name: Field<'_>, id: Field<'_>, switch: Option<Field<'_>>, peers: Vec<String>, cx: &mut Reader<'_>) {
    if name.is_blank() || name.is_unknown() {
        return;
    }
    cx.plan.state(Fact::Mesh(Mesh {
        kind: MeshKind::Cilium,
        name: name.str().into(),
        id: integer(id.str()).filter(|&number| number > 0 && !id.is_unknown()).map(|number| (number, id.place())),
        is_enabled: switch.is_some(),
        peers,
        broker: None,
        translates: false,
        place: switch.unwrap_or(name).place(),
    }));
}
