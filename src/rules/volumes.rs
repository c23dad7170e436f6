//! Volumes that no node can mount.

use super::prelude::*;
use crate::node::cloud::{REGION, ZONE};
use crate::node::selector::{Operator, Requirement, printed};
use std::collections::HashMap;

pub static RULE: Rule = Rule {
    id: "volume-unreachable",
    severity: Severity::Warning,
    summary: "No given node satisfies a volume's node affinity.",
    explanation: "A pod that claims the volume stays pending. Where there is no affinity, the zone and region labels \
        decide. This is checked only when nodes with labels are in sight.",
    bad: "\
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data
  labels: { topology.kubernetes.io/zone: north-b }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: { topology.kubernetes.io/zone: north-a }
",
    repair: ("north-b", "north-a"),
};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let nodes: Vec<&Node> = plan
        .nodes
        .iter()
        .copied()
        .filter(|node| node.origin == Origin::Object && !plan.volumes.is_empty())
        .collect_vec();
    if nodes.iter().all(|node| node.labels.is_empty()) || nodes.iter().any(|node| node.unknown) {
        return;
    }
    let mut search = Search { nodes, by_label: Vec::new(), answers: HashMap::new() };
    for volume in &plan.volumes {
        // An empty term matches no node.
        if !volume.terms.iter().any(|term| !term.is_empty() && search.has_match(term)) {
            let wanted = joined(volume.terms.iter().take(4).map(|term| printed(term)), " or ");
            let finding = findings.add(&RULE, &volume.place, format!("no node here matches {wanted}"));
            finding.related(&search.nodes[0].place, "one of the nodes");
        }
    }
}

/// The scheduler takes a zone or region under its stable key and its beta key alike.
fn label<'n>(node: &'n Node, key: &str) -> Option<&'n str> {
    let twins = [ZONE, REGION].into_iter().find(|keys| keys.contains(&key));
    let of_twin = || twins?.into_iter().find_map(|twin| node.labels.get(twin));
    if key == "metadata.name" { Some(&node.name) } else { node.labels.get(key).or_else(of_twin) }
}

/// Thousands of volumes ask few different questions, or each name one host.
struct Search<'p> {
    nodes: Vec<&'p Node>,
    /// For each key that was asked for, the nodes sorted by their label under it.
    by_label: Vec<(&'p str, Vec<&'p Node>)>,
    answers: HashMap<String, usize>,
}

impl<'p> Search<'p> {
    fn has_match(&mut self, term: &'p [Requirement]) -> bool {
        let question = printed(term);
        let answer = self.answers.get(&question).map(|&answer| answer == 1).unwrap_or_else(|| self.search(term));
        self.answers.insert(question, answer.into());
        answer
    }

    fn search(&mut self, term: &'p [Requirement]) -> bool {
        let matches = |node: &&Node| term.iter().all(|requirement| requirement.accepts(label(node, &requirement.key)));
        let Some(Requirement { key, values, .. }) =
            term.iter().find(|requirement| requirement.operator == Operator::In)
        else {
            return self.nodes.iter().any(matches);
        };
        let position = self.by_label.iter().position(|(known, _)| known == key).unwrap_or_else(|| {
            self.by_label.push((
                key,
                sorted(&self.nodes, |a, b| label(a, key).cmp(&label(b, key))).into_iter().copied().collect_vec(),
            ));
            self.by_label.len() - 1
        });
        let nodes = &self.by_label[position].1;
        values.iter().any(|value| {
            let first = nodes.partition_point(|node| label(node, key) < Some(value));
            nodes[first..].iter().take_while(|node| label(node, key) == Some(value)).any(matches)
        })
    }
}
