//! GKE. A cluster's pod, service and control plane ranges are ranges of its network, and are kept apart as any others.

use crate::formats::clouds::prelude::*;
use providers::GOOGLE;

const BY: Validator = Validator::go(Component::Gke);
const CONTROL_PLANE: &str = "control plane range";
const DEFAULT_MAX_PODS: i64 = 110;
const AUTOPILOT_MAX_PODS: i64 = 32;
pub const ZONES_OF_A_REGION: i64 = 3;
/// Google's own, which any number of clusters may use.
const MANAGED_SERVICES: Cidr = Cidr::v4(34, 118, 224, 20);

static LIMITS: &[RangeLimit] = &[RangeLimit::ipv4(Role::Pods, 9..=29), RangeLimit::ipv4(Role::Services, 16..=28)];

/// The pod or the service range: one of the subnet's by name, or a new one.
#[derive(Clone, Copy, Default)]
pub struct Choice<'t> {
    pub name: Option<Text<'t>>,
    pub block: Option<Text<'t>>,
}

#[derive(Default)]
pub struct Cluster<'t> {
    pub label: &'t str,
    pub names: Vec<Name>,
    pub network: Name,
    pub subnet: Name,
    pub pods: Choice<'t>,
    pub services: Choice<'t>,
    pub further_pod_names: Vec<Text<'t>>,
    pub control_plane: Option<Text<'t>>,
    /// What a module passes on if that is left out.
    pub default_control_plane: Option<Cidr>,
    pub max_pods: Option<Text<'t>>,
    pub is_autopilot: bool,
    /// A node's block is not twice its pods.
    pub is_tight: bool,
    /// It may take pod ranges that are out of sight.
    pub is_open: bool,
    pub coexists: bool,
    pub zones: i64,
}

/// The region of a zone or a region.
pub fn region_of(location: &str) -> &str {
    location.match_indices('-').nth(1).map_or(location, |(at, _)| &location[..at])
}

/// How many zones a cluster's nodes are in, at least.
pub fn zones(location: Option<&str>, node_locations: &[Text<'_>]) -> i64 {
    let primary_zone = location.filter(|&location| region_of(location) != location);
    match count_of(node_locations) {
        Some(listed) => {
            listed + i64::from(primary_zone.is_some_and(|primary| node_locations.iter().all(|zone| **zone != *primary)))
        }
        None if location.is_some() && primary_zone.is_none() && node_locations.is_empty() => ZONES_OF_A_REGION,
        None => 1,
    }
}

/// A range that a cluster or a node pool adds. For a bare length, such as `/17`, GKE chooses one.
pub fn added_range(label: &str, text: Option<Text<'_>>, noun: &'static str, cx: &mut Reader<'_>) -> Option<Range> {
    CloudRanges { by: BY, ..CloudRanges::new(&GOOGLE, label) }.allocation(
        text.filter(|text| !text.starts_with('/')),
        noun,
        cx,
    )
}

pub fn state(cluster: Cluster<'_>, place: &Place, cx: &mut Reader<'_>) {
    cx.plan.set_at(place, Rank::Declared, &[Setting::RangesAreInNetwork(true), Setting::Ipam(Ipam::Cni)]);
    let Cluster { label, pods, services, .. } = cluster;
    if let Some((name, block)) = pods.name.or(services.name).zip(pods.block.or(services.block))
        && !name.is_unknown()
        && !block.is_unknown()
    {
        let message = "a cluster either names its subnet's ranges or gives new ones, and this one does both";
        cx.refuse(BY, &CONFLICTING_FIELDS, &block.place(), message.into()).related(&name.place(), "a name");
        return;
    }
    let mut siting = Siting::new(&GOOGLE, cluster.network, vec![cluster.subnet]);
    for (choice, role) in [(pods, Role::Pods), (services, Role::Services)] {
        if let Some(range) = added_range(label, choice.block, role.name(), cx) {
            let of_cluster = Range { role, label: None, ..range.clone() };
            cx.plan.state(Fact::List(RangeList::of(role, vec![of_cluster], range.place.clone())));
            siting.added_ranges.extend((range.cidr != MANAGED_SERVICES).then_some(range));
        }
    }
    let assumed = cluster.default_control_plane.filter(|_| cluster.control_plane.is_none()).map(|cidr| {
        CloudRanges::new(&GOOGLE, label).assumed(cidr, CONTROL_PLANE, Component::TerraformModule, place.clone())
    });
    siting.control_plane = control_plane(label, cluster.control_plane, cx).or(assumed);
    siting.added_ranges.extend(siting.control_plane.clone());

    let further = cluster.further_pod_names.iter().map(|&name| (Some(name), Role::Pods));
    for (name, role) in [(pods.name, Role::Pods), (services.name, Role::Services)].into_iter().chain(further) {
        if let Some(name) = name {
            siting.named_ranges.push(NamedRange {
                role,
                name: known(Some(name)).map(String::from),
                place: name.place(),
            });
        }
    }
    let has_unseen_ranges = cluster.is_open || (pods.name.is_none() && !cluster.further_pod_names.is_empty());
    if !has_unseen_ranges {
        siting.pod_supply = PodSupply::BlockForPods(if cluster.is_tight { 1 } else { 2 });
    }
    let max_pods =
        number_or(cluster.max_pods, if cluster.is_autopilot { AUTOPILOT_MAX_PODS } else { DEFAULT_MAX_PODS });
    if cluster.is_autopilot {
        cx.cloud(CloudFact::NodeGroup(NodeGroup::new("Autopilot", nodes_or(None, 1, place.clone()), None)));
    }
    let Cluster { names, zones, coexists, .. } = cluster;
    cx.cloud(CloudFact::Siting(Siting {
        service: BY.refuser,
        names,
        limits: LIMITS,
        max_pods,
        zones,
        coexists,
        checks_room: true,
        ..siting
    }));
}

fn control_plane(label: &str, text: Option<Text<'_>>, cx: &mut Reader<'_>) -> Option<Range> {
    let by = BY.refusing(netvet_base::net::grammar::Quirk::HostBits);
    let range = CloudRanges { by, ..CloudRanges::new(&GOOGLE, label) }.allocation(text, CONTROL_PLANE, cx)?;
    if range.cidr.prefix() != 28 {
        cx.refuse(BY, &RANGE_SIZE, &range.place, format!("{range} is not a /28"));
        return None;
    }
    Some(range)
}

/// Where a node pool's pods get their addresses.
pub fn pod_source(label: &str, choice: Choice<'_>, cx: &mut Reader<'_>) -> Own<PodSource> {
    match (choice.block, known(choice.name)) {
        (Some(_), _) => added_range(label, choice.block, "pod range", cx)
            .map_or(Own::Unknown, |range| Own::Known(PodSource::Added(range))),
        (None, Some(name)) => Own::Known(PodSource::SecondaryRange(name.into())),
        (None, None) if choice.name.is_some() => Own::Unknown,
        (None, None) => Own::Inherited,
    }
}

/// A pool's own zones. Unknown ones are one at least.
pub fn pool_zones(locations: &[Text<'_>]) -> Option<i64> {
    (!locations.is_empty()).then(|| count_of(locations).unwrap_or(1))
}
