use crate::plan::cloud::{Budget, Load, NodeCount, PodSupply, Siting};
use crate::rules::prelude::*;
use crate::rules::ranges::too_small_or_large;
use netvet_base::net::Count;

pub static TOO_FEW_ADDRESSES: Rule = Rule {
    id: "too-few-addresses",
    severity: Severity::Error,
    summary: "A subnet, a pod range or a pool of machines' addresses has no room for all the nodes.",
    explanation: "Each cloud has its own arithmetic. GKE counts nodes by the zone, and gives each a block of twice its \
        pods. AKS gives each a /24 under overlay or kubenet, and otherwise an address of the subnet for every pod that \
        it may run, and an upgrade adds nodes. An EKS node fills an interface with addresses when it starts, which is \
        a warning since the CNI can be told to take fewer. Too little room for an autoscaler's maximum is a warning, \
        unless the cloud refuses it.",
    example: Example::Text {
        bad: "\
gcloud container clusters create shop --region europe-west4 --num-nodes 4 --cluster-ipv4-cidr 10.91.0.0/21
",
        repair: ("/21", "/18"),
    },
};

type Counter = fn(&Load) -> Option<&NodeCount>;

const AT_START: Counter = |load| load.start.as_ref();
/// A limit that nobody wrote is no plan.
const AS_WRITTEN: Counter = |load| load.peak().filter(|peak| !peak.is_default).or(load.start.as_ref());

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    machine_pools(plan, findings);
    node_network(plan, findings);
    let Some(siting) = plan.infrastructure.siting() else { return };
    let mark = findings.drafts.len();
    for budget in plan.budgets() {
        if too_small_or_large(budget.ranges[0], findings).is_none() {
            let earlier = findings.drafts.len();
            check_budget(&budget, siting, findings);
            if siting.pod_supply == PodSupply::SubnetOnDemand
                && budget.most_per_node() > 1
                && let Some(finding) = findings.drafts.get_mut(earlier)
            {
                finding
                    .help("Use larger subnets, or have the VPC CNI keep fewer addresses ready, with `WARM_IP_TARGET`.");
            }
        }
    }
    for budget in plan.transient_budgets() {
        let is_reported = findings.drafts.len() > mark || too_small_or_large(budget.ranges[0], findings).is_some();
        if !is_reported && budget.demand(AT_START).1 > budget.addresses {
            let finding = report(&budget, AT_START, "is first made with", findings).rejected_by(siting.service);
            finding.help("The default pool must fit until it is removed. Use a larger range, or fewer pods to a node.");
        }
    }
    routed_nodes(plan, siting, findings);
}

fn routed_nodes(plan: &Plan<'_>, siting: &Siting, findings: &mut Findings) {
    let Some((most, home)) = siting.most_nodes.zip(plan.infrastructure.home.as_ref()) else { return };
    let peaks = home.groups.iter().filter_map(|group| group.limit.as_ref().or(group.start.as_ref()));
    let nodes: i64 = peaks.clone().map(|count| count.nodes).sum();
    if let Some(largest) = peaks.max_by_key(|count| count.nodes).filter(|_| nodes > most) {
        let message = format!("a route table has room for {most} nodes, but the cluster may grow to {nodes}");
        findings.add(&TOO_FEW_ADDRESSES, &largest.place, message).severity(Severity::Warning).help("Use an overlay.");
    }
}

/// Only a warning, since a node that is added later may be in another network.
fn node_network(plan: &Plan<'_>, findings: &mut Findings) {
    let stated = &plan.profile.room_for_nodes;
    let Some((room, place)) = stated.get().and_then(|room| Some((room, stated.place_of(room)?))) else { return };
    let nodes = plan.node_count();
    if nodes > room {
        let message = format!("the node network has room for {}, but the cluster has {nodes}", counted(&room, "node"));
        let finding = findings.add(&TOO_FEW_ADDRESSES, place, message).severity(Severity::Warning);
        also(finding, plan.amounts.iter().map(|amount| &amount.place), "machines");
    }
}

fn machine_pools(plan: &Plan<'_>, findings: &mut Findings) {
    let pools = || plan.lan.machine_pools.iter().filter(|pool| pool.interval.first.is_ipv4());
    let Some(first) = pools().next() else { return };
    let (room, nodes) = (pools().fold(Count(0), |room, pool| room.plus(pool.interval.size())), plan.node_count());
    if !room.holds(nodes) {
        let message = format!("there are addresses for {}, but the cluster has {nodes}", counted(&room, "machine"));
        let finding = findings.add(&TOO_FEW_ADDRESSES, &first.place, message).fails_as_written();
        also(finding, plan.amounts.iter().map(|amount| &amount.place), "machines");
    }
}

fn check_budget(budget: &Budget<'_>, siting: &Siting, findings: &mut Findings) {
    let falls_short = |counter| budget.demand(counter).1 > budget.addresses;
    let (nodes, needed) = budget.demand(AT_START);
    let refuser = siting.service.filter(|_| siting.checks_room);
    // Pools may be upgraded one at a time.
    let surges = budget.loads.iter().filter_map(|load| Some((load.surge.of(load.start.as_ref()?.nodes), load)));
    let surges = surges.map(|(added, load)| (added.saturating_mul(load.addresses_per_node), added));
    let (for_surge, surge) = surges.max().filter(|_| siting.needs_spare_node).unwrap_or_default();
    if falls_short(AT_START) {
        let finding = report(budget, AT_START, "starts with", findings).rejected_by(refuser);
        if siting.pod_supply == PodSupply::SubnetOnDemand && nodes <= budget.addresses {
            finding.severity(Severity::Warning);
        }
    } else if falls_short(AS_WRITTEN) {
        let counts_limit = budget.is_cut_into_blocks && matches!(siting.pod_supply, PodSupply::Block(_));
        let finding = report(budget, AS_WRITTEN, "may grow to", findings).severity(Severity::Warning);
        finding.rejected_by(refuser.filter(|_| counts_limit));
    } else if needed.saturating_add(for_surge) > budget.addresses {
        let finding = report(budget, AT_START, "starts with", findings).severity(Severity::Warning);
        finding.message += &format!(", and an upgrade needs {surge} more");
    } else if falls_short(Load::peak) {
        report(budget, Load::peak, "may by default grow to", findings).severity(Severity::Note);
    }
}

fn report<'f>(budget: &Budget<'_>, counter: Counter, verb: &str, findings: &'f mut Findings) -> &'f mut Draft {
    let (first, (nodes, needed)) = (budget.ranges[0], budget.demand(counter));
    let ranges = match budget.ranges.len() - 1 {
        0 => format!("{first} has"),
        others => format!("{first} and {others} more have"),
    };
    let each = budget.most_per_node();
    let room = if budget.loads.iter().any(|load| load.addresses_per_node != each) {
        format!("{} addresses of the {needed} that are needed", budget.addresses)
    } else {
        let share = match each {
            _ if budget.is_cut_into_blocks => format!(", at a /{} each", 32 - each.ilog2()),
            1 => String::new(),
            _ => format!(", at {each} addresses each"),
        };
        format!("room for {}{share}", counted(&(budget.addresses / each), "node"))
    };
    let message = format!("{ranges} {room}, but the cluster {verb} {}", counted(&nodes, "node"));
    let counts: Vec<(&Load, &NodeCount)> =
        budget.loads.iter().filter_map(|load| Some((load, counter(load)?))).collect();
    let written = counts.iter().find(|(_, count)| !count.is_default && first.default.is_some());
    let finding = findings.add(&TOO_FEW_ADDRESSES, written.map_or(&first.place, |(_, count)| &count.place), message);
    for range in &budget.ranges {
        finding.about(range.party());
    }
    also(finding, budget.ranges[1..].iter().map(|range| &range.place), "also drawn on");
    for (load, count) in counts.iter().take(RELATED_PLACES) {
        let of_group = if load.group.is_empty() { String::new() } else { format!(" in {}", load.group) };
        let over_zones = if count.is_per_zone { ", over all its zones" } else { "" };
        finding.related(&count.place, &format!("{}{of_group}{over_zones}", counted(&count.nodes, "node")));
    }
    finding.help(if each > 1 {
        "Use a larger range, fewer nodes, or fewer pods to a node."
    } else {
        "Use larger subnets."
    })
}
