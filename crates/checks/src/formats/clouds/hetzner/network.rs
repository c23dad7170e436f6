//! Networks, their subnets and routes, and the addresses that servers are given in them.

use crate::formats::clouds::machines;
use crate::formats::clouds::prelude::*;
use providers::HETZNER;

pub static KINDS: &[Kind] = &[
    Kind("hcloud_network", network),
    Kind("hcloud_network_subnet", subnet),
    Kind("hcloud_network_route", route),
    Kind("hcloud_server", server),
    Kind("hcloud_server_network", |own, cx| interface(own, own.values, cx)),
    Kind("hcloud_load_balancer_network", |own, cx| interface(own, own.values, cx)),
];

fn network(own: &Resource<'_>, cx: &mut Reader<'_>) {
    let block = own.ranges(&HETZNER).block(own.text("ip_range"), cx);
    state_vpc(own.ranges(&HETZNER), vec![own.own_name()], vec![block], cx);
}

fn subnet(own: &Resource<'_>, cx: &mut Reader<'_>) {
    let range = own.ranges(&HETZNER).subnet(own.text("ip_range"), cx);
    let subnet =
        Subnet::new(&HETZNER, vec![own.own_name()], own.named_by(own.text("network_id")), Vec::from_iter(range));
    let zone = known(own.text("network_zone")).map(String::from);
    cx.cloud(CloudFact::Subnet(Subnet { zone, is_uncertain: own.is_uncertain, ..subnet }));
}

/// The default route alone may cover the subnets.
fn route(own: &Resource<'_>, cx: &mut Reader<'_>) {
    let ranges = own.ranges(&HETZNER);
    let range = own.text("destination").and_then(|text| cx.range(text, Role::Nodes, ranges.by));
    if let Some(range) = range.filter(|range| range.cidr.prefix() > 0 && !own.is_uncertain) {
        let (network, destination) =
            (own.named_by(own.text("network_id")), ranges.derived(range.cidr, "route", range.place));
        cx.cloud(CloudFact::Route(Route { cloud: &HETZNER, network, destination }));
    }
}

fn server(own: &Resource<'_>, cx: &mut Reader<'_>) {
    machines::read(own, cx);
    for attachment in own.get("network").items() {
        interface(own, attachment, cx);
    }
}

fn interface(own: &Resource<'_>, attachment: Field<'_>, cx: &mut Reader<'_>) {
    let text = given(attachment.get("ip")).filter(|text| !text.is_unknown() && !own.is_uncertain);
    let Some(address) = text.and_then(|text| cx.address(text, own.ranges(&HETZNER).by)) else { return };
    let network = own.named_by(given(attachment.get("network_id").or(attachment.get("subnet_id"))));
    // A server's address may be written both in it and in its attachment.
    let server = given(attachment.get("server_id")).map(|id| own.named_by(Some(id)));
    let (owner, label) = (server.unwrap_or_else(|| own.own_name()), own.address.into());
    cx.cloud(CloudFact::Interface(Interface { cloud: &HETZNER, network, owner, label, address }));
}
