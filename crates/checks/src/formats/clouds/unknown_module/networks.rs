//! The networks and subnets that a call's arguments speak of.

use super::{arguments, is_range, texts};
use crate::formats::clouds::azure::network::{in_resource_group, read_subnet, subnet_name};
use crate::formats::clouds::google;
use crate::formats::clouds::prelude::*;
use netvet_deploy::cloud::Meaning;
use providers::{ANY, AZURE};

/// Where an object in a list or a map of subnets has its range.
const RANGE_KEYS: [&str; 6] =
    ["address_prefixes", "address_prefix", "cidr", "cidr_blocks", "cidr_block", "ip_cidr_range"];

fn ranges_in(field: Field<'_>) -> Vec<Text<'_>> {
    all_given(field).into_iter().filter(is_range).collect()
}

pub fn network(call: &Resource<'_>, cx: &mut Reader<'_>) {
    let spaces = texts(call.values, Meaning::AddressSpace);
    let subnets = [Meaning::Subnets, Meaning::OwnSubnet].map(|meaning| arguments(call.values, meaning)).concat();
    let is_user = call.any_text(&["vpc_id", "vnet_subnet_id", "virtual_network.name"]).is_some();
    let (cloud, written): (&'static Cloud, _) =
        if spaces.is_empty() { (&ANY, texts(call.values, Meaning::Block)) } else { (&AZURE, spaces.clone()) };
    let is_subnet = !arguments(call.values, Meaning::Prefixes).is_empty();
    // Google's networks have no blocks, so only the subnets' own keys show that it makes them.
    let is_of_google = written.is_empty() && call.text("project_id").is_some();
    if is_user || is_subnet || (written.is_empty() && !is_of_google) || (spaces.is_empty() && subnets.is_empty()) {
        return;
    }
    if is_of_google {
        let listed = subnets.iter().flat_map(|&(_, field)| members(field));
        return listed.for_each(|subnet| google_subnet(call, subnet, Vec::new(), call.name(), cx));
    }
    let ranges = call.ranges(cloud);
    let mut blocks: Vec<_> = written.into_iter().map(|text| ranges.block(Some(text).filter(is_range), cx)).collect();
    blocks.extend(arguments(call.values, Meaning::FurtherBlocks).first().map(|_| None));
    let name = call.any_text(&["virtual_network_name", "vnet_name", "name"]);
    let name = call.called(name).within(known(call.text("resource_group_name")));
    state_vpc(ranges, vec![call.name(), name], blocks, cx);

    for (argument, field) in subnets {
        let mut written = ranges_in(field);
        for member in members(field) {
            written.extend(RANGE_KEYS.iter().flat_map(|key| ranges_in(member.key(key))));
        }
        if field.type_of() == Type::Map && !field.key("name").is_present() {
            written.extend(members(field).into_iter().flat_map(ranges_in));
        }
        let label = format!("{argument} of {}", call.address);
        for text in written {
            let range = CloudRanges::new(cloud, &label).subnet(Some(text), cx);
            cx.cloud(CloudFact::Subnet(Subnet::new(cloud, Vec::new(), call.name(), Vec::from_iter(range))));
        }
    }
}

fn members(collection: Field<'_>) -> Vec<Field<'_>> {
    collection.items().into_iter().chain(collection.entries().into_iter().map(|(_, member)| member)).collect()
}

fn google_subnet(call: &Resource<'_>, subnet: Field<'_>, mut names: Vec<Name>, network: Name, cx: &mut Reader<'_>) {
    let text = |keys: [&str; 2]| keys.iter().find_map(|key| given(subnet.key(key)));
    let Some(primary) = text(["ip_cidr_range", "subnet_ip"]).filter(is_range) else { return };
    let name = text(["name", "subnet_name"]);
    names.push(call.called(name).within(known(text(["region", "subnet_region"]))));
    let stated = google::network::subnet(known(name).unwrap_or(call.address), (names, network), Some(primary), &[], cx);
    cx.cloud(CloudFact::Subnet(Subnet { is_uncertain: call.is_uncertain, lists_all_secondary: false, ..stated }));
}

pub fn subnet(call: &Resource<'_>, cx: &mut Reader<'_>) {
    if let Some(network) = call.any_text(&["network", "network_name"]) {
        return google_subnet(call, call.values, vec![call.name()], call.named_by(Some(network)), cx);
    }
    let network = match ["virtual_network_name", "vnet_name"].into_iter().find(|key| call.text(key).is_some()) {
        Some(key) => in_resource_group(call, key),
        None => call
            .named_by(call.text("virtual_network.name"))
            .within(known(call.text("virtual_network.resource_group_name"))),
    };
    let (mut prefixes, mut names) = (texts(call.values, Meaning::Prefixes), vec![call.name(), subnet_name(call)]);
    let has_subnet = call.any_text(&["subnet_id", "vnet_subnet_id"]).is_some();
    if prefixes.is_empty() && !has_subnet && arguments(call.values, Meaning::AddressSpace).is_empty() {
        (prefixes, names) = (texts(call.values, Meaning::OwnSubnet), Vec::new());
    }
    prefixes.retain(is_range);
    if !network.is_unknown() && !prefixes.is_empty() {
        let subnet = read_subnet(call.address, names, network, &prefixes, cx);
        cx.cloud(CloudFact::Subnet(Subnet { is_uncertain: call.is_uncertain, ..subnet }));
    }
}
