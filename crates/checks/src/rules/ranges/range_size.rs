use crate::rules::prelude::*;
use crate::rules::shared::siting::{Breach, breaches};

pub static RANGE_SIZE: Rule = Rule {
    id: "range-size",
    severity: Severity::Error,
    summary: "A range is too small or too large for the component that reads it.",
    explanation: "kubeadm takes service ranges from /12 to /28 and /108 to /124. The API server has the same upper \
        limit until 1.33, and cannot use an IPv6 range wider than /64 after it.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  serviceSubnet: 10.96.0.0/11
",
        repair: ("/11", "/12"),
    },
};

/// The first release that takes a service range of any size.
const UNLIMITED_FROM: u8 = 34;

pub(super) fn check_cloud_limits(plan: &Plan<'_>, findings: &mut Findings) {
    for (range, breach, service) in breaches(plan) {
        if let Breach::Size(message) = breach {
            findings.add(&RANGE_SIZE, &range.place, message).rejected_by(service);
        }
    }
}

/// Service ranges that the API server cannot work with, whichever installer passes them on.
pub(super) fn check_service_ranges(plan: &Plan<'_>, findings: &mut Findings) {
    // A ServiceCIDR has no limits, and a copy is not what the API server reads.
    let Some(list) = plan.services.as_ref().filter(|list| list.rank >= Rank::Declared) else { return };
    for (index, range) in list.ranges.iter().enumerate() {
        let least = if index == 0 && list.complete { 3 } else { 0 };
        let most = if plan.version < UNLIMITED_FROM { 20 } else { 128 };
        let (message, refuser) = match size_fault(range, least, most) {
            Some(message) => (message, Some(Component::ApiServer)),
            None if range.cidr.host_bits() > 64 => {
                (format!("{range} is larger than /64, so no Service gets an address from it"), None)
            }
            None => continue,
        };
        match too_small_or_large(range, findings) {
            Some(earlier) => findings.drafts[earlier].rejected_by(refuser),
            None => findings.add(&RANGE_SIZE, &range.place, message).rejected_by(refuser),
        };
    }
}

/// The finding that has already been made of this range's size, by an installer's limit or by this rule.
pub fn too_small_or_large(range: &Range, findings: &Findings) -> Option<usize> {
    findings.drafts.iter().position(|draft| draft.rule.id == RANGE_SIZE.id && draft.place.is_same(&range.place))
}
