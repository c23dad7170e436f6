use crate::rules::prelude::*;
use netvet_base::net::space;

pub static SPECIAL_RANGE: Rule = Rule {
    id: "special-range",
    severity: Severity::Warning,
    summary: "A pod or service range lies in public, multicast, link-local or other special space.",
    explanation: "Pods cannot reach the real owners of a public IPv4 range, and nothing can be reached in multicast, \
        loopback or link-local space. Docker's default bridge is a note, unless the nodes run Docker. \
        100.64.0.0/10, the documentation ranges and \
        global IPv6 are fine.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 172.32.0.0/16
",
        repair: ("172.32", "172.31"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for range in plan.in_use.iter().filter(|range| range.default.is_none()) {
        let (severity, what) = if let Some((space, name)) = space::unusable_space(range.cidr) {
            (Severity::Error, format!("overlaps {name} space {space}"))
        } else if space::is_public_ipv4(range.cidr) && plan.must_avoid_nodes(range) {
            (Severity::Warning, "holds public addresses, whose owners pods will not be able to reach".into())
        } else if range.cidr.overlaps(space::SITE_LOCAL) {
            (Severity::Warning, format!("overlaps the deprecated site-local space {}", space::SITE_LOCAL))
        } else if range.cidr.overlaps(space::DOCKER_BRIDGE) && plan.profile.docker.is_some() {
            (Severity::Warning, format!("overlaps {}, the default bridge of the nodes' Docker", space::DOCKER_BRIDGE))
        } else if range.cidr.overlaps(space::DOCKER_BRIDGE) {
            (Severity::Note, format!("overlaps {}, which Docker takes on any host that runs it", space::DOCKER_BRIDGE))
        } else {
            continue;
        };
        let finding = findings.add(&SPECIAL_RANGE, &range.place, format!("{range} {what}")).severity(severity);
        finding.about(range.party());
        if severity > Severity::Note {
            offer_move(finding, plan, &[range]);
        }
    }
}
