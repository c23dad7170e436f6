//! Submariner: its `Submariner` object, its operator's chart, and `subctl join`.

use crate::formats::components::Flags;
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("submariner.io", "Submariner"), read };

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let spec = doc.get("spec");
    repeated_ranges(spec.get("clusterCIDR"), spec.get("serviceCIDR"), cx);
    let broker = [spec.get("brokerK8sApiServer"), spec.get("brokerK8sRemoteNamespace")];
    state(spec.get("clusterID").text(), broker_of(broker), !spec.get("globalCIDR").is_left_out(), cx);
}

pub fn read_values(values: Field<'_>, cx: &mut Reader<'_>) {
    let has_globalnet = values.get("broker.globalnet").is_on() || !values.get("submariner.globalCidr").is_left_out();
    repeated_ranges(values.get("submariner.clusterCidr"), values.get("submariner.serviceCidr"), cx);
    let broker = [values.get("broker.server"), values.get("broker.namespace")];
    state(values.get("submariner.clusterId").text(), broker_of(broker), has_globalnet, cx);
}

/// Globalnet is on wherever the broker has it, which only `--globalnet=false` rules out. With no flag the link is a guess.
pub fn read_flags(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    let has_globalnet = flags.all().any(|(name, _)| name.starts_with("globalnet-")) || flags.is_on("globalnet");
    state(flags.get("clusterid"), None, has_globalnet, cx);
}

/// Submariner finds them for itself where they are left out.
fn repeated_ranges(pods: Field<'_>, services: Field<'_>, cx: &mut Reader<'_>) {
    for (field, role) in [(pods, Role::Pods), (services, Role::Services)] {
        let list = cx.comma_ranges_in(field, role, Validator::UNCHECKED);
        if !list.ranges.is_empty() {
            cx.plan.state(Fact::List(RangeList { rank: Rank::Repeated, ..list }));
        }
    }
}

fn broker_of([server, namespace]: [Field<'_>; 2]) -> Option<String> {
    let is_known = !server.is_blank() && !server.is_unknown() && !namespace.is_unknown();
    is_known.then(|| format!("{}/{}", server.str(), namespace.str()))
}

fn state(name: Option<Text<'_>>, broker: Option<String>, translates: bool, cx: &mut Reader<'_>) {
    let Some(name) = name.filter(|name| !name.is_unknown()) else { return };
    cx.plan.state(Fact::Mesh(Mesh {
        kind: MeshKind::Submariner,
        name: name.as_str().into(),
        id: None,
        is_enabled: true,
        peers: Vec::new(),
        broker,
        translates,
        place: name.place(),
    }));
}
