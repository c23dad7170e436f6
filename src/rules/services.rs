//! Services that ask for an address or a family that their cluster cannot give.

use super::prelude::*;

pub static ADDRESS: Rule = Rule {
    id: "cluster-ip-unavailable",
    severity: Severity::Error,
    summary: "A Service asks for a cluster IP that it cannot have.",
    explanation: "The address must lie in a service range, be neither its first address nor, in IPv4, its last, and \
        belong to no other Service. The address after the first belongs to the Service `kubernetes`.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata:
  name: kubernetes
spec:
  cidrs: [10.96.0.0/16]
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  clusterIP: 10.97.0.20
",
    repair: ("10.97", "10.96"),
};

pub static FAMILY: Rule = Rule {
    id: "service-family",
    severity: Severity::Error,
    summary: "A Service asks for a family that the cluster has no range of.",
    explanation: "`RequireDualStack` needs both families, and `PreferDualStack` does not. A family that is named \
        must exist under any policy. A headless Service with no selector is exempt.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata:
  name: kubernetes
spec:
  cidrs: [10.96.0.0/16]
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  ipFamilyPolicy: RequireDualStack
",
    repair: ("Require", "Prefer"),
};

const REFUSER: Option<Component> = Some(Component::ApiServer);

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let mut held: Vec<(&Service, &Located)> = Vec::new();
    for &service in &plan.service_objects {
        if plan.known_services().is_none_or(|ranges| has_its_families(service, ranges, findings)) {
            held.extend(service.cluster_ips.iter().map(|address| (service, address)));
        }
    }
    let mut refuse = |service: &Service, address: &Located, message: String, other: &Place, label: &str| {
        let finding = findings.add(&ADDRESS, &address.place, message).rejected_by(REFUSER).related(other, label);
        let is_first = service.cluster_ips[0].place.is_same(&address.place);
        service.first_ip_again.as_ref().filter(|_| is_first).map(|again| finding.related(again, "repeated here"));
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
    for pair in sorted(&held, |a, b| a.1.value.cmp(&b.1.value)).windows(2) {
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
        &FAMILY,
        place,
        format!("the Service needs {family}, but the cluster has only {}", ranges.ranges[0]),
    );
    finding.rejected_by(REFUSER).related(&ranges.place, ranges.role.name());
    missing.for_each(|(_, place)| _ = finding.related(place, "also asked for here"));
    false
}
