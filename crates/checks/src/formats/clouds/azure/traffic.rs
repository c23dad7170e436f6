//! Azure's routes and security rules, and who may reach AKS's public endpoint.

use crate::formats::clouds::prelude::*;
use crate::formats::clouds::traffic::{Ingress, public_callers, referred_range, referred_range_or_address};

pub static KINDS: &[Kind] = &[
    Kind("azurerm_route", |route, cx| destination(route.text("address_prefix"), cx)),
    Kind("azurerm_route_table", |table, cx| destinations(table.get("route"), "address_prefix", cx)),
    Kind("microsoft.network/routetables", |table, cx| {
        destinations(table.get("properties.routes"), "properties.addressprefix", cx)
    }),
    Kind("microsoft.network/routetables/routes", |route, cx| destination(route.text("properties.addressprefix"), cx)),
    Kind("azurerm_network_security_rule", |rule, cx| security_rule(rule, rule.values, rule.values, cx)),
    Kind("azurerm_network_security_group", security_group),
    Kind("microsoft.network/networksecuritygroups", security_group),
];

const BY: Validator = Validator::go(Component::Azure);

/// A route may lead anywhere, even into the network itself. One address still needs its `/32`.
pub fn destination(text: Option<Text<'_>>, cx: &mut Reader<'_>) {
    if let Some(text) = text {
        referred_range(text, BY, cx);
    }
}

/// The routes of a list or a map.
pub fn destinations(routes: Field<'_>, path: &str, cx: &mut Reader<'_>) {
    for route in routes.items().into_iter().chain(routes.entries().into_iter().map(|(_, route)| route)) {
        destination(given(route.get(path)), cx);
    }
}

fn security_group(group: &Resource<'_>, cx: &mut Reader<'_>) {
    for rule in group.get("security_rule").or(group.get("properties.securityrules")).items() {
        security_rule(group, rule, rule.key("properties").or(rule), cx);
    }
}

/// ARM's keys are Terraform's without the underscores.
fn security_rule(resource: &Resource<'_>, rule: Field<'_>, settings: Field<'_>, cx: &mut Reader<'_>) {
    let texts = |keys: &[&str]| -> Vec<Text<'_>> {
        keys.iter().flat_map(|key| all_given(settings.key(key).or(settings.key(&key.replace('_', ""))))).collect()
    };
    let is = |key, value| settings.key(key).str().eq_ignore_ascii_case(value);
    if is("direction", "Inbound") && is("access", "Allow") {
        let ingress = Ingress {
            network: None,
            label: known(given(rule.key("name"))).unwrap_or(""),
            ports: texts(&["destination_port_range", "destination_port_ranges"])
                .into_iter()
                .map(Text::as_str)
                .collect(),
            sources: texts(&["source_address_prefix", "source_address_prefixes"]),
            is_whole: !resource.is_uncertain,
        };
        ingress.state(BY, true, cx);
    }
}

/// Who may reach the API server. `by` objects to a list that cannot work: `az` refuses one, and Azure may not.
pub fn authorized_ranges(texts: &[Text<'_>], is_in_network: bool, by: Validator, cx: &mut Reader<'_>) {
    let service = Validator::go(Component::Aks);
    let read = |&text: &Text<'_>| Some((referred_range_or_address(text, service, cx)?, text.place()));
    let ranges: Vec<_> = texts.iter().filter_map(read).collect();
    let only_itself = ranges.iter().find(|(range, _)| *range == Cidr::v4(0, 0, 0, 32));
    if let Some((range, place)) = only_itself.filter(|(range, _)| ranges.iter().any(|(other, _)| other != range)) {
        let message = format!("{range} lets in the cluster alone, so no other range may stand beside it");
        cx.refuse(service, &CONFLICTING_FIELDS, place, message);
    }
    // An API server that is in the network is reached by private addresses too.
    if !is_in_network {
        public_callers(&ranges, by, cx);
    }
}
