//! VPCs and EKS in CloudFormation. It speaks to the API, so what only Terraform's provider refuses passes.

use super::{eks, nodes, traffic, vpc};
use crate::formats::clouds::prelude::*;
use providers::AWS;

pub static KINDS: &[Kind] = &[
    Kind("AWS::EC2::VPC", vpc),
    Kind("AWS::EC2::VPCCidrBlock", further_block),
    Kind("AWS::EC2::Subnet", subnet),
    Kind("AWS::EC2::VPCPeeringConnection", peering),
    Kind("AWS::EKS::Cluster", |resource, cx| cluster(resource, resource.values, cx)),
    // CDK passes the same settings on, with each key's first letter in lower case.
    Kind("Custom::AWSCDK-EKS-Cluster", |resource, cx| cluster(resource, resource.get("Config"), cx)),
    Kind("AWS::EKS::Nodegroup", node_group),
];

fn vpc(vpc: &Resource<'_>, cx: &mut Reader<'_>) {
    let ranges = vpc.ranges(&AWS);
    let block = ranges.block(vpc.text("CidrBlock"), cx);
    state_vpc(ranges, vec![vpc.name()], vec![block], cx);
}

fn further_block(association: &Resource<'_>, cx: &mut Reader<'_>) {
    if association.any_text(&["CidrBlock", "Ipv4IpamPoolId"]).is_some() {
        let block = association.ranges(&AWS).block(association.text("CidrBlock"), cx);
        let network = association.named_by(association.text("VpcId"));
        let block = block.filter(|_| !association.is_uncertain);
        cx.cloud(CloudFact::FurtherBlock(FurtherBlock { cloud: &AWS, network, block }));
    }
}

fn subnet(subnet: &Resource<'_>, cx: &mut Reader<'_>) {
    let range = subnet.ranges(&AWS).subnet(subnet.text("CidrBlock"), cx);
    let ranges = vpc::with_ipv6(range, subnet.text("Ipv6CidrBlock"), subnet.ranges(&AWS), cx);
    let stated = Subnet::new(&AWS, vec![subnet.name()], subnet.named_by(subnet.text("VpcId")), ranges);
    let zone = known(subnet.text("AvailabilityZone")).map(String::from);
    cx.cloud(CloudFact::Subnet(Subnet { zone, is_uncertain: subnet.is_uncertain, ..stated }));
}

fn peering(peering: &Resource<'_>, cx: &mut Reader<'_>) {
    if !peering.is_uncertain {
        let ends = ["VpcId", "PeerVpcId"].map(|key| peering.named_by(peering.text(key)));
        cx.cloud(CloudFact::Peering(Peering { ends, place: peering.place() }));
        traffic::name_ends(peering, ["VpcId", "PeerVpcId"], cx);
    }
}

fn cluster(cluster: &Resource<'_>, settings: Field<'_>, cx: &mut Reader<'_>) {
    let get = |path: &str| path.split('.').fold(settings, Field::key_in_any_case);
    cluster.declare(given(get("Name")), cx);
    cx.plan.version(known(given(get("Version"))).unwrap_or(""), Rank::Declared);
    let [range, family] =
        ["ServiceIpv4Cidr", "IpFamily"].map(|key| given(get("KubernetesNetworkConfig").key_in_any_case(key)));
    eks::services(range, family, Validator::go(Component::Eks), cx);
    let list = get("ResourcesVpcConfig.SubnetIds");
    let sited = eks::siting(Name::unknown(), cluster.subnets_named_by(list), &cluster.place(), cx);
    // An Outpost lies in one zone.
    let spread = get("OutpostConfig").is_left_out().then(|| (sited.subnets.clone(), list.place()));
    let names = vec![cluster.name(), cluster.named_by(given(get("Name")))];
    let (needs_ipv6, leaves_services) = (eks::asks_for_ipv6(family), eks::left_to_eks(cluster.values, range, family));
    cx.cloud(CloudFact::Siting(Siting { names, spread, needs_ipv6, leaves_services, ..sited }));
    let remote = |key| {
        let networks = get("RemoteNetworkConfig").key_in_any_case(key);
        networks.items().first().unwrap_or(&networks).key_in_any_case("Cidrs")
    };
    eks::state_remote(remote("RemoteNodeNetworks"), remote("RemotePodNetworks"), cx);
    let (callers, switch) =
        (get("ResourcesVpcConfig.PublicAccessCidrs"), get("ResourcesVpcConfig.EndpointPublicAccess"));
    traffic::public_access(callers, switch, true, cx);
}

fn node_group(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    if !resource.is_uncertain {
        let [start, limit] =
            ["ScalingConfig.DesiredSize", "ScalingConfig.MaxSize"].map(|path| nodes(resource.text(path)));
        let cluster = Some(resource.named_by(resource.text("ClusterName")));
        let subnets = resource.subnets_named_by(resource.get("Subnets"));
        cx.cloud(CloudFact::NodeGroup(NodeGroup {
            cluster,
            subnets,
            interfaces: nodes::interfaces(&resource.texts("InstanceTypes")),
            max_pods: if resource.get("LaunchTemplate").is_left_out() { Own::Inherited } else { Own::Unknown },
            ..NodeGroup::new(resource.address, start, limit)
        }));
    }
}
