//! Shares out the cloud resources of a deployment with several clusters. Each takes the network that it sits in, and
//! the outline of those that are linked to it, so a fleet costs what its clusters cost one by one.

use super::layout::Layout;
use super::membership::{Entry, Group, Member, Reason};
use super::topology::{Link, Site, Topology, facts_of};
use crate::plan::cloud::{CloudFact, Firewall};
use crate::plan::{Fact, Range, Statement};
use netvet_base::net::{Cidr, IntervalIndex, space};
use netvet_base::order::distinct_in_order;
use std::collections::HashMap;

/// On a hub with more networks, a cluster takes only those that its own ranges touch.
const SMALL_HUB: usize = 16;

/// `entries` are of one bundle, in its order. Returns those that make up what no cluster sits in.
pub fn share_out(layout: &Layout<'_>, entries: &[Entry], clusters: &[usize], groups: &mut [Group]) -> Vec<Entry> {
    let bundle = entries[0].bundle;
    let statements: Vec<_> = layout.bundles[bundle].statements.iter().map(|&at| &layout.statements[at]).collect();
    let topology = Topology::of(&statements);
    let (map, sites) = (Map::of(&statements, &topology), &topology.sites);
    let says_more = |entry: &&Entry| statements[entry.position].facts.iter().any(may_bear_on_any);
    let common = distinct_in_order(entries.iter().filter(says_more).map(|entry| sites[entry.position]));

    let (mut is_taken, mut is_settled) = (vec![false; statements.len()], vec![false; sites.len()]);
    for &cluster in clusters {
        let group = &mut groups[cluster];
        let here = || group.members.iter().filter(|one| one.entry.bundle == bundle).map(|one| one.entry.position);
        let is_sited = here().flat_map(|at| facts_of(statements[at])).any(|fact| matches!(fact, CloudFact::Siting(_)));
        let homes = if is_sited { here().map(|at| sites[at]).chain(common.clone()).collect() } else { sites.clone() };
        for position in map.seen_from(&homes, &own_ranges(layout, group)) {
            if let Ok(at) = entries.binary_search_by_key(&position, |entry| entry.position) {
                group.members.push(Member { entry: entries[at], reason: Reason::Bundle });
                is_taken[position] = true;
            }
        }
        for site in homes {
            is_settled[site] = true;
        }
    }
    let vacant: Vec<Site> = (0..sites.len()).filter(|&site| !is_settled[site] && map.needs_own_check(site)).collect();
    for position in map.seen_from(&vacant, &[]) {
        is_taken[position] = false;
    }
    entries.iter().copied().filter(|entry| !is_taken[entry.position]).collect()
}

/// It says more than where things lie in the cloud, or names no network.
fn may_bear_on_any(fact: &Fact) -> bool {
    let Fact::Cloud(fact) = fact else { return true };
    matches!(&**fact, CloudFact::Site(_) | CloudFact::Firewall(Firewall { network: None, .. }))
}

/// Those that its pods and Services may have.
fn own_ranges(layout: &Layout<'_>, group: &Group) -> Vec<Cidr> {
    let mut ranges: Vec<&Range> = Vec::new();
    for fact in group.members.iter().flat_map(|member| &layout.statement(member.entry).facts) {
        match fact {
            Fact::List(list) => ranges.extend(&list.ranges),
            Fact::Pool(pool) => ranges.extend(&pool.ranges),
            Fact::Range(range) | Fact::LastResort(range) => ranges.push(range),
            _ => {}
        }
    }
    ranges.iter().map(|range| range.cidr).chain(space::CHOSEN_BY_EKS).collect()
}

#[derive(Clone, Default)]
struct Area<'m> {
    /// The positions of its statements, and of those that tell which ranges a linked network is given routes to.
    whole: Vec<usize>,
    outline: Vec<usize>,
    routed: Vec<Cidr>,
    /// What its firewall rules let in.
    admitted: Vec<Cidr>,
    is_network: bool,
    /// Those that it states or ends, and those of which it is the end with fewer.
    links: Vec<&'m Link>,
    lesser_links: Vec<&'m Link>,
}

struct Map<'m> {
    /// By site.
    areas: Vec<Area<'m>>,
    /// For each large hub, the ranges on it, and the link of each.
    routes: HashMap<Site, (IntervalIndex, Vec<&'m Link>)>,
    /// The ranges of all networks, and the site of each.
    owners: (IntervalIndex, Vec<Site>),
}

impl<'m> Map<'m> {
    fn of(statements: &[&Statement], Topology { sites, links }: &'m Topology) -> Map<'m> {
        let mut areas = vec![Area::default(); sites.len()];
        for position in 0..statements.len() {
            areas[sites[position]].whole.push(position);
        }
        for area in &mut areas {
            area.draw_outline(statements);
        }
        for link in links {
            for site in distinct_in_order([sites[link.position], link.ends[0], link.ends[1]]) {
                areas[site].links.push(link);
            }
        }
        for link in links.iter().filter(|link| !link.is_to_hub) {
            let [a, b] = link.ends;
            let lesser = if areas[a].links.len() < areas[b].links.len() { a } else { b };
            areas[lesser].lesser_links.push(link);
        }
        let mut routes = HashMap::new();
        for (hub, area) in areas.iter().enumerate().filter(|(_, area)| area.links.len() > SMALL_HUB) {
            let (mut ranges, mut spokes) = (Vec::new(), Vec::new());
            for &spoke in area.links.iter().filter(|link| link.is_to_hub && link.ends[0] == hub) {
                ranges.extend(areas[spoke.ends[1]].routed.iter().map(|range| range.interval()));
                spokes.resize(ranges.len(), spoke);
            }
            routes.insert(hub, (IntervalIndex::new(ranges), spokes));
        }
        let (mut ranges, mut owners) = (Vec::new(), Vec::new());
        for (site, area) in areas.iter().enumerate() {
            ranges.extend(area.routed.iter().map(|range| range.interval()));
            owners.resize(ranges.len(), site);
        }
        Map { areas, routes, owners: (IntervalIndex::new(ranges), owners) }
    }

    /// Whether no cluster that is only linked to it sees all that it could be at fault for.
    fn needs_own_check(&self, site: Site) -> bool {
        self.areas[site].is_network || self.routes.contains_key(&site)
    }

    /// The positions of the statements that bear on something in these sites, which has these ranges of its own.
    fn seen_from(&self, homes: &[Site], ranges: &[Cidr]) -> Vec<usize> {
        let homes = distinct_in_order(homes.iter().copied());
        let mut links: Vec<&Link> = homes.iter().flat_map(|&home| self.areas[home].links.clone()).collect();
        for hub in distinct_in_order(links.iter().filter(|link| link.is_to_hub).map(|link| link.ends[0])) {
            match self.routes.get(&hub) {
                None => links.extend(&self.areas[hub].links),
                Some((index, spokes)) => {
                    links.extend(ranges.iter().filter_map(|range| Some(spokes[index.find(range.interval())?])))
                }
            }
        }
        let near = distinct_in_order(links.iter().flat_map(|link| link.ends));
        // Two peers that are peered with each other are compared as such.
        let is_between = |link: &&Link| link.ends.iter().all(|end| near.binary_search(end).is_ok());
        links.extend(near.iter().flat_map(|&site| self.areas[site].lesser_links.iter().copied()).filter(is_between));

        let mut positions: Vec<usize> = links.iter().map(|link| link.position).collect();
        positions.extend(homes.iter().flat_map(|&home| &self.areas[home].whole));
        positions.extend(near.iter().flat_map(|&site| &self.areas[site].outline));
        let (index, owners) = &self.owners;
        for source in homes.iter().flat_map(|&home| &self.areas[home].admitted) {
            positions.extend(index.find(source.interval()).iter().flat_map(|&at| &self.areas[owners[at]].outline));
        }
        distinct_in_order(positions)
    }
}

impl Area<'_> {
    /// Subnets count only where the network's own blocks are out of sight.
    fn draw_outline(&mut self, statements: &[&Statement]) {
        let (mut blocks, mut subnets): (Vec<&Range>, Vec<&Range>) = Default::default();
        let mut lacks_blocks = false;
        for &position in &self.whole {
            let mut is_outline = false;
            for fact in facts_of(statements[position]) {
                match fact {
                    CloudFact::Vpc(vpc) => {
                        blocks.extend(&vpc.blocks);
                        lacks_blocks |= vpc.blocks.is_empty();
                    }
                    CloudFact::FurtherBlock(further) => blocks.extend(&further.block),
                    CloudFact::Subnet(subnet) => subnets.extend(subnet.all_ranges()),
                    CloudFact::Firewall(rule) => self.admitted.extend(rule.sources.iter().map(|&(range, _)| range)),
                    _ => {}
                }
                is_outline |= matches!(fact, CloudFact::Vpc(_) | CloudFact::FurtherBlock(_) | CloudFact::Lookup(_));
                self.is_network |= !matches!(fact, CloudFact::Peering(_) | CloudFact::Spoke(_) | CloudFact::Lookup(_));
            }
            if is_outline {
                self.outline.push(position);
            }
        }
        if lacks_blocks || blocks.is_empty() {
            self.outline.clone_from(&self.whole);
            blocks.append(&mut subnets);
        }
        self.routed = blocks.iter().map(|range| range.cidr).collect();
    }
}
