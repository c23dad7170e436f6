//! Machines that go by another family than their cluster.

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "primary-family",
    severity: Severity::Warning,
    summary: "The API server or a node goes by another family than the cluster's first.",
    explanation: "The first service range sets the cluster's family. The API server exits if the address that it \
        advertises is of the other one, and a node's first address decides the order of its pods' addresses.",
    bad: "\
kube-apiserver --advertise-address=192.168.10.11 --service-cluster-ip-range=fd00:10:96::/112
",
    repair: ("192.168.10.11", "fd00:1::11"),
};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    // The pod range stands in for a service range that is not in sight.
    let single_pods = || plan.known_pods().filter(|pods| plan.services.is_none() && !pods.is_dual_stack());
    let Some(list) = plan.known_services().or_else(single_pods) else { return };
    let first = &list.ranges[0];
    // That cause has its finding already.
    if first.default.is_some()
        && plan.known_pods().is_some_and(|pods| pods.of_family(first.family()).is_none())
        && !plan.has(Trait::Delegated)
    {
        return;
    }
    let differs = |address: &Located| Family::of(address.value) != first.family();
    let mut advertised = plan.addresses_of(AddressRole::Api);
    advertised
        .retain(|address| differs(address) && list.role == Role::Services && !plan.has(Trait::NoEndpointReconciler));
    for address in &advertised {
        let message =
            format!("the API server advertises {}, but its first {first} is {}", address.value, first.family());
        point_at(findings.add(&RULE, &address.place, message).rejected_by(Some(Component::ApiServer)), first);
    }

    let mut at_odds = Vec::new();
    for node in &plan.nodes {
        let Some(own) =
            node.addresses.first().filter(|own| advertised.iter().take(8).all(|api| api.value != own.value))
        else {
            continue;
        };
        let has = |family| node.addresses.iter().any(|address| Family::of(address.value) == family);
        let lacking = plan
            .pod_ranges()
            .iter()
            .find(|range| node.complete && node.origin == Origin::File && node.ordered && !has(range.family()));
        if let Some((range, refuser)) = lacking.zip(plan.refuser(Check::SameFamilies)) {
            let message = format!("the node has no {} address to go with {range}", range.family());
            point_at(findings.add(&RULE, &own.place, message).rejected_by(Some(refuser)), range);
        } else if node.complete
            && node.origin == Origin::File
            && plan.refuser(Check::SameFamilies).is_some()
            && node.addresses.len() > 1
            && !list.is_dual_stack()
        {
            point_at(
                findings.add(&RULE, &node.place, format!("the node is dual-stack, but {first} stands alone")),
                first,
            );
        } else if if node.ordered { differs(own) } else { node.complete && !has(first.family()) } {
            at_odds.push(own);
        }
    }
    if let Some((own, others)) = at_odds.split_first() {
        let message = format!("the node goes by {}, but the cluster's first {first} is {}", own.value, first.family());
        let finding = findings.add(&RULE, &own.place, message);
        point_at(finding, first);
        also(finding, others.iter().map(|address| &address.place).collect_vec(), "so does this node");
    }
}
