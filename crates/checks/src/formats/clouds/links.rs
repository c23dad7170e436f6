//! Modules and resources that join networks: hubs, peerings, and tunnels to a site.

use super::prelude::*;
use super::traffic::referred_range;
use providers::{ANY, AZURE};

pub static KINDS: &[Kind] = &[
    Kind("azurerm_virtual_hub", virtual_hub),
    Kind("terraform-aws-modules/transit-gateway/aws", |it, cx| transit_module(it, "vpc_attachments", "tgw_id", cx)),
    Kind("cloudposse/transit-gateway/aws", |it, cx| transit_module(it, "config", "existing_transit_gateway_id", cx)),
    Kind("aws_vpn_connection_route", |it, cx| site(it, "destination_cidr_block", cx)),
    Kind("azurerm_local_network_gateway", |it, cx| site(it, "address_space", cx)),
    Kind("azurerm_vpn_site", |it, cx| site(it, "address_cidrs", cx)),
    Kind("google_compute_vpn_tunnel", |it, cx| site(it, "remote_traffic_selector", cx)),
];

/// A hub has addresses of its own, and the hubs of one virtual WAN route to each other.
fn virtual_hub(hub: &Resource<'_>, cx: &mut Reader<'_>) {
    let Some(prefix) = hub.text("address_prefix") else { return };
    let block = hub.ranges(&AZURE).block(Some(prefix), cx);
    state_vpc(hub.ranges(&AZURE), vec![hub.name()], vec![block], cx);
    let wan = Some(hub.named_by(hub.text("virtual_wan_id"))).filter(|wan| !wan.is_unknown());
    if !hub.is_uncertain {
        cx.cloud(CloudFact::Spoke(Peering {
            ends: [wan.unwrap_or_else(|| hub.name()), hub.name()],
            place: hub.place(),
        }));
    }
}

/// It makes the gateway, unless it is given one under `gateway_key`.
fn transit_module(module: &Resource<'_>, list_key: &str, gateway_key: &str, cx: &mut Reader<'_>) {
    let is_off = ["enabled", "create_transit_gateway_vpc_attachment"].iter().any(|key| module.get(key).is_off());
    for (_, attachment) in module.get(list_key).entries().into_iter().filter(|_| !module.is_uncertain && !is_off) {
        let gateway = given(attachment.get(gateway_key)).or(module.text(gateway_key));
        let hub = if gateway.is_some() { module.named_by(gateway) } else { module.name() };
        let ends = [hub, module.named_by(given(attachment.get("vpc_id")))];
        cx.cloud(CloudFact::Spoke(Peering { ends, place: attachment.place() }));
    }
}

fn site(tunnel: &Resource<'_>, key: &str, cx: &mut Reader<'_>) {
    for text in tunnel.texts(key) {
        if let Some(cidr) = referred_range(text, Validator::UNCHECKED, cx).filter(|_| !tunnel.is_uncertain) {
            cx.cloud(CloudFact::Site(tunnel.ranges(&ANY).derived(cidr, "remote network", text.place())));
        }
    }
}
