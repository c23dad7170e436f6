use crate::rules::prelude::*;

pub static SUBNET_WITHOUT_IPV6: Rule = Rule {
    id: "subnet-without-ipv6",
    severity: Severity::Error,
    summary: "An IPv6 cluster is given a subnet that has no IPv6 range.",
    explanation: "On EKS, pods take IPv6 addresses from their nodes' subnets, and no subnet has any unless it asks.",
    example: Example::Text {
        bad: r#"resource "aws_subnet" "a" {
  cidr_block = "10.0.0.0/20"
}
resource "aws_eks_cluster" "shop" {
  vpc_config { subnet_ids = [aws_subnet.a.id] }
  kubernetes_network_config { ip_family = "ipv6" }
}
"#,
        repair: ("\"ipv6\"", "\"ipv4\""),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(home) = &plan.infrastructure.home else { return };
    let Some((siting, place)) = home.siting.and_then(|siting| Some((siting, siting.needs_ipv6.as_ref()?))) else {
        return;
    };
    let lacking = home.subnets.iter().filter(|subnet| subnet.lacks_ipv6 && !subnet.is_uncertain);
    let ranges: Vec<&Range> = lacking.filter_map(|subnet| subnet.ranges.first()).collect();
    if let Some(first) = ranges.first() {
        let message = format!("the cluster is IPv6, but {first} has no IPv6 range");
        let finding = findings.add(&SUBNET_WITHOUT_IPV6, place, message).rejected_by(siting.service);
        also(finding, ranges.iter().map(|range| &range.place), "a subnet with none");
    }
}
