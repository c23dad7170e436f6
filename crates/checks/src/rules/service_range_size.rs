//! Service ranges that the API server cannot work with, whichever installer passes them on.

use super::prelude::*;

/// The first release that takes a service range of any size.
const UNLIMITED_FROM: u8 = 34;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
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
