use crate::plan::cloud::{Callers, Firewall, Home};
use crate::rules::prelude::*;
use netvet_base::finding::Party;
use netvet_base::net::{Cidr, IntervalSet, space};

pub static FIREWALL_SOURCE: Rule = Rule {
    id: "firewall-source",
    severity: Severity::Warning,
    summary: "A firewall rule seems meant for the control plane, the nodes or the pods, and does not let them in.",
    explanation: "Its name or its ports say whom it is for, and no such rule of the network covers their range. Its \
        own sources are a part of that range, or private ranges that nothing in sight has, as when they were copied \
        from another environment. GKE's control plane calls webhooks from anywhere in its /28.",
    example: Example::Text {
        bad: "\
gcloud container clusters create shop --network shop --master-ipv4-cidr 172.16.4.0/28
gcloud compute firewall-rules create webhooks --network shop --allow tcp:8443 --source-ranges 172.16.0.0/28
",
        repair: ("16.0.0", "16.4.0"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let infrastructure = &plan.infrastructure;
    let Some(home) = infrastructure.home.as_ref().filter(|_| !infrastructure.firewalls.is_empty()) else { return };
    for callers in [Callers::ControlPlane, Callers::Nodes, Callers::Pods] {
        let is_for_them = |rule: &&Firewall| {
            rule.callers == callers
                && rule.network.as_ref().is_none_or(|name| infrastructure.network_named(name) == Some(home.network))
        };
        let rules: Vec<&Firewall> = infrastructure.firewalls.iter().copied().filter(is_for_them).collect();
        let sources = || rules.iter().flat_map(|rule| &rule.sources);
        let admitted = IntervalSet::new(&sources().map(|(source, _)| source.interval()).collect::<Vec<_>>());
        let mut ranges = ranges_of(callers, plan, home);
        ranges.retain(|range| range.family() == Family::V4);
        // A rule may well be for one zone's or one pool's subnet.
        if ranges.is_empty() || ranges.iter().any(|range| admitted.covers(range.cidr.interval())) {
            continue;
        }
        for rule in rules.iter().filter(|rule| !rule.sources.is_empty()) {
            let partial = rule.sources.iter().find_map(|source| {
                Some((source, *ranges.iter().find(|range| range.cidr.overlaps(source.0))?, "only a part of"))
            });
            // One machine among the nodes may be let in on purpose.
            let partial =
                partial.filter(|((source, _), ..)| callers == Callers::ControlPlane || source.host_bits() > 0);
            let is_astray = rule.sources.iter().all(|&(source, _)| is_nobodys(source, callers, plan));
            let astray = is_astray.then_some((&rule.sources[0], ranges[0], "none of"));
            if let Some(((source, place), range, how_much)) = partial.or(astray) {
                let message = format!("the rule lets in {source}, which is {how_much} {range}");
                let finding = point_at(findings.add(&FIREWALL_SOURCE, place, message), range);
                finding.about(Party { place: place.clone(), interval: source.interval() });
                finding.help(&format!("If it is meant for that range, let in {}.", range.cidr));
            }
        }
    }
}

fn ranges_of<'p>(callers: Callers, plan: &'p Plan<'_>, home: &Home<'p>) -> Vec<&'p Range> {
    match callers {
        Callers::ControlPlane => home.siting.iter().flat_map(|siting| &siting.control_plane).collect(),
        Callers::Nodes if home.subnets.iter().any(|subnet| subnet.ranges.is_empty()) => Vec::new(),
        Callers::Nodes => home.subnets.iter().flat_map(|subnet| &subnet.ranges).collect(),
        Callers::Pods => plan.known_pods().iter().flat_map(|pods| &pods.ranges).collect(),
    }
}

fn is_nobodys(source: Cidr, callers: Callers, plan: &Plan<'_>) -> bool {
    let networks = plan.infrastructure.networks.iter();
    let of_networks: Vec<&Range> =
        networks.flat_map(|network| [network.routed(), network.allocated()].concat()).collect();
    let mut known = of_networks.into_iter().chain(&plan.in_use).chain(plan.site);
    space::is_private(source.first())
        && (callers != Callers::ControlPlane || source.prefix() == 28)
        && !known.any(|range| range.cidr.overlaps(source))
}
