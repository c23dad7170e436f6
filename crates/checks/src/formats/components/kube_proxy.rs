//! kube-proxy: `KubeProxyConfiguration`, and its flags.

use super::flags::Flags;
use crate::formats::prelude::*;
use netvet_base::finding::Minor;
use netvet_base::net::{endpoint, grammar};

pub const FORMAT: Format =
    Format { recognises: |doc| doc.is("kubeproxy.config.k8s.io", "KubeProxyConfiguration"), read };

const BY: Validator = Validator::lenient(Component::KubeProxy);

/// `nodePortAddresses` takes `localhost` and `all` from this release, and keywords beside ranges.
const MORE_KEYWORDS_FROM: Minor = 37;

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let keys = &["clusterCIDR", "bindAddress", "metricsBindAddress", "healthzBindAddress", "nodePortAddresses"];
    keys::check(doc.root, &[Section::open("", keys), Section::open("ipvs", &["excludeCIDRs"])], Validator::DROPPED, cx);
    let pods = cx.string(doc.get("clusterCIDR"), BY);
    cluster_range(pods.filter(|pods| !pods.is_empty()), doc.get("detectLocalMode").str(), cx);
    cx.address_in(doc.get("bindAddress"), BY);
    for key in ["metricsBindAddress", "healthzBindAddress"] {
        if let Some(text) = cx.word(doc.get(key), BY) {
            listen_address(text, cx);
        }
    }
    node_port_addresses(doc.get("nodePortAddresses"), cx);
    if doc.get("mode").str() == "ipvs" {
        cx.listed_ranges(doc.get("ipvs.excludeCIDRs"), Role::Nodes, BY);
    }
}

fn node_port_addresses(list: Field<'_>, cx: &mut Reader<'_>) {
    let (entries, mut seen) = (cx.strings(list, BY), Vec::new());
    for &text in &entries {
        let (rule, message, versions) = match text.as_str() {
            word if seen.contains(&word) => (&INVALID_VALUE, format!("{text} is listed twice"), 0..Minor::MAX),
            "primary" if entries.len() == 1 => continue,
            "primary" => (&CONFLICTING_FIELDS, "`primary` must stand alone".into(), 0..MORE_KEYWORDS_FROM),
            "localhost" | "all" => (
                &INVALID_RANGE,
                format!("`{}` is a keyword only from 1.{MORE_KEYWORDS_FROM}", text.as_str()),
                0..MORE_KEYWORDS_FROM,
            ),
            _ => {
                cx.range(text, Role::Nodes, BY);
                continue;
            }
        };
        cx.refuse(BY, rule, &text.place(), message).versions(versions);
        if !seen.contains(&text.as_str()) {
            seen.push(text.as_str());
        }
    }
}

pub fn read_flags(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    // A configuration file overrides the flags.
    if !flags.has("config") {
        cluster_range(flags.get("cluster-cidr"), flags.get("detect-local-mode").map_or("", Text::as_str), cx);
    }
}

/// kube-proxy hands out no addresses: it only repeats a range that is set elsewhere, and only in this mode.
fn cluster_range(text: Option<Text<'_>>, mode: &str, cx: &mut Reader<'_>) {
    let (Some(text), "" | "ClusterCIDR") = (text, mode) else { return };
    let mut list = cx.comma_ranges(text, Role::LocalTraffic, BY);
    require::one_per_family(&mut list, BY, cx);
    if list.complete {
        cx.plan.ranges(list.ranges);
    }
}

/// `address:port`, or a bare address that gets the default port.
fn listen_address(text: Text<'_>, cx: &mut Reader<'_>) {
    match endpoint::split_host_port(text.as_str()) {
        _ if grammar::lenient(&text).is_some() => {}
        Some((host, port)) => {
            cx.address(text.part(host), BY);
            if !endpoint::is_port(port.strip_prefix('+').unwrap_or(port)) {
                urls::bad_port(text.part(port), BY, cx);
            }
        }
        None if urls::is_bracketed(text, BY, cx) => {
            cx.address(text, BY);
        }
        None => {}
    }
}
