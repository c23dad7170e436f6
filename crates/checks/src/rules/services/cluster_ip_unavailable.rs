use super::service_family::missing_families;
use crate::rules::prelude::*;
use netvet_base::order::Order;

pub static CLUSTER_IP_UNAVAILABLE: Rule = Rule {
    id: "cluster-ip-unavailable",
    severity: Severity::Error,
    summary: "A Service asks for a cluster IP that it cannot have.",
    explanation: "The address must lie in a service range, be neither its first address nor, in IPv4, its last, and \
        belong to no other Service. The address after the first belongs to the Service `kubernetes`.",
    example: Example::Text {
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
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let mut held: Vec<(&Service, &Located)> = Vec::new();
    for &service in &plan.service_objects {
        // A missing family is the cause, and has its finding.
        if plan.known_services().is_none_or(|ranges| missing_families(service, ranges).next().is_none()) {
            held.extend(service.cluster_ips.iter().map(|address| (service, address)));
        }
    }
    let mut refuse = |service: &Service, address: &Located, message: String, other: &Place, label: &str| {
        let finding = findings
            .add(&CLUSTER_IP_UNAVAILABLE, &address.place, message)
            .rejected_by(Some(Component::ApiServer))
            .related(other, label);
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
    held.order_by_key(|(_, address)| address.value);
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
