use crate::node::{allocator, room};
use crate::rules::prelude::*;
use crate::rules::shared::cuts::{blame, usable_cuts};
use netvet_base::net::Count;

pub static TOO_FEW_NODE_BLOCKS: Rule = Rule {
    id: "too-few-node-blocks",
    severity: Severity::Error,
    summary: "The pod range has fewer node blocks than the cluster has nodes.",
    explanation: "The nodes that come last get no block, and run no pod. It is a warning when no CNI is in sight, \
        since some ignore node blocks.",
    example: Example::Text {
        bad: "\
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
networking:
  podSubnet: 10.244.0.0/24
nodes:
  - role: control-plane
  - role: worker
",
        repair: ("/24", "/16"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for cut in usable_cuts(plan) {
        enough_blocks(plan, &cut.ranges, cut.is_used, findings);
    }
}

fn enough_blocks(plan: &Plan<'_>, cut: &[(&Range, &Block)], is_used: Option<bool>, findings: &mut Findings) {
    let (nodes, refuser) = (plan.node_count(), plan.profile.enforcer(Check::BlockCount));
    let (range, block) = cut[0];
    let all = cut.iter().fold(Count(0), |sum, (range, block)| sum.plus(range.cidr.blocks(block.prefix)));
    let is_allocators = range.role == Role::Pods && plan.known_pods().is_some();
    let ranges = cut.iter().map(|&(range, _)| range);
    let blocks = if is_allocators { room::nodes_in(ranges, &allocator::withheld(plan)) } else { all };
    // An installer counts the blocks under the service range too.
    let refuser = refuser.filter(|_| range.role == Role::Pods && !all.holds(nodes));
    // With ClusterCIDRs, the pod range is only one pool among several.
    if blocks.holds(nodes) || !plan.pools.is_empty() || (is_used == Some(false) && refuser.is_none()) {
        return;
    }
    // With no block left at all, the overlap is the cause.
    if blocks.0 == 0 && all.0 > 0 {
        return;
    }
    let beside = if blocks < all { " outside the service range" } else { "" };
    let blocks = counted(&blocks, "block");
    let message = format!("{range} has {blocks} of /{}{beside} for at least {nodes} nodes", block.prefix);
    let finding = blame(&TOO_FEW_NODE_BLOCKS, range, block, message, findings)
        .help("Use a larger range, or smaller node blocks.");
    finding.severity(if is_used.is_some() { Severity::Error } else { Severity::Warning }).rejected_by(refuser);
    let counts = plan.amounts.iter().map(|amount| &amount.place);
    let last_node = plan.nodes.iter().rfind(|node| node.origin <= Origin::File).map(|node| &node.place);
    for place in counts.chain(last_node).take(RELATED_PLACES) {
        // With both left to their defaults, the nodes are all that is written.
        if range.default.is_some() && block.rank <= Rank::Default && finding.place.is_same(&range.place) {
            finding.place = place.clone();
        }
        finding.related(place, "the nodes");
    }
}
