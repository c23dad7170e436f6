use crate::rules::prelude::*;

pub static RANGE_DISAGREEMENT: Rule = Rule {
    id: "range-disagreement",
    severity: Severity::Warning,
    summary: "Two documents of one cluster disagree on its pod range, service range or domain.",
    explanation: "Each component acts on its own copy. Servers of k3s and RKE2 refuse to join when theirs differ.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16
controllerManager:
  extraArgs:
    - { name: cluster-cidr, value: 10.245.0.0/16 }
",
        repair: ("10.245", "10.244"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    ranges(plan, findings);
    domains(plan, findings);
}

fn ranges(plan: &Plan<'_>, findings: &mut Findings) {
    for winner in
        [&plan.pods, &plan.services].into_iter().flatten().filter(|list| list.complete && !list.ranges.is_empty())
    {
        for list in
            plan.lists.iter().filter(|list| list.role == winner.role && list.complete && !list.ranges.is_empty())
        {
            // A default gives way to a written value, but not to one in another machine's file.
            let (here, other) = (&list.place, &winner.place);
            let are_peers = plan.is_of_machine(here)
                && plan.is_of_machine(other)
                && here.object.statement != other.object.statement;
            let is_overridden = || {
                let is_beside = |place: &Place| {
                    place.object.statement == here.object.statement
                        || (place.object.file == here.object.file && !plan.is_of_machine(place))
                };
                plan.lists
                    .iter()
                    .any(|written| written.role == list.role && written.rank > list.rank && is_beside(&written.place))
            };
            if list.has_same_ranges(winner)
                || winner.rank == Rank::Replacement
                || (list.rank == Rank::Default && (!are_peers || is_overridden()))
            {
                continue;
            }
            let default = |list: &RangeList| if list.rank == Rank::Default { ", by default" } else { "" };
            let message = format!(
                "the {} is {} here{}, and {} elsewhere{}",
                list.role.name(),
                list.text(),
                default(list),
                winner.text(),
                default(winner)
            );
            let finding =
                findings.add(&RANGE_DISAGREEMENT, &list.place, message).related(&winner.place, "the other value");
            if are_peers && list.rank != Rank::Default {
                finding.severity(Severity::Error).rejected_by(plan.profile.enforcer(Check::SameOnAllServers));
            }
        }
    }
}

fn domains(plan: &Plan<'_>, findings: &mut Findings) {
    let settings = plan.domains.iter().filter(|domain| domain.rank > Rank::Repeated);
    let Some(winner) = settings.rev().max_by_key(|domain| domain.rank) else { return };
    let Some(served) = &winner.name else { return };
    for domain in &plan.domains {
        let Some(name) = domain.name.as_ref().filter(|&name| name != served) else { continue };
        let message = match domain.rank {
            Rank::Repeated => format!("pods are told of the domain `{name}`, but the cluster's DNS serves `{served}`"),
            // A default gives way to a written value, and any value to its replacement.
            Rank::Default => continue,
            _ if winner.rank == Rank::Replacement => continue,
            _ => format!("the cluster's domain is `{name}` here, and `{served}` elsewhere"),
        };
        findings
            .add(&RANGE_DISAGREEMENT, &domain.place, message)
            .related(&winner.place, "the cluster's domain")
            .replace_with_name(served);
    }
}
