use crate::rules::prelude::*;
use netvet_base::net::IntervalIndex;

pub static ADDRESS_IN_RANGE: Rule = Rule {
    id: "address-in-range",
    severity: Severity::Error,
    summary: "A node's address, or an endpoint, lies inside a pod or service range.",
    explanation: "Traffic for that address is routed to a pod or swallowed by kube-proxy, so pods and other nodes \
        lose the machine. Often the range is a default that the file never names.",
    example: Example::Text {
        bad: "\
cluster-init: true
node-ip: 10.42.1.37
",
        repair: ("true\n", "true\ncluster-cidr: 10.52.0.0/16\n"),
    },
};

/// Further into a CNI's pool than this, an address is not handed to a pod, though the CNI still takes it for one.
const FAR_IN: i64 = 256;

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let blocks = plan.blocks_in_place_of_pods();
    let ranges: Vec<&Range> = plan.in_use.iter().chain(&blocks).filter(|range| plan.must_avoid_nodes(range)).collect();
    let (index, networks) = (index_of(ranges.iter().copied()), index_of(plan.ranges_of(Role::Nodes)));
    let mut caught = vec![Vec::new(); ranges.len()];
    // An address in a node network has that network's overlap as its cause.
    for entry in plan.outside_addresses().into_iter().filter(|(address, _)| networks.holding(address.value).is_none()) {
        if let Some(range) = index.holding(entry.0.value) {
            caught[range].push(entry);
        }
    }
    let balanced = plan.load_balancers.iter().flat_map(|service| &service.assigned);
    let pools = IntervalIndex::new(plan.load_balancer_pools.iter().map(|pool| pool.interval).collect());
    // And one from a load balancer's pool has the pool's.
    for address in balanced.filter(|address| pools.holding(address.value).is_none()) {
        if let Some(range) = index.holding(address.value) {
            caught[range].push((address, None));
        }
    }
    for (range, caught) in ranges.into_iter().zip(caught) {
        let Some(&(first, node)) = caught.first() else { continue };
        let message =
            format!("{} {} is inside {range}", if node.is_some() { "node address" } else { "endpoint" }, first.value);
        let finding = findings.add(&ADDRESS_IN_RANGE, &first.place, message);
        point_at(finding, range);
        for (address, _) in &caught {
            finding.between(address.party(), range.party());
        }
        if range.role == Role::PodSubnet && node.is_some() {
            finding.rejected_by(range.owner);
        }
        also(finding, caught[1..].iter().map(|(address, _)| &address.place), "also inside it");
        offer_move(finding, plan, &[range]);
        if range.role == Role::CniPool && (range.default.is_some() || blocks_before(range, first.value).holds(FAR_IN)) {
            finding.severity(Severity::Warning);
        }
    }
}
