//! The small operations, each of which answers as one component would.

use super::{Error, decode};
use crate::compact::CollectVec;
use crate::json::{Json, record};
use crate::net::{self, grammar};
use crate::node::addresses::{NodeAddress, NodeIp, narrowed};
use crate::node::cloud::{self, Action, Instance};
use crate::node::{Reason, volume};

record! {
    impl Decode for struct NodeAddressesArgs {
        node_ip as "nodeIP": Option<String>,
        /// The cloud's list.
        addresses: Vec<NodeAddress>,
    }
}

record! {
    impl Encode for struct NodeAddressesResult {
        addresses: Vec<NodeAddress>,
    }
}

pub fn node_addresses(args: NodeAddressesArgs) -> Result<NodeAddressesResult, Error> {
    let node_ip = NodeIp::from_flag(args.node_ip.as_deref().unwrap_or(""))?;
    Ok(NodeAddressesResult { addresses: narrowed(args.addresses, node_ip.named())? })
}

record! {
    impl Decode for struct NodeIpArgs {
        node_ip as "nodeIP": Option<String>,
        hostname: Option<String>,
        /// The hostname's addresses. netvet resolves nothing itself.
        resolved: Option<Vec<String>>,
    }
}

record! {
    impl Encode for struct NodeIpResult {
        node_ip as "nodeIP": String,
        default_nameserver as "defaultNameserver": &'static str,
    }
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

record! {
    impl Decode for struct ReconcileNodeArgs {
        node: Json = "KubernetesObject",
        /// `null` only if the cloud says that there is no such machine, and never for a failed lookup: it deletes nodes.
        instance: Json = "Instance | null",
    }
}

record! {
    impl Encode for struct ReconcileNodeResult {
        action: Action,
        /// The Node afterwards, unless it is deleted.
        node: Option<Json> = "KubernetesObject",
        reason: Reason,
    }
}

pub fn reconcile_node(ReconcileNodeArgs { node, instance }: ReconcileNodeArgs) -> Result<ReconcileNodeResult, Error> {
    let instance: Option<Instance> = decode(instance)?;
    let mut node = object_of_kind(node, "Node")?;
    let (action, reason) = cloud::reconcile(&mut node, instance.as_ref())?;
    Ok(ReconcileNodeResult { action, node: (action != Action::Delete).then_some(node), reason })
}

record! {
    impl Decode for struct VolumeAffinityArgs {
        volume: Json = "KubernetesObject",
    }
}

record! {
    impl Encode for struct VolumeAffinityResult {
        volume: Json = "KubernetesObject",
    }
}

pub fn volume_affinity(args: VolumeAffinityArgs) -> Result<VolumeAffinityResult, Error> {
    let mut volume = object_of_kind(args.volume, "PersistentVolume")?;
    volume::add_affinity(&mut volume)?;
    Ok(VolumeAffinityResult { volume })
}

/// Clients drop `kind` from the items of a list, so it may be absent.
fn object_of_kind(object: Json, kind: &str) -> Result<Json, Error> {
    let is_of_kind = object.is_object() && object.at(&["kind"]).as_str().is_none_or(|own| own == kind);
    if is_of_kind { Ok(object) } else { Err(Error::bad_arguments(format!("the object is not a {kind}"))) }
}

record! {
    impl Decode for struct IpwrapArgs {
        value: Json = "string | string[]",
    }
}

pub fn ipwrap(args: IpwrapArgs) -> Result<Json, Error> {
    let wrap = |value: &Json| value.as_str().map(|text| Json::String(net::ipwrap(text)));
    match &args.value {
        Json::Array(items) => {
            Ok(Json::Array(items.iter().map(|item| wrap(item).unwrap_or_else(|| item.clone())).collect_vec()))
        }
        value => wrap(value).ok_or_else(|| Error::bad_arguments("`value` is a string or a list")),
    }
}
