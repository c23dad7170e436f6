//! One cluster: its members, its plan, and the findings on it.

use crate::options::Choices;
use netvet_base::finding::{Draft, Findings};
use netvet_checks::plan::{Basis, Group, Layout, Plan, Reason, Role, Statement};
use netvet_checks::rules;
use std::collections::HashMap;

pub struct Cluster<'s> {
    /// Its position among all clusters.
    pub index: usize,
    pub group: Group,
    pub plan: Plan<'s>,
    /// The names of the clusters that it must reach.
    pub linked_to: Vec<String>,
}

impl<'s> Cluster<'s> {
    pub fn link(index: usize, group: Group, layout: &Layout<'s>, choices: &'s Choices) -> Cluster<'s> {
        let members: Vec<&Statement> = group.statements().map(|member| &layout.statements[member]).collect();
        let mut plan = Plan::link(&members, &choices.site, choices.version);
        if plan.infrastructure.has_added_ranges() {
            let declarer = group.members.iter().find(|member| member.reason == Reason::Declares);
            let beside = declarer.into_iter().flat_map(|member| &layout.bundles[member.entry.bundle].statements);
            plan.infrastructure.add_neighbours(beside.flat_map(|&other| &layout.statements[other].facts));
        }
        let named = Some(plan.name).filter(|name| !name.is_empty());
        let name = group.chosen_name.clone().or(named).or_else(|| group.environment.clone());
        plan.name = name.or_else(|| home(&group, layout)).unwrap_or_else(|| format!("cluster {}", index + 1));
        Cluster { index, group, plan, linked_to: Vec::new() }
    }

    pub fn is_declared(&self) -> bool {
        self.group.basis == Basis::Declared
    }

    pub fn has_addressing(&self) -> bool {
        let plan = &self.plan;
        let has_ranges = !(plan.in_use.is_empty() && plan.ranges.is_empty() && plan.networks.is_empty());
        let has_addresses =
            !(plan.nodes.is_empty() && plan.endpoints.is_empty() && plan.load_balancer_pools.is_empty());
        self.is_declared() || has_ranges || has_addresses || !plan.infrastructure.networks.is_empty()
    }

    /// The formats' findings that hold for its release, and those of the cross-checks.
    pub fn check<'d>(&self, of_formats: impl Iterator<Item = &'d Draft>) -> Findings {
        let drafts = of_formats.filter(|draft| draft.versions.contains(&self.plan.version)).cloned().collect();
        let mut findings = Findings { drafts, overflowed: false };
        let first_cross_check = findings.drafts.len();
        rules::check(&self.plan, &mut findings);
        for draft in &mut findings.drafts[first_cross_check..] {
            draft.is_cross_check = true;
        }
        for draft in &mut findings.drafts {
            draft.clusters.push(self.index);
        }
        findings
    }

    /// It has ranges, and nothing of the site to check them against.
    pub fn lacks_site(&self) -> bool {
        let plan = &self.plan;
        !plan.in_use.is_empty()
            && plan.site_networks().next().is_none()
            && plan.ranges_of(Role::Nodes).next().is_none()
            && plan.outside_addresses().is_empty()
    }
}

/// Environments of one Terraform module, or overlays of one base, often give their clusters the same name.
pub fn tell_namesakes_apart(clusters: &mut [Cluster<'_>], layout: &Layout<'_>) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for cluster in clusters.iter().filter(|cluster| cluster.is_declared()) {
        *counts.entry(cluster.plan.name.clone()).or_default() += 1;
    }
    let mut given: HashMap<String, usize> = HashMap::new();
    for cluster in clusters.iter_mut().filter(|cluster| cluster.is_declared()) {
        let environment = cluster.group.environment.clone().filter(|name| *name != cluster.plan.name);
        let telling = environment.or_else(|| home(&cluster.group, layout)).filter(|name| *name != cluster.plan.name);
        if let Some(telling) = telling.filter(|_| counts[&cluster.plan.name] > 1) {
            cluster.plan.name = format!("{} ({telling})", cluster.plan.name);
        }
        // Several playbooks may each set up a cluster on one inventory.
        let number = given.entry(cluster.plan.name.clone()).or_default();
        *number += 1;
        if *number > 1 {
            cluster.plan.name = format!("{} ({number})", cluster.plan.name);
        }
    }
}

/// The name of the file that declares the cluster, or else of its first file that says anything.
fn home(group: &Group, layout: &Layout<'_>) -> Option<String> {
    let declarer = group.members.iter().find(|member| member.reason == Reason::Declares);
    let telling = || group.members.iter().find(|member| !layout.statements[member.entry.statement].facts.is_empty());
    let member = declarer.or_else(telling).unwrap_or(&group.members[0]);
    layout.files[layout.bundles[member.entry.bundle].file].name.clone()
}
