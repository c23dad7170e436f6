use crate::rules::prelude::*;
use netvet_base::net::{endpoint, grammar};
use std::collections::HashSet;

pub static ENDPOINT_PORT: Rule = Rule {
    id: "endpoint-port",
    severity: Severity::Warning,
    summary: "An endpoint names a port on which the cluster does not serve it.",
    explanation: "A URL with no port means 443, and a node or a virtual IP forwards nothing from there to 6443. RKE2's \
        machines join on 9345, and not on the API server's port.",
    example: Example::Text {
        bad: "\
server: https://192.168.4.11
node-ip: 192.168.4.11
tls-san: [k3s.example.com]
",
        repair: ("https://192.168.4.11", "https://192.168.4.11:6443"),
    },
};

const HTTPS: u32 = 443;

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.profile.endpoint_ports.is_empty() {
        return;
    }
    // At any other address, a load balancer may forward one port to another.
    let of_nodes = plan.nodes.iter().flat_map(|node| &node.addresses);
    let vips = plan.addresses.iter().filter(|address| address.role.is_vip()).map(|vip| &vip.at);
    let direct: HashSet<_> = of_nodes.chain(vips).map(|at| at.value).collect();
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
