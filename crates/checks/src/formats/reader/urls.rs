//! URLs, `host:port` and DNS names.

use super::{Reader, Validator};
use crate::plan::{AddressRole, Endpoint, Fact, Located};
use crate::rules::*;
use netvet_base::net::endpoint::{self, Unbracketed};
use netvet_base::net::{grammar, name};
use netvet_base::source::{Text, masked_endpoints};

/// Reports an IPv6 host without brackets in a URL or `host:port`, and says whether the text is free of that.
pub fn is_bracketed(text: Text<'_>, by: Validator, cx: &mut Reader<'_>) -> bool {
    let authority = text.part(endpoint::authority(text.as_str()));
    let Some(Unbracketed { bracketed, certain, .. }) = endpoint::unbracketed(&authority) else { return true };
    // Where it is not fatal, the text is also a valid address as it stands.
    let certain = certain && by.is_fatal;
    let finding =
        cx.refuse(by, &UNBRACKETED_IPV6, &authority.place(), format!("the IPv6 address in {text} needs brackets"));
    let field = text.field();
    // Unquoted, a bracket would open or close a list.
    let needs_quotes = authority.starts_unquoted() || (field.is_unquoted() && field.is_in_flow());
    match field.text() {
        Some(whole) if needs_quotes => {
            if whole.takes_quotes() {
                let quoted = format!("\"{}\"", whole.replacen(authority.as_str(), &bracketed, 1));
                finding.edit(format!("Write {}", masked_endpoints(&quoted)), whole.place(), quoted, certain);
            }
        }
        _ => {
            finding.replace(&bracketed, certain);
        }
    }
    false
}

/// URLs that nobody checks before they are used, as in `a,b` or `name=a,name=b`.
pub fn check_list(text: Text<'_>, cx: &mut Reader<'_>) {
    for part in text.parts(b',') {
        let url = part.part(part.as_str().split_once('=').map_or(part.as_str(), |(_, url)| url));
        if cx.is_known(url, Validator::UNCHECKED) {
            is_bracketed(url, Validator::UNCHECKED, cx);
        }
    }
}

/// The address, in a field that takes a name too. A mistyped one passes its owner for a name, and never resolves.
pub fn host_address(host: Text<'_>, cx: &mut Reader<'_>) -> Option<Located> {
    match grammar::lenient(&host) {
        Some(value) => Some(Located { value, place: host.place() }),
        None if name::is_dotted_numbers(&host) => cx.address(host, Validator::UNCHECKED),
        None => None,
    }
}

/// States a URL or `host:port` by which the cluster is reached, and its host if that is an address.
pub fn state_endpoint(name: &'static str, text: Text<'_>, cx: &mut Reader<'_>) {
    let host = text.part(endpoint::host(text.as_str()));
    let address = host_address(host, cx);
    cx.plan.address(if name == "etcd" { AddressRole::Endpoint } else { AddressRole::ApiEndpoint }, address);
    cx.plan.state(Fact::Endpoint(Endpoint {
        name,
        value: text.as_str().into(),
        host: None,
        place: Some(text.place()),
    }));
}

pub fn bad_port(port: Text<'_>, by: Validator, cx: &mut Reader<'_>) {
    cx.refuse(by, &INVALID_PORT, &port.place(), format!("{port} is not a port from 1 to 65535"));
}

/// Reports text that is no lower-case DNS name. `name` is the part of it that must be one.
pub fn dns_name(text: Text<'_>, name: &str, by: Validator, cx: &mut Reader<'_>) -> bool {
    let is_name = name::is_dns_name(name);
    if !is_name {
        let finding = cx.refuse(by, &INVALID_NAME, &text.place(), format!("{text} is not a valid name here"));
        finding.help("A name is lower-case letters, digits and inner hyphens, joined by dots.");
        // One word may be anything, and the fix would show it.
        if name.contains('.') && name::is_dns_name(&name.to_ascii_lowercase()) {
            finding.replace(&text.to_ascii_lowercase(), false);
        }
    }
    is_name
}
