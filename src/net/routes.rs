//! The networks that a site uses, read from a list of ranges or from the output of `ip route` or `ip addr`.

use super::{Cidr, grammar, space};

/// Devices that a running cluster makes for itself: their routes are the pod and service ranges.
const CLUSTER_DEVICES: [&str; 13] = [
    "cni",
    "flannel",
    "cali",
    "tunl",
    "vxlan",
    "cilium",
    "lxc",
    "kube-",
    "weave",
    "nodelocal",
    "veth",
    "ovn-",
    "antrea",
];

const ROUTE_TYPES: [&str; 10] = [
    "default",
    "blackhole",
    "unreachable",
    "prohibit",
    "throw",
    "local",
    "broadcast",
    "multicast",
    "anycast",
    "nexthop",
];

/// Each network, with its device if one is named; or the line that could not be read.
pub fn site_networks(text: &str) -> Result<Vec<(Cidr, Option<&str>)>, &str> {
    let mut networks = Vec::new();
    let mut interface = None;
    for line in text.trim_start_matches('\u{feff}').lines() {
        let words: Vec<&str> = line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
        let behind =
            |label: &str| words.iter().position(|&word| word == label).and_then(|at| words.get(at + 1).copied());
        let Some(&first) = words.first() else { continue };
        let is_heading = first.strip_suffix(':').is_some_and(|index| grammar::digits(index, 10).is_some());
        if is_heading {
            interface = words.get(1).map(|name| name.trim_end_matches(':'));
        }
        let is_brief = matches!(words.get(1), Some(&("UP" | "DOWN" | "UNKNOWN")));
        let (device, candidates) = if let Some(address) = behind("inet").or(behind("inet6")) {
            (interface, vec![address])
        } else if is_brief {
            (Some(first), words[2..].iter().copied().filter(|word| word.contains('/')).collect())
        } else if ROUTE_TYPES.contains(&first) || is_heading || first.starts_with('#') || line.contains("$ ") {
            continue;
        } else if let Some(device) = behind("dev") {
            (Some(device), vec![first])
        } else if line.starts_with([' ', '\t']) && !first.contains(['.', ':']) {
            continue;
        } else if words.len() > 1 && matches!(words[1], "via" | "proto" | "nhid") {
            (Some("a route"), vec![first])
        } else {
            (None, words.clone())
        };
        if behind("proto") == Some("bird") || CLUSTER_DEVICES.iter().any(|own| device.unwrap_or("").starts_with(own)) {
            continue;
        }
        for candidate in candidates {
            let host =
                || grammar::lenient(candidate).and_then(|address| Cidr::new(address, 128).or(Cidr::new(address, 32)));
            let cidr = grammar::range(candidate).ok().map(|range| range.cidr).or_else(host).ok_or(line)?;
            // A VPN takes over the default route with two halves of the whole space.
            let is_no_site = cidr.prefix() <= 1 || space::unusable_for_node(cidr.first()).is_some();
            if device.is_none() || !is_no_site {
                networks.push((cidr, device));
            }
        }
    }
    Ok(networks)
}
