//! Plans for clusters whose controller manager cuts up the pod range.

use super::{Layout, Needs, Space, bits_for};
use netvet_base::finding::joined;
use netvet_base::net::{Cidr, Family};
use netvet_checks::node::Refusal;
use netvet_checks::plan::MOST_IPV6_BLOCK_BITS;

/// kubeadm's limits, which are the tightest of any component.
const MOST_BLOCK_BITS: u8 = MOST_IPV6_BLOCK_BITS as u8;
const MOST_SERVICE_BITS: u8 = 20;
/// Where Docker puts the network of kind's nodes, unless it is taken.
const KIND_NODES: Cidr = Cidr::v4(172, 18, 0, 16);

pub fn plan(needs: &Needs, mut space: Space) -> Result<Layout, Refusal> {
    // Two addresses of a range are never handed out.
    let (pods, services) = (u64::from(needs.pods_per_node) + 2, u64::from(needs.services) + 2);
    let (node_bits, pod_bits, service_bits) = (bits_for(needs.nodes), bits_for(pods).max(4), bits_for(services).max(7));
    if node_bits > MOST_BLOCK_BITS || service_bits > MOST_SERVICE_BITS || pod_bits > 24 {
        return Err(Refusal(
            "one range serves at most 65,536 nodes, 16 million pods on a node, or a million Services".into(),
        ));
    }
    let mut layout = Layout::default();
    for &family in &needs.families {
        let mut take = |for_nodes: u8, for_pods: u8| {
            let block_bits = family.pick(pod_bits + for_pods, 64);
            let blocks = (node_bits + for_nodes).clamp(family.pick(0, 8), MOST_BLOCK_BITS);
            space.take(family, &[block_bits + blocks]).map(|range| (range, family.bits() - block_bits))
        };
        // Spare bits for nodes and for a node's pods, from generous to none.
        let (range, mask) = take(1, 1).or_else(|_| take(0, 1)).or_else(|_| take(0, 0))?;
        layout.pods.push(range);
        layout.masks.push(mask);
        let generous = (service_bits + 1).clamp(family.pick(0, 16), MOST_SERVICE_BITS);
        layout.services.push(space.take(family, &[generous, service_bits])?);
    }
    Ok(layout)
}

pub fn plan_kind(needs: &Needs, mut space: Space) -> Result<Layout, Refusal> {
    space.avoid(KIND_NODES);
    plan(needs, space)
}

/// The controller manager's flag for each family, as `line` writes a name and a value.
fn mask_flags(layout: &Layout, line: fn(&str, u8) -> String) -> String {
    let name = |range: &Cidr| range.family().pick("node-cidr-mask-size-ipv4", "node-cidr-mask-size-ipv6");
    layout.pods.iter().zip(&layout.masks).map(|(range, &mask)| line(name(range), mask)).collect()
}

pub fn kubeadm(needs: &Needs, layout: &Layout) -> String {
    let (pods, services, dns) = (joined(&layout.pods, ","), joined(&layout.services, ","), layout.dns());
    let (flags, most) = (
        mask_flags(layout, |name, mask| format!("    - name: {name}\n      value: \"{mask}\"\n")),
        needs.pods_per_node,
    );
    format!(
        "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: {pods}
  serviceSubnet: {services}
controllerManager:
  extraArgs:
{flags}---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
maxPods: {most}
clusterDNS:
  - {dns}
"
    )
}

pub fn k3s(needs: &Needs, layout: &Layout) -> String {
    let (pods, services, dns) = (joined(&layout.pods, ","), joined(&layout.services, ","), layout.dns());
    let (flags, most) = (mask_flags(layout, |name, mask| format!("  - {name}={mask}\n")), needs.pods_per_node);
    format!(
        "\
cluster-cidr: {pods}
service-cidr: {services}
cluster-dns: {dns}
kube-controller-manager-arg:
{flags}kubelet-arg:
  - max-pods={most}
"
    )
}

/// A patch for `talosctl gen config --config-patch`.
pub fn talos(needs: &Needs, layout: &Layout) -> String {
    let (pods, services) = (joined(&layout.pods, "\n      - "), joined(&layout.services, "\n      - "));
    let (flags, most) = (mask_flags(layout, |name, mask| format!("      {name}: \"{mask}\"\n")), needs.pods_per_node);
    format!(
        "\
machine:
  kubelet:
    extraConfig:
      maxPods: {most}
cluster:
  network:
    podSubnets:
      - {pods}
    serviceSubnets:
      - {services}
  controllerManager:
    extraArgs:
{flags}"
    )
}

pub fn kind(needs: &Needs, layout: &Layout) -> String {
    let (pods, services) = (joined(&layout.pods, ","), joined(&layout.services, ","));
    let (flags, most) = (mask_flags(layout, |name, mask| format!("        {name}: \"{mask}\"\n")), needs.pods_per_node);
    let family = match needs.families[..] {
        [Family::V4] => "ipv4",
        [Family::V6] => "ipv6",
        _ => "dual",
    };
    format!(
        "\
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
networking:
  ipFamily: {family}
  podSubnet: {pods}
  serviceSubnet: {services}
kubeadmConfigPatches:
  - |
    kind: ClusterConfiguration
    controllerManager:
      extraArgs:
{flags}  - |
    kind: KubeletConfiguration
    maxPods: {most}
"
    )
}
