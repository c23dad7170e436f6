//! Services that ask for an address or a family that their cluster cannot give.

use super::prelude::*;

const REFUSER: Option<Component> = Some(Component::ApiServer);

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let mut held: Vec<(&Service, &Located)> = Vec::new();
    for &service in &plan.service_objects {
        if plan.known_services().is_none_or(|ranges| has_its_families(service, ranges, findings)) {
            held.extend(service.cluster_ips.iter().map(|address| (service, address)));
        }
    }
    let mut refuse = |service: &Service, address: &Located, message: String, other: &Place, label: &str| {
        let finding =
            findings.add(&CLUSTER_IP_UNAVAILABLE, &address.place, message).rejected_by(REFUSER).related(other, label);
        let is_first = service.cluster_ips[0].place.is_same(&address.place);
        if is_first && let Some(again) = &service.first_ip_again {
            finding.related(again, "repeated here");
        }
    };
    for &(service, address) in &held {
        let (value, first) = (address.value, plan.known_services().map(|list| &list.ranges[0]));
        if let Some(range) = plan.service_range_missed_by(value) {
            let is_end = range.cidr.contains(value);
            let message =
                format!("cluster IP {value} is {} {range}", if is_end { "an unusable end of" } else { "outside" });
            refuse(service, address, message, &range.place, range.role.name());
        } else if let Some(range) =
            first.filter(|range| range.cidr.nth(1) == Some(value) && service.name != "default/kubernetes")
        {
            refuse(
                service,
                address,
                format!("cluster IP {value} belongs to the Service default/kubernetes"),
                &range.place,
                range.role.name(),
            );
        }
    }
    held.sort_by_key(|(_, address)| address.value);
    for pair in held.windows(2) {
        let ((owner, taken), (service, address)) = (pair[0], pair[1]);
        if taken.value == address.value && owner.name != service.name {
            refuse(
                service,
                address,
                format!("cluster IP {} belongs to the Service {}", address.value, owner.name),
                &taken.place,
                "taken here",
            );
        }
    }
}

fn has_its_families(service: &Service, ranges: &RangeList, findings: &mut Findings) -> bool {
    let named = service.families.iter().map(|(family, place)| (*family, place));
    let implied = service.cluster_ips.iter().map(|address| (Family::of(address.value), &address.place));
    let required = Family::BOTH.into_iter().filter_map(|family| Some((family, service.requires_dual_stack.as_ref()?)));
    let mut missing = required.chain(named).chain(implied).filter(|&(family, _)| ranges.of_family(family).is_none());
    let Some((family, place)) = missing.next() else { return true };
    let finding = findings.add(
        &SERVICE_FAMILY,
        place,
        format!("the Service needs {family}, but the cluster has only {}", ranges.ranges[0]),
    );
    finding.rejected_by(REFUSER).related(&ranges.place, ranges.role.name());
    for (_, place) in missing {
        finding.related(place, "also asked for here");
    }
    false
}
