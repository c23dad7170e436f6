//! The k3s roles.

use super::{Recognised, Target, addons};
use crate::machine::{Content, Distribution, Launch, Setup};
use netvet_base::source::{Type, Value};
use netvet_deploy::inventory::groups::Duty;

/// `xanmanning.k3s`, whose `k3s_server` and `k3s_agent` are the configuration file.
pub fn maps<'t>(host: &mut Target<'_, '_, 't>) -> Option<Recognised<'t>> {
    let (server, agent) = (host.get("k3s_server"), host.get("k3s_agent"));
    let maps = [server.clone(), agent.clone()].into_iter().find(|map| map.type_of() == Type::Map);
    let sign = maps.or_else(|| host.first_of(&["k3s_release_version"]))?;
    let is_control_node = host.get("k3s_control_node");
    let is_agent = !is_control_node.is_on() && (is_control_node.is_off() || host.duty == Some(Duty::Agent));
    let mut setup = setup(host, Distribution::K3s, &sign, is_agent, Vec::new());
    for (name, map) in
        [("0", server), ("1", agent)].into_iter().skip(usize::from(is_agent)).filter(|(_, map)| map.is_set())
    {
        setup.files.insert(name.into(), Content::Text(map));
    }
    setup.cluster = host.get("k3s_registration_address").str().into();
    Some(Recognised { setup: Some(setup), ..Recognised::default() })
}

/// k3s-ansible and its forks, which take flags.
pub fn arguments<'t>(host: &mut Target<'_, '_, 't>) -> Option<Recognised<'t>> {
    host.first_of(&["k3s_version"])?;
    let sign = host.first_of(&["extra_server_args", "server_config_yaml", "apiserver_endpoint", "api_endpoint"])?;
    let is_agent = host.duty == Some(Duty::Agent);
    let (flags, file) =
        if is_agent { ("extra_agent_args", "agent_config_yaml") } else { ("extra_server_args", "server_config_yaml") };
    let (flags, file) = (host.get(flags), host.get(file));
    let words = if flags.is_set() { host.shell.split(&flags) } else { Vec::new() };
    let mut setup = setup(host, Distribution::K3s, &sign, is_agent, words);
    if file.is_set() {
        setup.files.insert(String::new(), Content::Text(file));
    }
    setup.cluster = host.first_of(&["apiserver_endpoint", "api_endpoint"]).unwrap_or_default().str().into();

    let mut items = Vec::new();
    if host.get("kube_vip_tag_version").is_set() {
        let is_routed = host.get("kube_vip_bgp").is_on();
        items.extend(
            addons::virtual_ip(host.get("apiserver_endpoint"), is_routed).map(|item| ("apiserver_endpoint", item)),
        );
    }
    let (of_kube_vip, of_metallb) = (host.get("kube_vip_lb_ip_range"), host.get("metal_lb_ip_range"));
    let is_cilium_bgp = host.get("cilium_iface").is_set() && host.get("cilium_bgp").is_on();
    if of_kube_vip.is_set() {
        let ranges = Value::map(of_kube_vip.place(), [("range-global", of_kube_vip)]);
        items.push(("kube_vip_lb_ip_range", addons::kube_vip_pools(ranges)));
    } else if is_cilium_bgp {
        items.extend(addons::cilium_pool(host.get("cilium_bgp_lb_cidr")).map(|item| ("cilium_bgp_lb_cidr", item)));
    } else if of_metallb.is_set() {
        items.push(("metal_lb_ip_range", addons::metallb_pool(of_metallb)));
    }
    Some(Recognised { setup: Some(setup), items, ..Recognised::default() })
}

/// `sign` is where its defaults count as written.
pub fn setup<'t>(
    host: &Target<'_, '_, 't>,
    distribution: Distribution,
    sign: &Value<'t>,
    is_agent: bool,
    arguments: Vec<Value<'t>>,
) -> Setup<'t> {
    let launch = Launch { place: sign.place(), is_agent, arguments, server: Value::default() };
    Setup { distribution, launch: Some(launch), is_open: host.is_open(), ..Setup::default() }
}
