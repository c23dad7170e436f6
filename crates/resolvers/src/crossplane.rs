//! Crossplane's managed resources. Upbound's providers are Terraform's behind a Kubernetes API, so each becomes the
//! Terraform resource that it stands for: keys in snake case, and a reference for each `…Ref` and `…Selector`.
//!
//! They make a deployment of their own, since the cluster that stores them is not the one that they describe.

use crate::cloud_values::{derived, id_of};
use netvet_base::limits::{self, Exceeded};
use netvet_base::source::{Cause, Key, Type, Value};
use netvet_deploy::cloud::{Mode, Resource};
use netvet_deploy::{Body, Deployment, Document, Item, Repository, Resolution};
use std::collections::{BTreeMap, HashMap};

pub const TOOL: &str = "Crossplane";
const DOMAIN: &str = ".upbound.io/";

/// The start of the API group, the kind, and Terraform's type.
const TYPES: &[(&str, &str, &str)] = &[
    ("ec2.aws", "VPC", "aws_vpc"),
    ("ec2.aws", "VPCIPv4CidrBlockAssociation", "aws_vpc_ipv4_cidr_block_association"),
    ("ec2.aws", "Subnet", "aws_subnet"),
    ("ec2.aws", "VPCPeeringConnection", "aws_vpc_peering_connection"),
    ("ec2.aws", "RouteTable", "aws_route_table"),
    ("ec2.aws", "Route", "aws_route"),
    ("ec2.aws", "SecurityGroup", "aws_security_group"),
    ("ec2.aws", "SecurityGroupRule", "aws_security_group_rule"),
    ("eks.aws", "Addon", "aws_eks_addon"),
    ("eks.aws", "Cluster", "aws_eks_cluster"),
    ("eks.aws", "NodeGroup", "aws_eks_node_group"),
    ("compute.gcp", "Network", "google_compute_network"),
    ("compute.gcp", "Subnetwork", "google_compute_subnetwork"),
    ("compute.gcp", "NetworkPeering", "google_compute_network_peering"),
    ("compute.gcp", "Firewall", "google_compute_firewall"),
    ("compute.gcp", "Route", "google_compute_route"),
    ("container.gcp", "Cluster", "google_container_cluster"),
    ("container.gcp", "NodePool", "google_container_node_pool"),
    ("network.azure", "VirtualNetwork", "azurerm_virtual_network"),
    ("network.azure", "Subnet", "azurerm_subnet"),
    ("network.azure", "VirtualNetworkPeering", "azurerm_virtual_network_peering"),
    ("network.azure", "SecurityGroup", "azurerm_network_security_group"),
    ("network.azure", "SecurityRule", "azurerm_network_security_rule"),
    ("network.azure", "RouteTable", "azurerm_route_table"),
    ("network.azure", "Route", "azurerm_route"),
    ("containerservice.azure", "KubernetesCluster", "azurerm_kubernetes_cluster"),
    ("containerservice.azure", "KubernetesClusterNodePool", "azurerm_kubernetes_cluster_node_pool"),
];

/// The kind that each referring field names.
const TARGETS: &[(&str, &[&str])] = &[
    ("VPC", &["vpcId", "peerVpcId"]),
    ("Subnet", &["subnetId", "vnetSubnetId", "podSubnetId"]),
    ("RouteTable", &["routeTableId"]),
    ("SecurityGroup", &["securityGroupId", "sourceSecurityGroupId"]),
    ("TransitGateway", &["transitGatewayId"]),
    ("VPCPeeringConnection", &["vpcPeeringConnectionId"]),
    ("Cluster", &["cluster", "clusterName"]),
    ("Network", &["network", "peerNetwork"]),
    ("Subnetwork", &["subnetwork"]),
    ("VirtualNetwork", &["virtualNetworkName", "remoteVirtualNetworkId"]),
    ("KubernetesCluster", &["kubernetesClusterId"]),
];

/// The files that hold a managed resource.
pub fn files(repository: &Repository<'_>) -> Vec<usize> {
    let mut files = repository.mentioning(DOMAIN);
    files.retain(|&file| repository.documents(file).iter().any(|document| type_of(&document.value).is_some()));
    files
}

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let files = files(repository);
    if files.is_empty() {
        return Ok(());
    }
    let is_managed = |document: &Document<'_>| type_of(&document.value).is_some();
    let mut sets = Vec::new();
    for deployment in &resolution.deployments {
        let managed: Vec<_> = deployment.items.iter().filter_map(Item::as_object).filter(is_managed).collect();
        sets.push((deployment.file, deployment.target.clone(), managed));
    }
    let mut folders: BTreeMap<&str, Vec<Document<'t>>> = BTreeMap::new();
    for file in files {
        if resolution.is_claimed(file) || repository.classification(file).is_called_a_patch {
            continue;
        }
        let documents = repository.documents(file);
        folders
            .entry(repository.folder(file))
            .or_default()
            .extend(documents.iter().filter(|it| is_managed(it)).cloned());
        if documents.iter().all(is_managed) && repository.parsed(file).errors.is_empty() {
            resolution.claim(file);
        }
    }
    for documents in folders.into_values() {
        sets.extend(applied_together(repository, documents).into_iter().map(|set| (set[0].file, None, set)));
    }
    for (position, (file, target, set)) in sets.into_iter().enumerate().filter(|(_, (.., set))| !set.is_empty()) {
        let scope = format!("{TOOL}:{position}");
        let items = set.iter().filter_map(|document| item(document, &set, &scope)).collect();
        resolution.deployments.push(Deployment { target, ..Deployment::new(TOOL, file, items) });
    }
    Ok(())
}

/// A folder's files go together, unless they are versions of one another or for different environments.
fn applied_together<'t>(repository: &Repository<'t>, documents: Vec<Document<'t>>) -> Vec<Vec<Document<'t>>> {
    let mut files_by_address = HashMap::new();
    let stages = |document: &Document<'_>| &repository.classification(document.file).stages;
    let are_alternatives = documents.iter().any(|document| {
        let earlier = files_by_address.insert(address(&document.value), document.file);
        earlier.is_some_and(|earlier| earlier != document.file) || stages(document) != stages(&documents[0])
    });
    documents.chunk_by(|a, b| !are_alternatives || a.file == b.file).map(<[_]>::to_vec).collect()
}

/// One that is only observed, or that a cluster has filled in, says nothing of what is asked for.
fn type_of(object: &Value<'_>) -> Option<&'static str> {
    let (group, _) = object.str_at("apiVersion").split_once(DOMAIN)?;
    let is_it = |(start, kind, _): &&(&str, &str, &str)| {
        *start == group.strip_suffix(".m").unwrap_or(group) && *kind == object.str_at("kind")
    };
    let policies = object.get("spec.managementPolicies").items();
    let is_created = policies.is_empty() || policies.iter().any(|policy| matches!(policy.str(), "*" | "Create"));
    let is_asked_for =
        is_created && object.get("spec.forProvider").is_set() && !object.get("status.atProvider").is_set();
    TYPES.iter().find(is_it).map(|&(.., type_name)| type_name).filter(|_| is_asked_for)
}

fn address(object: &Value<'_>) -> String {
    address_of(object, object.str_at("kind"), object.str_at("metadata.name"))
}

/// A reference stays within its provider and its namespace.
fn address_of(from: &Value<'_>, kind: &str, name: &str) -> String {
    let is_namespaced = from.str_at("apiVersion").contains(".m.upbound.io/");
    let namespace = if is_namespaced { from.str_at("metadata.namespace") } else { "" };
    let cloud = from.str_at("apiVersion").split('.').nth(1).unwrap_or("");
    let parts: Vec<&str> = [cloud, kind, namespace, name].into_iter().filter(|part| !part.is_empty()).collect();
    parts.join("/")
}

fn item<'t>(document: &Document<'t>, set: &[Document<'t>], scope: &str) -> Option<Item<'t>> {
    let object = &document.value;
    let mut settings = object.get("spec.initProvider");
    settings.merge(&object.get("spec.forProvider"));
    let mut properties = translated(&settings, object, set);
    let external = object.get("metadata.annotations").key("crossplane.io/external-name");
    if !properties.key("name").is_set() {
        properties.set(&["name"], if external.is_set() { external } else { object.get("metadata.name") });
    }
    if let Some(why) = object.partial() {
        properties.mark_partial(why);
    }
    let resource = Resource {
        mode: Mode::Managed,
        type_name: type_of(object)?.into(),
        address: address(object),
        scope: scope.into(),
        properties,
        is_uncertain: object.is_partial() || object.get("metadata.name").is_unknown(),
        place: object.get("metadata.name").place(),
    };
    Some(Item::in_document(Body::Resource(resource), document.file, document.index))
}

fn translated<'t>(value: &Value<'t>, object: &Value<'t>, set: &[Document<'t>]) -> Value<'t> {
    match value.type_of() {
        Type::List => Value::list(value.place(), value.items().iter().map(|item| translated(item, object, set))),
        Type::Map => {
            let mut entries: BTreeMap<String, Value<'t>> = BTreeMap::new();
            for (key, part) in value.entries() {
                match referred(&key, &part, object, set) {
                    // A value that is written beats its reference.
                    Some((key, ids)) => {
                        entries.entry(key).or_insert(ids);
                    }
                    None => {
                        entries.insert(snake_case(&key), translated(&part, object, set));
                    }
                }
            }
            Value::map(value.place(), entries.iter().map(|(key, part)| (Key::from(key.as_str()), part.clone())))
        }
        _ => value.clone(),
    }
}

/// Terraform's key and its value, if this key refers to other resources.
fn referred<'t>(key: &str, value: &Value<'t>, object: &Value<'t>, set: &[Document<'t>]) -> Option<(String, Value<'t>)> {
    let field = ["Refs", "Ref", "Selector"].iter().find_map(|ending| key.strip_suffix(ending))?;
    let &(kind, _) = TARGETS.iter().find(|(_, fields)| fields.contains(&field))?;
    let place = value.place();
    let names: Vec<Value<'t>> = if key.ends_with("Selector") {
        selected(kind, value, object, set)
    } else {
        value.each().iter().map(|reference| reference.key("name")).collect()
    };
    let id = |name: &Value<'t>| match name.is_set() && !name.is_unknown() {
        true => id_of(&address_of(object, kind, name.str()), &place),
        false => derived(Cause::RunTime, &place),
    };
    Some(match &names[..] {
        // A selector may also match what is out of sight.
        _ if field == "subnetId" && key.ends_with("Selector") => {
            ("subnet_ids".into(), Value::list(place.clone(), names.iter().chain([&Value::default()]).map(id)))
        }
        _ if field == "subnetId" => ("subnet_ids".into(), Value::list(place.clone(), names.iter().map(id))),
        [only] => (snake_case(field), id(only)),
        _ => (snake_case(field), id(&Value::default())),
    })
}

/// The names of those in sight that have all of a selector's labels.
fn selected<'t>(kind: &str, selector: &Value<'t>, object: &Value<'t>, set: &[Document<'t>]) -> Vec<Value<'t>> {
    if set.len() > limits::SELECTED_RESOURCES {
        return Vec::new();
    }
    let labels = selector.key("matchLabels").entries();
    let is_selected = |other: &&Value<'t>| {
        other.str_at("kind") == kind
            && address(other) == address_of(object, kind, other.str_at("metadata.name"))
            && !labels.is_empty()
            && labels.iter().all(|(key, value)| other.get("metadata.labels").key(key).str() == value.str())
    };
    set.iter().map(|document| &document.value).filter(is_selected).map(|other| other.get("metadata.name")).collect()
}

fn snake_case(key: &str) -> String {
    let mut snake = String::new();
    for letter in key.chars() {
        if letter.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
