use crate::rules::prelude::*;
use crate::rules::shared::siting::named_ranges;

pub static UNKNOWN_RANGE: Rule = Rule {
    id: "unknown-range",
    severity: Severity::Error,
    summary: "A cluster names a secondary range that its subnet does not have.",
    explanation: "GKE takes pod and service ranges by name. Terraform does not compare the names, so the network is \
        made and the cluster then fails.",
    example: Example::Text {
        bad: "\
gcloud compute networks subnets create nodes --network shop --range 10.8.0.0/22 --secondary-range pods=10.12.0.0/14
gcloud container clusters create shop --subnetwork nodes --cluster-secondary-range-name shop-pods
",
        repair: ("name shop-pods", "name pods"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(siting) = plan.infrastructure.siting() else { return };
    let Some(subnet) = plan.infrastructure.main_subnet().filter(|subnet| subnet.lists_all_secondary) else { return };
    for (named, earlier) in named_ranges(siting) {
        // A name that is given to two roles has its finding already.
        let (Some(name), None) = (&named.name, earlier) else { continue };
        if subnet.secondary.iter().all(|secondary| secondary.name != *name) {
            let message = format!("the subnet has no secondary range called {name}");
            let finding = findings.add(&UNKNOWN_RANGE, &named.place, message).rejected_by(siting.service);
            also(finding, subnet.secondary.iter().map(|secondary| &secondary.place), "one that it has");
            also(finding, subnet.ranges.iter().map(|range| &range.place), "the subnet");
        }
    }
}
