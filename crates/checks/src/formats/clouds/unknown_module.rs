//! A call of a module that is out of sight, read by its arguments' names. All that follows from it is a guess.

use super::azure::aks::{self, Mode};
use super::azure::network::{in_resource_group, read_subnet, subnet_name};
use super::azure::traffic;
use super::prelude::*;
use netvet_deploy::cloud::Meaning;
use providers::{ANY, AZURE};

pub static KIND: Kind = Kind("*", read);

/// Where an object in a list or a map of subnets has its range.
const RANGE_KEYS: [&str; 5] = ["address_prefixes", "address_prefix", "cidr", "cidr_block", "ip_cidr_range"];

fn read(call: &Resource<'_>, cx: &mut Reader<'_>) {
    cx.statement.is_guessed = true;
    network(call, cx);
    subnet(call, cx);
    cluster(call, cx);
    for (_, routes) in arguments(call.values, Meaning::Routes) {
        traffic::destinations(routes, "address_prefix", cx);
    }
    if !call.is_uncertain && call.text("target_virtual_network_name").is_some() {
        let ends = ["source_virtual_network_name", "target_virtual_network_name"];
        let ends = ends.map(|key| call.named_by(call.text(key)));
        cx.cloud(CloudFact::Peering(Peering { ends, place: call.place() }));
    }
}

fn arguments<'t>(values: Field<'t>, meaning: Meaning) -> Vec<(&'t str, Field<'t>)> {
    values.entries().into_iter().filter(|(name, _)| Meaning::of(name) == Some(meaning)).collect()
}

fn texts<'t>(values: Field<'t>, meaning: Meaning) -> Vec<Text<'t>> {
    arguments(values, meaning).into_iter().flat_map(|(_, field)| all_given(field)).collect()
}

/// Anything else may be an id, a size, or a part that the module completes.
fn is_range(text: &Text<'_>) -> bool {
    !text.is_unknown()
        && text.contains('/')
        && text.contains(['.', ':'])
        && text.chars().all(|character| character.is_ascii_hexdigit() || "./:".contains(character))
}

fn ranges_in(field: Field<'_>) -> Vec<Text<'_>> {
    all_given(field).into_iter().filter(is_range).collect()
}

fn network(call: &Resource<'_>, cx: &mut Reader<'_>) {
    let (spaces, subnets) = (texts(call.values, Meaning::AddressSpace), arguments(call.values, Meaning::Subnets));
    let is_user = call.any_text(&["vpc_id", "vnet_subnet_id"]).is_some();
    let (cloud, written): (&'static Cloud, _) =
        if spaces.is_empty() { (&ANY, texts(call.values, Meaning::Block)) } else { (&AZURE, spaces.clone()) };
    let is_subnet = !arguments(call.values, Meaning::Prefixes).is_empty();
    if is_user || is_subnet || written.is_empty() || (spaces.is_empty() && subnets.is_empty()) {
        return;
    }
    let ranges = call.ranges(cloud);
    let mut blocks: Vec<_> = written.into_iter().map(|text| ranges.block(Some(text).filter(is_range), cx)).collect();
    blocks.extend(arguments(call.values, Meaning::FurtherBlocks).first().map(|_| None));
    let key = ["virtual_network_name", "vnet_name"].into_iter().find(|key| call.text(key).is_some());
    let name = call.called(call.text(key.unwrap_or("name"))).within(known(call.text("resource_group_name")));
    state_vpc(ranges, vec![call.name(), name], blocks, cx);

    for (argument, field) in subnets {
        let mut written = ranges_in(field);
        for member in field.items().into_iter().chain(field.entries().into_iter().map(|(_, member)| member)) {
            written.extend(RANGE_KEYS.iter().flat_map(|key| ranges_in(member.key(key))));
        }
        let label = format!("{argument} of {}", call.address);
        for text in written {
            let range = CloudRanges::new(cloud, &label).subnet(Some(text), cx);
            cx.cloud(CloudFact::Subnet(Subnet::new(cloud, Vec::new(), call.name(), Vec::from_iter(range))));
        }
    }
}

fn subnet(call: &Resource<'_>, cx: &mut Reader<'_>) {
    let key = ["virtual_network_name", "vnet_name"].into_iter().find(|key| call.text(key).is_some());
    let prefixes: Vec<Text<'_>> = texts(call.values, Meaning::Prefixes).into_iter().filter(is_range).collect();
    if let Some(key) = key.filter(|_| !prefixes.is_empty()) {
        let names = vec![call.name(), subnet_name(call)];
        let subnet = read_subnet(call.address, names, in_resource_group(call, key), &prefixes, cx);
        cx.cloud(CloudFact::Subnet(Subnet { is_uncertain: call.is_uncertain, ..subnet }));
    }
}

/// Only AKS's own settings show that the call makes a cluster: an add-on takes the two ranges too.
fn cluster(call: &Resource<'_>, cx: &mut Reader<'_>) {
    let profile = Some(call.get("network_profile")).filter(|it| it.type_of() == Type::Map).unwrap_or(call.values);
    let ranges = |meaning| texts(profile, meaning).into_iter().filter(is_range).collect::<Vec<_>>();
    let (pods, services) = (ranges(Meaning::Pods), ranges(Meaning::Services));
    let dns = texts(profile, Meaning::DnsAddress).first().copied();
    if dns.is_none() || services.is_empty() {
        let mut both = cx.ranges(&pods, call.place(), Role::Pods, Validator::UNCHECKED).ranges;
        both.extend(cx.ranges(&services, call.place(), Role::Services, Validator::UNCHECKED).ranges);
        require::disjoint(&both, Validator::UNCHECKED, cx);
        return;
    }
    call.declare(call.text("name"), cx);
    let mode = match given(profile.get("network_plugin")) {
        None => Mode::Other,
        plugin => Mode::of(plugin, given(profile.get("network_plugin_mode"))),
    };
    let subnet = Some(call.subnet_named_by(call.text("vnet_subnet_id")));
    let (names, place) = (vec![call.name()], call.place());
    aks::state(aks::Cluster { names, mode, pods, services, dns, subnet, is_whole: false, place }, cx);
}
