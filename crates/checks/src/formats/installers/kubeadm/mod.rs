//! kubeadm: `ClusterConfiguration`, `InitConfiguration` and `JoinConfiguration`, and `kubeadm init` with flags.
//! Its verdict is that of `kubeadm config validate`.

mod endpoints;
mod networking;
mod validator;

pub use networking::{DEFAULT_SERVICES, check_service_size};

use crate::formats::components::{Flags, api_server, controller_manager, etcd, kubelet};
use crate::formats::prelude::*;
use netvet_base::finding::Minor;
use validator::BY;

pub const FORMAT: Format = Format {
    recognises: |doc| {
        doc.group == "kubeadm.k8s.io"
            && matches!(doc.kind, "ClusterConfiguration" | "InitConfiguration" | "JoinConfiguration")
    },
    read,
};

/// The last release that reads each of the older API versions.
const LAST_READERS: [(&str, Minor); 2] = [("v1beta2", 26), ("v1beta3", 36)];

/// How any cluster works that kubeadm sets up.
pub const PROFILE: &[Setting] = &[
    Setting::DnsOffset(10),
    Setting::PodRangeOrder(PodRangeOrder::AsWritten),
    Setting::PublishesPodRange(true),
    Setting::WarnsOf(Check::DnsAtOffset, Component::Kubeadm),
    Setting::WarnsOf(Check::ProxyRangeIsPods, Component::Kubeadm),
];

/// Cluster API holds the same configuration, under a schema of its own.
#[derive(Clone, Copy)]
pub struct Schema {
    /// Who refuses a value of the wrong type.
    pub types: Validator,
    /// Extra arguments are a list of `{name, value}`, and not a map.
    pub has_argument_lists: bool,
}

const CLUSTER_KEYS: &[Section] = &[
    Section::open("", &["networking", "controlPlaneEndpoint"]),
    Section::closed("networking", &["podSubnet", "serviceSubnet", "dnsDomain"]),
    Section::open("apiServer", &["certSANs"]),
];
const INIT_KEYS: &[Section] =
    &[Section::open("", &["localAPIEndpoint"]), Section::closed("localAPIEndpoint", &["advertiseAddress", "bindPort"])];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let schema = Schema { types: BY, has_argument_lists: !matches!(doc.version, "v1beta1" | "v1beta2" | "v1beta3") };
    check_api_version(doc, cx);
    match doc.kind {
        "ClusterConfiguration" => {
            let name = doc.get("clusterName").str();
            cx.declare(Part::Declares, name);
            // Every cluster that is given no name has this one.
            if !["", "kubernetes"].contains(&name) {
                cx.statement.answers_to.push(Handle::Name { installer: "kubeadm", name: name.into() });
            }
            cx.plan.version(doc.get("kubernetesVersion").str(), Rank::Declared);
            let no_key_is_lost = keys::check(doc.root, CLUSTER_KEYS, BY, cx);
            let controller_flags = read_cluster(doc.root, schema, cx);
            networking::read(doc.root, &controller_flags, no_key_is_lost, cx);
        }
        "InitConfiguration" => {
            keys::check(doc.root, INIT_KEYS, BY, cx);
            for misplaced in ["networking", "controlPlaneEndpoint"]
                .iter()
                .filter_map(|key| Some(doc.get(key)).filter(|field| field.is_set())?.key_text())
            {
                cx.refuse(
                    BY,
                    &LOST_KEY,
                    &misplaced.place(),
                    format!("{misplaced} belongs in the ClusterConfiguration"),
                );
            }
            read_node(doc.root, "localAPIEndpoint", schema, cx);
        }
        _ => {
            read_node(doc.root, "controlPlane.localAPIEndpoint", schema, cx);
            cx.plan.amount(Quantity::JoiningNodes, Some(1), doc.get("kind").place());
            let token = doc.get("discovery.bootstrapToken");
            if token.is_set() {
                require::field(token, "apiServerEndpoint", BY, cx);
            }
        }
    }
}

fn check_api_version(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let Some(&(_, last)) = LAST_READERS.iter().find(|(version, _)| *version == doc.version) else { return };
    cx.plan.state(Fact::Version(last, Rank::Guess));
    let message = format!("kubeadm does not read {} after 1.{last}", doc.version);
    let finding = cx.reject(BY, &API_VERSION, doc.get("apiVersion"), &message).versions(last + 1..Minor::MAX);
    finding.help(&format!("Run `kubeadm config migrate` with kubeadm 1.{last}."));
}

/// All of a cluster configuration but `networking`. Returns the controller manager's extra flags.
pub fn read_cluster<'t>(config: Field<'t>, schema: Schema, cx: &mut Reader<'_>) -> Flags<'t> {
    cx.plan.set(config, PROFILE);
    if let Some(text) = cx.word(config.get("controlPlaneEndpoint"), schema.types) {
        endpoints::control_plane(text, cx);
    }
    for (path, is_lowered) in
        [("apiServer.certSANs", true), ("etcd.local.serverCertSANs", false), ("etcd.local.peerCertSANs", false)]
    {
        for name in cx.strings(config.get(path), schema.types) {
            endpoints::certificate_name(name, is_lowered, cx);
        }
    }
    let etcd = config.get("etcd.external");
    let needs_tls = ["caFile", "certFile", "keyFile"].iter().any(|key| !etcd.get(key).is_blank());
    for key in ["endpoints", "httpEndpoints"] {
        for url in cx.strings(etcd.get(key), schema.types) {
            endpoints::etcd(url, needs_tls && key == "endpoints", cx);
        }
    }

    api_server::read_flags(&extra_flags(config.get("apiServer.extraArgs"), schema, cx), cx);
    let variables = config.get("apiServer.extraEnvs").items();
    let variables: Vec<_> = variables
        .iter()
        .filter_map(|variable| Some((variable.get("name").str(), variable.get("value").text()?)))
        .collect();
    proxy::read_environment(&variables, ProxyUser::Machine, cx);
    etcd::read_flags(&extra_flags(config.get("etcd.local.extraArgs"), schema, cx), cx);
    let flags = extra_flags(config.get("controllerManager.extraArgs"), schema, cx);
    controller_manager::read_flags(&flags, cx);
    if !flags.is_open {
        cx.plan.usual_masks(&config.place(), Rank::Default);
    }
    flags
}

/// An init or join configuration, whose API server's address is at `local_endpoint`.
pub fn read_node(config: Field<'_>, local_endpoint: &str, schema: Schema, cx: &mut Reader<'_>) {
    let local = config.get(local_endpoint);
    let advertised = cx.word(local.get("advertiseAddress"), schema.types).and_then(|text| cx.address(text, BY));
    api_server::advertise(advertised, cx);
    if cx.integer(local.get("bindPort"), schema.types).is_some() {
        cx.port(local.get("bindPort"), 0, BY);
    }
    let flags = extra_flags(config.get("nodeRegistration.kubeletExtraArgs"), schema, cx);
    let addresses = kubelet::read_node_flags(&flags, cx);
    let socket = config.get("nodeRegistration.criSocket");
    if socket.str().contains("docker") {
        cx.plan.set(socket, &[Setting::RunsDocker]);
    }
    let name = config.get("nodeRegistration.name");
    cx.plan.node(
        name.str(),
        if name.is_blank() || name.is_unknown() { Origin::Setting } else { Origin::File },
        addresses,
    );
    if let Some(text) = cx
        .string(config.get("discovery.bootstrapToken.apiServerEndpoint"), schema.types)
        .filter(|text| !text.is_empty() && !text.is_unknown())
    {
        endpoints::discovery(text, cx);
    }
    if config.get("skipPhases").items().iter().any(|phase| phase.str() == "addon/kube-proxy") {
        cx.plan.set(config, &[Setting::RunsKubeProxy(false)]);
    }
}

fn extra_flags<'t>(field: Field<'t>, schema: Schema, cx: &mut Reader<'_>) -> Flags<'t> {
    let wanted = if schema.has_argument_lists { Type::List } else { Type::Map };
    if field.is_set() && cx.expect(field, wanted, schema.types) {
        let values = field
            .items()
            .into_iter()
            .map(|item| item.get("value"))
            .chain(field.entries().into_iter().map(|(_, value)| value));
        // Most arguments are no business of netvet's, so only their type is looked at.
        for value in values.filter(|value| value.type_of() != Type::String) {
            cx.expect(value, Type::String, schema.types);
        }
    }
    Flags::from_field(field)
}

/// `kubeadm init` on a command line.
pub fn read_flags(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    if flags.has("config") {
        return;
    }
    cx.declare(Part::Declares, "");
    cx.plan.set_at(&flags.place, Rank::Declared, PROFILE);
    cx.plan.version(flags.get("kubernetes-version").map_or("", Text::as_str), Rank::Declared);
    cx.plan.usual_masks(&flags.place, Rank::Default);
    let advertised = flags.get("apiserver-advertise-address").and_then(|text| cx.address(text, BY));
    api_server::advertise(advertised, cx);
    if let Some(text) = flags.get("control-plane-endpoint").filter(|&text| cx.is_known(text, BY)) {
        endpoints::control_plane(text, cx);
    }
    if flags.parts("skip-phases").iter().any(|phase| phase.as_str() == "addon/kube-proxy") {
        cx.plan.set_at(&flags.place, Rank::Declared, &[Setting::RunsKubeProxy(false)]);
    }
    networking::read_flags(flags, cx);
}
