//! EKS. Pods take addresses from the VPC's subnets, so there is no pod range. Left out, the service range is chosen to
//! suit the VPC, so there is no default to state.

use super::provider::PROVIDER;
use super::{nodes, traffic};
use crate::formats::clouds::prelude::*;
use crate::formats::clouds::resource::inner;
use netvet_base::net::space;
use providers::AWS;

pub static KINDS: &[Kind] = &[
    Kind("aws_eks_cluster", cluster),
    Kind("aws_eks_node_group", node_group),
    Kind("terraform-aws-modules/eks/aws", module),
    Kind("terraform-aws-modules/eks/aws//modules/eks-managed-node-group", group_module),
    Kind("cloudposse/eks-cluster/aws", cloud_posse_module),
];

const BY: Validator = Validator::go(Component::Eks);
static LIMITS: &[RangeLimit] = &[RangeLimit { is_private_only: true, ..RangeLimit::ipv4(Role::Services, 12..=24) }];

/// States how any EKS cluster works, and returns the rest for the caller to fill in.
pub fn siting(network: Name, subnets: Vec<Name>, place: &Place, cx: &mut Reader<'_>) -> Siting {
    let settings = [Setting::DnsOffset(10), Setting::Enforces(Check::NodeNetworkOverlap, Component::Eks)];
    cx.plan.set_at(place, Rank::Declared, &settings);
    cx.plan.set_at(place, Rank::Default, &[Setting::Ipam(Ipam::Cni)]);
    Siting {
        service: Some(Component::Eks),
        takes_whole_network: true,
        limits: LIMITS,
        pod_supply: PodSupply::SubnetOnDemand,
        ..Siting::new(&AWS, network, subnets)
    }
}

fn cluster(cluster: &Resource<'_>, cx: &mut Reader<'_>) {
    cluster.declare(cluster.text("name"), cx);
    cx.plan.version(cluster.get("version").str(), Rank::Declared);
    let config = |key| given(inner(cluster.get("kubernetes_network_config"), key));
    services(config("service_ipv4_cidr"), config("ip_family"), PROVIDER, cx);
    remote_networks(cluster.get("remote_network_config"), cx);
    let list = cluster.get("vpc_config.subnet_ids");
    let sited = siting(Name::unknown(), cluster.subnets_named_by(list), &cluster.place(), cx);
    let names = vec![cluster.name(), cluster.named_by(cluster.text("name"))];
    let spread = needs_two_zones(cluster).then(|| (sited.subnets.clone(), list.place()));
    let leaves_services = left_to_eks(cluster.values, config("service_ipv4_cidr"), config("ip_family"));
    let needs_ipv6 = asks_for_ipv6(config("ip_family"));
    cx.cloud(CloudFact::Siting(Siting { names, spread, leaves_services, needs_ipv6, ..sited }));
    let (callers, switch) =
        (cluster.get("vpc_config.public_access_cidrs"), cluster.get("vpc_config.endpoint_public_access"));
    traffic::public_access(callers, switch, true, cx);
}

pub fn asks_for_ipv6(family: Option<Text<'_>>) -> Option<Place> {
    family.filter(|family| family.eq_ignore_ascii_case("ipv6")).map(Text::place)
}

pub fn left_to_eks(cluster: Field<'_>, range: Option<Text<'_>>, family: Option<Text<'_>>) -> Option<Place> {
    (range.is_none() && family.is_none_or(|family| family.eq_ignore_ascii_case("ipv4"))).then(|| cluster.place())
}

/// Its name is put together from labels, so it goes by its address.
fn cloud_posse_module(eks: &Resource<'_>, cx: &mut Reader<'_>) {
    if eks.get("enabled").is_off() {
        return;
    }
    eks.declare(None, cx);
    cx.plan.version(known(eks.text("kubernetes_version")).unwrap_or(""), Rank::Declared);
    let ipv6 = eks.get("kubernetes_network_ipv6_enabled");
    let is_ipv4 = ipv6.is_left_out() || ipv6.is_off();
    services(eks.text("service_ipv4_cidr").filter(|_| is_ipv4), None, PROVIDER, cx);
    let sited = siting(eks.named_by(eks.text("vpc_id")), eks.subnets_named_by(eks.get("subnet_ids")), &eks.place(), cx);
    let leaves_services = left_to_eks(eks.values, eks.text("service_ipv4_cidr"), None).filter(|_| is_ipv4);
    let needs_ipv6 = ipv6.is_on().then(|| ipv6.place());
    cx.cloud(CloudFact::Siting(Siting { names: vec![eks.name()], leaves_services, needs_ipv6, ..sited }));
    traffic::public_access(eks.get("public_access_cidrs"), eks.get("endpoint_public_access"), true, cx);
}

/// An Outpost lies in one.
fn needs_two_zones(cluster: &Resource<'_>) -> bool {
    let outpost = cluster.get("outpost_config");
    !outpost.is_templated() && inner(outpost, "outpost_arns").is_left_out()
}

fn node_group(group: &Resource<'_>, cx: &mut Reader<'_>) {
    let size = |key| nodes(given(inner(group.get("scaling_config"), key)));
    let sized = NodeGroup::new(group.address, size("desired_size"), size("max_size"));
    // A launch template may set the kubelet's limit.
    let max_pods = if group.get("launch_template").is_left_out() { Own::Inherited } else { Own::Unknown };
    let interfaces = nodes::interfaces(&group.texts("instance_types"));
    state_group(group, NodeGroup { interfaces, max_pods, ..sized }, cx);
}

fn group_module(group: &Resource<'_>, cx: &mut Reader<'_>) {
    state_group(group, module_group(group.address, group.values, group.values), cx);
}

fn state_group(resource: &Resource<'_>, group: NodeGroup, cx: &mut Reader<'_>) {
    if !resource.is_uncertain {
        let cluster = Some(resource.named_by(resource.text("cluster_name")));
        let subnets = resource.subnets_named_by(resource.get("subnet_ids"));
        cx.cloud(CloudFact::NodeGroup(NodeGroup { cluster, subnets, ..group }));
    }
}

/// `shared` holds what the group does not say.
fn module_group(name: &str, group: Field<'_>, shared: Field<'_>) -> NodeGroup {
    let get = |key| if group.get(key).is_left_out() { shared.get(key) } else { group.get(key) };
    let size = |key, default| nodes_or(given(get(key)), default, group.place());
    let mut settings = vec![get("bootstrap_extra_args"), get("pre_bootstrap_user_data")];
    settings.extend(get("cloudinit_pre_nodeadm").each().iter().map(|part| part.get("content")));
    let of_one_type = nodes::unmanaged(nodes::interfaces(&all_given(get("instance_type"))));
    NodeGroup {
        interfaces: nodes::interfaces(&all_given(get("instance_types"))).or(of_one_type),
        max_pods: nodes::max_pods_in(&settings),
        ..NodeGroup::new(name, size("desired_size", 1), size("max_size", 3))
    }
}

/// Release 21 dropped `cluster_` from the front of its inputs.
fn module(eks: &Resource<'_>, cx: &mut Reader<'_>) {
    if eks.get("create").is_off() {
        return;
    }
    let input = |key: &str| eks.any_text(&[key, &format!("cluster_{key}")]);
    eks.declare(input("name"), cx);
    cx.plan.version(known(input("version").or(eks.text("kubernetes_version"))).unwrap_or(""), Rank::Declared);
    services(input("service_ipv4_cidr"), input("ip_family"), PROVIDER, cx);
    remote_networks(eks.get("remote_network_config").or(eks.get("cluster_remote_network_config")), cx);

    let of_nodes = eks.get("subnet_ids").or(eks.get("subnets"));
    let of_control_plane =
        Some(eks.get("control_plane_subnet_ids")).filter(|&list| !all_given(list).is_empty()).unwrap_or(of_nodes);
    let sited = siting(eks.named_by(eks.text("vpc_id")), eks.subnets_named_by(of_nodes), &eks.place(), cx);
    let spread = needs_two_zones(eks).then(|| (eks.subnets_named_by(of_control_plane), of_control_plane.place()));
    let leaves_services = left_to_eks(eks.values, input("service_ipv4_cidr"), input("ip_family"));
    let names = vec![eks.name(), eks.named_by(input("name"))];
    let needs_ipv6 = asks_for_ipv6(input("ip_family"));
    cx.cloud(CloudFact::Siting(Siting { names, leaves_services, spread, needs_ipv6, ..sited }));

    let field = |key: &str| eks.get(key).or(eks.get(&format!("cluster_{key}")));
    traffic::public_access(field("endpoint_public_access_cidrs"), field("endpoint_public_access"), false, cx);
    nodes::read_addon("vpc-cni", field("addons").get("vpc-cni.configuration_values"), cx);

    for kind in ["eks_managed_node_group", "self_managed_node_group"] {
        let shared = eks.get(&format!("{kind}_defaults"));
        for (name, group) in eks.get(&format!("{kind}s")).entries() {
            if !group.get("create").is_off() {
                let subnets = eks.subnets_named_by(group.get("subnet_ids").or(shared.get("subnet_ids")));
                cx.cloud(CloudFact::NodeGroup(NodeGroup { subnets, ..module_group(name, group, shared) }));
            }
        }
    }
}

pub fn services(text: Option<Text<'_>>, family: Option<Text<'_>>, parser: Validator, cx: &mut Reader<'_>) {
    let Some(text) = text else { return };
    let range = cx.range(text, Role::Services, parser);
    let Some(range) = require::family(range, Family::V4, BY, cx) else { return };
    if known(family) == Some("ipv6") {
        cx.refuse(BY, &CONFLICTING_FIELDS, &range.place, "an IPv6 cluster takes no IPv4 service range".into());
    } else {
        cx.plan.state(Fact::List(RangeList::of(Role::Services, vec![range], text.place())));
    }
}

/// Hybrid nodes, and their pods, live outside the VPC.
fn remote_networks(config: Field<'_>, cx: &mut Reader<'_>) {
    state_remote(inner(config, "remote_node_networks.cidrs"), inner(config, "remote_pod_networks.cidrs"), cx);
}

pub fn state_remote(of_nodes: Field<'_>, of_pods: Field<'_>, cx: &mut Reader<'_>) {
    let mut remote = Vec::new();
    for (list, noun, is_for_pods) in [(of_nodes, "remote node network", false), (of_pods, "remote pod network", true)] {
        let ranges = all_given(list).into_iter().filter_map(|text| cx.range(text, Role::Reserved, BY));
        remote.extend(ranges.map(|range| Range { noun: Some(noun), owner: BY.refuser, is_for_pods, ..range }));
    }
    for range in remote.iter().filter(|range| !space::SHARED.covers(range.cidr)) {
        if let Some(message) = private_fault(range) {
            cx.refuse(BY, &NOT_CONTAINED, &range.place, message);
        }
    }
    require::disjoint(&remote, BY, cx);
    cx.plan.ranges(remote);
}
