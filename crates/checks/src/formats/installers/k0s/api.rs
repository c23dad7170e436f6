//! How the control plane is reached: `spec.api`, and k0s's own load balancers.

use super::validator::BY;
use crate::formats::components::api_server;
use crate::formats::prelude::*;
use netvet_base::net::{endpoint, grammar, name};

/// Returns the family that `spec.api` implies for the cluster.
pub fn read(spec: Field<'_>, cx: &mut Reader<'_>) -> Family {
    let api = spec.get("api");
    let address = cx.address_in(api.get("address"), BY).filter(|address| is_specified(address, cx));
    let of_address = address.as_ref().map_or(Family::V4, |address| Family::of(address.value));
    for key in ["port", "k0sApiPort"] {
        cx.port(api.get(key), 0, BY);
    }
    for name in cx.strings(api.get("sans"), BY) {
        host(name, cx);
    }
    keepalived(spec.get("network.controlPlaneLoadBalancing"), cx);

    let Some(external) = cx.word(api.get("externalAddress"), BY) else {
        api_server::advertise(address, cx);
        return of_address;
    };
    let balancer = spec.get("network.nodeLocalLoadBalancing.enabled");
    if balancer.is_on() {
        cx.reject(BY, &CONFLICTING_FIELDS, balancer, "node-local load balancing takes no `externalAddress`")
            .related(&external.place(), "the external address");
    }
    let without_port = endpoint::split_host_port(external.as_str()).filter(|(host, _)| !host.is_empty());
    let outer = match without_port {
        Some((name, port)) => {
            // k0s looks only at what stands before the colon, which in a URL is the scheme.
            if !endpoint::is_port(port) {
                cx.report(
                    &INVALID_ENDPOINT,
                    &external.place(),
                    format!("{external} is not a host, or a host and a port"),
                );
            }
            host(external.part(name), cx)
        }
        None => host(external, cx).filter(|address| is_specified(address, cx)),
    };
    // k0s keeps the `kubernetes` Service's endpoints itself then, so the advertised family is free.
    cx.plan.set(api, &[Setting::ReconcilesEndpoints(false)]);
    api_server::advertise(address, cx);
    let family = outer.as_ref().map_or(Family::V4, |address| Family::of(address.value));
    cx.plan.address(AddressRole::ApiEndpoint, outer);
    family
}

/// A name or an address. Returns the address.
fn host(text: Text<'_>, cx: &mut Reader<'_>) -> Option<Located> {
    if grammar::lenient(&text).is_some() {
        // With leading zeros, it passes for a name.
        return cx.address(text, if name::is_loose_dns_name(&text) { Validator::UNCHECKED } else { BY });
    }
    if cx.is_known(text, BY) && !name::is_loose_dns_name(&text) {
        cx.refuse(BY, &INVALID_NAME, &text.place(), format!("{text} is neither an address nor a DNS name"));
        return None;
    }
    urls::host_address(text, cx)
}

fn is_specified(address: &Located, cx: &mut Reader<'_>) -> bool {
    if address.value.is_unspecified() {
        cx.refuse(BY, &UNUSABLE_ADDRESS, &address.place, format!("nobody can reach the API at {}", address.value));
    }
    !address.value.is_unspecified()
}

/// k0s checks this section even while it is off.
fn keepalived(balancing: Field<'_>, cx: &mut Reader<'_>) {
    for instance in balancing.get("keepalived.vrrpInstances").items() {
        let vips = instance.get("virtualIPs");
        if vips.each().is_empty() && !vips.is_unknown() {
            cx.reject(BY, &MISSING_FIELD, vips, "`virtualIPs` is required here");
        }
        for text in cx.strings(vips, BY) {
            let vip = cx.interface(text, BY).filter(|_| balancing.get("enabled").is_on());
            cx.plan.address(AddressRole::Vip, vip.map(|(address, _)| address));
        }
        unicast(instance, cx);
    }
    for server in balancing.get("keepalived.virtualServers").items() {
        require::field(server, "ipAddress", BY, cx);
        cx.address_in(server.get("ipAddress"), BY);
    }
    cx.port(balancing.get("keepalived.userSpaceProxyBindPort"), 0, BY);
}

fn unicast(instance: Field<'_>, cx: &mut Reader<'_>) {
    let (peers, source) = (instance.get("unicastPeers"), instance.get("unicastSourceIP"));
    if peers.each().is_empty() {
        return;
    }
    require::needed(source, "unicastSourceIP", peers, "`unicastPeers`", BY, cx);
    cx.address_in(source, BY);
    for text in cx.strings(peers, BY) {
        if let Some(peer) = cx.address(text, BY).filter(|_| text.as_str() == source.str()) {
            cx.refuse(BY, &CONFLICTING_FIELDS, &peer.place, format!("{} is this machine's own address", peer.value))
                .related(&source.place(), "the source address");
        }
    }
}
