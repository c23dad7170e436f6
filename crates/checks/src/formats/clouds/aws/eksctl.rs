//! The VPC, subnets and node groups of eksctl's `ClusterConfig`.

use super::{eks, nodes, traffic};
use crate::formats::clouds::prelude::*;
use providers::AWS;

const USUAL_ZONES: usize = 3;
const USUAL_NODES: i64 = 2;
const TOPOLOGIES: [&str; 2] = ["public", "private"];

/// `made` is the range of a VPC that eksctl makes, and `listed` are the subnets of one that exists.
pub fn state(root: Field<'_>, made: Option<&Range>, listed: Vec<(&str, &str, Option<Range>)>, cx: &mut Reader<'_>) {
    let scope = format!("eksctl:{}:{}", root.place().object.file, root.get("metadata.name").str());
    let name = |text: &str| Name::new(&scope, text);
    let mut subnets: Vec<(&str, String, Option<Range>)> =
        listed.into_iter().map(|(topology, key, range)| (topology, key.into(), range)).collect();
    if let Some(vpc) = made {
        state_vpc(CloudRanges::new(&AWS, ""), vec![name("VPC")], vec![Some(vpc.clone())], cx);
        subnets = cut(vpc, root.get("availabilityZones"));
    }
    let of_topology = |wanted: &str| -> Vec<Name> {
        let chosen = subnets.iter().filter(|(topology, ..)| *topology == wanted);
        chosen.map(|(topology, key, _)| name(&format!("{topology}/{key}"))).collect()
    };
    for (topology, key, range) in &subnets {
        let names = vec![name(&format!("{topology}/{key}"))];
        cx.cloud(CloudFact::Subnet(Subnet::new(&AWS, names, name("VPC"), Vec::from_iter(range.clone()))));
    }
    let family = root.get("kubernetesNetworkConfig.ipFamily");
    let siting = eks::siting(name("VPC"), TOPOLOGIES.map(of_topology).concat(), &root.place(), cx);
    cx.cloud(CloudFact::Siting(Siting { needs_ipv6: eks::asks_for_ipv6(given(family)), ..siting }));

    for (key, is_managed) in [("managedNodeGroups", true), ("nodeGroups", false)] {
        for values in root.get(key).items() {
            let private = values.get("privateNetworking");
            let is_placed =
                private.is_unknown() || ["subnets", "availabilityZones"].iter().any(|key| values.get(key).is_set());
            let mut subnets = of_topology(TOPOLOGIES[usize::from(private.is_on())]);
            if is_placed || subnets.is_empty() {
                subnets = vec![Name::unknown()];
            }
            cx.cloud(CloudFact::NodeGroup(NodeGroup { subnets, ..group(values, is_managed) }));
        }
    }
    for addon in root.get("addons").items() {
        nodes::read_addon(addon.get("name").str(), addon.get("configurationValues"), cx);
    }
    traffic::public_access(root.get("vpc.publicAccessCIDRs"), root.get("vpc.clusterEndpoints.publicAccess"), true, cx);
}

/// eksctl cuts the VPC in eight, or in sixteen for more than four zones, and takes the public subnets first.
fn cut(vpc: &Range, zones: Field<'_>) -> Vec<(&'static str, String, Option<Range>)> {
    let count = if zones.is_left_out() { USUAL_ZONES } else { zones.items().len() };
    let subnet = |position: usize| {
        let cidr = vpc.cidr.part(if count > 4 { 4 } else { 3 }, position as u128)?;
        Some(Range { cidr, noun: Some("subnet"), ..vpc.clone() })
    };
    let count = if count <= 8 { count } else { 0 };
    (0..2 * count).map(|position| (TOPOLOGIES[position / count], position.to_string(), subnet(position))).collect()
}

fn group(values: Field<'_>, is_managed: bool) -> NodeGroup {
    let text = |key| given(values.get(key));
    let start = nodes_or(text("desiredCapacity").or(text("minSize")), USUAL_NODES, values.place());
    let types = ["instanceType", "instanceTypes", "instancesDistribution.instanceTypes"];
    let mut types = types.map(|key| all_given(values.get(key))).concat();
    types.retain(|name| name.as_str() != "mixed");
    let interfaces = nodes::interfaces(&types);
    NodeGroup {
        interfaces: if is_managed { interfaces } else { nodes::unmanaged(interfaces) },
        max_pods: number_override(text("maxPodsPerNode")),
        ..NodeGroup::new(known(text("name")).unwrap_or("a group"), start, nodes(text("maxSize")))
    }
}
