use crate::rules::prelude::*;

pub static FAMILY_MISMATCH: Rule = Rule {
    id: "family-mismatch",
    severity: Severity::Error,
    summary: "The pod and service ranges are of families that do not go together.",
    explanation: "A Service needs pods of its family behind it. Dual-stack pods go with any services, except under \
        k3s, RKE2, k0s and OpenShift, which want the same families in the same order. Elsewhere a different order is \
        a warning.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: fd00:10:244::/56
  serviceSubnet: 10.96.0.0/16
",
        repair: ("10.96.0.0/16", "fd00:10:96::/112"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let Some((pods, services)) = plan.known_pods().zip(plan.known_services()) else { return };
    let refuser = plan.profile.enforcer(Check::SameFamilies);
    let is_delegated = plan.profile.delegates_ranges.is(true);
    let (severity, message) =
        if let Some(orphan) = services.ranges.iter().find(|range| pods.of_family(range.family()).is_none()) {
            // A provider that is not in sight may well set the list that is left out.
            let severity = match orphan.default {
                Some(_) if is_delegated => Severity::Note,
                Some(_) if services.is_dual_stack() => Severity::Warning,
                _ => Severity::Error,
            };
            (severity, format!("{orphan} is {}, but no pod range is", orphan.family()))
        } else if refuser.is_some() && pods.is_dual_stack() != services.is_dual_stack() {
            (Severity::Error, format!("the pod ranges are dual-stack, but {} stands alone", services.ranges[0]))
        } else if services.is_dual_stack() && pods.ranges[0].family() != services.ranges[0].family() {
            let severity = if is_delegated { Severity::Note } else { Severity::Warning };
            (
                severity,
                format!(
                    "the service ranges start with {}, and the pod ranges with {}",
                    services.ranges[0].family(),
                    pods.ranges[0].family()
                ),
            )
        } else {
            return;
        };
    let (main, other) = if services.rank == Rank::Default { (pods, services) } else { (services, pods) };
    let finding = findings.add(&FAMILY_MISMATCH, &main.place, message).severity(severity).rejected_by(refuser);
    if other.rank != Rank::Default {
        finding.related(&other.place, other.role.name());
    }
    finding.help("Give both lists the same families, in the same order.");
}
