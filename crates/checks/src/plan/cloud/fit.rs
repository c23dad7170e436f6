//! How many nodes a cluster's subnets and pod ranges have room for, by its cloud's arithmetic.

use super::*;
use crate::plan::{Plan, Range, Role, Stock};
use netvet_base::net::Family;
use netvet_base::order::Order;
use netvet_base::source::Place;

/// The addresses of a /28.
const PREFIX: i64 = 16;

/// Ranges that nodes draw on together, and all that is asked of them. IPv6 never runs out, so it is left aside.
pub struct Budget<'p> {
    pub ranges: Vec<&'p Range>,
    /// The addresses that can be given out.
    pub addresses: i64,
    /// Nodes take whole blocks of it, not single addresses.
    pub is_cut_into_blocks: bool,
    pub loads: Vec<Load>,
}

/// What one node group asks of a budget.
pub struct Load {
    pub group: String,
    pub addresses_per_node: i64,
    /// These are totals over the group's zones.
    pub start: Option<NodeCount>,
    pub limit: Option<NodeCount>,
    pub surge: Surge,
}

impl Load {
    /// The most that the group is said to have.
    pub fn peak(&self) -> Option<&NodeCount> {
        self.start.iter().chain(&self.limit).max_by_key(|count| count.nodes)
    }
}

impl Budget<'_> {
    /// How many nodes there are at these counts, and how many addresses they take.
    pub fn demand(&self, count: impl Fn(&Load) -> Option<&NodeCount>) -> (i64, i64) {
        self.loads.iter().fold((0, 0), |(all_nodes, addresses): (i64, i64), load| {
            let nodes = count(load).map_or(0, |count| count.nodes);
            (all_nodes.saturating_add(nodes), addresses.saturating_add(nodes.saturating_mul(load.addresses_per_node)))
        })
    }

    pub fn most_per_node(&self) -> i64 {
        self.loads.iter().map(|load| load.addresses_per_node).max().unwrap_or(1)
    }

    /// Where groups differ, they grow in proportion up to their peaks, and further nodes are of the costliest.
    pub fn nodes_that_fit(&self) -> i64 {
        match self.demand(Load::peak) {
            (nodes, needed) if needed > self.addresses => self.addresses.saturating_mul(nodes) / needed,
            (nodes, needed) => nodes + (self.addresses - needed) / self.most_per_node(),
        }
    }
}

/// Some ranges, and how many of their addresses one node takes.
struct Draw<'p> {
    ranges: Vec<&'p Range>,
    kept_addresses: u8,
    is_block: bool,
    per_node: i64,
}

impl Plan<'_> {
    /// Empty unless the cluster says where in a cloud it sits.
    pub fn budgets(&self) -> Vec<Budget<'_>> {
        let Some(Home { siting: Some(siting), groups, .. }) = &self.infrastructure.home else { return Vec::new() };
        let mut budgets = Vec::new();
        for group in groups.iter().filter(|group| !group.is_transient) {
            self.charge(siting, group, &mut budgets);
        }
        if groups.iter().all(|group| group.is_transient) {
            self.charge(siting, &self.all_nodes(), &mut budgets);
        }
        budgets
    }

    /// The same for the groups that are gone before the others come.
    pub fn transient_budgets(&self) -> Vec<Budget<'_>> {
        let Some(Home { siting: Some(siting), groups, .. }) = &self.infrastructure.home else { return Vec::new() };
        let mut budgets = Vec::new();
        for group in groups.iter().filter(|group| group.is_transient) {
            self.charge(siting, group, &mut budgets);
        }
        budgets
    }

    /// The pods that a node may run, for each group. Empty unless the cloud has a say in it.
    pub fn pod_limits_of_cloud(&self) -> Vec<Option<i64>> {
        let Some(Home { siting: Some(siting), groups, .. }) = &self.infrastructure.home else { return Vec::new() };
        if siting.service.is_none() {
            return Vec::new();
        }
        let lasting = groups.iter().filter(|group| !group.is_transient);
        let limits: Vec<_> =
            lasting.map(|group| max_pods(siting, group).or_else(|| self.pods_on_interfaces(group))).collect();
        if limits.is_empty() { vec![siting.max_pods] } else { limits }
    }

    /// Each interface keeps an address for itself, and two of a node's pods need none.
    fn pods_on_interfaces(&self, group: &NodeGroup) -> Option<i64> {
        let Interfaces { addresses, count, most_pods } = group.interfaces?;
        let in_slot = match self.profile.stock.get() {
            _ if matches!(group.max_pods, Own::Unknown) => return None,
            None | Some(Stock::Addresses) => 1,
            Some(Stock::Prefixes) => PREFIX,
            Some(Stock::Unknown) => return None,
        };
        Some((count * (addresses - 1) * in_slot + 2).min(most_pods))
    }

    /// What a node takes for pods before it runs any. It fills a further interface for the first, if there is room.
    fn stock_of(&self, group: &NodeGroup) -> i64 {
        match self.profile.stock.get() {
            _ if !self.pods_draw_on_subnets() => 0,
            None => group.interfaces.map_or(0, |interfaces| interfaces.addresses - 1),
            Some(Stock::Prefixes) => PREFIX,
            Some(Stock::Addresses | Stock::Unknown) => 0,
        }
    }

    /// Pods take addresses of their nodes' subnets as they start, unless a CNI has a pool for them.
    pub fn pods_draw_on_subnets(&self) -> bool {
        let has_other_pool = self.known_pods().is_some() || self.ranges_of(Role::CniPool).next().is_some();
        !has_other_pool
            && self.infrastructure.siting().is_some_and(|siting| siting.pod_supply == PodSupply::SubnetOnDemand)
    }

    /// Where no group is in sight, other documents may still count machines.
    fn all_nodes(&self) -> NodeGroup {
        let count = |place: Place| NodeCount { nodes: self.node_count(), is_per_zone: false, is_default: false, place };
        NodeGroup::new("", self.amounts.last().map(|amount| count(amount.place.clone())), None)
    }

    fn charge<'p>(&'p self, siting: &Siting, group: &NodeGroup, budgets: &mut Vec<Budget<'p>>) {
        let zones = group.zones.unwrap_or(siting.zones);
        let total = |count: &NodeCount| {
            let nodes = count.nodes.saturating_mul(if count.is_per_zone { zones } else { 1 });
            NodeCount { nodes, ..count.clone() }
        };
        for draw in [self.draw_for_node(siting, group), self.draw_for_pods(siting, group)].into_iter().flatten() {
            let (start, limit) = (group.start.as_ref().map(total), group.limit.as_ref().map(total));
            let (name, surge) = (group.name.clone(), group.surge);
            add(Load { group: name, addresses_per_node: draw.per_node, start, limit, surge }, draw, budgets);
        }
    }

    fn draw_for_node(&self, siting: &Siting, group: &NodeGroup) -> Option<Draw<'_>> {
        let pods = match (siting.pod_supply, &group.pod_source) {
            (PodSupply::SubnetUpFront { .. }, Own::Inherited) => max_pods(siting, group).unwrap_or(0),
            (PodSupply::SubnetOnDemand, _) if siting.needs_ipv6.is_none() => self.stock_of(group),
            _ => 0,
        };
        self.draw_on_subnets(if group.subnets.is_empty() { &siting.subnets } else { &group.subnets }, 1 + pods)
    }

    fn draw_for_pods<'p>(&'p self, siting: &Siting, group: &NodeGroup) -> Option<Draw<'p>> {
        let per_node = match (siting.pod_supply, &group.pod_source) {
            (PodSupply::SubnetUpFront { batch }, Own::Known(PodSource::Subnet(name))) => {
                let pods = if group.has_static_blocks { max_pods(siting, group).unwrap_or(0) } else { 0 };
                return self.draw_on_subnets(std::slice::from_ref(name), (pods / batch + 1) * batch);
            }
            (PodSupply::Block(prefix), _) => 1 << (32 - prefix),
            (PodSupply::BlockForPods(each), _) => {
                let each = if group.has_tight_blocks { 1 } else { each };
                u64::try_from(max_pods(siting, group)? * each).ok()?.next_power_of_two().try_into().ok()?
            }
            _ => return None,
        };
        let ranges = match &group.pod_source {
            Own::Inherited => self.known_pods()?.ranges.iter().collect(),
            Own::Known(PodSource::SecondaryRange(name)) => vec![self.infrastructure.secondary_range(name)?],
            Own::Known(PodSource::Added(range)) => {
                let added = &self.infrastructure.networks[self.infrastructure.home.as_ref()?.network].added_ranges;
                added.iter().copied().filter(|extra| extra.cidr == range.cidr).take(1).collect()
            }
            _ => return None,
        };
        Some(Draw { ranges, kept_addresses: 0, is_block: true, per_node })
    }

    /// `None` unless all of them are in sight.
    fn draw_on_subnets(&self, names: &[Name], per_node: i64) -> Option<Draw<'_>> {
        let find = |name| self.infrastructure.subnet(name).filter(|subnet| !subnet.ranges.is_empty());
        let subnets: Vec<&Subnet> = names.iter().map(find).collect::<Option<_>>()?;
        let (ranges, kept_addresses) =
            (subnets.iter().flat_map(|subnet| &subnet.ranges).collect(), subnets.first()?.cloud.kept_addresses);
        Some(Draw { ranges, kept_addresses, is_block: false, per_node })
    }
}

fn max_pods(siting: &Siting, group: &NodeGroup) -> Option<i64> {
    match group.max_pods {
        Own::Inherited => siting.max_pods,
        Own::Known(pods) => Some(pods),
        Own::Unknown => None,
    }
}

fn add<'p>(load: Load, Draw { mut ranges, kept_addresses, is_block, .. }: Draw<'p>, budgets: &mut Vec<Budget<'p>>) {
    ranges.retain(|range| range.family() == Family::V4);
    ranges.order_by_key(|range| range.cidr.first());
    ranges.dedup_by_key(|range| range.cidr);
    let cidrs = || ranges.iter().map(|range| range.cidr);
    match budgets.iter_mut().find(|budget| budget.ranges.iter().map(|range| range.cidr).eq(cidrs())) {
        Some(budget) => budget.loads.push(load),
        None if ranges.is_empty() => {}
        None => {
            let addresses = cidrs().map(|cidr| ((1 << cidr.host_bits()) - i64::from(kept_addresses)).max(0)).sum();
            budgets.push(Budget { ranges, addresses, is_cut_into_blocks: is_block, loads: vec![load] });
        }
    }
}
