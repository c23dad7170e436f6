use crate::rules::prelude::*;
use crate::rules::shared::machines::Machines;
use netvet_base::net::Interval;
use netvet_base::order::Order;
use std::collections::HashMap;

pub static DUPLICATE_CLAIM: Rule = Rule {
    id: "duplicate-claim",
    severity: Severity::Error,
    summary: "Two applications take one external IP, or one static address on a Multus network.",
    explanation: "No pool keeps a book of these. Services may share an external IP on different ports, unless it is \
        routed only to the nodes that run one of them.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: camera
  annotations:
    k8s.v1.cni.cncf.io/networks: '[{\"name\": \"iot\", \"ips\": [\"10.7.0.2/24\"]}]'
---
apiVersion: v1
kind: Pod
metadata:
  name: radio
  annotations:
    k8s.v1.cni.cncf.io/networks: '[{\"name\": \"iot\", \"ips\": [\"10.7.0.2\"]}]'
",
        repair: ("0.2\"", "0.3\""),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.claims.is_empty() {
        return;
    }
    let machines = Machines::of(plan);
    let pins = plan.load_balancers.iter().flat_map(|&service| service.pinned.iter().map(move |at| (service, at)));
    let pins: HashMap<_, _> = pins.map(|(service, at)| (at.value, (service, at))).collect();
    let mut claims = plan.claims.clone();
    claims.order_by_key(|claim| claim.address);
    for claims in claims.chunk_by(|a, b| a.address == b.address) {
        let (first, address) = (claims[0], claims[0].address);
        let machine = machines.within(Interval::single(address));
        if let (Medium::Interface(_), Some((held, noun))) = (&first.medium, machine) {
            let message = format!("the pod's address {address} is also a {noun}");
            findings
                .add(&DUPLICATE_CLAIM, &first.place, message)
                .severity(Severity::Warning)
                .related(&held.place, &format!("the {noun}"));
        }
        if let Some(&(service, pin)) = pins.get(&address).filter(|(service, _)| meets(first, service)) {
            let message =
                format!("{} takes {address}, which is the load-balancer address of {}", first.owner, service.name);
            findings
                .add(&DUPLICATE_CLAIM, &first.place, message)
                .severity(Severity::Warning)
                .related(&pin.place, "pinned here");
        }
        for claim in claims.iter().filter(|claim| claim.owner != first.owner) {
            let Some((why, severity)) = clash(&first.medium, &claim.medium, machine.is_some()) else { continue };
            let message = format!("{} and {} both take {address}{why}", first.owner, claim.owner);
            let finding = findings.add(&DUPLICATE_CLAIM, &claim.place, message);
            finding.severity(severity).related(&first.place, "also taken here");
            // The other may be about to give the address up.
            finding.may_be_mended = true;
        }
    }
}

fn meets(claim: &Claim, service: &LoadBalancer) -> bool {
    match &claim.medium {
        Medium::Interface(_) => true,
        Medium::Service { ports, .. } => {
            let may_be_its_own =
                service.name.contains(&claim.owner) || service.written_as == WrittenAs::GatewayTemplate;
            !may_be_its_own && ports.iter().any(|port| service.ports.contains(port))
        }
    }
}

fn clash(a: &Medium, b: &Medium, is_a_machines: bool) -> Option<(String, Severity)> {
    match (a, b) {
        (Medium::Interface(a), Medium::Interface(b)) if a == b => Some((" on one network".into(), Severity::Error)),
        (Medium::Service { ports, is_local }, Medium::Service { ports: others, is_local: is_other_local }) => {
            let why = match ports.iter().find(|port| others.contains(port)) {
                Some((number, protocol)) => format!(", with {protocol} port {number}"),
                None if (*is_local || *is_other_local) && !is_a_machines => {
                    ", and one answers only on the nodes that run it".into()
                }
                None => return None,
            };
            Some((why, Severity::Warning))
        }
        _ => None,
    }
}
