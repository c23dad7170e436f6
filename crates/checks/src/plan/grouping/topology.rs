//! Which statements of one deployment make up one network, and which networks are linked.

use crate::plan::cloud::{CloudFact, Name, Own, PodSource};
use crate::plan::{Fact, Statement};
use std::collections::{HashMap, HashSet};

/// A network with all that lies in it, or a hub. It goes by the lowest number among its statements and names.
pub type Site = usize;

pub struct Link {
    /// Among the statements.
    pub position: usize,
    /// A hub comes first.
    pub ends: [Site; 2],
    pub is_to_hub: bool,
}

pub struct Topology {
    /// Each statement's site, and then each name's.
    pub sites: Vec<Site>,
    pub links: Vec<Link>,
}

pub fn facts_of(statement: &Statement) -> impl Iterator<Item = &CloudFact> {
    statement.facts.iter().filter_map(|fact| if let Fact::Cloud(fact) = fact { Some(&**fact) } else { None })
}

#[derive(Default)]
struct Mentions<'f> {
    /// What it answers to.
    names: &'f [Name],
    /// What it lies in, or is a part of.
    homes: Vec<&'f Name>,
    ends: &'f [Name],
}

impl<'f> Mentions<'f> {
    fn of(fact: &'f CloudFact) -> Mentions<'f> {
        let (names, homes): (&[Name], Vec<&Name>) = match fact {
            CloudFact::Peering(link) | CloudFact::Spoke(link) => {
                return Mentions { ends: &link.ends, ..Mentions::default() };
            }
            CloudFact::Site(_) => (&[], Vec::new()),
            CloudFact::Vpc(vpc) => (&vpc.names, Vec::new()),
            CloudFact::FurtherBlock(further) => (&[], vec![&further.network]),
            CloudFact::Subnet(subnet) => (&subnet.names, vec![&subnet.network]),
            CloudFact::Route(route) => (&[], vec![&route.network]),
            CloudFact::StaticRoute(route) => (&[], vec![&route.network]),
            CloudFact::Firewall(rule) => (&[], rule.network.iter().collect()),
            CloudFact::Interface(interface) => (&[], vec![&interface.network]),
            CloudFact::Lookup(lookup) => (&lookup.aliases, vec![&lookup.wanted]),
            CloudFact::Siting(siting) => {
                let spread = siting.spread.iter().flat_map(|(subnets, _)| subnets);
                (&siting.names, siting.subnets.iter().chain(spread).chain([&siting.network]).collect())
            }
            CloudFact::NodeGroup(group) => {
                let of_pods =
                    if let Own::Known(PodSource::Subnet(name)) = &group.pod_source { Some(name) } else { None };
                (&[], group.subnets.iter().chain(&group.cluster).chain(of_pods).collect())
            }
        };
        Mentions { names, homes, ends: &[] }
    }

    fn wanted(&self) -> impl Iterator<Item = &'f Name> {
        self.homes.iter().copied().chain(self.ends)
    }
}

impl Topology {
    pub fn of<'f>(statements: &[&'f Statement]) -> Topology {
        let mut facts = Vec::new();
        for (position, statement) in statements.iter().enumerate() {
            // A peering has names of its own for its ends, which do not make them one network.
            let is_link = facts_of(statement).any(|fact| matches!(fact, CloudFact::Peering(_)));
            let binding = facts_of(statement).filter(|fact| !(is_link && matches!(fact, CloudFact::Lookup(_))));
            facts.extend(binding.map(|fact| (position, fact, Mentions::of(fact))));
        }
        // A name that does not say where it is unique may mean any of its namesakes.
        let all = facts.iter().flat_map(|(.., mentions)| mentions.wanted().chain(mentions.names));
        let vague: HashSet<_> = all.map(Name::parts).filter(|(.., within)| within.is_none()).collect();
        let key = |name| {
            let (deployment, text, within) = Name::parts(name);
            (deployment, text, within.filter(|_| !vague.contains(&(deployment, text, None))))
        };
        // Namesakes that nothing asks for stay apart.
        let mut numbers = HashMap::new();
        for name in facts.iter().flat_map(|(.., mentions)| mentions.wanted()).filter(|name| !name.is_unknown()) {
            let next = statements.len() + numbers.len();
            numbers.entry(key(name)).or_insert(next);
        }
        let number = |name| numbers.get(&key(name)).copied();

        let mut sites: Vec<Site> = (0..statements.len() + numbers.len()).collect();
        for (position, _, mentions) in &facts {
            for name in mentions.homes.iter().copied().chain(mentions.names).filter_map(number) {
                let [a, b] = [*position, name].map(|member| leader(&mut sites, member));
                sites[a.max(b)] = a.min(b);
            }
        }
        for member in 0..sites.len() {
            sites[member] = sites[sites[member]];
        }
        let link = |&(position, fact, _): &(usize, &'f CloudFact, _)| match fact {
            CloudFact::Peering(link) | CloudFact::Spoke(link) => Some(Link {
                position,
                ends: link.ends.each_ref().map(|end| sites[number(end).unwrap_or(position)]),
                is_to_hub: matches!(fact, CloudFact::Spoke(_)),
            }),
            _ => None,
        };
        let mut links: Vec<Link> = facts.iter().filter_map(link).collect();
        // What is on a hub that is on a virtual WAN is on that WAN.
        let wans: HashMap<Site, Site> =
            links.iter().filter(|link| link.is_to_hub).map(|link| (link.ends[1], link.ends[0])).collect();
        for link in links.iter_mut().filter(|link| link.is_to_hub) {
            link.ends[0] = wans.get(&link.ends[0]).copied().unwrap_or(link.ends[0]);
        }
        Topology { sites, links }
    }
}

/// Each member points at a lower one of its set, or at itself. The way is shortened as it is walked.
fn leader(sets: &mut [usize], mut member: usize) -> usize {
    while sets[member] != member {
        sets[member] = sets[sets[member]];
        member = sets[member];
    }
    member
}
