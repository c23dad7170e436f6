use crate::rules::prelude::*;

pub static SERVICE_FAMILY: Rule = Rule {
    id: "service-family",
    severity: Severity::Error,
    summary: "A Service asks for a family that the cluster has no range of.",
    explanation: "`RequireDualStack` needs both families, and `PreferDualStack` does not. A family that is named \
        must exist under any policy. A headless Service with no selector is exempt.",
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
  ipFamilyPolicy: RequireDualStack
",
        repair: ("Require", "Prefer"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(ranges) = plan.known_services() else { return };
    for service in &plan.service_objects {
        let mut missing = missing_families(service, ranges);
        let Some((family, place)) = missing.next() else { continue };
        let message = format!("the Service needs {family}, but the cluster has only {}", ranges.ranges[0]);
        let finding = findings.add(&SERVICE_FAMILY, place, message);
        finding.rejected_by(Some(Component::ApiServer)).related(&ranges.place, ranges.role.name());
        for (_, place) in missing {
            finding.related(place, "also asked for here");
        }
    }
}

/// Each place at which the Service asks for a family that the cluster has no range of.
pub(super) fn missing_families<'s>(
    service: &'s Service,
    ranges: &RangeList,
) -> impl Iterator<Item = (Family, &'s Place)> {
    let named = service.families.iter().map(|(family, place)| (*family, place));
    let implied = service.cluster_ips.iter().map(|address| (Family::of(address.value), &address.place));
    let required = Family::BOTH.into_iter().filter_map(|family| Some((family, service.requires_dual_stack.as_ref()?)));
    required.chain(named).chain(implied).filter(|&(family, _)| ranges.of_family(family).is_none())
}
