use crate::rules::prelude::*;
use std::collections::HashMap;

pub static HOST_LOCAL_NETWORK: Rule = Rule {
    id: "host-local-network",
    severity: Severity::Warning,
    summary: "`host-local` hands out the addresses of a network that all nodes share.",
    explanation: "Each node counts from the start of the range by itself, so on a macvlan or ipvlan network, pods on \
        two nodes get one address.",
    example: Example::Text {
        bad: "\
apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata: {name: lan}
spec:
  config: '{\"type\": \"macvlan\", \"ipam\": {\"type\": \"host-local\", \"subnet\": \"10.6.0.0/24\"}}'
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: probe}
spec:
  template:
    metadata:
      annotations: {k8s.v1.cni.cncf.io/networks: lan}
",
        repair: ("host-local\", \"subnet", "whereabouts\", \"range"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.lan.per_node_networks.is_empty() || plan.node_count() == 1 {
        return;
    }
    let mut users: HashMap<&str, Vec<&NetworkUser>> = HashMap::new();
    for user in &plan.lan.network_users {
        for name in &user.networks {
            users.entry(name).or_default().push(user);
        }
    }
    for PerNodeNetwork { name, place } in plan.lan.per_node_networks.iter().copied() {
        let Some(users) = users.get(name.as_str()) else { continue };
        if users.iter().any(|user| user.has_several_pods || !user.place.is_same(&users[0].place)) {
            let message = format!("host-local counts on each node alone, so pods on `{name}` will share addresses");
            let finding = findings.add(&HOST_LOCAL_NETWORK, place, message).help("Use whereabouts or DHCP.");
            also(finding, users.iter().map(|user| &user.place), "these pods may run on any node");
        }
    }
}
