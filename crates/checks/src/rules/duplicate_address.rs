//! Two machines with one address.

use super::prelude::*;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let named = plan.nodes.iter().filter(|node| node.origin != Origin::Setting);
    let mut held: Vec<(&Node, &Located)> =
        named.flat_map(|&node| node.addresses.iter().map(move |address| (node, address))).collect();
    let key = |(node, address): &(&Node, &Located)| (address.value, node.origin, node.list());
    held.sort_by_key(key);
    for sharing in held.chunk_by(|a, b| key(a) == key(b)) {
        let (first, taken) = sharing[0];
        let mut others = sharing.iter().filter(|(node, _)| node.name != first.name);
        let Some((node, address)) = others.next() else { continue };
        let finding = findings.add(
            &DUPLICATE_NODE_ADDRESS,
            &address.place,
            format!("{} and {} both have the address {}", first.name, node.name, address.value),
        );
        also(
            finding.related(&taken.place, "first used here"),
            others.map(|(_, address)| &address.place),
            "also used here",
        );
        // Two files may be two drafts of one machine.
        if node.origin == Origin::File {
            finding.severity(Severity::Warning);
        }
    }
}
