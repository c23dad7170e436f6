//! The cluster-wide proxy. The installer adds the cluster's ranges to `noProxy` itself.

use super::networks::Networks;
use super::terms::BY;
use crate::formats::prelude::*;
use netvet_base::net::{endpoint, grammar, name};

pub fn check(proxy: Field<'_>, networks: &Networks, join: Option<&Range>, cx: &mut Reader<'_>) {
    for (key, schemes) in [("httpProxy", &["http"][..]), ("httpsProxy", &["http", "https"])] {
        // The URL may hold a password, so no message quotes it.
        let Some(url) = proxy.get(key).text().filter(|url| !url.is_empty() && !url.is_unknown()) else { continue };
        if !endpoint::split_scheme(&url).is_some_and(|(scheme, _)| schemes.contains(&scheme)) {
            let message = format!("`{key}` must start with {}://", schemes.join(":// or "));
            cx.refuse(BY, &INVALID_ENDPOINT, &url.place(), message);
        }
        let host = url.part(endpoint::host(url.as_str()));
        let Some(address) = grammar::lenient(&host) else { continue };
        let mut inner = networks.pods.ranges.iter().chain(&networks.services.ranges).chain(join);
        if let Some(range) = inner.find(|range| range.cidr.contains(address)) {
            cx.refuse(BY, &ADDRESS_IN_RANGE, &host.place(), format!("the proxy {address} is inside {range}"))
                .related(&range.place, range.role.name());
        }
    }
    let Some(list) = proxy.get("noProxy").text().filter(|list| !matches!(list.as_str(), "" | "*")) else { return };
    if let Some(entry) = list.parts(b',').into_iter().find(|entry| !list.is_unknown() && !is_exception(entry)) {
        cx.refuse(BY, &INVALID_VALUE, &entry.place(), format!("{entry} is no address, range or domain"))
            .help("Join the entries with commas alone. `.example.com` stands for all names under it.");
    }
}

fn is_exception(entry: &str) -> bool {
    let domain = entry.strip_prefix('.').unwrap_or(entry);
    name::is_dns_name(domain.strip_suffix('.').unwrap_or(domain))
        || grammar::address(entry).is_ok()
        || grammar::range(entry).is_ok()
}
