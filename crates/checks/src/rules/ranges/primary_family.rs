use crate::rules::prelude::*;
use std::collections::HashSet;

pub static PRIMARY_FAMILY: Rule = Rule {
    id: "primary-family",
    severity: Severity::Warning,
    summary: "The API server or a node goes by another family than the cluster's first.",
    explanation: "The first service range sets the cluster's family. The API server exits if the address that it \
        advertises is of the other one, and a node's first address decides the order of its pods' addresses.",
    example: Example::Text {
        bad: "\
kube-apiserver --advertise-address=192.168.10.11 --service-cluster-ip-range=fd00:10:96::/112
",
        repair: ("192.168.10.11", "fd00:1::11"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    // The pod range stands in for a service range that is not in sight.
    let single_pods = || plan.known_pods().filter(|pods| plan.services.is_none() && !pods.is_dual_stack());
    let Some(list) = plan.known_services().or_else(single_pods) else { return };
    let first = &list.ranges[0];
    // That cause has its finding already.
    if first.default.is_some()
        && plan.known_pods().is_some_and(|pods| pods.of_family(first.family()).is_none())
        && !plan.profile.delegates_ranges.is(true)
    {
        return;
    }
    let differs = |address: &Located| Family::of(address.value) != first.family();
    let mut advertised = plan.addresses_of(AddressRole::Api);
    advertised.retain(|address| {
        differs(address) && list.role == Role::Services && !plan.profile.reconciles_endpoints.is(false)
    });
    for address in &advertised {
        let message =
            format!("the API server advertises {}, but its first {first} is {}", address.value, first.family());
        point_at(findings.add(&PRIMARY_FAMILY, &address.place, message).rejected_by(Some(Component::ApiServer)), first);
    }

    let advertised: HashSet<_> = advertised.iter().map(|address| address.value).collect();
    let mut at_odds = Vec::new();
    for node in &plan.nodes {
        let Some(primary) = node.addresses.first().filter(|primary| !advertised.contains(&primary.value)) else {
            continue;
        };
        let has = |family| node.addresses.iter().any(|address| Family::of(address.value) == family);
        let lacking = plan
            .pod_ranges()
            .iter()
            .find(|range| node.complete && node.origin == Origin::File && node.ordered && !has(range.family()));
        let is_at_odds = if node.ordered { differs(primary) } else { node.complete && !has(first.family()) };
        if let Some((range, refuser)) = lacking.zip(plan.profile.enforcer(Check::SameFamilies)) {
            let message = format!("the node has no {} address to go with {range}", range.family());
            point_at(findings.add(&PRIMARY_FAMILY, &primary.place, message).rejected_by(Some(refuser)), range);
        } else if node.complete
            && node.origin == Origin::File
            && plan.profile.enforcer(Check::SameFamilies).is_some()
            && node.addresses.len() > 1
            && !list.is_dual_stack()
        {
            point_at(
                findings.add(&PRIMARY_FAMILY, &node.place, format!("the node is dual-stack, but {first} stands alone")),
                first,
            );
        } else if is_at_odds {
            at_odds.push(primary);
        }
    }
    if let Some((primary, others)) = at_odds.split_first() {
        let message =
            format!("the node goes by {}, but the cluster's first {first} is {}", primary.value, first.family());
        let finding = findings.add(&PRIMARY_FAMILY, &primary.place, message);
        point_at(finding, first);
        also(finding, others.iter().map(|address| &address.place), "so does this node");
    }
}
