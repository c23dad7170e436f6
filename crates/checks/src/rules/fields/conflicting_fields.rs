use crate::plan::cloud::LinkedNetwork;
use crate::rules::prelude::*;

pub static CONFLICTING_FIELDS: Rule = Rule {
    id: "conflicting-fields",
    severity: Severity::Error,
    summary: "Two settings cannot be used together.",
    explanation: "Each is valid alone. The message names the one that rules the other out.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  type: NodePort
  clusterIP: None
",
        repair: ("NodePort", "ClusterIP"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for network in plan.infrastructure.networks.iter().filter(|network| network.cloud.has_one_zone) {
        zones(network, findings);
    }
    mask_flags(plan, findings);
}

fn zones(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let certain = network.subnets.iter().filter(|subnet| !subnet.is_uncertain);
    let mut zoned = certain.filter_map(|subnet| subnet.zone.as_ref().zip(subnet.ranges.first()));
    let Some((first_zone, first)) = zoned.next() else { return };
    if let Some((zone, range)) = zoned.find(|&(zone, _)| zone != first_zone) {
        let message = format!("{range} is in {zone}, but its network has a subnet in {first_zone}, and spans one zone");
        point_at(findings.add(&CONFLICTING_FIELDS, &range.place, message), first).rejected_by(network.cloud.refuser);
    }
}

fn mask_flags(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(pods) = plan.known_pods() else { return };
    for (mask, message) in plan.conflicting_mask_flags() {
        findings
            .add(&CONFLICTING_FIELDS, &mask.place, message)
            .rejected_by(Some(Component::ControllerManager))
            .related(&pods.place, "pod range");
    }
}
