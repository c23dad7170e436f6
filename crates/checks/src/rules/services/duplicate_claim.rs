use crate::rules::prelude::*;
use crate::rules::shared::machines::Machines;
use netvet_base::net::Interval;
use netvet_base::order::Order;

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
