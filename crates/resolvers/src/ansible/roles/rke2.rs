//! The RKE2 roles.

use super::k3s::setup;
use super::{Recognised, Target, addons};
use crate::machine::{Content, Distribution};
use crate::text;
use netvet_base::jinja::printed;
use netvet_base::net::grammar;
use netvet_base::source::{Type, Value};
use netvet_deploy::inventory::groups::Duty;

/// Each key of the configuration file that `lablabs.rke2` has a variable for.
const KEYS: [(&str, &str); 10] = [
    ("cluster-cidr", "rke2_cluster_cidr"),
    ("service-cidr", "rke2_service_cidr"),
    ("cluster-domain", "rke2_cluster_domain"),
    ("cni", "rke2_cni"),
    ("disable", "rke2_disable"),
    ("disable-kube-proxy", "disable_kube_proxy"),
    ("kubelet-arg", "rke2_kubelet_arg"),
    ("kube-proxy-arg", "rke2_kube_proxy_arg"),
    ("kube-apiserver-arg", "rke2_kube_apiserver_args"),
    ("kube-controller-manager-arg", "rke2_kube_controller_manager_arg"),
];

/// Rancher's own playbook, which takes the configuration file in layers.
pub fn maps<'t>(host: &mut Target<'_, '_, 't>) -> Option<Recognised<'t>> {
    let names = ["rke2_config", "cluster_rke2_config", "group_rke2_config", "host_rke2_config"];
    let layers: Vec<Value<'t>> =
        names.iter().map(|name| host.get(name)).filter(|map| map.type_of() == Type::Map).collect();
    let mut setup = setup(host, Distribution::Rke2, layers.first()?, host.duty == Some(Duty::Agent), Vec::new());
    setup.files.extend(layers.into_iter().enumerate().map(|(index, map)| (index.to_string(), Content::Text(map))));
    Some(Recognised { setup: Some(setup), ..Recognised::default() })
}

/// `lablabs.rke2`.
pub fn variables<'t>(host: &mut Target<'_, '_, 't>) -> Option<Recognised<'t>> {
    let signs = ["rke2_cluster_cidr", "rke2_service_cidr", "rke2_ha_mode", "rke2_api_ip", "rke2_server_options"];
    let is_named = host.role == "lablabs.rke2";
    let sign = host.first_of(&signs).or_else(|| host.first_of(&["rke2_version", "rke2_token"]).filter(|_| is_named))?;
    let duty = host.get("rke2_type");
    let is_agent = duty.str() == "agent" || (duty.str() != "server" && host.duty == Some(Duty::Agent));
    let mut setup = setup(host, Distribution::Rke2, &sign, is_agent, Vec::new());
    let options = host.get(if is_agent { "rke2_agent_options" } else { "rke2_server_options" });
    let line = |option: &Value<'t>| {
        Content::Text(if option.type_of() == Type::Map { option.clone() } else { printed(option) })
    };
    setup.files.extend(options.each().iter().enumerate().map(|(index, option)| (format!("{index:04}"), line(option))));
    setup.files.insert(
        "variables".into(),
        Content::Text(Value::map(sign.place(), KEYS.map(|(key, name)| (key, host.get(name))))),
    );
    let endpoint = host.get("rke2_api_ip");
    setup.cluster = endpoint.str().into();

    let mut items = Vec::new();
    let uses_kube_vip = host.get("rke2_ha_mode_kubevip").is_on();
    if host.get("rke2_ha_mode").is_on() && (uses_kube_vip || !host.get("rke2_ha_mode_keepalived").is_off()) {
        let is_routed = uses_kube_vip && host.get("rke2_kubevip_arp_enable").is_off();
        items.extend(addons::virtual_ip(endpoint, is_routed).map(|item| ("rke2_api_ip", item)));
        let ranges = host.get("rke2_loadbalancer_ip_range");
        if uses_kube_vip && !host.get("rke2_kubevip_cloud_provider_enable").is_off() && ranges.is_set() {
            let ranges = if ranges.type_of() == Type::Map {
                ranges
            } else {
                Value::map(ranges.place(), [("range-global", text::trimmed(&ranges))])
            };
            items.push(("rke2_loadbalancer_ip_range", addons::kube_vip_pools(ranges)));
        }
    }
    let mut not_lists = ["rke2_cluster_cidr", "rke2_service_cidr"].map(|name| (name, host.get(name))).to_vec();
    not_lists.retain(|(_, value)| {
        is_named && !is_agent && value.type_of() == Type::String && grammar::range(value.str()).is_ok()
    });
    Some(Recognised { setup: Some(setup), items, not_lists, ..Recognised::default() })
}
