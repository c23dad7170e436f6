//! VPC networks. One has no range of its own: all the primary and secondary ranges in it must be apart.

use crate::formats::clouds::prelude::*;
use netvet_base::net::grammar;
use netvet_base::source::template;
use providers::GOOGLE;

pub static KINDS: &[Kind] = &[
    Kind("google_compute_network", network),
    Kind("google_compute_subnetwork", subnetwork),
    Kind("google_compute_global_address", service_range),
    Kind("google_compute_network_peering", |peering, cx| state_peering(peering, "network", cx)),
    Kind("data.google_compute_network", |data, cx| {
        data.look_up(data.called(data.text("name")).within(known(data.text("project"))), false, cx)
    }),
    Kind("data.google_compute_subnetwork", |data, cx| {
        data.look_up(data.called(data.any_text(&["name", "self_link"])).within(known(data.text("region"))), true, cx)
    }),
    Kind("terraform-google-modules/network/google", module),
    Kind("terraform-google-modules/network/google//modules/vpc", module),
    Kind("terraform-google-modules/network/google//modules/subnets", subnets_module),
    Kind("terraform-google-modules/network/google//modules/network-peering", |peering, cx| {
        state_peering(peering, "local_network", cx)
    }),
];

/// Where a network in automatic mode has a subnet for each region.
const AUTOMATIC_SUBNETS: Cidr = Cidr::v4(10, 128, 0, 9);

/// `automatic` is where the network is put in automatic mode, or left in it.
pub fn state_network(label: &str, names: Vec<Name>, automatic: Option<Place>, cx: &mut Reader<'_>) {
    let ranges = CloudRanges::new(&GOOGLE, label);
    if let Some(place) = automatic {
        let range = ranges.assumed(AUTOMATIC_SUBNETS, "automatic subnets' range", Component::GoogleCloud, place);
        cx.cloud(CloudFact::Subnet(Subnet::new(&GOOGLE, Vec::new(), names[0].clone(), vec![range])));
    }
    state_vpc(ranges, names, Vec::new(), cx);
}

/// Each secondary range comes as its name and its range.
pub fn subnet<'t>(
    label: &str,
    (names, network): (Vec<Name>, Name),
    primary: Option<Text<'t>>,
    secondary: &[(Option<Text<'t>>, Option<Text<'t>>)],
    cx: &mut Reader<'_>,
) -> Subnet {
    let range = CloudRanges::new(&GOOGLE, label).subnet(primary, cx);
    let mut subnet = Subnet::new(&GOOGLE, names, network, Vec::from_iter(range));
    for &(name, text) in secondary {
        subnet.lists_all_secondary &= known(name).is_some();
        let Some(name) = name else { continue };
        let label = if name.is_unknown() { label.into() } else { format!("{} of {label}", name.as_str()) };
        let range = CloudRanges::new(&GOOGLE, &label).allocation(text, "secondary range", cx);
        subnet.secondary.push(SecondaryRange { name: name.as_str().into(), range, place: name.place() });
    }
    subnet
}

fn secondary_ranges(list: Field<'_>) -> Vec<(Option<Text<'_>>, Option<Text<'_>>)> {
    let items = if list.is_templated() { vec![list] } else { list.each() };
    items.into_iter().map(|entry| (given(entry.get("range_name")), given(entry.get("ip_cidr_range")))).collect()
}

fn network(network: &Resource<'_>, cx: &mut Reader<'_>) {
    let (name, mode) = (network.text("name"), network.get("auto_create_subnetworks"));
    // A project's own first network is imported with the subnets that it already has.
    let is_automatic = (mode.is_left_out() || mode.is_on()) && known(name) != Some("default");
    let names = vec![network.name(), network.named_by(name).within(known(network.text("project")))];
    state_network(network.address, names, is_automatic.then(|| mode.place()), cx);
}

fn subnetwork(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    let names =
        vec![resource.name(), resource.subnet_named_by(resource.text("name")).within(known(resource.text("region")))];
    let network = resource.named_by(resource.text("network")).within(known(resource.text("project")));
    let secondary = secondary_ranges(resource.get("secondary_ip_range"));
    let subnet = subnet(resource.address, (names, network), resource.text("ip_cidr_range"), &secondary, cx);
    cx.cloud(CloudFact::Subnet(Subnet { is_uncertain: resource.is_uncertain, ..subnet }));
}

/// A range that is set aside for Google's managed services, such as Cloud SQL.
fn service_range(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    if resource.get("purpose").str() == "VPC_PEERING"
        && let Some(address) = known(resource.text("address")).and_then(grammar::lenient)
        && let Some(cidr) =
            number(resource.text("prefix_length")).and_then(|bits| Cidr::new(address, bits.try_into().ok()?))
    {
        let range = resource.ranges(&GOOGLE).derived(cidr, "private services range", resource.get("address").place());
        let subnet = Subnet::new(&GOOGLE, Vec::new(), resource.named_by(resource.text("network")), vec![range]);
        cx.cloud(CloudFact::Subnet(Subnet { is_uncertain: resource.is_uncertain, ..subnet }));
    }
}

fn state_peering(peering: &Resource<'_>, near_end: &str, cx: &mut Reader<'_>) {
    if !peering.is_uncertain {
        let ends = [near_end, "peer_network"].map(|key| peering.named_by(peering.text(key)));
        cx.cloud(CloudFact::Peering(Peering { ends, place: peering.place() }));
    }
}

fn module(vpc: &Resource<'_>, cx: &mut Reader<'_>) {
    let name = vpc.named_by(vpc.text("network_name")).within(known(vpc.text("project_id")));
    let mode = vpc.get("auto_create_subnetworks");
    state_network(vpc.address, vec![vpc.name(), name], mode.is_on().then(|| mode.place()), cx);
    module_subnets(vpc, vpc.name(), cx);
    super::traffic::module_rules(vpc, vpc.name(), cx);
}

fn subnets_module(module: &Resource<'_>, cx: &mut Reader<'_>) {
    module_subnets(module, module.named_by(module.text("network_name")).within(known(module.text("project_id"))), cx);
}

fn module_subnets(module: &Resource<'_>, network: Name, cx: &mut Reader<'_>) {
    let key = |entry: &Field<'_>| format!("{}/{}", entry.get("subnet_region").str(), entry.get("subnet_name").str());
    let (subnets, by_name) = (module.get("subnets").items(), module.get("secondary_ranges"));
    let lists = by_name.entries();
    let are_keys_known = lists.iter().all(|(key, _)| !template::is_in(key));
    for entry in &subnets {
        let (name, region) = (given(entry.get("subnet_name")), known(given(entry.get("subnet_region"))));
        let mut names = vec![module.output("subnets", &key(entry)), module.subnet_named_by(name).within(region)];
        // Where the only key is unknown, the resolver cannot follow the lists to it.
        if subnets.len() == 1 {
            names.extend(["subnets_ids", "subnets_self_links", "subnets_names"].map(|list| module.output(list, &0)));
        }
        let label = known(name).unwrap_or(module.address);
        let secondary = secondary_ranges(match lists[..] {
            [(_, only)] if subnets.len() == 1 && !are_keys_known => only,
            _ => by_name.key(name.map_or("", Text::as_str)),
        });
        let mut subnet = subnet(label, (names, network.clone()), given(entry.get("subnet_ip")), &secondary, cx);
        subnet.lists_all_secondary &= are_keys_known && known(name).is_some();
        cx.cloud(CloudFact::Subnet(subnet));
    }
}
