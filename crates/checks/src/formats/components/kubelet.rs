//! The kubelet: `KubeletConfiguration`, and its flags.

use super::flags::Flags;
use crate::formats::prelude::*;
use crate::node::addresses::{NodeIp, unusable};

pub const FORMAT: Format = Format {
    recognises: |doc| doc.is("kubelet.config.k8s.io", "KubeletConfiguration"),
    read: |doc, cx| read_config(doc.root, cx),
};

const BY: Validator = Validator::lenient(Component::Kubelet);

pub fn read_config(config: Field<'_>, cx: &mut Reader<'_>) {
    keys::check(
        config,
        &[Section::open("", &["clusterDNS", "podCIDR", "address", "healthzBindAddress"])],
        Validator::DROPPED,
        cx,
    );
    // The kubelet logs and drops an entry that is no address.
    let servers = cx.strings(config.get("clusterDNS"), BY);
    let servers = cx.addresses(servers, Validator::DROPPED);
    cx.plan.addresses(AddressRole::KubeletDns, servers);
    cx.plan.written_domain(config.get("clusterDomain").text(), Rank::Repeated);
    for key in ["port", "readOnlyPort", "healthzPort"] {
        cx.port(config.get(key), 0, BY);
    }
    let field = config.get("maxPods");
    match cx.integer(field, BY) {
        Some(..0) => {
            cx.reject(BY, &INVALID_VALUE, field, "`maxPods` may not be negative");
        }
        None if field.is_templated() => {
            cx.plan.state(Fact::PodLimit(PodLimit {
                value: None,
                place: field.place(),
                block_mask: None,
                refuser: None,
            }));
        }
        max_pods => cx.plan.pod_limit(max_pods.filter(|&pods| pods > 0), field.place()),
    }
}

pub fn read_flags(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    let addresses = read_node_flags(flags, cx);
    cx.plan.node("", Origin::Setting, addresses);
}

/// Reads the flags, and returns the addresses that `--node-ip` names.
pub fn read_node_flags(flags: &Flags<'_>, cx: &mut Reader<'_>) -> Vec<Located> {
    let servers = cx.addresses(flags.parts("cluster-dns"), Validator::DROPPED);
    cx.plan.addresses(AddressRole::KubeletDns, servers);
    cx.plan.written_domain(flags.get("cluster-domain"), Rank::Repeated);
    if let Some((max_pods, place)) = flags.number("max-pods", BY, cx) {
        cx.plan.pod_limit(max_pods, place);
    }
    let Some(text) = flags.get("node-ip") else { return Vec::new() };
    let addresses = cx.addresses(text.parts(b',').into_iter().map(Text::trimmed).collect(), Validator::DROPPED);
    usable_node_ips(addresses, &text.place(), cx)
}

/// The addresses, if the kubelet takes them as its node IP and they name more than a family.
pub fn usable_node_ips(addresses: Vec<Located>, place: &Place, cx: &mut Reader<'_>) -> Vec<Located> {
    match NodeIp::new(addresses.iter().map(|address| address.value).collect()) {
        Err(refusal) => {
            cx.refuse(BY, &INVALID_NODE_IP, place, refusal.0);
        }
        Ok(node_ip) if node_ip.named().is_empty() => {}
        Ok(_) => match addresses.iter().find_map(|address| Some((unusable(address.value)?, &address.place))) {
            Some((refusal, place)) => {
                cx.refuse(BY, &UNUSABLE_ADDRESS, place, refusal.0);
            }
            None => return addresses,
        },
    }
    Vec::new()
}
