//! What all of a cluster's machines share: its endpoint, its ranges and its domain.

use super::machine::{BY, Machine, TYPED};
use crate::formats::installers::kubeadm::DEFAULT_SERVICES;
use crate::formats::prelude::*;
use netvet_base::net::grammar::{self, Quirk};
use netvet_base::net::{endpoint, name};

pub const INSTALLER: &str = "talos";
pub const DEFAULT_PODS: Cidr = Cidr::v4(10, 244, 0, 16);
const ENDPOINT: &str = "controlPlane.endpoint";
/// The port of the proxy to the API that every machine has on loopback.
const KUBE_PRISM: &str = ":7445";
const NETWORK: &str = "KubeNetworkConfig";

/// Each list's key in the `v1alpha1` document, its role and its default.
const LISTS: [(&str, Role, Cidr); 2] = [
    ("cluster.network.podSubnets", Role::Pods, DEFAULT_PODS),
    ("cluster.network.serviceSubnets", Role::Services, DEFAULT_SERVICES),
];

const NETWORK_KEYS: &[Section] = &[Section::closed(
    "",
    &[
        "apiVersion",
        "kind",
        "podSubnets",
        "serviceSubnets",
        "dnsDomain",
        "nodeCIDRMaskSizeIPv4",
        "nodeCIDRMaskSizeIPv6",
    ],
)];

pub fn read(machine: &Machine<'_>, no_key_is_lost: bool, cx: &mut Reader<'_>) {
    read_endpoint(machine.endpoint(), machine.cluster_name(), BY, cx);
    let port = machine.setting("cluster.controlPlane.localAPIServerPort", "KubeAPIServerConfig", "apiPort");
    if !port.is_blank() && port.int() != Some(0) {
        let number = port.int().and_then(|port| u16::try_from(port).ok());
        cx.plan.set(port, &[Setting::EndpointPort(ENDPOINT, number)]);
    }

    // A patch is written in order to replace.
    let rank = if machine.is_whole { Rank::Declared } else { Rank::Replacement };
    let document = machine.all(NETWORK).last();
    if let Some(document) = document {
        network_document(document, machine.is_whole, rank, cx);
    }
    for (path, role, default) in LISTS {
        let field = machine.config.get(path);
        // Talos does not validate these lists.
        let items = cx.list(field, BY);
        let texts: Vec<_> = items.iter().filter_map(|&item| unchecked_string(item, cx)).collect();
        let mut list = cx.ranges(&texts, field.place(), role, Validator::UNCHECKED);
        require::one_per_family(&mut list, Validator::UNCHECKED, cx);
        list.complete &= texts.len() == items.len() && (field.is_left_out() || field.type_of() == Type::List);
        list.complete &= no_key_is_lost || !list.ranges.is_empty();
        if document.is_none() {
            cx.plan.list_or(RangeList { rank, ..list }, Key::list(Component::Talos, machine.config, path), &[default]);
        }
    }

    check_domain(machine.config.get("cluster.network.dnsDomain"), BY, cx);
    let domain = machine.setting("cluster.network.dnsDomain", NETWORK, "dnsDomain");
    if machine.is_whole {
        cx.plan.domain_or_usual(domain);
    } else {
        cx.plan.written_domain(domain.text(), rank);
    }
}

/// Talos takes any scalar for a string, and refuses a collection.
pub fn unchecked_string<'t>(item: Field<'t>, cx: &mut Reader<'_>) -> Option<Text<'t>> {
    cx.item(item, if matches!(item.type_of(), Type::Map | Type::List) { BY } else { Validator::UNCHECKED })
}

/// How any Talos cluster works.
pub fn state_profile(at: Field<'_>, cx: &mut Reader<'_>) {
    cx.plan.set(at, &[Setting::DnsOffset(10)]);
    cx.plan.set_default(at, &[Setting::EndpointPort(ENDPOINT, Some(6443))]);
}

/// States the ranges that `talosctl gen config` writes, for patches that leave them alone.
pub fn state_defaults(patch: Field<'_>, cx: &mut Reader<'_>) {
    for (path, role, default) in LISTS {
        let range = cx.plan.assume(Key::list(Component::Talos, patch, path), role, default);
        cx.plan.state(Fact::List(RangeList::of(role, vec![range], patch.get(path).place())));
    }
}

/// States the endpoint, and the names by which the cluster's other files know it.
pub fn read_endpoint(field: Field<'_>, cluster_name: &str, by: Validator, cx: &mut Reader<'_>) {
    let handle = |name: String| Handle::Name { installer: INSTALLER, name };
    if let Some(url) = cx.word(field, by).filter(|&url| is_usable_url(url, by, cx)) {
        urls::state_endpoint(ENDPOINT, url, cx);
        let host = url.part(endpoint::host(url.as_str()));
        if grammar::lenient(&host).is_some_and(|address| address.is_loopback()) && !url.ends_with(KUBE_PRISM) {
            let message = format!("the endpoint {host} is a loopback address, so no other machine can join at it");
            cx.report(&UNUSABLE_ADDRESS, &host.place(), message).severity(Severity::Warning);
        }
        cx.statement.refers_to.push(handle(format!("{cluster_name} at {}", url.as_str())));
    } else if !cluster_name.is_empty() {
        cx.statement.refers_to.push(handle(cluster_name.into()));
    }
    cx.statement.answers_to.push(handle(cluster_name.into()));
}

fn is_usable_url(url: Text<'_>, by: Validator, cx: &mut Reader<'_>) -> bool {
    let authority = endpoint::authority(url.as_str());
    // Talos goes by the number of colons, so it lets `fd00::1` pass.
    let lacks_brackets = authority.matches(':').count() > 2 && !authority.contains('[');
    let flaw = match endpoint::url_flaw(&url) {
        Some(flaw) => Some(flaw),
        None if !url.contains("://") => Some("it has no scheme, such as https://"),
        None if endpoint::host(&url).is_empty() => Some("it has no host"),
        None if endpoint::brackets_no_ipv6(&url) => Some("its brackets hold no IPv6 address"),
        None => lacks_brackets.then_some("its host holds colons, and has no brackets"),
    };
    if !urls::is_bracketed(url, if flaw.is_some() { by } else { Validator::UNCHECKED }, cx) {
        return false;
    }
    if let Some(flaw) = flaw {
        cx.refuse(by, &INVALID_ENDPOINT, &url.place(), format!("{url} is not a usable URL: {flaw}"));
        return false;
    }
    let port = authority.rsplit_once(':').map(|(_, port)| port).filter(|port| grammar::digits(port, 10).is_some());
    let bad_port = port.filter(|port| !endpoint::is_port(port));
    if let Some(port) = bad_port {
        urls::bad_port(url.part(port), by, cx);
    }
    bad_port.is_none()
}

pub fn check_domain(field: Field<'_>, by: Validator, cx: &mut Reader<'_>) {
    if let Some(domain) = field.text().filter(|text| !text.is_empty() && !text.is_unknown())
        && !name::is_loose_dns_name(&domain)
    {
        cx.refuse(by, &INVALID_NAME, &domain.place(), format!("{domain} is not a DNS name"));
    }
}

/// `KubeNetworkConfig`, which Talos validates more strictly than the lists that it replaces.
fn network_document(config: Field<'_>, is_whole: bool, rank: Rank, cx: &mut Reader<'_>) {
    let no_key_is_lost = keys::check(config, NETWORK_KEYS, TYPED, cx);
    cx.plan.set(config, &[Setting::Enforces(Check::BlockSize, Component::Talos)]);
    let [pods, mut services] = [("podSubnets", Role::Pods), ("serviceSubnets", Role::Services)].map(|(key, role)| {
        if is_whole && no_key_is_lost {
            require::field(config, key, TYPED, cx);
        }
        typed_list(config.get(key), role, cx).map(|list| RangeList { rank, ..list })
    });
    if let Some((pods, services)) = pods.as_ref().zip(services.as_mut())
        && pods.complete
        && services.complete
        && pods.ranges.len() != services.ranges.len()
    {
        let message = "one list of ranges is dual-stack, and the other is not".into();
        cx.refuse(TYPED, &FAMILY_MISMATCH, &services.place, message).related(&pods.place, "the pod ranges");
        services.complete = false;
    }
    for list in [pods, services].into_iter().flatten() {
        cx.plan.state(Fact::List(list));
    }
    cx.plan.usual_masks(&config.place(), Rank::Default);
    for family in Family::BOTH {
        node_mask(config.get(family.pick("nodeCIDRMaskSizeIPv4", "nodeCIDRMaskSizeIPv6")), family, cx);
    }
}

fn typed_list(field: Field<'_>, role: Role, cx: &mut Reader<'_>) -> Option<RangeList> {
    if !field.is_set() {
        return None;
    }
    let mut list = cx.listed_ranges(field, role, TYPED.refusing(Quirk::HostBits));
    if list.complete && list.ranges.is_empty() {
        cx.reject(TYPED, &MISSING_FIELD, field, &format!("at least one {} is required", role.name()));
        list.complete = false;
    }
    require::one_per_family(&mut list, TYPED, cx);
    for range in &list.ranges {
        if let Some(message) = size_fault(range, 4, if role == Role::Services { 20 } else { 128 }) {
            cx.refuse(TYPED, &RANGE_SIZE, &range.place, message);
        }
    }
    Some(list)
}

fn node_mask(field: Field<'_>, family: Family, cx: &mut Reader<'_>) {
    // Zero stands for the default.
    if !field.is_set() || field.int() == Some(0) {
        return;
    }
    let mut prefix = cx.integer(field, TYPED);
    if let Some(bad) = prefix.take_if(|prefix| !(1..=family.bits().into()).contains(prefix)) {
        let message = format!("an {family} mask is from 1 to {}, not {bad}", family.bits());
        cx.reject(TYPED, &NODE_BLOCK_SIZE, field, &message);
    }
    cx.plan.mask(Some(family), prefix, Rank::Declared, field.place());
}
