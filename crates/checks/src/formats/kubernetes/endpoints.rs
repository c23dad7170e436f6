//! `EndpointSlice` and `Endpoints`.

use super::api_server::{SERVER, require_reachable};
use crate::formats::prelude::*;
use netvet_base::finding::Minor;

pub const FORMAT: Format = Format {
    recognises: |doc| doc.is("discovery.k8s.io", "EndpointSlice") || doc.is("", "Endpoints"),
    read: |doc, cx| if doc.kind == "Endpoints" { endpoints(doc, cx) } else { slice(doc, cx) },
};

fn endpoints(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    for subset in doc.get("subsets").items() {
        let lists = [subset.get("addresses"), subset.get("notReadyAddresses")];
        if lists.iter().all(|list| list.each().is_empty() && !list.is_unknown()) {
            cx.reject(SERVER, &MISSING_FIELD, lists[0], "a subset needs an address, ready or not");
        }
        for entry in [cx.list(lists[0], SERVER), cx.list(lists[1], SERVER)].concat() {
            require::field(entry, "ip", SERVER, cx);
            if let Some(address) = cx.address_in(entry.get("ip"), SERVER) {
                require_reachable(&address, cx);
            }
        }
    }
    // The cluster makes these itself, one for each Service. Only those that somebody wrote are worth a word.
    if !doc.has_any(&["metadata.uid", "metadata.resourceVersion"]) {
        let finding = cx.report(
            &INEFFECTIVE_SETTING,
            &doc.get("kind").place(),
            "Endpoints is deprecated in favour of EndpointSlice".into(),
        );
        finding.severity(Severity::Note).versions(33..Minor::MAX);
    }
}

fn slice(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let field = doc.get("addressType");
    require::field(doc.root, "addressType", SERVER, cx);
    let kind = cx.choice(field, &["IPv4", "IPv6", "FQDN"], SERVER);
    if cx.old().is_some_and(|old| field.differs_from(old.get("addressType"))) {
        cx.frozen(SERVER, field, "`addressType`");
    }
    if kind == Some("FQDN") {
        cx.report(&INEFFECTIVE_SETTING, &field.place(), "FQDN endpoints are deprecated, and no proxy uses them".into());
    }
    for endpoint in cx.list(doc.get("endpoints"), SERVER) {
        let list = endpoint.get("addresses");
        if !(1..=100).contains(&list.each().len()) && !list.is_unknown() {
            cx.reject(SERVER, &INVALID_VALUE, list, "an endpoint has from 1 to 100 addresses");
        }
        for text in cx.strings(list, SERVER) {
            match kind.map(Family::named) {
                Some(Some(family)) => address(text, family, cx),
                Some(None) => name(text, cx),
                None => {}
            }
        }
    }
}

fn address(text: Text<'_>, family: Family, cx: &mut Reader<'_>) {
    if netvet_base::net::grammar::lenient(&text).is_some_and(|address| Family::of(address) != family) {
        cx.refuse(
            SERVER,
            &WRONG_FAMILY,
            &text.place(),
            format!("{text} is not an {family} address, as `addressType` requires"),
        );
    } else {
        if let Some(address) = cx.address(text, family.pick(SERVER, Validator::NOW_CANONICAL)) {
            require_reachable(&address, cx);
        }
    }
}

fn name(text: Text<'_>, cx: &mut Reader<'_>) {
    let name = text.strip_suffix('.').unwrap_or(&text);
    if cx.is_known(text, SERVER)
        && urls::dns_name(text, name, SERVER, cx)
        && (!name.contains('.') || name.split('.').any(|label| label.len() > 63))
    {
        cx.refuse(
            SERVER,
            &INVALID_NAME,
            &text.place(),
            format!("{text} must have two labels or more, of at most 63 characters"),
        );
    }
}
