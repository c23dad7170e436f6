//! netplan, of which only a machine's networks and gateways are read. Nothing says that the machine is a node.

use super::prelude::*;

pub const FORMAT: Format = Format { recognises, read };

fn recognises(doc: &Doc<'_>) -> bool {
    doc.path.contains("netplan") && doc.is_untyped_with(&["network.ethernets"])
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let kinds = ["ethernets", "bonds", "bridges", "vlans", "wifis"];
    for (_, link) in kinds.into_iter().flat_map(|kind| doc.get("network").key(kind).entries()) {
        let (networks, routes) = (require::networks_of(&link.get("addresses").items()), link.get("routes").items());
        let may_lead_elsewhere = |route: &Field<'_>| route.get("on-link").is_set() || !route.get("via").is_set();
        if !link.get("dhcp4").is_on() && !routes.iter().any(may_lead_elsewhere) {
            for gateway in routes.iter().map(|route| route.get("via")).chain([link.get("gateway4")]) {
                let gateway = gateway.text().and_then(|text| urls::host_address(text, cx));
                require::on_link(gateway, &networks, cx);
            }
        }
        cx.plan.ranges(networks);
    }
}
