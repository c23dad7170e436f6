//! AKS, whose network plugin decides where pods get their addresses.

use crate::formats::clouds::prelude::*;
use netvet_base::net::grammar;
use providers::AZURE;

const OWNER: Component = Component::Aks;
const BY: Validator = Validator::go(OWNER);
const DEFAULT_PODS: Cidr = Cidr::v4(10, 244, 0, 16);
const DEFAULT_SERVICES: Cidr = Cidr::v4(10, 0, 0, 16);
/// What AKS makes for a cluster that is given no subnet.
const DEFAULT_SUBNET: Cidr = Cidr::v4(10, 224, 0, 16);
const RESERVED: [Cidr; 3] = [Cidr::v4(172, 30, 0, 16), Cidr::v4(172, 31, 0, 16), Cidr::v4(192, 0, 2, 24)];
const POD_LIMITS: std::ops::RangeInclusive<i64> = 10..=250;
/// A pool must have room for so many pods in all.
const LEAST_PODS: i64 = 30;
/// Each takes one of a route table's routes.
const KUBENET_NODES: i64 = 400;

static LIMITS: &[RangeLimit] = &[
    RangeLimit::ipv4(Role::Services, 12..=32),
    RangeLimit { family: Family::V6, ..RangeLimit::ipv4(Role::Services, 108..=128) },
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Each node gets a /24 of the pod range.
    Overlay,
    /// The same, with a route for each.
    Kubenet,
    /// Pods take addresses from a subnet, and there is no pod range.
    Flat,
    /// The user brings a CNI, or the plugin is unknown.
    Other,
}

impl Mode {
    pub fn of(plugin: Option<Text<'_>>, mode: Option<Text<'_>>) -> Mode {
        let is = |text, wanted: &str| known(text).is_some_and(|written| written.eq_ignore_ascii_case(wanted));
        if is(plugin, "kubenet") {
            Mode::Kubenet
        } else if plugin.is_none() || is(mode, "overlay") {
            Mode::Overlay
        } else if is(plugin, "azure") && mode.is_none() {
            Mode::Flat
        } else {
            Mode::Other
        }
    }
}

pub struct Cluster<'t> {
    pub names: Vec<Name>,
    pub mode: Mode,
    pub pods: Vec<Text<'t>>,
    pub services: Vec<Text<'t>>,
    pub dns: Option<Text<'t>>,
    /// The first pool's. `None` if AKS makes the network.
    pub subnet: Option<Name>,
    /// What is left out here is known to be left out.
    pub is_whole: bool,
    /// Where the network settings are, or would be.
    pub place: Place,
}

pub fn state(cluster: Cluster<'_>, cx: &mut Reader<'_>) {
    let Cluster { mode, ref place, is_whole, .. } = cluster;
    state_profile(mode, place, cx);
    match (mode, cluster.pods.first()) {
        (Mode::Flat, Some(pods)) if is_whole && !pods.is_unknown() => {
            let message = "the azure plugin takes a pod range only in overlay mode";
            cx.refuse(BY, &CONFLICTING_FIELDS, &pods.place(), message.into());
        }
        (Mode::Flat, _) => {}
        (Mode::Overlay | Mode::Kubenet, None) if is_whole => {
            cx.plan.default_list(Role::Pods, &[DEFAULT_PODS], OWNER, place)
        }
        _ => state_list(&cluster.pods, Role::Pods, BY, cx),
    }
    if cluster.services.is_empty() && is_whole {
        cx.plan.default_list(Role::Services, &[DEFAULT_SERVICES], OWNER, place);
    }
    state_list(&cluster.services, Role::Services, BY, cx);
    state_dns(cluster.dns, &cluster.services, cx);

    let subnet = cluster
        .subnet
        .unwrap_or_else(|| if is_whole { managed_subnet(&cluster.names, place, cx) } else { Name::unknown() });
    let (pod_supply, max_pods) = match mode {
        Mode::Overlay => (PodSupply::Block(24), Some(250)),
        Mode::Kubenet => (PodSupply::Block(24), Some(110)),
        Mode::Flat if is_whole => (PodSupply::SubnetUpFront { batch: 16 }, Some(30)),
        _ => (PodSupply::Elsewhere, None),
    };
    cx.cloud(CloudFact::Siting(Siting {
        service: Some(OWNER),
        names: cluster.names,
        limits: LIMITS,
        pod_supply,
        max_pods,
        needs_spare_node: true,
        checks_room: true,
        most_nodes: (mode == Mode::Kubenet).then_some(KUBENET_NODES),
        ..Siting::new(&AZURE, Name::unknown(), vec![subnet])
    }));
}

fn state_profile(mode: Mode, place: &Place, cx: &mut Reader<'_>) {
    let checks = [
        Check::NodeNetworkOverlap,
        Check::PodsWithinServices,
        Check::ServicesWithinPods,
        Check::ServicesOverSubnets,
        Check::DnsInServices,
    ];
    cx.plan.set_at(place, Rank::Declared, &checks.map(|check| Setting::Enforces(check, OWNER)));
    cx.plan.set_at(place, Rank::Declared, &[Setting::DnsOffset(10)]);
    if mode != Mode::Other {
        let settings = [Setting::Ipam(Ipam::Cni), Setting::PodsShareNodeNetwork(mode == Mode::Flat)];
        cx.plan.set_at(place, Rank::Declared, &settings);
    }
    let reserved = |cidr| Range {
        owner: Some(OWNER),
        label: Some("AKS's own".into()),
        ..Range::new(Role::Reserved, cidr, place.clone())
    };
    cx.plan.ranges(RESERVED.map(reserved).into());
}

fn state_dns(text: Option<Text<'_>>, services: &[Text<'_>], cx: &mut Reader<'_>) {
    let Some(dns) = text.and_then(|text| cx.address(text, BY)) else { return };
    let mut of_api_server = services.iter().filter_map(|text| grammar::range(text).ok()?.cidr.nth(1));
    if of_api_server.any(|taken| taken == dns.value) {
        cx.refuse(BY, &CLUSTER_DNS, &dns.place, format!("{} is the API server's own Service address", dns.value));
    }
    cx.plan.address(AddressRole::DnsService, Some(dns));
}

fn managed_subnet(cluster: &[Name], place: &Place, cx: &mut Reader<'_>) -> Name {
    let name = cluster.first().filter(|name| !name.is_unknown()).cloned().unwrap_or_else(|| Name::new("", "aks"));
    let range = CloudRanges::new(&AZURE, "").assumed(DEFAULT_SUBNET, "subnet", OWNER, place.clone());
    cx.cloud(CloudFact::Subnet(Subnet::new(&AZURE, vec![name.clone()], Name::unknown(), vec![range])));
    name
}

/// What a node pool says beside its counts.
#[derive(Default)]
pub struct Pool<'t> {
    pub max_pods: Option<Text<'t>>,
    pub pod_subnet: Option<Name>,
    /// How it takes addresses of the pod subnet.
    pub allocation: Option<Text<'t>>,
    /// A number of nodes, or a percentage.
    pub surge: Option<Text<'t>>,
    /// It runs the cluster's own pods.
    pub is_system: bool,
}

pub fn pool(group: NodeGroup, pool: Pool<'_>, cx: &mut Reader<'_>) -> NodeGroup {
    if let Some((pods, text)) = number(pool.max_pods).zip(pool.max_pods) {
        let count = group.start.as_ref().filter(|count| count.nodes > 0 && count.nodes * pods < LEAST_PODS);
        if !POD_LIMITS.contains(&pods) {
            cx.refuse(BY, &INVALID_VALUE, &text.place(), format!("a node runs from 10 to 250 pods, and not {pods}"));
        } else if let Some(count) = count {
            // The manual asks it of every pool, though others may even be empty.
            let by = if pool.is_system { BY } else { Validator::DROPPED };
            let message = format!("the pool has room for {} pods, and needs it for {LEAST_PODS}", count.nodes * pods);
            cx.refuse(by, &INVALID_VALUE, &text.place(), message).related(&count.place, "its nodes");
        }
    }
    let surge = known(pool.surge).and_then(|surge| {
        let amount = surge.trim_end_matches('%').parse::<u16>().ok()?.into();
        Some(if surge.ends_with('%') { Surge::Percent(amount) } else { Surge::Nodes(amount) })
    });
    let max_pods = match number_override(pool.max_pods) {
        Own::Inherited if pool.pod_subnet.is_some() => Own::Known(110),
        written => written,
    };
    NodeGroup {
        max_pods,
        pod_source: pool.pod_subnet.map_or(Own::Inherited, |name| Own::Known(PodSource::Subnet(name))),
        has_static_blocks: known(pool.allocation).is_some_and(|mode| mode.eq_ignore_ascii_case("StaticBlock")),
        surge: surge.unwrap_or(group.surge),
        ..group
    }
}
