//! An endpoint that leads straight to a machine, on a port at which nothing listens there.

use super::prelude::*;
use netvet_base::net::{endpoint, grammar};
use std::collections::BTreeSet;

const HTTPS: u32 = 443;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.profile.endpoint_ports.is_empty() {
        return;
    }
    // At any other address, a load balancer may forward one port to another.
    let of_nodes = plan.nodes.iter().flat_map(|node| &node.addresses);
    let vips = plan.addresses.iter().filter(|address| address.role.is_vip()).map(|vip| &vip.at);
    let direct: BTreeSet<_> = of_nodes.chain(vips).map(|at| at.value).collect();
    for Endpoint { name, value, place, .. } in &plan.endpoints {
        let wanted = plan.profile.endpoint_ports.get(name).and_then(Ranked::get).flatten();
        let host = grammar::lenient(endpoint::host(value)).filter(|host| direct.contains(host));
        let (Some(wanted), Some(host), Some(place)) = (wanted, host, place) else { continue };
        let authority = endpoint::authority(value);
        let written = endpoint::split_host_port(authority).and_then(|(_, port)| grammar::digits(port, 10));
        let dialled = match written {
            _ if written.unwrap_or(HTTPS) == u32::from(wanted) => continue,
            Some(port) => format!("port {port}"),
            None => format!("no port, which means {HTTPS}"),
        };
        let meant = endpoint::join_host_port(&host.to_string(), &wanted.to_string());
        findings
            .add(&ENDPOINT_PORT, place, format!("the endpoint has {dialled}, but {host} listens on {wanted}"))
            .replace(&value.replacen(authority, &meant, 1), false);
    }
}
