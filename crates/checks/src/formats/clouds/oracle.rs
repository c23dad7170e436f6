//! Oracle Cloud's VCNs and OKE, in Terraform.

use crate::formats::clouds::prelude::*;
use crate::formats::clouds::resource::inner;
use providers::ORACLE;

pub static KINDS: &[Kind] = &[
    Kind("oci_core_vcn", network),
    Kind("oci_core_virtual_network", network),
    Kind("oci_core_subnet", subnet),
    Kind("oci_containerengine_cluster", cluster),
    Kind("oci_containerengine_node_pool", node_pool),
];

const OWNER: Component = Component::Oke;
const DEFAULT_PODS: Cidr = Cidr::v4(10, 244, 0, 16);
const DEFAULT_SERVICES: Cidr = Cidr::v4(10, 96, 0, 16);

fn network(network: &Resource<'_>, cx: &mut Reader<'_>) {
    let ranges = network.ranges(&ORACLE);
    let listed = Some(network.texts("cidr_blocks")).filter(|listed| !listed.is_empty());
    let texts = listed.unwrap_or_else(|| network.texts("cidr_block"));
    let blocks = texts.into_iter().map(|text| ranges.block(Some(text), cx)).collect();
    state_vpc(ranges, vec![network.name()], blocks, cx);
}

fn subnet(subnet: &Resource<'_>, cx: &mut Reader<'_>) {
    let range = subnet.ranges(&ORACLE).subnet(subnet.text("cidr_block"), cx);
    let network = subnet.named_by(subnet.text("vcn_id"));
    let stated = Subnet::new(&ORACLE, vec![subnet.name()], network, Vec::from_iter(range));
    cx.cloud(CloudFact::Subnet(Subnet { is_uncertain: subnet.is_uncertain, ..stated }));
}

fn cluster(cluster: &Resource<'_>, cx: &mut Reader<'_>) {
    cluster.declare(cluster.text("name"), cx);
    cx.plan.version(cluster.get("kubernetes_version").str(), Rank::Declared);
    let (config, place) = (cluster.get("options.kubernetes_network_config"), cluster.place());
    // With the VCN's own CNI, pods take addresses from a subnet, and the pod range is not used.
    let plugin = cluster.get("cluster_pod_network_options.cni_type");
    let has_overlay = plugin.is_left_out() || plugin.str() == "FLANNEL_OVERLAY";
    cx.plan.set_at(&place, Rank::Declared, &[Setting::Ipam(Ipam::Cni), Setting::PodsShareNodeNetwork(!has_overlay)]);
    let pods = has_overlay.then_some(("pods_cidr", Role::Pods, DEFAULT_PODS));
    for (key, role, default) in pods.into_iter().chain([("services_cidr", Role::Services, DEFAULT_SERVICES)]) {
        match given(inner(config, key)) {
            Some(text) => state_list(&[text], role, Validator::go(OWNER), cx),
            None => cx.plan.default_list(role, &[default], OWNER, &place),
        }
    }
    let sited = Siting::new(&ORACLE, cluster.named_by(cluster.text("vcn_id")), Vec::new());
    cx.cloud(CloudFact::Siting(Siting {
        service: Some(OWNER),
        names: vec![cluster.name()],
        takes_whole_network: true,
        pod_supply: if has_overlay { PodSupply::Block(25) } else { PodSupply::Elsewhere },
        max_pods: has_overlay.then_some(110),
        ..sited
    }));
}

fn node_pool(pool: &Resource<'_>, cx: &mut Reader<'_>) {
    if !pool.is_uncertain {
        let placements = pool.get("node_config_details.placement_configs").each();
        let subnets = placements.iter().map(|placed| pool.subnet_named_by(given(placed.key("subnet_id")))).collect();
        let group = NodeGroup::new(pool.address, nodes(pool.text("node_config_details.size")), None);
        let cluster = Some(pool.named_by(pool.text("cluster_id")));
        let max_pods =
            number_override(pool.text("node_config_details.node_pool_pod_network_option_details.max_pods_per_node"));
        cx.cloud(CloudFact::NodeGroup(NodeGroup { cluster, subnets, max_pods, ..group }));
    }
}
