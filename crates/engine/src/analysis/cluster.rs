//! One cluster: its members, its plan, and the findings on it.

use super::estate::Loan;
use crate::options::Choices;
use netvet_base::finding::{Draft, Findings};
use netvet_base::order::Order;
use netvet_checks::plan::{Basis, Group, Layout, Part, Plan, Reason, Role, Statement};
use netvet_checks::rules;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// How many of a cluster's surest members may lend it a file's name. A dump has thousands.
const MARKED_MEMBERS: usize = 100;

pub struct Cluster<'s> {
    /// Its position among all clusters.
    pub index: usize,
    pub group: Group,
    pub plan: Plan<'s>,
    /// The clusters that it must reach.
    pub linked_to: Vec<usize>,
    /// It is a cloud's network in which no cluster is in sight.
    pub is_mere_network: bool,
    /// The statements of other deployments that it has found by name.
    pub borrowed: BTreeSet<usize>,
}

impl<'s> Cluster<'s> {
    pub fn link(index: usize, group: Group, loan: Loan<'s>, layout: &Layout<'s>, choices: &'s Choices) -> Cluster<'s> {
        let members: Vec<&Statement> = group.statements().map(|member| &layout.statements[member]).collect();
        let mut plan = Plan::link_with(&members, &choices.site, choices.version, &loan.borrowed);
        plan.allotments = choices.allotments.as_ref();
        if plan.infrastructure.has_added_ranges() {
            let declarer = group.members.iter().find(|member| member.reason == Reason::Declares);
            let beside = declarer.into_iter().flat_map(|member| &layout.bundles[member.entry.bundle].statements);
            plan.infrastructure.add_neighbours(beside.flat_map(|&other| &layout.statements[other].facts));
        }
        let named = Some(plan.name).filter(|name| !name.is_empty());
        let name = group.chosen_name.clone().or(named).or_else(|| group.environment.clone());
        plan.name = name.or_else(|| home(&group, layout)).unwrap_or_else(|| format!("cluster {}", index + 1));
        let mut telling = members.iter().filter(|member| member.declares() || !member.facts.is_empty());
        let is_mere_network =
            group.basis != Basis::Declared && telling.all(|member| member.part == Part::Infrastructure);
        Cluster { index, group, plan, linked_to: Vec::new(), is_mere_network, borrowed: loan.statements }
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
    let mut by_name: BTreeMap<String, Vec<&mut Cluster<'_>>> = BTreeMap::new();
    for cluster in clusters.iter_mut().filter(|cluster| cluster.has_addressing() && !cluster.is_mere_network) {
        by_name.entry(cluster.plan.name.clone()).or_default().push(cluster);
    }
    for (name, mut namesakes) in by_name.into_iter().filter(|(_, namesakes)| namesakes.len() > 1) {
        let mut declared = namesakes.iter().enumerate().filter(|(_, cluster)| cluster.is_declared());
        let keeper = match (declared.next(), declared.next()) {
            (Some((only, _)), None) => Some(only),
            _ => None,
        };
        let groups: Vec<&Group> = namesakes.iter().map(|cluster| &cluster.group).collect();
        let marks = marks(&name, &groups, layout);
        for (position, (cluster, mark)) in namesakes.iter_mut().zip(marks).enumerate() {
            if keeper != Some(position) {
                cluster.plan.name = format!("{name} ({mark})");
            }
        }
    }
}

/// For each namesake, the first of these that no other has: its environment, one of its files, both, or its number.
fn marks(name: &str, groups: &[&Group], layout: &Layout<'_>) -> Vec<String> {
    let candidates_of = |group: &&Group| {
        let mut members: Vec<_> = group.members.iter().collect();
        members.order_by_key(|member| member.reason);
        let mut files = Vec::new();
        for member in members.into_iter().take(MARKED_MEMBERS) {
            let statement = &layout.statements[member.entry.statement];
            files.extend([layout.bundles[member.entry.bundle].file, statement.file]);
            files.extend(statement.layers.iter().map(|&(file, _)| file));
        }
        let files = files.into_iter().filter_map(|file| layout.files[file].name.clone());
        let both = group.environment.as_ref().zip(home(group, layout)).map(|(stage, file)| format!("{stage}, {file}"));
        let mut seen = HashSet::from([name.to_owned()]);
        let all = group.environment.clone().into_iter().chain(files).chain(both);
        all.filter(|candidate| seen.insert(candidate.clone())).collect::<Vec<String>>()
    };
    let candidates: Vec<Vec<String>> = groups.iter().map(candidates_of).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for candidate in candidates.iter().flatten() {
        *counts.entry(candidate).or_default() += 1;
    }
    let choose = |(candidates, number): (&Vec<String>, usize)| {
        let telling = candidates.iter().find(|candidate| counts[candidate.as_str()] == 1);
        telling.cloned().unwrap_or_else(|| number.to_string())
    };
    candidates.iter().zip(1..).map(choose).collect()
}

/// The name of the file that declares the cluster, or else of its first file that says anything.
fn home(group: &Group, layout: &Layout<'_>) -> Option<String> {
    let declarer = group.members.iter().find(|member| member.reason == Reason::Declares);
    let telling = || group.members.iter().find(|member| !layout.statements[member.entry.statement].facts.is_empty());
    let member = declarer.or_else(telling).unwrap_or(&group.members[0]);
    layout.files[layout.bundles[member.entry.bundle].file].name.clone()
}
