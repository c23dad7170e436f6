use crate::node::cloud::{REGION, ZONE};
use crate::rules::prelude::*;
use netvet_base::order::Order;
use netvet_base::selector::{Operator, Requirement, printed};
use std::collections::HashMap;

pub static VOLUME_UNREACHABLE: Rule = Rule {
    id: "volume-unreachable",
    severity: Severity::Warning,
    summary: "No given node satisfies a volume's node affinity.",
    explanation: "A pod that claims the volume stays pending. Where there is no affinity, the zone and region labels \
        decide. This is checked only when nodes with labels are in sight.",
    example: Example::Text {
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
    },
};

const TERMS_SHOWN: usize = 4;

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.volumes.is_empty() {
        return;
    }
    let nodes: Vec<&Node> = plan.nodes.iter().copied().filter(|node| node.origin == Origin::Object).collect();
    if nodes.iter().all(|node| node.labels.is_empty()) || nodes.iter().any(|node| node.unknown) {
        return;
    }
    let mut search = Search { nodes, by_label: HashMap::new(), answers: HashMap::new() };
    for volume in &plan.volumes {
        // An empty term matches no node.
        if !volume.terms.iter().any(|term| !term.is_empty() && search.has_match(term)) {
            let mut wanted = joined(volume.terms.iter().take(TERMS_SHOWN).map(|term| printed(term)), " or ");
            if volume.terms.len() > TERMS_SHOWN {
                wanted += &format!(" or {}", counted(&(volume.terms.len() - TERMS_SHOWN), "further term"));
            }
            let finding = findings.add(&VOLUME_UNREACHABLE, &volume.place, format!("no node here matches {wanted}"));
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
    by_label: HashMap<&'p str, Vec<&'p Node>>,
    answers: HashMap<String, bool>,
}

impl<'p> Search<'p> {
    fn has_match(&mut self, term: &'p [Requirement]) -> bool {
        let question = printed(term);
        let answer = self.answers.get(&question).copied().unwrap_or_else(|| self.search(term));
        self.answers.insert(question, answer);
        answer
    }

    fn search(&mut self, term: &'p [Requirement]) -> bool {
        let matches = |node: &&Node| term.iter().all(|requirement| requirement.accepts(label(node, &requirement.key)));
        let Some(Requirement { key, values, .. }) =
            term.iter().find(|requirement| requirement.operator == Operator::In)
        else {
            return self.nodes.iter().any(matches);
        };
        let nodes = self.by_label.entry(key).or_insert_with(|| {
            let mut nodes = self.nodes.clone();
            nodes.order_by_key(|&node| label(node, key));
            nodes
        });
        values.iter().any(|value| {
            let first = nodes.partition_point(|node| label(node, key) < Some(value));
            nodes[first..].iter().take_while(|node| label(node, key) == Some(value)).any(matches)
        })
    }
}
