//! Cluster API's `Cluster`, and the objects that count its machines. The webhook parses each block and nothing more,
//! so the other faults here are admitted, and fail on the machines.

use super::kubeadm;
use crate::formats::prelude::*;
use netvet_base::net::{endpoint, name};

pub const FORMAT: Format = Format {
    recognises: |doc| doc.is(GROUP, "Cluster") || doc.is(GROUP, "MachineDeployment"),
    read: |doc, cx| if doc.kind == "Cluster" { read(doc, cx) } else { machines(doc, cx) },
};

const GROUP: &str = "cluster.x-k8s.io";
pub const BY: Validator = Validator::go(Component::ClusterApi);

const KEYS: &[Section] = &[
    Section::open("spec", &["clusterNetwork", "controlPlaneEndpoint"]),
    Section::closed("spec.clusterNetwork", &["pods", "services", "serviceDomain", "apiServerPort"]),
    Section::closed("spec.clusterNetwork.pods", &["cidrBlocks"]),
    Section::closed("spec.clusterNetwork.services", &["cidrBlocks"]),
];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (spec, is_v1beta2) = (doc.get("spec"), !doc.version.starts_with("v1alpha") && doc.version != "v1beta1");
    let (network, control_plane) = (spec.get("clusterNetwork"), spec.get("controlPlaneRef"));
    cx.declare(Part::DeclaresWorkload, doc.name);
    let handle = |to: Field<'_>| Handle::object(to.get("kind").str(), doc.namespace(), to.get("name").str());
    cx.statement.answers_to = vec![
        Handle::object("Cluster", doc.namespace(), doc.name),
        handle(control_plane),
        handle(spec.get("infrastructureRef")),
    ];
    cx.plan.set(spec, &[Setting::DelegatesRanges(true)]);
    cx.plan.version(spec.get("topology.version").str(), Rank::Declared);
    cx.plan.usual_masks(&spec.place(), Rank::Guess);
    // A managed control plane may put pods in the nodes' own network.
    if control_plane.get("kind").str().contains("Managed") {
        cx.plan.set_default(control_plane, &[Setting::PodsShareNodeNetwork(true), Setting::Ipam(Ipam::Cni)]);
    }

    let no_key_is_lost = keys::check(doc.root, KEYS, Validator::DROPPED, cx);
    for field in [network, spec.get("controlPlaneEndpoint")] {
        if is_v1beta2 && field.type_of() == Type::Map && field.entries().is_empty() {
            cx.reject(BY, &INVALID_VALUE, field, "this may be left out, but may not be empty");
        }
    }
    let [pods, mut services] = [("pods", Role::Pods), ("services", Role::Services)]
        .map(|(key, role)| blocks(network.get(key), role, is_v1beta2, cx));
    // Other control planes have defaults of their own.
    if control_plane.get("kind").str() == "KubeadmControlPlane" {
        for range in services.ranges.iter() {
            kubeadm::check_service_size(range, Validator::DROPPED, cx);
        }
        services.complete &= no_key_is_lost || !services.ranges.is_empty();
        cx.plan.list_or(pods, Key::unwritable(Component::Kubeadm, network.get("pods.cidrBlocks")), &[]);
        cx.plan.list_or(
            services,
            Key::list(Component::Kubeadm, spec, "clusterNetwork.services.cidrBlocks"),
            &[kubeadm::DEFAULT_SERVICES],
        );
    } else {
        for list in [pods, services].into_iter().filter(|list| !list.ranges.is_empty()) {
            cx.plan.state(Fact::List(list));
        }
    }

    check_length(network.get("serviceDomain"), 1, 253, cx);
    cx.plan.written_domain(network.get("serviceDomain").text(), Rank::Declared);
    for port in [network.get("apiServerPort"), spec.get("controlPlaneEndpoint.port")] {
        if is_v1beta2 {
            cx.port(port, 1, BY)
        } else {
            cx.integer(port, BY);
        }
    }
    control_plane_endpoint(spec.get("controlPlaneEndpoint"), is_v1beta2, cx);
}

fn blocks(ranges: Field<'_>, role: Role, is_v1beta2: bool, cx: &mut Reader<'_>) -> RangeList {
    let (field, mark) = (ranges.get("cidrBlocks"), cx.mark());
    if ranges.is_set() {
        require::field(ranges, "cidrBlocks", BY, cx);
    }
    let mut list = cx.listed_ranges(field, role, BY);
    if !cx.has_error_since(mark) {
        for item in field.items().into_iter().filter(|item| !item.is_templated()) {
            check_length(item, 1, 43, cx);
        }
    }
    if field.type_of() == Type::List
        && !(usize::from(is_v1beta2)..=100).contains(&field.items().len())
        && !field.is_in_partial()
    {
        cx.reject(BY, &INVALID_VALUE, field, "the list must have from 1 to 100 blocks");
    } else {
        require::one_per_family(&mut list, Validator::UNCHECKED, cx);
    }
    list.complete &= !(list.ranges.is_empty() && cx.has_error_since(mark));
    list
}

/// Cluster API adds the brackets and the port itself, so the host must be bare.
fn control_plane_endpoint(field: Field<'_>, is_v1beta2: bool, cx: &mut Reader<'_>) {
    let Some(host) = check_length(field.get("host"), usize::from(is_v1beta2), 512, cx).filter(|host| !host.is_empty())
    else {
        return;
    };
    let address = urls::host_address(host, cx);
    if address.is_none() && !name::is_dns_name(&host.trim_end_matches('.').to_ascii_lowercase()) {
        let message = format!("{host} is not a bare host: brackets and the port are added when the endpoint is built");
        let finding = cx.refuse(Validator::UNCHECKED, &INVALID_ENDPOINT, &host.place(), message);
        if let Some(bare) = Some(endpoint::host(&host)).filter(|bare| bare.len() < host.len() && !bare.is_empty()) {
            finding.replace(bare, false);
        }
        return;
    }
    cx.plan.address(AddressRole::ApiEndpoint, address);
    let value = if field.get("port").is_set() {
        endpoint::join_host_port(&host, field.get("port").str())
    } else {
        host.as_str().into()
    };
    cx.plan.state(Fact::Endpoint(Endpoint {
        name: "controlPlaneEndpoint",
        value,
        host: None,
        place: Some(host.place()),
    }));
}

/// The schema's check of a string. Returns it if it is known and passes.
pub fn check_length<'t>(field: Field<'t>, least: usize, most: usize, cx: &mut Reader<'_>) -> Option<Text<'t>> {
    let text = cx.string(field, BY).filter(|&text| cx.is_known(text, BY))?;
    let fits = (least..=most).contains(&text.chars().count());
    if !fits {
        cx.reject(BY, &INVALID_VALUE, field, &format!("this must be from {least} to {most} characters long"));
    }
    fits.then_some(text)
}

fn machines(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let replicas = doc.get("spec.replicas");
    cx.plan.amount(Quantity::Nodes, replicas.int(), replicas.place());
    cx.statement.part = Part::OfWorkload;
    cx.statement.refers_to.push(Handle::object("Cluster", doc.namespace(), doc.get("spec.clusterName").str()));
}

/// Any object can name its workload cluster in a label, as Nodes do in an annotation.
pub fn follow_label(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    const NAME: &str = "cluster.x-k8s.io/cluster-name";
    let (labels, annotations) = (doc.get("metadata.labels"), doc.get("metadata.annotations"));
    if cx.statement.declares() {
        return;
    }
    let Some(name) = labels.key(NAME).or(annotations.key(NAME)).text() else { return };
    let namespace = annotations.key("cluster.x-k8s.io/cluster-namespace").text().map_or(doc.namespace(), Text::as_str);
    // A labelled Service or Pod fronts the workload cluster, but lives in the management cluster.
    if doc.kind == "Node" || doc.group.ends_with(GROUP) || !matches!(doc.group, "" | "apps") || doc.kind == "ConfigMap"
    {
        cx.statement.refers_to.push(Handle::object("Cluster", namespace, &name));
        cx.statement.is_labelled = true;
    }
}
