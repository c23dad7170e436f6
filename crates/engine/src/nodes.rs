//! The small operations, each of which answers as one component would.

use super::Error;
use netvet_base::net::{self, grammar};
use netvet_checks::node::addresses::{NodeAddress, NodeIp, narrowed};
use netvet_checks::node::cloud::{self, Action, Instance};
use netvet_checks::node::{Reason, volume};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct NodeAddressesArgs {
    #[serde(rename = "nodeIP")]
    node_ip: Option<String>,
    /// The cloud's list.
    addresses: Vec<NodeAddress>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NodeAddressesResult {
    addresses: Vec<NodeAddress>,
}

pub fn node_addresses(args: NodeAddressesArgs) -> Result<NodeAddressesResult, Error> {
    let node_ip = NodeIp::from_flag(args.node_ip.as_deref().unwrap_or(""))?;
    Ok(NodeAddressesResult { addresses: narrowed(args.addresses, node_ip.named())? })
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct NodeIpArgs {
    #[serde(rename = "nodeIP")]
    node_ip: Option<String>,
    hostname: Option<String>,
    /// The hostname's addresses. netvet resolves nothing itself.
    resolved: Option<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NodeIpResult {
    #[serde(rename = "nodeIP")]
    node_ip: String,
    default_nameserver: &'static str,
}

pub fn node_ip(args: NodeIpArgs) -> Result<NodeIpResult, Error> {
    let node_ip = NodeIp::from_flag(args.node_ip.as_deref().unwrap_or(""))?;
    let parse = |text: &String| {
        grammar::lenient(text).ok_or_else(|| Error::bad_arguments(format!("`{text}` in `resolved` is not an address")))
    };
    let resolved: Vec<_> = args.resolved.iter().flatten().map(parse).collect::<Result<_, _>>()?;
    let chosen = node_ip.choose(args.hostname.as_deref().unwrap_or(""), &resolved)?;
    Ok(NodeIpResult {
        node_ip: chosen.to_string(),
        default_nameserver: node_ip.preferred_family().pick("127.0.0.1", "::1"),
    })
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ReconcileNodeArgs {
    #[cfg_attr(feature = "typescript", ts(type = "KubernetesObject"))]
    node: Value,
    /// `null` only if the cloud says that there is no such machine, and never for a failed lookup: it deletes nodes.
    // Naming the function makes the key required, so that leaving it out is not taken for `null`.
    #[serde(deserialize_with = "Option::deserialize")]
    instance: Option<Instance>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ReconcileNodeResult {
    action: Action,
    /// The Node afterwards, unless it is deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "KubernetesObject"))]
    node: Option<Value>,
    reason: Reason,
}

pub fn reconcile_node(ReconcileNodeArgs { node, instance }: ReconcileNodeArgs) -> Result<ReconcileNodeResult, Error> {
    let mut node = object_of_kind(node, "Node")?;
    let (action, reason) = cloud::reconcile(&mut node, instance.as_ref())?;
    Ok(ReconcileNodeResult { action, node: (action != Action::Delete).then_some(node), reason })
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct VolumeAffinityArgs {
    #[cfg_attr(feature = "typescript", ts(type = "KubernetesObject"))]
    volume: Value,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct VolumeAffinityResult {
    #[cfg_attr(feature = "typescript", ts(type = "KubernetesObject"))]
    volume: Value,
}

pub fn volume_affinity(args: VolumeAffinityArgs) -> Result<VolumeAffinityResult, Error> {
    let mut volume = object_of_kind(args.volume, "PersistentVolume")?;
    volume::add_affinity(&mut volume)?;
    Ok(VolumeAffinityResult { volume })
}

/// Clients drop `kind` from the items of a list, so it may be absent.
fn object_of_kind(object: Value, kind: &str) -> Result<Value, Error> {
    let is_of_kind = object.is_object() && object["kind"].as_str().is_none_or(|own| own == kind);
    if is_of_kind { Ok(object) } else { Err(Error::bad_arguments(format!("the object is not a {kind}"))) }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct IpwrapArgs {
    #[cfg_attr(feature = "typescript", ts(type = "string | string[]"))]
    value: Value,
}

pub fn ipwrap(IpwrapArgs { value }: IpwrapArgs) -> Result<Value, Error> {
    let wrap = |value| match value {
        Value::String(text) => Value::String(net::ipwrap(&text)),
        other => other,
    };
    match value {
        Value::Array(items) => Ok(items.into_iter().map(wrap).collect()),
        Value::String(_) => Ok(wrap(value)),
        _ => Err(Error::bad_arguments(format!("`value` is a string or a list, not {value}"))),
    }
}
