//! The kubelet's `--node-ip`, and the addresses that a Node ends up reporting.

use super::Refusal;
use netvet_base::net::{Family, IpAddr, grammar, space};
use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct NodeAddress {
    #[serde(rename = "type")]
    pub kind: String,
    pub address: String,
}

/// What the flag says: nothing, a preferred family, one address or a dual-stack pair.
pub struct NodeIp(Vec<IpAddr>);

impl NodeIp {
    /// As the kubelet reads its flag: parts are trimmed, and one that is no address is dropped.
    pub fn from_flag(flag: &str) -> Result<NodeIp, Refusal> {
        let node_ip = NodeIp::new(flag.split(',').filter_map(|part| grammar::lenient(part.trim())).collect())?;
        match node_ip.named().iter().find_map(|&address| unusable(address)) {
            Some(refusal) => Err(refusal),
            None => Ok(node_ip),
        }
    }

    /// As the cloud controller reads the provided-node-ip annotation: every part must be an address.
    pub fn from_annotation(annotation: &str) -> Result<NodeIp, Refusal> {
        let addresses: Option<Vec<IpAddr>> = annotation.split(',').map(grammar::lenient).collect();
        NodeIp::new(addresses.ok_or_else(|| Refusal(format!("the node IP annotation `{annotation}` is malformed")))?)
    }

    pub fn new(addresses: Vec<IpAddr>) -> Result<NodeIp, Refusal> {
        match addresses[..] {
            [] | [_] => Ok(NodeIp(addresses)),
            [a, b] if a.is_unspecified() || b.is_unspecified() => {
                Err(Refusal("a pair of node IPs may not hold 0.0.0.0 or ::".into()))
            }
            [a, b] if Family::of(a) != Family::of(b) => Ok(NodeIp(addresses)),
            _ => Err(Refusal("a node IP is one address, or one IPv4 and one IPv6 address".into())),
        }
    }

    /// The addresses that it names. `0.0.0.0` and `::` name none.
    pub fn named(&self) -> &[IpAddr] {
        if self.0.first().is_some_and(IpAddr::is_unspecified) { &[] } else { &self.0 }
    }

    pub fn all(&self) -> &[IpAddr] {
        &self.0
    }

    pub fn preferred_family(&self) -> Family {
        self.0.first().map_or(Family::V4, |&first| Family::of(first))
    }

    /// The kubelet's choice without a cloud provider.
    pub fn choose(&self, hostname: &str, resolved: &[IpAddr]) -> Result<IpAddr, Refusal> {
        let usable = || resolved.iter().copied().filter(|&address| unusable(address).is_none());
        (self.named().first().copied())
            .or_else(|| grammar::lenient(hostname))
            .or_else(|| usable().find(|&address| Family::of(address) == self.preferred_family()))
            .or_else(|| usable().next())
            .ok_or_else(|| {
                Refusal("no usable address is given, so the kubelet would take that of the default route".into())
            })
    }
}

pub fn unusable(address: IpAddr) -> Option<Refusal> {
    space::unusable_for_node(address).map(|kind| Refusal(format!("node address {address} is {kind}")))
}

/// The cloud's list with the entries for `node_ips` first, and without the other entries of their types.
pub fn narrowed(listed: Vec<NodeAddress>, node_ips: &[IpAddr]) -> Result<Vec<NodeAddress>, Refusal> {
    let mut kept: Vec<NodeAddress> = Vec::new();
    for &node_ip in node_ips {
        let before = kept.len();
        kept.extend(listed.iter().filter(|entry| grammar::lenient(&entry.address) == Some(node_ip)).cloned());
        if kept.len() == before {
            return Err(Refusal(format!("the cloud lists no address {node_ip} for this node")));
        }
    }
    let matched = kept.len();
    for entry in listed {
        if !kept[..matched].iter().any(|first| first.kind == entry.kind) {
            kept.push(entry);
        }
    }
    Ok(kept)
}
