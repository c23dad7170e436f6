use crate::plan::cloud::LinkedNetwork;
use crate::rules::prelude::*;

pub static KEPT_ADDRESS: Rule = Rule {
    id: "kept-address",
    severity: Severity::Error,
    summary: "A machine or an internal load balancer asks for an address that the cloud keeps.",
    explanation: "Every cloud keeps both ends of a subnet: AWS and Azure its first four addresses and its last, and \
        Google Cloud two at each end. Hetzner also keeps the address after a network's first, and 172.31.1.1, for gateways.",
    example: Example::Text {
        bad: r#"resource "hcloud_network" "main" {
  ip_range = "10.0.0.0/16"
}
resource "hcloud_server_network" "first" {
  network_id = hcloud_network.main.id
  ip         = "10.0.0.1"
}
"#,
        repair: ("0.1\"", "0.2\""),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for network in &plan.infrastructure.networks {
        for interface in &network.interfaces {
            check_address(&interface.address, network, findings);
        }
    }
    let Some(home) = plan.infrastructure.home.as_ref().filter(|home| home.siting.is_some()) else { return };
    for request in &plan.requests {
        for at in &request.internal {
            check_address(at, &plan.infrastructure.networks[home.network], findings);
        }
    }
}

fn check_address(at: &Located, network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let cloud = network.cloud;
    if cloud.public_gateway.is_some_and(|gateway| gateway == at.value) {
        let message = format!("{} is the gateway of every machine's public interface", at.value);
        findings.add(&KEPT_ADDRESS, &at.place, message).rejected_by(cloud.refuser).about(at.party());
        return;
    }
    let block = network.blocks.first().filter(|block| cloud.has_one_gateway && block.cidr.nth(1) == Some(at.value));
    let mut subnets = network.subnets.iter().filter(|subnet| !subnet.is_uncertain).flat_map(|subnet| &subnet.ranges);
    let (range, what) = match (block, subnets.find(|subnet| cloud.keeps(subnet.cidr, at.value))) {
        (Some(&block), _) => (block, "the gateway of"),
        (None, Some(subnet)) => (subnet, "one of the addresses that the cloud keeps in"),
        (None, None) => return,
    };
    let finding = findings.add(&KEPT_ADDRESS, &at.place, format!("{} is {what} {range}", at.value));
    point_at(finding.rejected_by(cloud.refuser).about(at.party()), range);
}
