//! Networks, their subnets and routes, and the addresses that servers are given in them.

use crate::formats::clouds::machines;
use crate::formats::clouds::prelude::*;
use providers::HETZNER;

pub static KINDS: &[Kind] = &[
    Kind("hcloud_network", network),
    Kind("hcloud_network_subnet", subnet),
    Kind("hcloud_network_route", route),
    Kind("hcloud_server", server),
    Kind("hcloud_server_network", |attachment, cx| interface(attachment, attachment.values, cx)),
    Kind("hcloud_load_balancer_network", |attachment, cx| interface(attachment, attachment.values, cx)),
];

fn network(network: &Resource<'_>, cx: &mut Reader<'_>) {
    let block = network.ranges(&HETZNER).block(network.text("ip_range"), cx);
    state_vpc(network.ranges(&HETZNER), vec![network.name()], vec![block], cx);
}

fn subnet(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    let range = resource.ranges(&HETZNER).subnet(resource.text("ip_range"), cx);
    let subnet = Subnet::new(
        &HETZNER,
        vec![resource.name()],
        resource.named_by(resource.text("network_id")),
        Vec::from_iter(range),
    );
    let zone = known(resource.text("network_zone")).map(String::from);
    cx.cloud(CloudFact::Subnet(Subnet { zone, is_uncertain: resource.is_uncertain, ..subnet }));
}

/// The default route alone may cover the subnets.
fn route(route: &Resource<'_>, cx: &mut Reader<'_>) {
    let ranges = route.ranges(&HETZNER);
    let range = route.text("destination").and_then(|text| cx.range(text, Role::Nodes, ranges.by));
    if let Some(range) = range.filter(|range| range.cidr.prefix() > 0 && !route.is_uncertain) {
        let (network, destination) =
            (route.named_by(route.text("network_id")), ranges.derived(range.cidr, "route", range.place));
        cx.cloud(CloudFact::Route(Route { cloud: &HETZNER, network, destination }));
    }
}

fn server(server: &Resource<'_>, cx: &mut Reader<'_>) {
    machines::read(server, cx);
    for attachment in server.get("network").items() {
        interface(server, attachment, cx);
    }
}

fn interface(resource: &Resource<'_>, attachment: Field<'_>, cx: &mut Reader<'_>) {
    let text = given(attachment.get("ip")).filter(|text| !text.is_unknown() && !resource.is_uncertain);
    let Some(address) = text.and_then(|text| cx.address(text, resource.ranges(&HETZNER).by)) else { return };
    let network = resource.named_by(given(attachment.get("network_id").or(attachment.get("subnet_id"))));
    // A server's address may be written both in it and in its attachment.
    let server = given(attachment.get("server_id")).map(|id| resource.named_by(Some(id)));
    let (owner, label) = (server.unwrap_or_else(|| resource.name()), resource.address.into());
    cx.cloud(CloudFact::Interface(Interface { cloud: &HETZNER, network, owner, label, address }));
}
