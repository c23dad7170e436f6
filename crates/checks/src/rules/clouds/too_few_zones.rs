use crate::rules::prelude::*;

pub static TOO_FEW_ZONES: Rule = Rule {
    id: "too-few-zones",
    severity: Severity::Error,
    summary: "A cluster's subnets are all in one availability zone.",
    explanation: "EKS places its control plane's interfaces in at least two zones, and needs a subnet in each.",
    example: Example::Text {
        bad: "\
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: AWSManagedControlPlane
spec:
  network:
    subnets:
      - { cidrBlock: 10.0.0.0/20, availabilityZone: eu-west-1a }
      - { cidrBlock: 10.0.16.0/20, availabilityZone: eu-west-1a }
",
        repair: ("16.0/20, availabilityZone: eu-west-1a", "16.0/20, availabilityZone: eu-west-1b"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let infrastructure = &plan.infrastructure;
    let Some(siting) = infrastructure.siting() else { return };
    let Some((names, place)) = &siting.spread else { return };
    let zones: Option<Vec<&String>> = names.iter().map(|name| infrastructure.subnet(name)?.zone.as_ref()).collect();
    if let Some([first, others @ ..]) = zones.as_deref()
        && others.iter().all(|other| other == first)
    {
        let message = format!("the cluster has no subnet outside {first}, and needs them in two zones");
        findings.add(&TOO_FEW_ZONES, place, message).rejected_by(siting.service);
    }
}
