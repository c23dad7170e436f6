//! Virtual networks. A subnet names its network by name and resource group, and not by id.

use crate::formats::clouds::prelude::*;
use providers::AZURE;

pub static KINDS: &[Kind] = &[
    Kind("azurerm_virtual_network", network),
    Kind("azurerm_subnet", subnet),
    Kind("azurerm_virtual_network_peering", peering),
    Kind("azure/vnet/azurerm", listing_module),
    Kind("azure/network/azurerm", listing_module),
    Kind("azure/avm-res-network-virtualnetwork/azurerm", verified_module),
];

pub fn state_network(label: &str, names: Vec<Name>, spaces: &[Text<'_>], cx: &mut Reader<'_>) {
    let ranges = CloudRanges::new(&AZURE, label);
    let blocks = spaces.iter().map(|&text| ranges.block(Some(text), cx)).collect();
    state_vpc(ranges, names, blocks, cx);
}

pub fn read_subnet(label: &str, names: Vec<Name>, network: Name, prefixes: &[Text<'_>], cx: &mut Reader<'_>) -> Subnet {
    let ranges = prefixes.iter().filter_map(|&text| CloudRanges::new(&AZURE, label).subnet(Some(text), cx));
    Subnet::new(&AZURE, names, network, ranges.collect())
}

fn prefixes(subnet: Field<'_>) -> Vec<Text<'_>> {
    all_given(subnet.get("address_prefixes").or(subnet.get("address_prefix")))
}

/// The network that goes by the name under `key`.
fn in_own_group(resource: &Resource<'_>, key: &str) -> Name {
    resource.named_by(resource.text(key)).within(known(resource.text("resource_group_name")))
}

fn state_own(own: &Resource<'_>, name: &str, spaces: &[Text<'_>], cx: &mut Reader<'_>) {
    state_network(own.address, vec![own.own_name(), in_own_group(own, name)], spaces, cx);
}

fn state_inner(own: &Resource<'_>, label: &str, names: Vec<Name>, prefixes: &[Text<'_>], cx: &mut Reader<'_>) {
    let subnet = read_subnet(&format!("{label} of {}", own.address), names, own.own_name(), prefixes, cx);
    cx.cloud(CloudFact::Subnet(subnet));
}

fn network(own: &Resource<'_>, cx: &mut Reader<'_>) {
    state_own(own, "name", &own.texts("address_space"), cx);
    for subnet in own.get("subnet").items() {
        let label = known(given(subnet.get("name"))).unwrap_or("a subnet");
        state_inner(own, label, Vec::new(), &prefixes(subnet), cx);
    }
}

fn subnet(own: &Resource<'_>, cx: &mut Reader<'_>) {
    let network = in_own_group(own, "virtual_network_name");
    let subnet = read_subnet(own.address, vec![own.own_name()], network, &prefixes(own.values), cx);
    cx.cloud(CloudFact::Subnet(Subnet { is_uncertain: own.is_uncertain, ..subnet }));
}

fn peering(own: &Resource<'_>, cx: &mut Reader<'_>) {
    let is_whole = own.get("peer_complete_virtual_networks_enabled");
    if !own.is_uncertain && (is_whole.is_left_out() || is_whole.is_on()) {
        let ends = [in_own_group(own, "virtual_network_name"), own.named_by(own.text("remote_virtual_network_id"))];
        cx.cloud(CloudFact::Peering(Peering { ends, place: own.place() }));
    }
}

/// Its subnets' ranges and names are two lists, and it makes as many as there are names.
fn listing_module(own: &Resource<'_>, cx: &mut Reader<'_>) {
    let spaces = Some(own.texts("address_spaces")).filter(|spaces| !spaces.is_empty());
    state_own(own, "vnet_name", &spaces.unwrap_or_else(|| own.texts("address_space")), cx);
    for (index, (name, prefix)) in own.texts("subnet_names").into_iter().zip(own.texts("subnet_prefixes")).enumerate() {
        let names = vec![own.output("vnet_subnets", &index), own.output("vnet_subnets_name_id", &name.as_str())];
        state_inner(own, known(Some(name)).unwrap_or("a subnet"), names, &[prefix], cx);
    }
}

fn verified_module(own: &Resource<'_>, cx: &mut Reader<'_>) {
    state_own(own, "name", &own.texts("address_space"), cx);
    for (key, subnet) in own.get("subnets").entries() {
        state_inner(own, key, vec![own.output("subnets", &key)], &prefixes(subnet), cx);
    }
}
