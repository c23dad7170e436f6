//! The URLs that Kubespray builds for etcd and the API server, and the user's overrides of them.

use super::scope::Scope;
use super::{CONTROL_PLANE, NODES, addresses};
use crate::formats::prelude::*;
use netvet_base::net::{endpoint, grammar};
use netvet_base::source::jinja::{self, Kind, Node};
use netvet_base::source::quoted;
use netvet_deploy::inventory::Inventory;

const ETCD_URLS: [&str; 4] = ["etcd_peer_url", "etcd_client_url", "etcd_events_peer_url", "etcd_events_client_url"];
const BIND_ADDRESS: &str = "kube_apiserver_bind_address";
/// Each is evaluated for every host, so their number is bounded.
const MOST_OVERRIDES: usize = 256;

pub fn read(of_cluster: &Scope<'_>, cx: &mut Reader<'_>) {
    let inventory = of_cluster.inventory;
    let mut overrides = literal_values(inventory, cx);
    if let Some(address) = of_cluster.get("loadbalancer_apiserver.address") {
        load_balancer(address, cx);
    }
    // In an INI file it is a Python dictionary, which reads as YAML.
    if let Some(literal) = of_cluster
        .get("loadbalancer_apiserver")
        .filter(|field| field.str().starts_with('{') && !field.str().contains("{{"))
    {
        cx.embedded(literal, &mut |balancer, cx| load_balancer(balancer.get("address"), cx));
    }
    if let Some(names) = of_cluster.get("supplementary_addresses_in_ssl_keys") {
        for name in names.items() {
            cx.misread_ipv6(name, Validator::UNCHECKED);
        }
    }
    if inventory.hosts.is_empty() {
        api_server_url(of_cluster, true, cx);
    }

    let (mut etcd_lists, mut first_url) = ([Vec::new(), Vec::new()], None);
    for host in &inventory.hosts {
        let scope = of_cluster.of(host);
        overrides.retain(|name| !is_unbracketed(&scope, name, cx));
        if inventory.is_in(host, &["etcd"]) {
            let count = if scope.switch("etcd_events_cluster_setup", None) == Some(true) { 4 } else { 2 };
            for name in ETCD_URLS[..count].iter() {
                state(&scope, name, scope.value(name), cx);
            }
            etcd_lists[0].push(scope.value("etcd_client_url"));
            etcd_lists[1].push(
                scope
                    .value("etcd_member_name")
                    .or(Some(format!("etcd{}", etcd_lists[0].len())))
                    .zip(scope.value("etcd_peer_url"))
                    .map(|(member, url)| member + "=" + &url),
            );
        }
        if inventory.is_in(host, NODES) {
            let is_control_plane = inventory.is_in(host, CONTROL_PLANE);
            let url = api_server_url(&scope, is_control_plane, cx);
            state(&scope, "kube_apiserver_endpoint", url, cx);
            if is_control_plane {
                first_url
                    .get_or_insert_with(|| scope.evaluate("https://{{main_access_ip|ipwrap}}:{{kube_apiserver_port}}"));
            }
        }
    }

    let whole = of_cluster.without_host();
    for (name, urls) in ["etcd_access_addresses", "etcd_peer_addresses"].into_iter().zip(etcd_lists) {
        let built = urls
            .into_iter()
            .collect::<Option<Vec<String>>>()
            .filter(|urls| !urls.is_empty())
            .map(|urls| urls.join(","));
        state(&whole, name, if whole.get(name).is_some() { whole.value(name) } else { built }, cx);
    }
    let name = "kube_apiserver_global_endpoint";
    state(&whole, name, whole.value(name).or_else(|| load_balancer_url(&whole)).or(first_url.flatten()), cx);
}

fn state(scope: &Scope<'_>, name: &'static str, value: Option<String>, cx: &mut Reader<'_>) {
    if let Some(value) = value {
        let host = scope.host_name().map(String::from);
        cx.plan.state(Fact::Endpoint(Endpoint { name, value, host, place: scope.written(name).map(Field::place) }));
    }
}

/// Checks every variable that is a URL or an unquoted address, and returns the names of URLs that hold Jinja.
fn literal_values<'t>(inventory: &Inventory<'t>, cx: &mut Reader<'_>) -> Vec<&'t str> {
    let mut overrides = Vec::new();
    for (name, value) in inventory.layers.iter().flat_map(|layer| layer.entries()) {
        for text in value.each().into_iter().filter_map(Field::text) {
            let is_url = text.contains("://") || name.ends_with("_endpoint") || name.ends_with("_url");
            if !text.is_unknown() {
                addresses::is_base_60(text.field(), cx);
                if is_url {
                    for url in text.parts(b',') {
                        urls::is_bracketed(url.part(without_member(url.as_str())), Validator::UNCHECKED, cx);
                    }
                }
            } else if is_url && text.contains("{{") && !overrides.contains(&name) {
                if overrides.len() < MOST_OVERRIDES {
                    overrides.push(name);
                } else {
                    let message =
                        format!("`{name}` was not checked: the inventory has over {MOST_OVERRIDES} such URLs");
                    cx.report(&UNCHECKED_VALUE, &text.place(), message).severity(Severity::Warning);
                }
            }
        }
    }
    overrides
}

/// The URL of `member=URL`.
fn without_member(part: &str) -> &str {
    part.split_once('=').filter(|(member, _)| !member.contains('/')).map_or(part, |(_, url)| url)
}

/// Reports an override that gives this host an IPv6 address with no brackets.
fn is_unbracketed(scope: &Scope<'_>, name: &str, cx: &mut Reader<'_>) -> bool {
    let Some((text, value)) =
        scope.written(name).and_then(Field::text).filter(|text| text.is_unknown()).zip(scope.value(name))
    else {
        return false;
    };
    if !value.split(',').any(|url| endpoint::unbracketed(endpoint::authority(without_member(url))).is_some()) {
        return false;
    }
    let finding = cx.report(
        &UNBRACKETED_IPV6,
        &text.place(),
        format!(
            "for {} this gives {}, where the IPv6 address needs brackets",
            scope.host_name().unwrap_or(""),
            quoted(&value)
        ),
    );
    let gives_ipv6 = |code: &&str| {
        let value = scope.evaluate(&["{{", code, "}}"].concat());
        value.is_some_and(|value| !value.starts_with('[') && grammar::lenient(&value).is_some_and(|ip| ip.is_ipv6()))
    };
    if let [variable] = filterable(text.as_str()).filter(gives_ipv6).collect::<Vec<_>>()[..] {
        // On a host's line of an INI file, a space would end the value.
        let filter = if text.contains(' ') { " | ansible.utils.ipwrap" } else { "|ansible.utils.ipwrap" };
        finding.edit(
            format!("Put {variable} through ipwrap"),
            text.part(variable).place(),
            [variable, filter].concat(),
            true,
        );
    }
    true
}

/// The expressions that a template prints, where a filter at the end would take the whole value.
fn filterable(template: &str) -> impl Iterator<Item = &str> {
    jinja::template(template, false).into_iter().filter_map(|node| match node {
        Node::Output(printed) if matches!(printed.kind, Kind::Name | Kind::Index(_) | Kind::Call(_)) => {
            Some(&template[printed.span])
        }
        _ => None,
    })
}

fn load_balancer(address: Field<'_>, cx: &mut Reader<'_>) {
    let host = cx.word(address, Validator::UNCHECKED);
    let address = host.and_then(|host| urls::host_address(host, cx));
    cx.plan.address(AddressRole::ApiEndpoint, address);
}

fn load_balancer_url(scope: &Scope<'_>) -> Option<String> {
    scope.evaluate(
        "https://{{loadbalancer_apiserver.address|ipwrap}}:{{loadbalancer_apiserver.port|d(kube_apiserver_port)}}",
    )
}

fn api_server_url(scope: &Scope<'_>, is_control_plane: bool, cx: &mut Reader<'_>) -> Option<String> {
    if scope.get("kube_apiserver_endpoint").is_some() {
        return scope.value("kube_apiserver_endpoint");
    } else if scope.get("loadbalancer_apiserver").is_some() {
        return load_balancer_url(scope);
    } else if !is_control_plane {
        return scope.evaluate("https://localhost:{{loadbalancer_apiserver_port}}");
    }
    // The template means to turn the wildcard into loopback, and replaces every `::`.
    let bound = scope.value(BIND_ADDRESS)?;
    let url = format!(
        "https://{}:{}",
        netvet_base::net::ipwrap(&bound.replace("::", "127.0.0.1")),
        scope.value("kube_apiserver_port")?
    );
    if let Some(field) = scope.get(BIND_ADDRESS)
        && bound != "::"
        && bound.contains("::")
    {
        let message = "Kubespray replaces the `::` in this address with 127.0.0.1, which garbles the API server's URL";
        cx.report(&INVALID_ENDPOINT, &field.place(), message.into())
            .help("Bind to \"::\", or write the address out with no `::`.");
    }
    Some(url)
}
