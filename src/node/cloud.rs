//! The cloud node controller and the cloud node lifecycle controller, as one step on a Node's current state.

use super::addresses::{NodeAddress, NodeIp, narrowed};
use super::{Reason, Refusal};
use crate::compact::CollectVec;
use crate::json::{Encode, Json, keywords, record};

pub const UNINITIALIZED: &str = "node.cloudprovider.kubernetes.io/uninitialized";
const SHUTDOWN: &str = "node.cloudprovider.kubernetes.io/shutdown";
pub const PROVIDED_NODE_IP: &str = "alpha.kubernetes.io/provided-node-ip";

/// A label's stable key, and its beta twin.
pub const ZONE: [&str; 2] = ["topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone"];
pub const REGION: [&str; 2] = ["topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"];
const INSTANCE_TYPE: [&str; 2] = ["node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"];

const TAINTS: &[&str] = &["spec", "taints"];
const ADDRESSES: &[&str] = &["status", "addresses"];
const CONDITIONS: &[&str] = &["status", "conditions"];

record! {
    /// The cloud's record of a machine.
    impl Decode for struct Instance {
        provider_id as "providerID": Option<String>,
        instance_type as "instanceType": Option<String>,
        zone: Option<String>,
        region: Option<String>,
        addresses: Option<Vec<NodeAddress>>,
        additional_labels as "additionalLabels": Option<Json> = "Record<string, string>",
        shutdown: Option<bool>,
        /// The node has no network until the provider has made its routes, as with older providers.
        needs_routes as "needsRoutes": Option<bool>,
    }
}

keywords! {
    enum Action {
        Initialize = "initialize",
        Update = "update",
        None = "none",
        Delete = "delete",
    }
}

/// Changes `node` as the controllers would. `instance` is `None` only if the cloud says that there is no such machine.
pub fn reconcile(node: &mut Json, instance: Option<&Instance>) -> Result<(Action, Reason), Refusal> {
    let outcome = |action, code, message: &str| Ok((action, Reason { code, message: message.into() }));
    let is_ready = node.list(CONDITIONS).iter().any(|c| c.text(&["type"]) == "Ready" && c.text(&["status"]) == "True");
    let Some(instance) = instance else {
        return match is_ready {
            true => outcome(Action::None, "ready-without-instance", "the instance is not found, but the node is Ready"),
            false => {
                outcome(Action::Delete, "instance-not-found", "the node is not Ready, and its instance is not found")
            }
        };
    };
    if has_taint(node, UNINITIALIZED) {
        initialize(node, instance)?;
        // The controllers would come round to it next, so one step leaves nothing for a second.
        update(node, instance, is_ready);
        return outcome(Action::Initialize, "uninitialized", "the node has the uninitialized taint");
    }
    let before = node.clone();
    update(node, instance, is_ready);
    match *node == before {
        true => outcome(Action::None, "up-to-date", "the node agrees with its instance"),
        false => {
            outcome(Action::Update, "out-of-date", "the node's addresses, labels or shutdown taint were out of date")
        }
    }
}

fn initialize(node: &mut Json, instance: &Instance) -> Result<(), Refusal> {
    if node.text(&["spec", "providerID"]).is_empty() {
        let id = instance.provider_id.as_deref().filter(|id| !id.is_empty());
        let id = id.ok_or_else(|| Refusal("neither the node nor its instance has a provider ID".into()))?;
        node.set(&["spec", "providerID"], id.encode());
    }
    if let Some(node_ip) = provided_node_ip(node)? {
        narrowed(instance.addresses.clone().unwrap_or_default(), node_ip.all())?;
    }
    set_addresses(node, instance)?;
    remove_taint(node, UNINITIALIZED);
    for (keys, value) in [(INSTANCE_TYPE, &instance.instance_type), (ZONE, &instance.zone), (REGION, &instance.region)]
    {
        if let Some(value) = value.as_deref().filter(|value| !value.is_empty()) {
            keys.iter().for_each(|key| node.set(&["metadata", "labels", key], value.encode()));
        }
    }
    for (key, value) in instance.additional_labels.as_ref().map_or(&[][..], Json::entries) {
        if !is_kubernetes_key(key) && node.at(&["metadata", "labels", key]).is_null() {
            node.set(&["metadata", "labels", key], value.clone());
        }
    }
    let has_condition = node.list(CONDITIONS).iter().any(|condition| condition.text(&["type"]) == "NetworkUnavailable");
    if instance.needs_routes == Some(true) && !has_condition {
        append(
            node,
            CONDITIONS,
            Json::of_strings(&[("type", "NetworkUnavailable"), ("status", "True"), ("reason", "NoRouteCreated")]),
        );
    }
    Ok(())
}

fn update(node: &mut Json, instance: &Instance, is_ready: bool) {
    for [stable, beta] in [ZONE, REGION, INSTANCE_TYPE] {
        let value = node.at(&["metadata", "labels", beta]).clone();
        if !value.is_null() {
            node.set(&["metadata", "labels", stable], value);
        }
    }
    if is_ready {
        remove_taint(node, SHUTDOWN);
    } else if instance.shutdown == Some(true) && !has_taint(node, SHUTDOWN) {
        append(node, TAINTS, Json::of_strings(&[("key", SHUTDOWN), ("effect", "NoSchedule")]));
    }
    // On a node that is already initialised, a faulty annotation only leaves the addresses as they are.
    _ = set_addresses(node, instance);
}

fn provided_node_ip(node: &Json) -> Result<Option<NodeIp>, Refusal> {
    node.at(&["metadata", "annotations", PROVIDED_NODE_IP]).as_str().map(NodeIp::from_annotation).transpose()
}

fn set_addresses(node: &mut Json, instance: &Instance) -> Result<(), Refusal> {
    let Some(mut new) = instance.addresses.clone().filter(|addresses| !addresses.is_empty()) else { return Ok(()) };
    let current = node.list(ADDRESSES);
    let of_type = |kind: &str, entry: &&Json| entry.text(&["type"]) == kind;
    if !new.iter().any(|entry| entry.kind == "Hostname") {
        let own = current.iter().filter(|entry| of_type("Hostname", entry));
        new.extend(own.map(|entry| NodeAddress { kind: "Hostname".into(), address: entry.text(&["address"]).into() }));
    }
    if let Some(node_ip) = provided_node_ip(node)? {
        new = narrowed(new, node_ip.all())?;
    }
    // The controller remembers one address a type, so a new order alone is no change to it.
    let last_of =
        |kind: &str| current.iter().rfind(|entry| of_type(kind, entry)).map_or("", |last| last.text(&["address"]));
    let is_same = new
        .iter()
        .zip(current)
        .all(|(entry, own)| own.text(&["type"]) == entry.kind && own.text(&["address"]) == entry.address);
    if new.len() != current.len() || (!is_same && new.iter().any(|entry| last_of(&entry.kind) != entry.address)) {
        node.set(ADDRESSES, new.encode());
    }
    Ok(())
}

fn is_kubernetes_key(key: &str) -> bool {
    let domain = format!(".{}", key.split_once('/').map_or("", |(prefix, _)| prefix));
    domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io")
}

fn has_taint(node: &Json, key: &str) -> bool {
    node.list(TAINTS).iter().any(|taint| taint.text(&["key"]) == key)
}

fn remove_taint(node: &mut Json, key: &str) {
    if has_taint(node, key) {
        let others = node.list(TAINTS).iter().filter(|taint| taint.text(&["key"]) != key).cloned().collect_vec();
        node.set(TAINTS, Json::Array(others));
    }
}

fn append(node: &mut Json, path: &[&str], item: Json) {
    let items = node.list(path).iter().cloned().chain([item]).collect_vec();
    node.set(path, Json::Array(items));
}
