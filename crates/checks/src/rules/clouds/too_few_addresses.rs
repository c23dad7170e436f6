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
        it may run. Too little room for an autoscaler's maximum is a warning, unless the cloud refuses it.",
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
    let Some(siting) = plan.infrastructure.siting() else { return };
    for budget in plan.budgets() {
        if too_small_or_large(budget.ranges[0], findings).is_none() {
            check_budget(&budget, siting, findings);
        }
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
    // A service that hands addresses out as they are needed accepts the cluster, and its nodes then fail.
    let refuser = siting.service.filter(|_| siting.pod_supply != PodSupply::SubnetOnDemand);
    if falls_short(AT_START) {
        report(budget, AT_START, "starts with", findings).rejected_by(refuser);
    } else if falls_short(AS_WRITTEN) {
        let counts_limit = budget.is_cut_into_blocks && matches!(siting.pod_supply, PodSupply::Block(_));
        let finding = report(budget, AS_WRITTEN, "may grow to", findings).severity(Severity::Warning);
        finding.rejected_by(refuser.filter(|_| counts_limit));
    } else if siting.needs_spare_node && nodes > 0 && needed + budget.most_per_node() > budget.addresses {
        let finding = report(budget, AT_START, "starts with", findings).severity(Severity::Warning);
        finding.message += ", and an upgrade needs one more";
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
