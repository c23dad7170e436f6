//! k3s and RKE2: `config.yaml`, whose keys are the command's flags, and the command itself.

mod checks;

use crate::formats::components::{Flags, api_server, controller_manager, kube_proxy, kubelet};
use crate::formats::prelude::*;
use netvet_base::net::endpoint;

pub const FORMAT: Format = Format { recognises, read };

const INSTALLER: &str = "k3s";
const NETWORK_KEYS: &[&str] =
    &["cluster-cidr", "service-cidr", "cluster-dns", "node-ip", "node-external-ip", "advertise-address"];
/// Keys that only a server's file has. Keys that start with `etcd-` or `datastore-` count too.
const SERVER_KEYS: &[&str] = &[
    "cluster-cidr",
    "service-cidr",
    "cluster-dns",
    "cluster-domain",
    "cluster-init",
    "advertise-address",
    "tls-san",
    "cni",
    "flannel-backend",
    "write-kubeconfig-mode",
    "disable",
    "disable-kube-proxy",
    "kube-apiserver-arg",
    "kube-controller-manager-arg",
    "kube-scheduler-arg",
];

fn recognises(doc: &Doc<'_>) -> bool {
    let has_own_key = doc.is_untyped_with(&[
        "cluster-cidr",
        "service-cidr",
        "cluster-init",
        "node-ip",
        "node-external-ip",
        "tls-san",
        "flannel-backend",
        "kubelet-arg",
        "write-kubeconfig-mode",
    ]);
    let is_in_its_folder =
        doc.path.contains("rancher/k3s/config.yaml") || doc.path.contains("rancher/rke2/config.yaml");
    let joins = doc.get("server").str().starts_with("http") && doc.is_untyped_with(&["token", "token-file"]);
    let is_for_server = joins
        && (doc.path.contains("k3s")
            || doc.path.contains("rke2")
            || doc.get("server").str().ends_with("443")
            || doc.get("server").str().ends_with(":9345"));
    has_own_key || is_for_server || (is_in_its_folder && doc.kind.is_empty() && doc.root.type_of() == Type::Map)
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let is_rke2 = doc.path.contains("rke2") || doc.has_any(&["cni"]) || doc.get("server").str().ends_with(":9345");
    let owner = if is_rke2 && !doc.path.contains("rancher/k3s/") { Component::Rke2 } else { Component::K3s };
    let mut no_key_is_lost = keys::check(doc.root, &[Section::open("", NETWORK_KEYS)], Validator::DROPPED, cx);
    // Other installers' names for the pod range.
    for key in doc
        .root
        .entries()
        .iter()
        .filter(|(name, _)| name.starts_with("pod-") && (name.ends_with("cidr") || name.ends_with("subnet")))
        .filter_map(|(_, value)| value.key_text())
    {
        let finding = cx.report(&LOST_KEY, &key.place(), format!("{key} is not a key here, so its value is lost"));
        finding.help("Did you mean `cluster-cidr`?");
        no_key_is_lost = false;
    }
    for key in NETWORK_KEYS {
        for item in doc.get(key).items() {
            cx.misread_ipv6(item, Validator::go(owner));
        }
    }
    let mut flags = Flags::from_field(doc.root);
    // A drop-in file adds to a configuration that is elsewhere.
    let is_drop_in = doc.path.contains(".yaml.d/");
    flags.is_whole = no_key_is_lost && !flags.is_open && !is_drop_in;
    read_settings(&flags, Some(doc.root), doc.path, owner, cx);
    if is_drop_in {
        cx.statement.part = Part::Member;
        for fact in &mut cx.plan.facts {
            match fact {
                Fact::List(list) => list.rank = Rank::Replacement,
                Fact::Domain(domain) if domain.rank == Rank::Declared => domain.rank = Rank::Replacement,
                _ => {}
            }
        }
    }
}

/// On a command line, a configuration file may still hold what is left out.
pub fn read_flags(flags: &Flags<'_>, owner: Component, cx: &mut Reader<'_>) {
    read_settings(flags, None, "", owner, cx);
}

fn read_settings(flags: &Flags<'_>, root: Option<Field<'_>>, path: &str, owner: Component, cx: &mut Reader<'_>) {
    let by = Validator::go(owner);
    let parts = flags.parts("node-ip");
    let (count, addresses) = (parts.len(), cx.addresses(parts, by));
    let place = flags.get("node-ip").map_or_else(|| flags.place.clone(), Text::place);
    let addresses = kubelet::usable_node_ips(addresses, &place, cx);
    let external = cx.addresses(flags.parts("node-external-ip"), by);
    let advertised = flags.get("advertise-address").and_then(|text| cx.address(text, by));
    let advertised = advertised.or_else(|| external.first().or(addresses.first()).cloned());
    let (first_family, knows_family) =
        (addresses.first().map(|address| Family::of(address.value)), addresses.len() == count);
    if knows_family && count > 0 {
        let name = flags.get("node-name").map_or(path, Text::as_str);
        cx.plan.state(Fact::Node(Node { complete: true, ..Node::new(name, Origin::File, place, addresses) }));
    }
    cx.plan.addresses(AddressRole::Endpoint, external);
    if flags.is_on("docker") {
        cx.plan.set_at(&flags.place, Rank::Declared, &[Setting::RunsDocker]);
    }
    kubelet::read_flags(&flags.nested("kubelet-arg"), cx);
    kube_proxy::read_flags(&flags.nested("kube-proxy-arg"), cx);

    cx.plan.set_at(&flags.place, Rank::Declared, &[Setting::ExemptsRangesFromProxy(true)]);

    let server = flags.get("server");
    if let Some(url) = server.filter(|&url| cx.is_known(url, by) && urls::is_bracketed(url, Validator::UNCHECKED, cx)) {
        cx.statement.refers_to = vec![server_at(endpoint::host(&url)), Handle::Beside { installer: INSTALLER }];
        cx.plan.amount(Quantity::JoiningNodes, Some(1), url.place());
        if checks::join_url(url, owner, cx) {
            urls::state_endpoint(checks::SERVER, url, cx);
        }
    }
    let has_server_key = SERVER_KEYS.iter().any(|key| flags.has(key))
        || flags.all().any(|(key, _)| key.starts_with("etcd-") || key.starts_with("datastore-"));
    // Such a file may be an agent's, which says nothing about the ranges.
    if !has_server_key && (server.is_some() || root.is_none()) {
        return;
    }
    cx.declare(Part::DeclaresPerNode, "");
    let server_names = ["node-ip", "node-external-ip", "node-name", "advertise-address", "tls-san"]
        .into_iter()
        .flat_map(|key| flags.parts(key));
    cx.statement.answers_to = server_names.map(|name| server_at(&name)).collect();
    cx.statement.answers_to.push(Handle::Beside { installer: INSTALLER });
    if has_server_key {
        api_server::advertise(advertised, cx);
    }
    read_server(flags, owner, cx);
    for (key, role, v4, v6) in [
        ("cluster-cidr", Role::Pods, Cidr::v4(10, 42, 0, 16), Cidr::v6(0xfd00, 0x42, 0, 56)),
        ("service-cidr", Role::Services, Cidr::v4(10, 43, 0, 16), Cidr::v6(0xfd00, 0x43, 0, 112)),
    ] {
        let default = [first_family.unwrap_or(Family::V4).pick(v4, v6)];
        let place = root.map(|root| root.get(key).place()).or(flags.get(key).map(Text::place));
        let mut list = cx.ranges(&flags.parts(key), place.unwrap_or_else(|| flags.place.clone()), role, by);
        require::one_per_family(&mut list, Validator::UNCHECKED, cx);
        if role == Role::Services {
            checks::room_for_dns(&list, flags, owner, cx);
        }
        match root {
            _ if flags.get(key).is_some() => cx.plan.state(Fact::List(list)),
            Some(root) if flags.is_whole => cx.plan.list_or(list, Key::new(owner, root, key), &default),
            None if flags.is_whole && !flags.has("config") => cx.plan.default_list(role, &default, owner, &flags.place),
            _ => {}
        }
    }
}

fn read_server(flags: &Flags<'_>, owner: Component, cx: &mut Reader<'_>) {
    let refuses = |check| Setting::Enforces(check, owner);
    cx.plan.set_at(
        &flags.place,
        Rank::Declared,
        &[refuses(Check::SameFamilies), refuses(Check::SameOnAllServers), Setting::DnsOffset(checks::DNS_OFFSET)],
    );
    checks::join_port(flags, owner, cx);
    checks::certificate_names(flags, cx);
    checks::cni(flags, owner, cx);
    api_server::node_ports(flags, Validator::go(owner), cx);
    let cni = flags.parts("cni").pop().or(flags.get("flannel-backend"));
    match cni.map_or("", Text::as_str) {
        "calico" => cx.plan.set_at(&flags.place, Rank::Declared, &[Setting::Ipam(Ipam::Cni)]),
        "none" => {}
        _ => cx.plan.set_at(&flags.place, Rank::Default, &[Setting::Ipam(Ipam::NodeBlocks)]),
    }
    let disabled = [flags.parts("disable"), flags.parts("disable+")].concat();
    if disabled.iter().any(|part| part.contains("servicelb") || part.is_unknown()) {
        cx.plan.set_at(&flags.place, Rank::Declared, &[Setting::ServesEveryService(owner, false)]);
    } else if flags.is_whole && !flags.has("config") {
        cx.plan.set_at(&flags.place, Rank::Default, &[Setting::ServesEveryService(owner, owner == Component::K3s)]);
    }
    if flags.is_on("disable-kube-proxy") {
        cx.plan.set_at(&flags.place, Rank::Declared, &[Setting::RunsKubeProxy(false)]);
    }
    let dns = cx.addresses(flags.parts("cluster-dns"), Validator::go(owner));
    cx.plan.addresses(AddressRole::DnsService, dns);
    cx.plan.written_domain(flags.get("cluster-domain"), Rank::Declared);
    if flags.is_whole && !flags.has("config") {
        cx.plan.domain(Some(USUAL_DOMAIN), Rank::Default, flags.place.clone());
    }
    if flags.is_whole {
        cx.plan.usual_masks(&flags.place, Rank::Default);
    }
    api_server::read_flags(&flags.nested("kube-apiserver-arg"), cx);
    controller_manager::read_flags(&flags.nested("kube-controller-manager-arg"), cx);
}

fn server_at(host: &str) -> Handle {
    Handle::Name { installer: INSTALLER, name: host.to_ascii_lowercase() }
}
