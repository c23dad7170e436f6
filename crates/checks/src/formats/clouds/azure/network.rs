//! Virtual networks. A subnet names its network by name and resource group, and not by id.

use crate::formats::clouds::prelude::*;
use netvet_base::source::template;
use providers::AZURE;

pub static KINDS: &[Kind] = &[
    Kind("azurerm_virtual_network", network),
    Kind("azurerm_subnet", subnet),
    Kind("azurerm_virtual_network_peering", peering),
    Kind("azurerm_virtual_hub_connection", |spoke, cx| {
        spoke.attach(["virtual_hub_id", "remote_virtual_network_id"], cx)
    }),
    Kind("data.azurerm_virtual_network", |data, cx| data.look_up(in_resource_group(data, "name"), false, cx)),
    Kind("data.azurerm_subnet", |data, cx| data.look_up(subnet_name(data), true, cx)),
    Kind("azure/vnet/azurerm", listing_module),
    Kind("azure/network/azurerm", listing_module),
    Kind("azure/avm-res-network-virtualnetwork/azurerm", verified_module),
];

const MODULE_SPACE: Cidr = Cidr::v4(10, 0, 0, 16);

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
pub fn in_resource_group(resource: &Resource<'_>, key: &str) -> Name {
    resource.named_by(resource.text(key)).within(known(resource.text("resource_group_name")))
}

/// An id that is written out says its resource group too.
pub fn by_id(resource: &Resource<'_>, id: Option<Text<'_>>) -> Name {
    let group =
        known(id).and_then(|id| id.split('/').skip_while(|part| !part.eq_ignore_ascii_case("resourceGroups")).nth(1));
    resource.named_by(id).within(group)
}

pub fn subnet_name(subnet: &Resource<'_>) -> Name {
    match known(subnet.any_text(&["virtual_network_name", "vnet_name"])) {
        // One name serves many networks.
        None => Name::unknown(),
        network => subnet.called(subnet.text("name")).within(network),
    }
}

fn state_network_of(resource: &Resource<'_>, name: &str, spaces: &[Text<'_>], cx: &mut Reader<'_>) {
    state_network(resource.address, vec![resource.name(), in_resource_group(resource, name)], spaces, cx);
}

fn state_inner(resource: &Resource<'_>, label: &str, names: Vec<Name>, prefixes: &[Text<'_>], cx: &mut Reader<'_>) {
    let subnet = read_subnet(&format!("{label} of {}", resource.address), names, resource.name(), prefixes, cx);
    cx.cloud(CloudFact::Subnet(subnet));
}

fn network(network: &Resource<'_>, cx: &mut Reader<'_>) {
    state_network_of(network, "name", &network.texts("address_space"), cx);
    for subnet in network.get("subnet").items() {
        let label = known(given(subnet.get("name"))).unwrap_or("a subnet");
        state_inner(network, label, Vec::new(), &prefixes(subnet), cx);
    }
}

fn subnet(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    let network = in_resource_group(resource, "virtual_network_name");
    let subnet = read_subnet(
        resource.address,
        vec![resource.name(), subnet_name(resource)],
        network,
        &prefixes(resource.values),
        cx,
    );
    cx.cloud(CloudFact::Subnet(Subnet { is_uncertain: resource.is_uncertain, ..subnet }));
}

fn peering(peering: &Resource<'_>, cx: &mut Reader<'_>) {
    let is_whole = peering.get("peer_complete_virtual_networks_enabled");
    if !peering.is_uncertain && (is_whole.is_left_out() || is_whole.is_on()) {
        let ends = [
            in_resource_group(peering, "virtual_network_name"),
            by_id(peering, peering.text("remote_virtual_network_id")),
        ];
        cx.cloud(CloudFact::Peering(Peering { ends, place: peering.place() }));
    }
}

/// Its subnets' ranges and names are two lists, and it makes as many as there are names.
fn listing_module(module: &Resource<'_>, cx: &mut Reader<'_>) {
    let spaces = Some(module.texts("address_spaces")).filter(|spaces| !spaces.is_empty());
    let spaces = spaces.unwrap_or_else(|| module.texts("address_space"));
    let assumed = |cidr, noun| module.ranges(&AZURE).assumed(cidr, noun, Component::TerraformModule, module.place());
    if spaces.is_empty() {
        let names = vec![module.name(), in_resource_group(module, "vnet_name")];
        state_vpc(module.ranges(&AZURE), names, vec![Some(assumed(MODULE_SPACE, AZURE.network))], cx);
    } else {
        state_network_of(module, "vnet_name", &spaces, cx);
    }

    let has_three = module.kind.contains("/vnet/");
    let mut names: Vec<&str> = module.texts("subnet_names").into_iter().map(Text::as_str).collect();
    if module.get("subnet_names").is_left_out() {
        names = ["subnet1", "subnet2", "subnet3"][..if has_three && !module.is_before([1, 2]) { 3 } else { 1 }].into();
    }
    let prefixes = module.texts("subnet_prefixes");
    let defaults = if has_three && !module.is_before([3, 0]) { 3 } else { 1 };
    for (index, name) in names.into_iter().enumerate() {
        let names = vec![module.output("vnet_subnets", &index), module.output("vnet_subnets_name_id", &name)];
        if let Some(&prefix) = prefixes.get(index) {
            state_inner(module, if template::is_in(name) { "a subnet" } else { name }, names, &[prefix], cx);
        } else if module.get("subnet_prefixes").is_left_out() && index < defaults && !template::is_in(name) {
            let range = assumed(Cidr::v4(10, 0, index as u8 + 1, 24), "subnet");
            cx.cloud(CloudFact::Subnet(Subnet::new(&AZURE, names, module.name(), vec![range])));
        }
    }
}

fn verified_module(module: &Resource<'_>, cx: &mut Reader<'_>) {
    state_network_of(module, "name", &module.texts("address_space"), cx);
    for (key, subnet) in module.get("subnets").entries() {
        state_inner(module, key, vec![module.output("subnets", &key)], &prefixes(subnet), cx);
    }
    for (_, peering) in module.get("peerings").entries() {
        let is_whole = peering.get("peer_complete_vnets");
        if !module.is_uncertain && (is_whole.is_left_out() || is_whole.is_on()) {
            let ends = [module.name(), by_id(module, given(peering.get("remote_virtual_network_resource_id")))];
            cx.cloud(CloudFact::Peering(Peering { ends, place: peering.place() }));
        }
    }
}
