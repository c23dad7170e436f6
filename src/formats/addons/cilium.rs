//! Cilium: the `cilium-config` ConfigMap, its Helm values, and its load-balancer and pod pools.

use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises, read };

pub const CLUSTER_POOL: &str = "cluster-pool";
const BY: Validator = Validator::netip(Component::Cilium);

fn recognises(doc: &Doc<'_>) -> bool {
    (doc.is("", "ConfigMap") && doc.name == "cilium-config")
        || doc.is("cilium.io", "CiliumLoadBalancerIPPool")
        || doc.is("cilium.io", "CiliumPodIPPool")
        || doc.is_untyped_with(&[
            "ipam.mode",
            "ipam.operator",
            "kubeProxyReplacement",
            "routingMode",
            "ipv4NativeRoutingCIDR",
            "cilium.ipam.mode",
            "cilium.ipam.operator",
        ])
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    match doc.kind {
        "ConfigMap" => read_config_map(doc.get("data"), cx),
        "CiliumLoadBalancerIPPool" => load_balancer_pool(doc.get("spec"), cx),
        "CiliumPodIPPool" => {
            for (family, path) in [(Family::V4, "spec.ipv4.cidrs"), (Family::V6, "spec.ipv6.cidrs")] {
                for range in cx.listed_ranges(doc.get(path), Role::CniPool, BY).ranges {
                    require::family(Some(range), family, BY, cx);
                }
            }
        }
        _ => read_values(if doc.has_any(&["cilium.ipam"]) { doc.get("cilium") } else { doc.root }, CLUSTER_POOL, cx),
    }
}

/// The same settings have one name in the ConfigMap and another in the chart.
struct Settings<'t> {
    mode: Field<'t>,
    default_mode: &'static str,
    replaces_kube_proxy: Field<'t>,
    /// Traffic that leaves the native routing range is masqueraded.
    masquerades_outside: bool,
    stacks: [Stack<'t>; 2],
}

struct Stack<'t> {
    enabled: Field<'t>,
    pool: Field<'t>,
    pool_key: Key<'t>,
    mask: Field<'t>,
    native: Field<'t>,
}

fn read_config_map(data: Field<'_>, cx: &mut Reader<'_>) {
    let keys =
        &["cluster-pool-ipv4-cidr", "cluster-pool-ipv6-cidr", "ipv4-native-routing-cidr", "ipv6-native-routing-cidr"];
    keys::check(data, &[Section::open("", keys)], Validator::DROPPED, cx);
    let stack = |family: Family| {
        let pool = family.pick("cluster-pool-ipv4-cidr", "cluster-pool-ipv6-cidr");
        Stack {
            enabled: data.get(family.pick("enable-ipv4", "enable-ipv6")),
            pool: data.get(pool),
            pool_key: Key::new(Component::Cilium, data, pool),
            mask: data.get(family.pick("cluster-pool-ipv4-mask-size", "cluster-pool-ipv6-mask-size")),
            native: data.get(family.pick("ipv4-native-routing-cidr", "ipv6-native-routing-cidr")),
        }
    };
    let is_native = data.get("routing-mode").str() == "native" || data.get("tunnel").str() == "disabled";
    let settings = Settings {
        mode: data.get("ipam"),
        default_mode: if matches!(data.get("cni-chaining-mode").str(), "" | "none" | "portmap") {
            CLUSTER_POOL
        } else {
            ""
        },
        replaces_kube_proxy: data.get("kube-proxy-replacement"),
        masquerades_outside: is_native
            && !data.get("enable-ipv4-masquerade").is_off()
            && !data.get("enable-ip-masq-agent").is_on(),
        stacks: Family::BOTH.map(stack),
    };
    read_settings(&settings, cx);
}

pub fn read_values(values: Field<'_>, default_mode: &'static str, cx: &mut Reader<'_>) {
    let sections = [
        Section::open("", &["ipv4NativeRoutingCIDR", "ipv6NativeRoutingCIDR"]),
        Section::open("ipam", &["operator"]),
        Section::open(
            "ipam.operator",
            &[
                "clusterPoolIPv4PodCIDRList",
                "clusterPoolIPv6PodCIDRList",
                "clusterPoolIPv4PodCIDR",
                "clusterPoolIPv6PodCIDR",
            ],
        ),
        Section::open("operator", &["replicas"]),
    ];
    // A copy of an older chart's own values loses nothing.
    let superseded =
        [("clusterPoolIPv4PodCIDR", "10.0.0.0/8"), ("clusterPoolIPv6PodCIDR", "fd00::/104")].map(|(key, stock)| {
            let (field, list) =
                (values.get("ipam.operator").get(key), values.get("ipam.operator").get(&[key, "List"].concat()));
            let is_lost = !field.is_blank() && field.str() != stock && !(list.is_set() && list.holds(field.str()));
            if is_lost { field.key_text() } else { None }
        });
    for key in superseded.iter().flatten() {
        let finding = cx.report(&LOST_KEY, &key.place(), format!("{key} is no longer read, so its value is lost"));
        finding.help(&format!("Put the range in a list under `{}List`.", key.as_str()));
    }
    let no_key_is_lost =
        keys::check(values, &sections, Validator::DROPPED, cx) && superseded.iter().all(Option::is_none);
    let stack = |family: Family| {
        let pool = family.pick("ipam.operator.clusterPoolIPv4PodCIDRList", "ipam.operator.clusterPoolIPv6PodCIDRList");
        Stack {
            enabled: values.get(family.pick("ipv4.enabled", "ipv6.enabled")),
            pool: values.get(pool),
            pool_key: Key::list(Component::Cilium, values, pool),
            mask: values
                .get(family.pick("ipam.operator.clusterPoolIPv4MaskSize", "ipam.operator.clusterPoolIPv6MaskSize")),
            native: values.get(family.pick("ipv4NativeRoutingCIDR", "ipv6NativeRoutingCIDR")),
        }
    };
    // With no kube-proxy, nothing serves a cluster IP until Cilium has reached the API server.
    if let Some(host) = values.get("k8sServiceHost").text()
        && values.get("kubeProxyReplacement").is_on()
    {
        let address = crate::net::grammar::lenient(&host).filter(|address| !address.is_loopback());
        cx.plan.address(AddressRole::Endpoint, address.map(|value| Located { value, place: host.place() }));
    }
    let host = values.get("k8sServiceHost");
    if host.is_left_out() {
        let place = values.get("kubeProxyReplacement").place();
        let need = Need { component: Component::Cilium, what: StandIn::ApiAddress, key: "k8sServiceHost", place };
        cx.plan.state(Fact::Need(need));
    } else {
        cx.plan.set(host, &[Setting::Supplies(StandIn::ApiAddress)]);
    }
    let in_cloud = ["eni.enabled", "azure.enabled", "gke.enabled", "alibabacloud.enabled"]
        .iter()
        .any(|path| values.get(path).is_on());
    let is_chained = !matches!(values.get("cni.chainingMode").str(), "" | "none" | "portmap");
    let is_native = values.get("routingMode").str() == "native" || values.get("tunnel").str() == "disabled";
    let settings = Settings {
        mode: values.get("ipam.mode"),
        default_mode: if in_cloud || is_chained { "" } else { default_mode },
        replaces_kube_proxy: values.get("kubeProxyReplacement"),
        masquerades_outside: no_key_is_lost
            && is_native
            && !values.get("enableIPv4Masquerade").is_off()
            && !values.get("ipMasqAgent.enabled").is_on(),
        stacks: Family::BOTH.map(stack),
    };
    read_settings(&settings, cx);
}

fn read_settings(settings: &Settings<'_>, cx: &mut Reader<'_>) {
    let replacement = settings.replaces_kube_proxy;
    if replacement.is_on() || replacement.str() == "strict" || replacement.is_unknown() {
        cx.plan.set(replacement, &[Setting::Supplies(StandIn::ServiceProxy)]);
    }
    let mode = match settings.mode.str() {
        "" if settings.mode.is_left_out() => settings.default_mode,
        CLUSTER_POOL if settings.default_mode.is_empty() => "",
        mode => mode,
    };
    let ipam: &[Setting] = match mode {
        "kubernetes" => &[Setting::NeedsNodeBlocks(Component::Cilium)],
        "eni" | "azure" | "alibabacloud" => &[Setting::Ipam(Ipam::Cni), Setting::PodsShareNodeNetwork(true)],
        _ => &[Setting::Ipam(Ipam::Cni)],
    };
    cx.plan.set(settings.mode, ipam);
    for (family, stack) in Family::BOTH.into_iter().zip(&settings.stacks) {
        if !family.pick(!stack.enabled.is_off(), stack.enabled.is_on()) {
            continue;
        }
        let native = cx.range_in(stack.native, Role::NativeRouting, Validator::go(Component::Cilium));
        let native = require::family(native, family, BY, cx);
        let native = if settings.masquerades_outside { native } else { None };
        if mode == "kubernetes" {
            cx.plan.range(native.clone());
        }
        let pools = if mode == CLUSTER_POOL { cluster_pool(stack, family, cx) } else { Vec::new() };
        if let Some((native, pool)) = native
            .and_then(|native| pools.iter().find(|pool| !native.cidr.covers(pool.cidr)).map(|pool| (native, pool)))
        {
            let message =
                format!("{pool} is not inside the native routing range, so traffic between pods is masqueraded");
            let finding = cx.refuse(Validator::DROPPED, &NOT_CONTAINED, &native.place, message);
            finding.related(&pool.place, "the pool").help("The native routing range does not set the pool. Set both.");
        }
        cx.plan.ranges(pools);
    }
}

fn cluster_pool(stack: &Stack<'_>, family: Family, cx: &mut Reader<'_>) -> Vec<Range> {
    let texts = stack
        .pool
        .each()
        .into_iter()
        .filter_map(Field::text)
        .flat_map(|text| text.parts(b' '))
        .flat_map(|text| text.parts(b','));
    let texts: Vec<Text<'_>> = texts.map(Text::trimmed).filter(|text| !text.is_empty()).collect();
    let written = cx.ranges(&texts, stack.pool.place(), Role::CniPool, BY).ranges;
    let mut pools: Vec<Range> =
        written.into_iter().filter_map(|range| require::family(Some(range), family, BY, cx)).collect();
    require::disjoint(&pools, BY, cx);
    if stack.pool.is_left_out() {
        pools.push(cx.plan.assume(
            stack.pool_key,
            Role::CniPool,
            family.pick(Cidr::v4(10, 0, 0, 8), Cidr::v6(0xfd00, 0, 0, 104)),
        ));
    }
    let prefix = if stack.mask.is_left_out() { Some(family.pick(24, 120)) } else { stack.mask.str().parse().ok() };
    let rank = if stack.mask.is_set() { Rank::Declared } else { Rank::Default };
    for pool in &mut pools {
        pool.block = prefix.map(|prefix| Block {
            prefix,
            rank,
            place: stack.mask.place(),
            allocator: Some(Component::Cilium),
            has_bitmap: true,
        });
    }
    pools
}

/// Cilium admits any pool, and only marks a faulty one in its status.
fn load_balancer_pool(spec: Field<'_>, cx: &mut Reader<'_>) {
    let (list, by) = (spec.get("blocks").or(spec.get("cidrs")), Validator::UNCHECKED);
    if list.is_unknown() {
        cx.plan.set(list, &[Setting::Unknown(Unknown::LoadBalancerPools)]);
    }
    for block in cx.list(list, by) {
        let (cidr, start) = (block.get("cidr"), block.get("start"));
        let interval = if cidr.is_set() {
            cx.range_in(cidr, Role::Nodes, by).map(|range| range.cidr.interval())
        } else {
            let (first, last) = (cx.address_in(start, by), cx.address_in(block.get("stop").or(start), by));
            first.zip(last).and_then(|(first, last)| super::metallb::interval(&first, &last, &start.place(), by, cx))
        };
        // A disabled pool hands out nothing more, but Services keep what they have from it.
        let interval = if spec.get("disabled").is_on() { None } else { interval };
        cx.plan.load_balancer_pool(interval, cidr.or(start).place(), Component::Cilium, Validator::UNCHECKED);
    }
}
