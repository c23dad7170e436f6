//! Cilium: the `cilium-config` ConfigMap, its Helm values, and its load-balancer and pod pools.

mod mesh;
mod policy;
mod pools;
mod settings;
mod terms;

use crate::formats::prelude::*;
use netvet_base::net::endpoint;
use settings::{Settings, Stack};
use terms::BY;

pub use terms::CLUSTER_POOL;

pub const FORMAT: Format = Format { recognises, read };

fn recognises(doc: &Doc<'_>) -> bool {
    is_config_map(doc)
        || doc.is("cilium.io", "CiliumLoadBalancerIPPool")
        || doc.is("cilium.io", "CiliumPodIPPool")
        || doc.is("cilium.io", "CiliumNetworkPolicy")
        || doc.is("cilium.io", "CiliumClusterwideNetworkPolicy")
        || doc.is_untyped_with(&[
            "ipam.mode",
            "ipam.operator",
            "clustermesh.useAPIServer",
            "clustermesh.config",
            "kubeProxyReplacement",
            "routingMode",
            "ipv4NativeRoutingCIDR",
            "cilium.ipam.mode",
            "cilium.ipam.operator",
        ])
}

/// Kustomize may give its name a prefix, a suffix or a hash. One that only overrides a few keys has no `ipam`.
fn is_config_map(doc: &Doc<'_>) -> bool {
    let is_renamed = || doc.name.contains("cilium-config") && doc.get("data.ipam").is_set();
    doc.is("", "ConfigMap") && (doc.name == "cilium-config" || is_renamed())
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    match doc.kind {
        "ConfigMap" => read_config_map(doc.get("data"), cx),
        "CiliumLoadBalancerIPPool" => pools::read_load_balancer_pool(doc, cx),
        "CiliumNetworkPolicy" | "CiliumClusterwideNetworkPolicy" => policy::read(doc, cx),
        "CiliumPodIPPool" => pools::read_pod_pool(doc.get("spec"), cx.old().map(|old| old.get("spec")), cx),
        _ => {
            let values = if doc.has_any(&["cilium.ipam"]) { doc.get("cilium") } else { doc.root };
            read_values(values, None, CLUSTER_POOL, cx)
        }
    }
}

/// Whether a switch that is on by default is certainly on.
fn is_left_on(switch: Field<'_>) -> bool {
    switch.is_on() || switch.is_left_out()
}

fn is_left_off(switch: Field<'_>) -> bool {
    switch.is_off() || switch.is_left_out()
}

fn read_config_map(data: Field<'_>, cx: &mut Reader<'_>) {
    let keys =
        &["cluster-pool-ipv4-cidr", "cluster-pool-ipv6-cidr", "ipv4-native-routing-cidr", "ipv6-native-routing-cidr"];
    let no_key_is_lost = keys::check(data, &[Section::open("", keys)], Validator::DROPPED, cx);
    let stack = |family: Family| {
        let (pool, native_key) = family.pick((keys[0], keys[2]), (keys[1], keys[3]));
        let masquerade = data.get(family.pick("enable-ipv4-masquerade", "enable-ipv6-masquerade"));
        Stack {
            enabled: data.get(family.pick("enable-ipv4", "enable-ipv6")),
            pool: data.get(pool),
            pool_key: Key::new(Component::Cilium, data, pool),
            mask: data.get(family.pick("cluster-pool-ipv4-mask-size", "cluster-pool-ipv6-mask-size")),
            // The operator's own default, where the chart writes 120.
            default_mask: family.pick(24, 112),
            native: data.get(native_key).or(data.get(family.pick("native-routing-cidr", native_key))),
            native_key,
            masquerades: (no_key_is_lost || data.get(native_key).is_set())
                && is_left_on(masquerade.or(data.get("masquerade")))
                && is_left_off(data.get("enable-ip-masq-agent")),
        }
    };
    let is_chained = !matches!(data.get("cni-chaining-mode").str(), "" | "none" | "portmap");
    let settings = Settings {
        mode: data.get("ipam"),
        default_mode: if is_chained { "" } else { CLUSTER_POOL },
        replaces_kube_proxy: data.get("kube-proxy-replacement"),
        routing: data.get("routing-mode"),
        tunnel: data.get("tunnel"),
        has_native_range_elsewhere: false,
        stacks: Family::BOTH.map(stack),
    };
    settings.read(cx);
    check_flags(data, &settings, cx);
    mesh::read_config_map(data, cx);
}

/// What the chart never gets wrong, and a ConfigMap that is written by hand can.
fn check_flags(data: Field<'_>, settings: &Settings<'_>, cx: &mut Reader<'_>) {
    for (family, stack) in Family::BOTH.into_iter().zip(&settings.stacks) {
        match settings.mode.str() {
            CLUSTER_POOL if stack.enabled.is_off() && !stack.pool.is_blank() => {
                let message = format!("{family} is turned off, so it may have no pool");
                cx.reject(BY, &CONFLICTING_FIELDS, stack.pool, &message).related(&stack.enabled.place(), "the switch");
            }
            "delegated-plugin" if stack.is_enabled(family) => {
                let key = family.pick("local-router-ipv4", "local-router-ipv6");
                require::needed(data.get(key), key, settings.mode, "delegated IPAM", BY, cx);
            }
            _ => {}
        }
    }
    for (key, length) in [("ipv6-cluster-alloc-cidr", 64), ("ipv6-nat46x64-cidr", 96)] {
        if let Some(range) = cx.range_in(data.get(key), Role::Nodes, BY).filter(|range| range.written_prefix != length)
        {
            cx.refuse(BY, &RANGE_SIZE, &range.place, format!("{} is not a /{length}", range.cidr));
        }
    }
}

pub fn read_values(values: Field<'_>, minor: Option<u32>, default_mode: &'static str, cx: &mut Reader<'_>) {
    let has_single_pool = reads_single_pool(values, minor);
    let no_key_is_lost = check_keys(values, has_single_pool, cx);
    let stack = |family: Family| {
        let pool = family.pick("ipam.operator.clusterPoolIPv4PodCIDRList", "ipam.operator.clusterPoolIPv6PodCIDRList");
        let single = pool.trim_end_matches("List");
        let is_single = has_single_pool && values.get(pool).items().is_empty() && !values.get(pool).is_unknown();
        let mask = family.pick("ipam.operator.clusterPoolIPv4MaskSize", "ipam.operator.clusterPoolIPv6MaskSize");
        let native_key = family.pick("ipv4NativeRoutingCIDR", "ipv6NativeRoutingCIDR");
        let masquerade = values.get(family.pick("enableIPv4Masquerade", "enableIPv6Masquerade"));
        // A range that is written is meant to count, whatever a layer below it may say of these switches.
        let is_meant = values.get(native_key).is_set()
            && ["masquerade", "ipMasqAgent.enabled"].iter().all(|path| !values.get(path).is_set())
            && !masquerade.is_set();
        Stack {
            enabled: values.get(family.pick("ipv4.enabled", "ipv6.enabled")),
            pool: values.get(if is_single { single } else { pool }),
            pool_key: Key::list(Component::Cilium, values, pool),
            mask: values.get(mask),
            default_mask: family.pick(24, 120),
            native: values.get(native_key).or(values.get(family.pick("nativeRoutingCIDR", native_key))),
            native_key,
            masquerades: (no_key_is_lost || values.get(native_key).is_set())
                && (is_meant
                    || (is_left_on(masquerade.or(values.get("masquerade")))
                        && is_left_off(values.get("ipMasqAgent.enabled")))),
        }
    };
    let is_on = |paths: &[&str]| paths.iter().any(|path| values.get(path).is_on());
    let in_cloud = is_on(&["eni.enabled", "azure.enabled", "gke.enabled", "alibabacloud.enabled"]);
    let is_chained = !matches!(values.get("cni.chainingMode").str(), "" | "none" | "portmap");
    let settings = Settings {
        mode: values.get("ipam.mode"),
        default_mode: if in_cloud || is_chained { "" } else { default_mode },
        replaces_kube_proxy: values.get("kubeProxyReplacement"),
        routing: values.get("routingMode"),
        tunnel: values.get("tunnel"),
        has_native_range_elsewhere: is_on(&["eni.enabled", "alibabacloud.enabled", "nativeRoutingCIDRFromClusterPool"])
            || values.get("extraConfig").holds("ipv4-native-routing-cidr")
            || values.get("extraArgs").items().iter().any(|flag| flag.str().contains("native-routing-cidr")),
        stacks: Family::BOTH.map(stack),
    };
    settings.read(cx);
    let derived = values.get("nativeRoutingCIDRFromClusterPool");
    for stack in settings.stacks.iter().filter(|stack| derived.is_on() && stack.pool.items().len() > 1) {
        require::needed(stack.native, stack.native_key, stack.pool, "a list of several pools", BY, cx);
    }
    if settings.mode.str() == "multi-pool" {
        for (_, spec) in values.get("ipam.operator.autoCreateCiliumPodIPPools").entries() {
            pools::read_pod_pool(spec, None, cx);
        }
    }
    read_api_address(values, cx);
    let match_mode = values.get("policyCIDRMatchMode").or(values.get("extraConfig").key("policy-cidr-match-mode"));
    if match_mode.is_left_out() {
        cx.plan.set_default(values, &[Setting::PoliciesReachNodes(false)]);
    } else if match_mode.is_set() {
        cx.plan.set(match_mode, &[Setting::PoliciesReachNodes(true)]);
    }
    if values.get("enableLBIPAM").is_off() || !matches!(values.get("defaultLBServiceIPAM").str(), "" | "lbipam") {
        cx.plan.set(values, &[Setting::ServesEveryService(Component::Cilium, false)]);
    }
    mesh::read_values(values, cx);
}

/// Before 1.14, the chart fell back on `clusterPoolIPv4PodCIDR`, and its own values had an empty list.
fn reads_single_pool(values: Field<'_>, minor: Option<u32>) -> bool {
    let (single, list) =
        (values.get("ipam.operator.clusterPoolIPv4PodCIDR"), values.get("ipam.operator.clusterPoolIPv4PodCIDRList"));
    minor.map_or(single.is_set() && list.type_of() == Type::List && list.items().is_empty(), |minor| minor < 14)
}

/// Says whether every key is in its place.
fn check_keys(values: Field<'_>, has_single_pool: bool, cx: &mut Reader<'_>) -> bool {
    let operator_keys = &[
        "clusterPoolIPv4PodCIDRList",
        "clusterPoolIPv6PodCIDRList",
        "clusterPoolIPv4PodCIDR",
        "clusterPoolIPv6PodCIDR",
    ];
    let sections = [
        Section::open("", &["ipv4NativeRoutingCIDR", "ipv6NativeRoutingCIDR"]),
        Section::open("ipam", &["operator"]),
        Section::open("ipam.operator", operator_keys),
        Section::open("operator", &["replicas"]),
    ];
    let (mark, operator) = (cx.mark(), values.get("ipam.operator"));
    for (key, stock) in [("clusterPoolIPv4PodCIDR", "10.0.0.0/8"), ("clusterPoolIPv6PodCIDR", "fd00::/104")] {
        let (field, list) = (operator.get(key), operator.get(&[key, "List"].concat()));
        // A copy of an older chart's own values loses nothing.
        let is_lost = !field.is_blank() && field.str() != stock && !(list.is_set() && list.holds(field.str()));
        if let Some(key) = field.key_text().filter(|_| is_lost && !has_single_pool) {
            let finding = cx.report(&LOST_KEY, &key.place(), format!("{key} is no longer read, so its value is lost"));
            finding.help(&format!("Put the range in a list under `{}List`.", key.as_str()));
        }
    }
    keys::check(values, &sections, Validator::DROPPED, cx);
    cx.mark() == mark
}

/// With no kube-proxy, nothing serves a cluster IP until Cilium has reached the API server.
fn read_api_address(values: Field<'_>, cx: &mut Reader<'_>) {
    let (host, replacement) = (values.get("k8sServiceHost"), values.get("kubeProxyReplacement"));
    let mut need = |what, key| {
        cx.plan.state(Fact::Need(Need { component: Component::Cilium, what, key, place: replacement.place() }));
    };
    if is_left_off(replacement) {
        need(StandIn::ServiceProxy, "kubeProxyReplacement");
    }
    let is_given_otherwise =
        ["k8sServiceHostRef.name", "k8s.apiServerURLs"].iter().any(|path| !values.get(path).is_blank())
            || values.get("extraEnv").holds("KUBERNETES_SERVICE_HOST");
    if host.is_left_out() && !is_given_otherwise {
        return need(StandIn::ApiAddress, "k8sServiceHost");
    }
    cx.plan.set(host, &[Setting::Supplies(StandIn::ApiAddress)]);
    let Some(host) = host.text().filter(|host| !host.is_unknown() && !host.is_empty()) else { return };
    match urls::host_address(host, cx) {
        Some(address) if !address.value.is_loopback() && replacement.is_on() => {
            cx.plan.address(AddressRole::ApiHost, Some(address));
        }
        None if host.contains("://") || endpoint::split_host_port(&host).is_some() => {
            let message = format!("{host} is more than a host: the port belongs in `k8sServicePort`");
            cx.refuse(Validator::UNCHECKED, &INVALID_ENDPOINT, &host.place(), message);
        }
        _ => {}
    }
}
