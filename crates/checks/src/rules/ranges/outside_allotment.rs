use crate::rules::prelude::*;
use netvet_base::net::{Cidr, IntervalSet};

pub static OUTSIDE_ALLOTMENT: Rule = Rule {
    id: "outside-allotment",
    severity: Severity::Error,
    summary: "A range lies outside the blocks that the site gives such ranges from.",
    explanation: "The setting `within` lists those blocks, for `pods`, `services` and clouds' `networks`. A family that \
        it lists no block of is not checked. The example has `within: {pods: [100.64.0.0/10]}`.",
    example: Example::WithSettings {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16
",
        options: r#"{"within": {"pods": ["100.64.0.0/10"]}}"#,
        repair: ("10.244", "100.64"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(allotments) = plan.allotments else { return };
    for range in &plan.in_use {
        check_range(range, if range.role.is_services() { &allotments.services } else { &allotments.pods }, findings);
    }
    for range in plan.infrastructure.networks.iter().flat_map(|network| network.routed()) {
        // A secondary range that pods or Services use is theirs.
        if plan.in_use.iter().all(|used| used.cidr != range.cidr) {
            check_range(range, &allotments.networks, findings);
        }
    }
}

fn check_range(range: &Range, blocks: &[Cidr], findings: &mut Findings) {
    let blocks: Vec<Cidr> = blocks.iter().copied().filter(|block| block.family() == range.family()).collect();
    let allotted = IntervalSet::new(&blocks.iter().map(|block| block.interval()).collect::<Vec<_>>());
    if !blocks.is_empty() && !allotted.covers(range.cidr.interval()) {
        let message =
            format!("{range} is not within {}, which the site gives such ranges from", joined(blocks, " or "));
        findings.add(&OUTSIDE_ALLOTMENT, &range.place, message).about(range.party());
    }
}
