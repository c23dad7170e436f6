//! `suggest`: ranges for a new cluster, with room to double where the address space allows.

use super::Error;
use super::networks::Networks;
use crate::finding::joined;
use crate::net::{Cidr, Family, IntervalSet, space};
use crate::node::Refusal;
use crate::plan::MOST_IPV6_BLOCK_BITS;
use serde::{Deserialize, Serialize};

/// kubeadm's limits, which are the tightest of any component.
const MOST_BLOCK_BITS: u8 = MOST_IPV6_BLOCK_BITS as u8;
const MOST_SERVICE_BITS: u8 = 20;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SuggestArgs {
    nodes: u32,
    /// The default is 110.
    pods_per_node: Option<u32>,
    /// The default is 2,000.
    services: Option<u32>,
    /// The primary family first. The default is IPv4 alone.
    families: Option<Vec<Family>>,
    #[cfg_attr(test, ts(optional, type = "Reserved[] | string"))]
    avoid: Option<Networks>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SuggestResult {
    pods: Vec<String>,
    services: Vec<String>,
    /// In the order of `pods`.
    node_mask_sizes: Vec<i64>,
    #[serde(rename = "clusterDNS")]
    cluster_dns: String,
    /// The plan as a kubeadm configuration.
    kubeadm: String,
}

pub fn suggest(args: SuggestArgs) -> Result<SuggestResult, Error> {
    let (pods_per_node, service_count) = (args.pods_per_node.unwrap_or(110), args.services.unwrap_or(2000));
    let families = args.families.unwrap_or(vec![Family::V4]);
    if [args.nodes, pods_per_node, service_count].contains(&0)
        || !(matches!(families[..], [_]) || matches!(families[..], [a, b] if a != b))
    {
        return Err(Error::bad_arguments("counts start at 1, and `families` is IPv4, IPv6 or one of each"));
    }
    // Two addresses of a range are never handed out.
    let (node_bits, pod_bits, service_bits) =
        (bits_for(args.nodes, 0), bits_for(pods_per_node, 2).max(4), bits_for(service_count, 2).max(7));
    if node_bits > MOST_BLOCK_BITS || service_bits > MOST_SERVICE_BITS || pod_bits > 24 {
        return Err(Refusal(
            "one range serves at most 65,536 nodes, 16 million pods on a node, or a million Services".into(),
        )
        .into());
    }
    let avoided =
        args.avoid.unwrap_or_default().0.networks.into_iter().map(|network| network.cidr).chain([space::DOCKER_BRIDGE]);
    let mut taken = IntervalSet::new(&avoided.map(Cidr::interval).collect::<Vec<_>>());

    let (mut pods, mut services, mut masks) = (Vec::new(), Vec::new(), Vec::new());
    for &family in &families {
        let full = || Error::from(Refusal(format!("no private {family} range is both large enough and free")));
        // Spare bits for nodes and for a node's pods, from generous to none.
        let sized = [(1, 1), (0, 1), (0, 0)].into_iter().find_map(|(for_nodes, for_pods)| {
            let mask = family.pick(32 - (pod_bits + for_pods), 64);
            let blocks = (node_bits + for_nodes).clamp(family.pick(0, 8), MOST_BLOCK_BITS);
            Some((space::free_range(&taken, family, mask.checked_sub(blocks)?)?, mask))
        });
        let (range, mask) = sized.ok_or_else(full)?;
        taken.insert(range.interval());
        pods.push(range);
        masks.push(i64::from(mask));
        let sizes = [(service_bits + 1).clamp(family.pick(0, 16), MOST_SERVICE_BITS), service_bits];
        services.push(
            sizes
                .into_iter()
                .find_map(|bits| space::free_range(&taken, family, family.bits() - bits))
                .ok_or_else(full)?,
        );
    }

    let cluster_dns = joined(services[0].nth(10), "");
    let flag = |(family, mask): (&Family, &i64)| {
        format!("    - name: node-cidr-mask-size-{}\n      value: \"{mask}\"\n", family.pick("ipv4", "ipv6"))
    };
    let kubeadm = format!(
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking:\n  podSubnet: {}\n  serviceSubnet: {}\n\
         controllerManager:\n  extraArgs:\n{}---\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n\
         maxPods: {pods_per_node}\nclusterDNS:\n  - {cluster_dns}\n",
        joined(&pods, ","),
        joined(&services, ","),
        joined(families.iter().zip(&masks).map(flag), ""),
    );
    let texts = |ranges: &[Cidr]| ranges.iter().map(Cidr::to_string).collect();
    Ok(SuggestResult { pods: texts(&pods), services: texts(&services), node_mask_sizes: masks, cluster_dns, kubeadm })
}

fn bits_for(count: u32, spare: u64) -> u8 {
    (u64::from(count) + spare).next_power_of_two().trailing_zeros() as u8
}
