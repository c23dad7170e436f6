//! The settings that a live cluster cannot change.

use super::reader::Reader;
use crate::plan::{Fact, NodeMask, RangeList, Rank, Role};
use crate::rules::{NOT_COMPARED, RANGE_CHANGED};
use netvet_base::finding::Findings;

/// Compares what `cx` has read with what `read_old` states for the old version.
pub fn compare(cx: &mut Reader<'_>, read_old: &mut dyn FnMut(&mut Reader<'_>)) {
    let mut ignored = Findings::default();
    let mut before = Reader::new(&mut ignored, None);
    read_old(&mut before);
    let (old, new) = (before.finish().0.facts, std::mem::take(&mut cx.plan.facts));
    const HELP: &str =
        "Nodes and Services keep the addresses that they have. Build a new cluster, or follow a migration.";
    for role in [Role::Pods, Role::Services] {
        let (Some(was), Some(is)) = (list_of(&old, role), list_of(&new, role)) else { continue };
        if !is.complete {
            continue;
        }
        if !was.complete {
            let message =
                format!("the old {} is faulty or unknown, so the new one was not compared with it", role.name());
            cx.report(&NOT_COMPARED, &was.place, message);
        } else if !was.has_same_ranges(is) {
            let added = is.ranges.iter().find(|range| was.ranges.iter().all(|kept| kept.cidr != range.cidr));
            let message = format!("the {} changes from {} to {} on a live cluster", role.name(), was.text(), is.text());
            cx.report(&RANGE_CHANGED, added.map_or(&is.place, |range| &range.place), message).help(HELP);
        } else if role == Role::Pods {
            for (before, range) in was.ranges.iter().zip(&is.ranges) {
                let [was, is] = [(&old, before), (&new, range)].map(|(facts, range)| match &range.block {
                    Some(block) => Some((block.prefix, &block.place)),
                    None => mask_of(facts, range.family()).and_then(|mask| Some((mask.prefix?, &mask.place))),
                });
                if let Some(((was, _), (is, place))) = was.zip(is).filter(|(was, is)| was.0 != is.0) {
                    cx.report(
                        &RANGE_CHANGED,
                        place,
                        format!("node blocks change from /{was} to /{is} on a live cluster"),
                    )
                    .help(HELP);
                }
            }
        }
    }
    cx.plan.facts = new;
}

/// A ServiceCIDR has rules of its own for updates, and a copy may be corrected at any time.
fn list_of(facts: &[Fact], role: Role) -> Option<&RangeList> {
    let lists = facts.iter().filter_map(|fact| if let Fact::List(list) = fact { Some(list) } else { None });
    let best = lists.filter(|list| list.role == role).max_by_key(|list| list.rank)?;
    (!matches!(best.rank, Rank::Repeated | Rank::Recorded)).then_some(best)
}

fn mask_of(facts: &[Fact], family: netvet_base::net::Family) -> Option<&NodeMask> {
    let masks = facts.iter().filter_map(|fact| if let Fact::NodeMask(mask) = fact { Some(mask) } else { None });
    masks.filter(|mask| mask.family.is_none_or(|masked| masked == family)).max_by_key(|mask| mask.rank)
}
