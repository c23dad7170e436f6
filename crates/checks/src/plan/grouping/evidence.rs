//! What the addresses say of a guess or a tie. Add-ons that name a cluster's endpoint are that cluster's, and so are
//! those whose pools, pinned and scraped addresses lie on its nodes' network and on no other cluster's.

use super::layout::Layout;
use super::membership::{Basis, Dilemma, Group, Reason};
use super::sites::Sites;
use crate::plan::{Duty, Fact};
use netvet_base::net::{Interval, IpAddr, overlapping_pairs};
use netvet_base::order::distinct_in_order;
use std::collections::{BTreeMap, HashMap};

/// A bundle that only a guess puts in its cluster, or a whole group that is tied.
#[derive(Default)]
struct AddOns {
    group: usize,
    /// Among the group's.
    members: Vec<usize>,
    tool: Option<&'static str>,
    endpoints: Vec<IpAddr>,
    pools: Vec<Interval>,
    pinned: Vec<IpAddr>,
}

/// Confirms the guesses that the addresses bear out, and leaves each group the dilemmas that remain.
pub fn weigh(layout: &Layout<'_>, groups: &mut [Group]) {
    let doubtful = doubtful(layout, groups);
    if doubtful.is_empty() {
        return;
    }
    let sites = Sites::of(layout, groups);
    let homes: Vec<Vec<usize>> = doubtful.iter().map(|add_ons| add_ons.homes(&sites)).collect();
    let mut with_pools: HashMap<_, Vec<&AddOns>> = HashMap::new();
    for (add_ons, homes) in doubtful.iter().zip(&homes).filter(|(add_ons, _)| !add_ons.pools.is_empty()) {
        with_pools.entry((add_ons.tool, homes)).or_default().push(add_ons);
    }
    with_pools.retain(|(_, homes), rivals| are_too_many(rivals, homes.len()));

    let mut anchors = BTreeMap::new();
    for (add_ons, homes) in doubtful.iter().zip(&homes) {
        let is_borne_out = !homes.is_empty() && !with_pools.contains_key(&(add_ons.tool, homes));
        let group = &mut groups[add_ons.group];
        let candidates = if group.basis == Basis::Tied {
            sites.candidates(homes, layout.path(group.members[0].entry.bundle))
        } else if is_borne_out && homes.contains(&sites.original(add_ons.group)) {
            homes.clone()
        } else {
            continue;
        };
        if group.basis != Basis::Tied && candidates.len() == 1 {
            for &member in &add_ons.members {
                group.members[member].reason = Reason::Addresses;
            }
            anchors.extend(sites.anchors.get_key_value(&add_ons.group));
        } else {
            let statements = distinct_in_order(add_ons.members.iter().map(|&at| group.members[at].entry.statement));
            group.dilemmas.push(Dilemma { statements, candidates, is_borne_out });
        }
    }
    for (&group, &bundle) in anchors {
        for member in groups[group].members.iter_mut().filter(|member| member.entry.bundle == bundle) {
            member.reason = Reason::Addresses;
        }
    }
}

fn doubtful(layout: &Layout<'_>, groups: &[Group]) -> Vec<AddOns> {
    let mut found: BTreeMap<(usize, Option<usize>), AddOns> = BTreeMap::new();
    for (index, group) in groups.iter().enumerate() {
        for (position, member) in group.members.iter().enumerate() {
            let (bundle, tool) = (member.entry.bundle, layout.bundles[member.entry.bundle].tool);
            let key = match group.basis {
                Basis::Declared | Basis::Gathered if member.reason.is_guess() => Some(bundle),
                Basis::Tied if !layout.position(bundle).is_aside => None,
                _ => continue,
            };
            let add_ons = found.entry((index, key)).or_insert(AddOns { group: index, tool, ..AddOns::default() });
            add_ons.members.push(position);
            for fact in &layout.statement(member.entry).facts {
                match fact {
                    Fact::Address(address) if address.role.is_outside() => add_ons.endpoints.push(address.at.value),
                    Fact::LoadBalancerPool(pool) => add_ons.pools.push(pool.interval),
                    Fact::LoadBalancer(service) => add_ons.pinned.extend(service.pinned.iter().map(|at| at.value)),
                    Fact::Copied(copy) if copy.duty == Duty::NamesNodes => {
                        add_ons.pinned.extend(copy.entries.iter().map(|(node, _)| node.first()))
                    }
                    _ => {}
                }
            }
        }
    }
    found.into_values().collect()
}

impl AddOns {
    /// The clusters whose endpoint they name, or else those on whose network their addresses lie.
    fn homes(&self, sites: &Sites<'_>) -> Vec<usize> {
        let named = distinct_in_order(self.endpoints.iter().flat_map(|&address| sites.answering_at(address)));
        if !named.is_empty() {
            return named;
        }
        let ends = self.pools.iter().flat_map(|pool| [pool.first, pool.last]);
        distinct_in_order(ends.chain(self.pinned.iter().copied()).flat_map(|address| sites.around(address)))
    }
}

/// More sets of pools on a network than it has clusters: some are drafts, or for a cluster that is out of sight.
/// Loose files make one set, unless their pools overlap.
fn are_too_many(rivals: &[&AddOns], clusters: usize) -> bool {
    let pools = rivals.iter().flat_map(|add_ons| add_ons.pools.iter().copied());
    rivals.len() > clusters && (rivals[0].tool.is_some() || !overlapping_pairs(pools.collect()).is_empty())
}
