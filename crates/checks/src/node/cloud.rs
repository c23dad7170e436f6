//! The cloud node controller and the cloud node lifecycle controller, as one step on a Node's current state.

use super::addresses::{NodeAddress, NodeIp, narrowed};
use super::object::{list, set, text};
use super::{Reason, Refusal};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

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

/// The cloud's record of a machine.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Instance {
    #[serde(rename = "providerID")]
    provider_id: Option<String>,
    instance_type: Option<String>,
    zone: Option<String>,
    region: Option<String>,
    addresses: Option<Vec<NodeAddress>>,
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, string>"))]
    additional_labels: Option<Map<String, Value>>,
    shutdown: Option<bool>,
    /// The node has no network until the provider has made its routes, as with older providers.
    needs_routes: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Initialize,
    Update,
    None,
    Delete,
}

/// Changes `node` as the controllers would. `instance` is `None` only if the cloud says that there is no such machine.
pub fn reconcile(node: &mut Value, instance: Option<&Instance>) -> Result<(Action, Reason), Refusal> {
    let outcome = |action, code, message: &str| Ok((action, Reason { code, message: message.into() }));
    let is_ready = list(node, CONDITIONS).iter().any(|c| text(&c["type"]) == "Ready" && text(&c["status"]) == "True");
    let Some(instance) = instance else {
        if is_ready {
            return outcome(Action::None, "ready-without-instance", "the instance is not found, but the node is Ready");
        }
        return outcome(Action::Delete, "instance-not-found", "the node is not Ready, and its instance is not found");
    };
    if has_taint(node, UNINITIALIZED) {
        initialize(node, instance)?;
        // The controllers would come round to it next, so one step leaves nothing for a second.
        update(node, instance, is_ready);
        return outcome(Action::Initialize, "uninitialized", "the node has the uninitialized taint");
    }
    let before = node.clone();
    update(node, instance, is_ready);
    if *node == before {
        return outcome(Action::None, "up-to-date", "the node agrees with its instance");
    }
    outcome(Action::Update, "out-of-date", "the node's addresses, labels or shutdown taint were out of date")
}

fn initialize(node: &mut Value, instance: &Instance) -> Result<(), Refusal> {
    if text(&node["spec"]["providerID"]).is_empty() {
        let id = instance.provider_id.as_deref().filter(|id| !id.is_empty());
        let id = id.ok_or_else(|| Refusal("neither the node nor its instance has a provider ID".into()))?;
        set(node, &["spec", "providerID"], id);
    }
    if let Some(node_ip) = provided_node_ip(node)? {
        narrowed(instance.addresses.clone().unwrap_or_default(), node_ip.all())?;
    }
    if let Some(addresses) = new_addresses(node, instance)? {
        set(node, ADDRESSES, addresses);
    }
    remove_taint(node, UNINITIALIZED);
    for (keys, value) in [(INSTANCE_TYPE, &instance.instance_type), (ZONE, &instance.zone), (REGION, &instance.region)]
    {
        if let Some(value) = value.as_deref().filter(|value| !value.is_empty()) {
            for key in keys {
                set(node, &["metadata", "labels", key], value);
            }
        }
    }
    for (key, value) in instance.additional_labels.iter().flatten() {
        if !is_kubernetes_key(key) && node["metadata"]["labels"][key].is_null() {
            set(node, &["metadata", "labels", key], value.clone());
        }
    }
    let has_condition = list(node, CONDITIONS).iter().any(|condition| text(&condition["type"]) == "NetworkUnavailable");
    if instance.needs_routes == Some(true) && !has_condition {
        append(node, CONDITIONS, json!({ "type": "NetworkUnavailable", "status": "True", "reason": "NoRouteCreated" }));
    }
    Ok(())
}

fn update(node: &mut Value, instance: &Instance, is_ready: bool) {
    for [stable, beta] in [ZONE, REGION, INSTANCE_TYPE] {
        let value = node["metadata"]["labels"][beta].clone();
        if !value.is_null() {
            set(node, &["metadata", "labels", stable], value);
        }
    }
    if is_ready {
        remove_taint(node, SHUTDOWN);
    } else if instance.shutdown == Some(true) && !has_taint(node, SHUTDOWN) {
        append(node, TAINTS, json!({ "key": SHUTDOWN, "effect": "NoSchedule" }));
    }
    // On a node that is already initialised, a faulty annotation only leaves the addresses as they are.
    if let Ok(Some(addresses)) = new_addresses(node, instance) {
        set(node, ADDRESSES, addresses);
    }
}

fn provided_node_ip(node: &Value) -> Result<Option<NodeIp>, Refusal> {
    node["metadata"]["annotations"][PROVIDED_NODE_IP].as_str().map(NodeIp::from_annotation).transpose()
}

/// `None` if the controller would leave the addresses as they are.
fn new_addresses(node: &Value, instance: &Instance) -> Result<Option<Value>, Refusal> {
    let Some(mut new) = instance.addresses.clone().filter(|addresses| !addresses.is_empty()) else { return Ok(None) };
    let current = list(node, ADDRESSES);
    let of_type = |kind: &str, entry: &&Value| text(&entry["type"]) == kind;
    if !new.iter().any(|entry| entry.kind == "Hostname") {
        let hostnames = current.iter().filter(|entry| of_type("Hostname", entry));
        new.extend(
            hostnames.map(|entry| NodeAddress { kind: "Hostname".into(), address: text(&entry["address"]).into() }),
        );
    }
    if let Some(node_ip) = provided_node_ip(node)? {
        new = narrowed(new, node_ip.all())?;
    }
    // The controller remembers one address a type, so a new order alone is no change to it.
    let last_of =
        |kind: &str| current.iter().rfind(|entry| of_type(kind, entry)).map_or("", |last| text(&last["address"]));
    let is_same = new
        .iter()
        .zip(current)
        .all(|(entry, listed)| text(&listed["type"]) == entry.kind && text(&listed["address"]) == entry.address);
    let differs =
        new.len() != current.len() || (!is_same && new.iter().any(|entry| last_of(&entry.kind) != entry.address));
    Ok(differs.then(|| json!(new)))
}

fn is_kubernetes_key(key: &str) -> bool {
    let domain = format!(".{}", key.split_once('/').map_or("", |(prefix, _)| prefix));
    domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io")
}

fn has_taint(node: &Value, key: &str) -> bool {
    list(node, TAINTS).iter().any(|taint| text(&taint["key"]) == key)
}

fn remove_taint(node: &mut Value, key: &str) {
    if has_taint(node, key) {
        let others: Vec<Value> =
            list(node, TAINTS).iter().filter(|taint| text(&taint["key"]) != key).cloned().collect();
        set(node, TAINTS, others);
    }
}

fn append(node: &mut Value, path: &[&str], item: Value) {
    let items: Vec<Value> = list(node, path).iter().cloned().chain([item]).collect();
    set(node, path, items);
}
