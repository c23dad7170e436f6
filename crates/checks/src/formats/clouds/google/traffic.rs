//! A VPC network's routes and firewall rules.

use crate::formats::clouds::command::Command;
use crate::formats::clouds::prelude::*;
use crate::formats::clouds::traffic::{Ingress, referred_range, referred_range_or_address, state_route};

pub static KINDS: &[Kind] = &[
    Kind("google_compute_firewall", |rule, cx| firewall(rule, network_of(rule), rule.values, cx)),
    Kind("google_compute_route", |resource, cx| {
        let network = if resource.is_uncertain { Name::unknown() } else { network_of(resource) };
        route(network, resource.text("dest_range"), resource.text("next_hop_vpn_tunnel").is_some(), cx)
    }),
    Kind("terraform-google-modules/network/google//modules/firewall-rules", |module, cx| {
        module_rules(module, module.named_by(module.text("network_name")), cx)
    }),
];

const BY: Validator = Validator::go(Component::GoogleCloud);

fn network_of(resource: &Resource<'_>) -> Name {
    resource.named_by(resource.text("network")).within(known(resource.text("project")))
}

fn route(network: Name, text: Option<Text<'_>>, is_to_site: bool, cx: &mut Reader<'_>) {
    if let Some(destination) = text.and_then(|text| Some((referred_range_or_address(text, BY, cx)?, text.place()))) {
        state_route(network, destination, is_to_site, cx);
    }
}

pub fn module_rules(module: &Resource<'_>, network: Name, cx: &mut Reader<'_>) {
    for rule in ["rules", "firewall_rules", "ingress_rules"].iter().flat_map(|key| module.get(key).items()) {
        firewall(module, network.clone(), rule, cx);
    }
    for listed in module.get("routes").items() {
        let is_to_site = given(listed.get("next_hop_vpn_tunnel")).is_some();
        route(network.clone(), given(listed.get("destination_range")), is_to_site, cx);
    }
}

fn firewall(resource: &Resource<'_>, network: Name, rule: Field<'_>, cx: &mut Reader<'_>) {
    let allowed = rule.get("allow").each();
    if allowed.is_empty() || rule.get("direction").str() == "EGRESS" || rule.get("disabled").is_on() {
        return;
    }
    let has_others = ["source_tags", "source_service_accounts"].iter().any(|key| !all_given(rule.get(key)).is_empty());
    let ingress = Ingress {
        network: Some(network),
        label: known(given(rule.get("name"))).unwrap_or(resource.address),
        ports: allowed.iter().flat_map(|allow| all_given(allow.get("ports"))).map(Text::as_str).collect(),
        sources: all_given(rule.get("source_ranges").or(rule.get("ranges"))),
        is_whole: !resource.is_uncertain && !has_others,
    };
    ingress.state(BY, true, cx);
}

pub fn route_command(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let flags = &command.flags;
    route(command.name(flags.get("network")), flags.get("destination-range"), flags.has("next-hop-vpn-tunnel"), cx);
}

pub fn firewall_command(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let flags = &command.flags;
    let is = |flag, value| known(flags.get(flag)).is_some_and(|given| given.eq_ignore_ascii_case(value));
    if is("direction", "egress") || is("action", "deny") {
        return;
    }
    let allowed = [flags.parts("allow"), flags.parts("rules")].concat();
    let ingress = Ingress {
        network: Some(command.name(flags.get("network"))),
        label: known(command.subject()).unwrap_or(""),
        ports: allowed.into_iter().filter_map(|rule| Some(rule.as_str().split_once(':')?.1)).collect(),
        sources: flags.parts("source-ranges"),
        is_whole: !command.is_open() && !flags.has("source-tags") && !flags.has("source-service-accounts"),
    };
    ingress.state(BY, true, cx);
}

/// Who may reach GKE's control plane. They may be private, since it has an address in the network too.
pub fn authorized_networks(list: Field<'_>, cx: &mut Reader<'_>) {
    for text in list.each().into_iter().filter_map(|network| given(network.get("cidr_block"))) {
        referred_range(text, Validator::go(Component::Gke), cx);
    }
}
