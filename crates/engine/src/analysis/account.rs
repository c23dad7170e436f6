//! The account of what was read: each cluster's files, and the facts that it lacked.

use super::Analysis;
use netvet_base::finding::Rule;
use netvet_base::order::{distinct_in_order, in_key_order};
use netvet_checks::plan::{Basis, Group, Layout, Member, Part, Plan, Reason, Role, Unknown};
use netvet_checks::report::{Account, ClusterAccount, Lack, Lacked, SetAside};
use netvet_checks::rules::*;
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ClusterFile {
    /// Absent for an input with no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub reason: Reason,
    pub guessed: bool,
    /// The tool that deploys it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<&'static str>,
    /// The file that tells the tool to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deployed_by: Option<String>,
}

pub fn of(analysis: &Analysis<'_>) -> Account {
    let layout = &analysis.layout;
    let account = |cluster: &super::Cluster<'_>| {
        let files = surest_members(&cluster.group, layout);
        ClusterAccount {
            name: cluster.plan.name.clone(),
            declared: cluster.is_declared(),
            files: files.len(),
            guessed: files.iter().filter(|(_, member)| member.reason.is_guess()).count(),
            lacks: lacks(&cluster.plan),
        }
    };
    let tied = analysis.clusters.iter().filter(|cluster| cluster.group.basis == Basis::Tied);
    let tied = distinct_in_order(tied.flat_map(|cluster| surest_members(&cluster.group, layout)).map(|(file, _)| file));
    let name = |file: usize| layout.files[file].name.clone().unwrap_or_default();
    Account {
        clusters: analysis.listed().filter(|cluster| !cluster.is_mere_network).map(account).collect(),
        unjoined: tied.into_iter().map(name).collect(),
        left_out: analysis.left_out.to_vec(),
        changes: None,
        set_aside: set_aside(analysis)
            .into_iter()
            .map(|(file, reason)| SetAside { file: name(file), reason })
            .collect(),
    }
}

/// The files that bear on addresses and joined no cluster since they seem not to be in use, each with the reason.
pub fn set_aside(analysis: &Analysis<'_>) -> Vec<(usize, String)> {
    let layout = &analysis.layout;
    let (aside, others): (Vec<_>, Vec<_>) =
        analysis.clusters.iter().partition(|cluster| cluster.group.basis == Basis::Aside);
    let mut files: HashMap<usize, Member> =
        aside.iter().flat_map(|cluster| surest_members(&cluster.group, layout)).collect();
    if !files.is_empty() {
        for (file, _) in others.iter().flat_map(|cluster| surest_members(&cluster.group, layout)) {
            files.remove(&file);
        }
    }
    in_key_order(files).into_iter().map(|(file, member)| (file, why_aside(member, layout))).collect()
}

fn why_aside(member: Member, layout: &Layout<'_>) -> String {
    let bundle = &layout.bundles[member.entry.bundle];
    let path = layout.paths.classification(bundle.file);
    match (layout.statements[member.entry.statement].part, &path.aside) {
        (_, Some(aside)) if layout.is_aside(bundle.file) => aside.to_string(),
        _ if bundle.is_unused => "the repository's tools do not deploy it".into(),
        (Part::OfWorkload, _) => "it is for a workload cluster that is not in sight".into(),
        _ if path.is_called_a_patch => "its path calls it a patch, and nothing in sight applies it".into(),
        _ => "it is a patch or one of several alternatives, and nothing in sight chooses it".into(),
    }
}

pub fn files_of(group: &Group, layout: &Layout<'_>) -> Vec<ClusterFile> {
    let describe = |(file, member): (usize, Member)| {
        let bundle = &layout.bundles[member.entry.bundle];
        ClusterFile {
            file: layout.files[file].name.clone(),
            reason: member.reason,
            guessed: member.reason.is_guess(),
            tool: bundle.tool,
            deployed_by: bundle.tool.and(layout.files[bundle.file].name.clone()),
        }
    };
    surest_members(group, layout).into_iter().map(describe).collect()
}

/// Each file that states a fact, with the surest way in which it joined.
pub fn surest_members(group: &Group, layout: &Layout<'_>) -> Vec<(usize, Member)> {
    let mut files: HashMap<usize, Member> = HashMap::new();
    for &member in &group.members {
        let statement = &layout.statements[member.entry.statement];
        if statement.facts.is_empty() && !statement.declares() {
            continue;
        }
        for file in statement.layers.iter().map(|&(file, _)| file).chain([statement.file]) {
            let surest = files.entry(file).or_insert(member);
            if member.reason < surest.reason {
                *surest = member;
            }
        }
    }
    in_key_order(files)
}

fn lacks(plan: &Plan<'_>) -> Vec<Lack> {
    let has = |role| plan.ranges_of(role).next().is_some();
    let has_cni = plan.uses_node_blocks().is_some() || has(Role::CniPool) || has(Role::CniNetwork);
    let lives_among_nodes = plan.profile.pods_share_node_network.is(true) || plan.pods_draw_on_subnets();
    let has_pods = plan.known_pods().is_some() || has(Role::CniPool) || !plan.pools.is_empty() || lives_among_nodes;
    let has_nodes =
        plan.nodes.iter().any(|node| !node.addresses.is_empty()) || has(Role::Nodes) || !plan.networks.is_empty();
    let has_pools = !plan.load_balancer_pools.is_empty() && !plan.profile.is_unknown(Unknown::LoadBalancerPools);
    let needs_pools = plan.load_balancers.iter().any(|service| !service.pinned.is_empty());
    let facts: [(bool, Lacked, &[&Rule]); 6] = [
        (has_pods, Lacked::PodRange, &[&RANGE_OVERLAP, &ADDRESS_IN_RANGE, &CNI_RANGE_MISMATCH, &TOO_FEW_NODE_BLOCKS]),
        (plan.known_services().is_some(), Lacked::ServiceRange, &[&RANGE_OVERLAP, &ADDRESS_IN_RANGE, &CLUSTER_DNS]),
        (has_nodes, Lacked::NodeAddresses, &[&ADDRESS_IN_RANGE, &DUPLICATE_NODE_ADDRESS, &LOAD_BALANCER_OVERLAP]),
        (has_cni || lives_among_nodes, Lacked::Cni, &[&CNI_RANGE_MISMATCH]),
        (has_pools || !needs_pools, Lacked::LoadBalancerPools, &[&LOAD_BALANCER_ADDRESS]),
        (plan.site_networks().next().is_some(), Lacked::SiteNetworks, &[&RESERVED_OVERLAP]),
    ];
    let lacking = facts.into_iter().filter(|(is_known, ..)| !is_known);
    lacking.map(|(_, fact, rules)| Lack { fact, checks: rules.iter().map(|rule| rule.id).collect() }).collect()
}
