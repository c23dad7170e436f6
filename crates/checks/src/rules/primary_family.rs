//! Machines that go by another family than their cluster.

use super::prelude::*;
use std::collections::BTreeSet;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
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

    let advertised: BTreeSet<_> = advertised.iter().map(|address| address.value).collect();
    let mut at_odds = Vec::new();
    for node in &plan.nodes {
        let Some(own) = node.addresses.first().filter(|own| !advertised.contains(&own.value)) else {
            continue;
        };
        let has = |family| node.addresses.iter().any(|address| Family::of(address.value) == family);
        let lacking = plan
            .pod_ranges()
            .iter()
            .find(|range| node.complete && node.origin == Origin::File && node.ordered && !has(range.family()));
        let is_at_odds = if node.ordered { differs(own) } else { node.complete && !has(first.family()) };
        if let Some((range, refuser)) = lacking.zip(plan.profile.enforcer(Check::SameFamilies)) {
            let message = format!("the node has no {} address to go with {range}", range.family());
            point_at(findings.add(&PRIMARY_FAMILY, &own.place, message).rejected_by(Some(refuser)), range);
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
            at_odds.push(own);
        }
    }
    if let Some((own, others)) = at_odds.split_first() {
        let message = format!("the node goes by {}, but the cluster's first {first} is {}", own.value, first.family());
        let finding = findings.add(&PRIMARY_FAMILY, &own.place, message);
        point_at(finding, first);
        also(finding, others.iter().map(|address| &address.place), "so does this node");
    }
}
