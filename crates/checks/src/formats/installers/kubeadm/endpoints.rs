//! The endpoints and certificate names in a kubeadm configuration. Each field has a grammar of its own.

use super::validator::BY;
use crate::formats::prelude::*;
use netvet_base::finding::Minor;
use netvet_base::net::{endpoint, grammar, name};

/// `host:port`, or else all of it is the host.
pub fn control_plane(text: Text<'_>, cx: &mut Reader<'_>) {
    let (host, port) = endpoint::split_host_port(text.as_str()).unwrap_or((text.as_str(), ""));
    let is_host = grammar::lenient(host).is_some() || name::is_dns_name(host);
    if is_host && !port.is_empty() && !endpoint::is_port(port) && !port.starts_with("//") {
        urls::bad_port(text.part(port), BY, cx);
    } else if !is_host || port.starts_with("//") {
        not_host_and_port(text, cx);
    } else if port.is_empty() && endpoint::unbracketed(host).is_some_and(|reading| reading.has_port) {
        // kubeadm takes `fd00::1:6443` for one address, which is hardly what was meant.
        urls::is_bracketed(text, Validator::DROPPED, cx);
    } else {
        urls::state_endpoint("controlPlaneEndpoint", text, cx);
    }
}

/// It need only split into host and port. kubeadm examines neither half, and the join then fails.
pub fn discovery(text: Text<'_>, cx: &mut Reader<'_>) {
    match endpoint::split_host_port(text.as_str()) {
        None => not_host_and_port(text, cx),
        Some(_) if !cx.is_known(text, Validator::UNCHECKED) => {}
        Some((_, port)) if !endpoint::is_port(port) => urls::bad_port(text.part(port), Validator::UNCHECKED, cx),
        Some(_) => urls::state_endpoint("apiServerEndpoint", text, cx),
    }
}

fn not_host_and_port(text: Text<'_>, cx: &mut Reader<'_>) {
    if text.contains("://") || urls::is_bracketed(text, BY, cx) {
        let why = if text.contains("://") {
            "it takes no scheme"
        } else if text.starts_with('[') && text.ends_with(']') {
            "brackets need a port after them"
        } else if !text.contains(':') && name::is_dns_name(&text) {
            "the port is missing"
        } else {
            "the host must be an address or a lower-case name"
        };
        let finding = cx.refuse(BY, &INVALID_ENDPOINT, &text.place(), format!("{text} is not a host and port: {why}"));
        if let Some(bare) =
            Some(endpoint::authority(&text)).filter(|bare| bare.len() < text.len() && !bare.starts_with('['))
        {
            finding.replace(bare, false);
        }
    }
}

/// An address, a name, or `*.` and a name.
pub fn certificate_name(text: Text<'_>, is_lowered: bool, cx: &mut Reader<'_>) {
    if cx.is_known(text, BY) && grammar::lenient(&text).is_none() {
        let name = if is_lowered { text.to_ascii_lowercase() } else { text.as_str().into() };
        let bare = match name.strip_prefix("*.") {
            Some(bare) if name.len() <= 253 => bare,
            _ => &name,
        };
        urls::dns_name(text, bare, BY, cx);
    }
}

pub fn etcd(url: Text<'_>, needs_tls: bool, cx: &mut Reader<'_>) {
    if url.is_unknown() {
        return;
    }
    let scheme = endpoint::split_scheme(&url).map_or("", |(scheme, _)| scheme);
    let (by, why) = match endpoint::url_flaw(&url) {
        Some(flaw) => (BY, flaw),
        None if needs_tls && !scheme.eq_ignore_ascii_case("https") => (BY, "with certificate files it must be https"),
        None if endpoint::brackets_no_ipv6(&url) => {
            let message = format!("{url} is not a usable URL: its brackets hold no IPv6 address");
            // It is Go's URL parser that refuses this, since the release of Go that 1.34 is built with.
            cx.refuse(Validator::UNCHECKED, &INVALID_ENDPOINT, &url.place(), message.clone()).versions(0..34);
            cx.refuse(BY, &INVALID_ENDPOINT, &url.place(), message).versions(34..Minor::MAX);
            return;
        }
        None if !cx.is_known(url, Validator::UNCHECKED) || !urls::is_bracketed(url, Validator::UNCHECKED, cx) => return,
        None if !url.contains("://") => (Validator::DROPPED, "it has no scheme, such as https://"),
        None => match endpoint::split_host_port(endpoint::authority(url.as_str())) {
            Some((_, port)) if !port.is_empty() && !endpoint::is_port(port) => {
                return urls::bad_port(url.part(port), Validator::UNCHECKED, cx);
            }
            _ => return urls::state_endpoint("etcd", url, cx),
        },
    };
    cx.refuse(by, &INVALID_ENDPOINT, &url.place(), format!("{url} is not a usable URL: {why}"));
}
