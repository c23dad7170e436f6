//! What k3s and RKE2 ask of single settings, beyond their syntax.

use crate::formats::components::Flags;
use crate::formats::prelude::*;
use netvet_base::net::{endpoint, grammar};

/// The name of the endpoint at which machines join.
pub const SERVER: &str = "server";
pub const API_PORT: u16 = 6443;
pub const RKE2_JOIN_PORT: u16 = 9345;
pub const DNS_OFFSET: u8 = 10;

/// Reports a URL at which no machine can join, and says whether it is free of faults.
pub fn join_url(url: Text<'_>, owner: Component, cx: &mut Reader<'_>) -> bool {
    if !url.starts_with("https://") {
        cx.refuse(Validator::go(owner), &INVALID_ENDPOINT, &url.place(), format!("{url} does not start with https://"));
        return false;
    }
    let port = endpoint::split_host_port(endpoint::authority(url.as_str())).map(|(_, port)| url.part(port));
    match port {
        Some(port) if !port.is_empty() && !endpoint::is_port(&port) => urls::bad_port(port, Validator::UNCHECKED, cx),
        Some(port) if owner == Component::Rke2 && port.parse() == Ok(API_PORT) => {
            let message = format!("RKE2's machines join on port {RKE2_JOIN_PORT}, and {API_PORT} is the API server's");
            cx.report(&ENDPOINT_PORT, &port.place(), message).replace(&RKE2_JOIN_PORT.to_string(), false);
        }
        _ => return true,
    }
    false
}

/// States the port on which this server takes new machines.
pub fn join_port(flags: &Flags<'_>, owner: Component, cx: &mut Reader<'_>) {
    let (rank, port) = match flags.get("supervisor-port").or(flags.get("https-listen-port")) {
        _ if owner == Component::Rke2 => (Rank::Declared, Some(RKE2_JOIN_PORT)),
        Some(port) => (Rank::Declared, port.parse().ok()),
        None if flags.is_whole => (Rank::Default, Some(API_PORT)),
        None => return,
    };
    cx.plan.set_at(&flags.place, rank, &[Setting::EndpointPort(SERVER, port)]);
}

/// The certificate holds no address but those that the servers are told of.
pub fn certificate_names(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    let names = [flags.parts("tls-san"), flags.parts("node-external-ip")].concat();
    let addresses =
        names.iter().filter_map(|name| Some(Located { value: grammar::lenient(name)?, place: name.place() }));
    cx.plan.addresses(AddressRole::Certified, addresses.collect());
    let is_known = flags.is_whole
        && flags.has("node-ip")
        && !["config", "tls-san-security", "tls-san+"].iter().any(|key| flags.has(key))
        && names.iter().chain(&flags.parts("node-ip")).all(|name| !name.is_unknown());
    if !is_known {
        cx.plan.set_at(&flags.place, Rank::Declared, &[Setting::ListsCertificateNames(false)]);
    } else if !flags.has("server") {
        // One that joins another shows nothing of that other's addresses.
        cx.plan.set_at(&flags.place, Rank::Default, &[Setting::ListsCertificateNames(true)]);
    }
}

/// Unless `cluster-dns` says otherwise, the DNS Service gets the tenth address of each service range.
pub fn room_for_dns(services: &RangeList, flags: &Flags<'_>, owner: Component, cx: &mut Reader<'_>) {
    if flags.has("cluster-dns") || !flags.is_whole {
        return;
    }
    for range in services.ranges.iter().filter(|range| range.cidr.nth(DNS_OFFSET).is_none()) {
        let message = format!("{range} has no tenth address for the DNS Service");
        cx.refuse(Validator::go(owner), &RANGE_SIZE, &range.place, message).help("Widen it, or set `cluster-dns`.");
    }
}

/// k3s chooses its CNI with `flannel-backend`, and RKE2 with `cni`. Each passes over the other's key.
pub fn cni(flags: &Flags<'_>, owner: Component, cx: &mut Reader<'_>) {
    let (key, other) = if owner == Component::Rke2 { ("cni", "flannel-backend") } else { ("flannel-backend", "cni") };
    if let Some(ignored) = flags.get(other).filter(|_| !flags.has(key) && flags.is_whole) {
        let message = format!("{} has no `{other}`, so it installs its stock CNI", owner.name());
        cx.report(&INEFFECTIVE_SETTING, &ignored.place(), message).help(&format!("The key is `{key}`."));
    }
    let chosen = flags.parts("cni");
    let names: Vec<&str> = chosen.iter().map(|name| name.as_str()).collect();
    let is_valid = matches!(names[..], [] | ["multus", _]) || matches!(names[..], [only] if only != "multus");
    if owner == Component::Rke2 && !is_valid && !flags.is_open && chosen.iter().all(|name| !name.is_unknown()) {
        let message = "`cni` takes one plugin, or `multus` and then one".into();
        cx.refuse(Validator::go(owner), &CONFLICTING_FIELDS, &chosen[0].place(), message);
    }
}
