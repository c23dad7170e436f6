//! The cloud facts in sight of one cluster, with their names followed.

use super::names::Directory;
use super::*;
use crate::plan::{Fact, Range, RangeList, Role};
use netvet_base::net::{Cidr, space};
use netvet_base::order::Order;
use netvet_base::source::Place;

#[derive(Default)]
pub struct Infrastructure<'f> {
    pub networks: Vec<LinkedNetwork<'f>>,
    /// Positions in `networks`. Each pair stands once, though a peering may be written from both ends.
    pub peerings: Vec<([usize; 2], &'f Peering)>,
    /// For each transit gateway or virtual hub, the networks on it.
    pub hubs: Vec<Vec<(usize, &'f Peering)>>,
    pub home: Option<Home<'f>>,
    pub routes: Vec<&'f StaticRoute>,
    pub sites: Vec<&'f Range>,
    pub firewalls: Vec<&'f Firewall>,
    network_names: Directory<'f>,
    /// Each with the position of its network.
    subnets: Vec<(&'f Subnet, usize)>,
    subnet_names: Directory<'f>,
}

pub struct LinkedNetwork<'f> {
    pub cloud: &'static Cloud,
    /// `None` for one that is out of sight, and known only by what is in it.
    pub vpc: Option<&'f Vpc>,
    pub blocks: Vec<&'f Range>,
    /// It has no block but these.
    pub complete: bool,
    pub subnets: Vec<&'f Subnet>,
    /// What clusters, their node groups and routes take of it.
    pub added_ranges: Vec<&'f Range>,
    pub interfaces: Vec<&'f Interface>,
    peers: Vec<(usize, &'f Peering)>,
    /// Those that it is on, by their positions.
    hubs: Vec<usize>,
}

/// The cluster's own place.
pub struct Home<'f> {
    /// `None` for a cluster that says nothing of the cloud, and is deployed with one network.
    pub siting: Option<&'f Siting>,
    pub network: usize,
    /// Those in sight that hold its nodes.
    pub subnets: Vec<&'f Subnet>,
    pub groups: Vec<&'f NodeGroup>,
}

impl<'f> LinkedNetwork<'f> {
    fn out_of_sight(cloud: &'static Cloud) -> LinkedNetwork<'f> {
        let (blocks, subnets, added_ranges, interfaces, peers, hubs) = Default::default();
        LinkedNetwork { cloud, vpc: None, blocks, complete: false, subnets, added_ranges, interfaces, peers, hubs }
    }

    /// Of the subnets that certainly exist.
    pub fn subnet_ranges(&self) -> impl Iterator<Item = &'f Range> {
        self.subnets.iter().filter(|subnet| !subnet.is_uncertain).flat_map(|subnet| subnet.all_ranges())
    }

    /// The ranges that it certainly gives out, no two of which may overlap.
    pub fn allocated(&self) -> Vec<&'f Range> {
        self.subnet_ranges().chain(self.added_ranges.iter().copied()).collect()
    }

    /// What a peer is given routes to.
    pub fn routed(&self) -> Vec<&'f Range> {
        if self.blocks.is_empty() { self.allocated() } else { self.blocks.clone() }
    }
}

impl<'f> Infrastructure<'f> {
    pub fn link(facts: &[&'f CloudFact], borrowed: &Borrowed<'f>) -> Infrastructure<'f> {
        let facts = &[facts, &borrowed.facts].concat();
        let mut linked = Infrastructure::default();
        for fact in facts {
            if let CloudFact::Vpc(vpc) = fact {
                linked.network_names.add(&vpc.names, linked.networks.len());
                let (blocks, complete) = (vpc.blocks.iter().collect(), vpc.complete);
                let empty = LinkedNetwork::out_of_sight(vpc.cloud);
                linked.networks.push(LinkedNetwork { vpc: Some(vpc), blocks, complete, ..empty });
            }
        }
        for (cloud, names) in &borrowed.networks {
            let network = linked.network(names[0], cloud);
            for &name in &names[1..] {
                linked.network_names.add(std::slice::from_ref(name), network);
            }
        }
        let lookups =
            || facts.iter().filter_map(|&fact| if let CloudFact::Lookup(it) = fact { Some(it) } else { None });
        for lookup in lookups().filter(|lookup| !lookup.is_of_subnet) {
            linked.network_names.add_aliases(&lookup.aliases, &lookup.wanted);
        }
        let (mut peerings, mut siting, mut groups) = (Vec::new(), None, Vec::new());
        for fact in facts {
            match fact {
                CloudFact::Vpc(_) | CloudFact::Lookup(_) | CloudFact::Spoke(_) => {}
                CloudFact::FurtherBlock(further) => linked.add_block(further),
                CloudFact::Subnet(subnet) => linked.add_subnet(subnet),
                CloudFact::Route(route) => {
                    let network = linked.network(&route.network, route.cloud);
                    linked.networks[network].added_ranges.push(&route.destination);
                }
                CloudFact::StaticRoute(route) => linked.routes.push(route),
                CloudFact::Site(range) => linked.sites.push(range),
                CloudFact::Firewall(firewall) => linked.firewalls.push(firewall),
                CloudFact::Interface(interface) => {
                    let network = linked.network(&interface.network, interface.cloud);
                    linked.networks[network].interfaces.push(interface);
                }
                CloudFact::Peering(peering) => peerings.push(peering),
                CloudFact::Siting(stated) => siting = siting.or(Some(stated)),
                CloudFact::NodeGroup(group) => groups.push(group),
            }
        }
        for &[ours, theirs] in &borrowed.subnets {
            linked.subnet_names.add_aliases(std::slice::from_ref(ours), theirs);
        }
        for lookup in lookups().filter(|lookup| lookup.is_of_subnet) {
            linked.subnet_names.add_aliases(&lookup.aliases, &lookup.wanted);
        }
        if !borrowed.facts.is_empty() {
            // Each deployment must word a collision the same, for it to be one finding.
            for network in &mut linked.networks {
                network.subnets.order_by_key(|subnet| subnet.ranges.first().map(|range| range.place.object.statement));
            }
        }
        linked.home = match siting {
            Some(siting) => Some(linked.home_of(siting, groups)),
            None => linked.only_home(),
        };
        linked.add_peerings(peerings);
        let spokes = facts.iter().filter_map(|&fact| if let CloudFact::Spoke(it) = fact { Some(it) } else { None });
        // A hub that is a network may itself be on a virtual WAN, which then comes first.
        let (of_hubs, others): (Vec<_>, Vec<_>) = spokes.partition(|spoke| linked.network_names.has(&spoke.ends[0]));
        others.into_iter().chain(of_hubs).for_each(|spoke| linked.add_spoke(spoke));
        linked
    }

    /// The network of that name. One that is out of sight is made, so that what names it comes together.
    fn network(&mut self, name: &'f Name, cloud: &'static Cloud) -> usize {
        self.network_names.find(name).unwrap_or_else(|| {
            if !name.is_unknown() && !self.network_names.has(name) {
                self.network_names.add(std::slice::from_ref(name), self.networks.len());
            }
            self.networks.push(LinkedNetwork::out_of_sight(cloud));
            self.networks.len() - 1
        })
    }

    fn add_block(&mut self, further: &'f FurtherBlock) {
        let network = self.network(&further.network, further.cloud);
        self.networks[network].blocks.extend(&further.block);
        self.networks[network].complete &= further.block.is_some();
    }

    fn add_subnet(&mut self, subnet: &'f Subnet) {
        let network = self.network(&subnet.network, subnet.cloud);
        // A script may make one subnet in either branch of a condition.
        let earlier = subnet.names.first().and_then(|name| self.subnet_names.find(name));
        if earlier.is_none_or(|earlier| self.subnets[earlier].1 != network) {
            self.networks[network].subnets.push(subnet);
        }
        self.subnet_names.add(&subnet.names, self.subnets.len());
        self.subnets.push((subnet, network));
    }

    fn add_peerings(&mut self, peerings: Vec<&'f Peering>) {
        for peering in peerings {
            if let [Some(a), Some(b)] = peering.ends.each_ref().map(|end| self.network_names.find(end))
                && a != b
            {
                self.peerings.push(([a.min(b), a.max(b)], peering));
            }
        }
        self.peerings.order_by_key(|(ends, _)| *ends);
        self.peerings.dedup_by_key(|(ends, _)| *ends);
        for &([a, b], peering) in &self.peerings {
            self.networks[a].peers.push((b, peering));
            self.networks[b].peers.push((a, peering));
        }
    }

    fn add_spoke(&mut self, spoke: &'f Peering) {
        let [hub, network] = &spoke.ends;
        let Some(network) = self.network_names.find(network) else { return };
        let as_network = self.network_names.find(hub);
        let wan = as_network.and_then(|hub| self.hubs.iter().flatten().find(|&&(spoke, _)| spoke == hub));
        let hub = wan.map_or(hub, |&(_, spoke)| &spoke.ends[0]);
        let is_same = |other: &Name| hub.may_mean(other) || (hub.is_id() && hub.may_mean_anywhere(other));
        let hub = self.hubs.iter().position(|spokes| is_same(&spokes[0].1.ends[0])).unwrap_or_else(|| {
            self.hubs.push(Vec::new());
            self.hubs.len() - 1
        });
        if !self.networks[network].hubs.contains(&hub) {
            self.networks[network].hubs.push(hub);
            self.hubs[hub].push((network, spoke));
        }
    }

    /// The other networks on the hubs that this one is on.
    pub fn spokes_beside(&self, network: usize) -> impl Iterator<Item = (usize, &'f Peering)> {
        let spokes = self.networks[network].hubs.iter().flat_map(|&hub| &self.hubs[hub]);
        spokes.copied().filter(move |&(spoke, _)| spoke != network)
    }

    fn home_of(&mut self, siting: &'f Siting, mut groups: Vec<&'f NodeGroup>) -> Home<'f> {
        let is_this_cluster = |cluster: &Name| siting.names.iter().any(|name| name.may_mean(cluster));
        groups.retain(|group| group.cluster.as_ref().is_none_or(is_this_cluster));
        let named = siting.subnets.iter().chain(groups.iter().flat_map(|group| &group.subnets));
        let mut positions: Vec<usize> = named.filter_map(|name| self.subnet_names.find(name)).collect();
        positions.order();
        positions.dedup();
        // However many subnets a module makes, they lie in its network.
        let of_module = siting
            .subnets
            .iter()
            .filter(|name| siting.network.is_unknown() && (name.public_text().is_none() || name.is_in_state()));
        let of_module = of_module.filter_map(|name| self.network_names.find(name)).next();
        let network = match positions.first() {
            Some(&first) => self.subnets[first].1,
            None => of_module.unwrap_or_else(|| self.network(&siting.network, siting.cloud)),
        };
        let of_groups = groups.iter().filter_map(|group| match &group.pod_source {
            Own::Known(PodSource::Added(range)) => Some(range),
            _ => None,
        });
        self.networks[network].added_ranges.extend(siting.added_ranges.iter().chain(of_groups));
        let subnets = positions.into_iter().map(|position| self.subnets[position].0).collect();
        Home { siting: Some(siting), network, subnets, groups }
    }

    /// Whether another cluster's added ranges could collide with this one's.
    pub fn has_added_ranges(&self) -> bool {
        self.siting().is_some_and(|siting| siting.coexists && !siting.added_ranges.is_empty())
    }

    /// Takes in what the other clusters of the deployment add to the same network.
    pub fn add_neighbours(&mut self, facts: impl Iterator<Item = &'f Fact>) {
        let Some(Home { siting: Some(ours), network, .. }) = self.home else { return };
        for fact in facts {
            if let Fact::Cloud(fact) = fact
                && let CloudFact::Siting(other) = &**fact
                && other.coexists
                && !std::ptr::eq(ours, other)
                && self.network_of(other) == Some(network)
            {
                self.networks[network].added_ranges.extend(&other.added_ranges);
            }
        }
        // Each of the clusters must word a collision the same, for it to be one finding.
        self.networks[network].added_ranges.order_by_key(|range| range.place.object.statement);
    }

    fn network_of(&self, siting: &Siting) -> Option<usize> {
        let subnet = siting.subnets.iter().find_map(|name| self.subnet_names.find(name));
        subnet.map(|position| self.subnets[position].1).or_else(|| self.network_names.find(&siting.network))
    }

    /// The nodes are in the subnets where machines have addresses, or else in the only one.
    fn only_home(&self) -> Option<Home<'f>> {
        let [network] = &self.networks[..] else { return None };
        let holds_machine = |subnet: &&Subnet| {
            let holds =
                |interface: &&Interface| subnet.ranges.iter().any(|range| range.cidr.contains(interface.address.value));
            (network.subnets.len() == 1 && !subnet.is_for_a_service()) || network.interfaces.iter().any(holds)
        };
        let subnets = network.subnets.iter().copied().filter(holds_machine).collect();
        Some(Home { siting: None, network: 0, subnets, groups: Vec::new() })
    }

    /// Its position in `networks`.
    pub fn network_named(&self, name: &Name) -> Option<usize> {
        self.network_names.find(name)
    }

    pub fn subnet(&self, name: &Name) -> Option<&'f Subnet> {
        self.subnet_names.find(name).map(|position| self.subnets[position].0)
    }

    /// The service range that EKS chooses to suit the cluster's own VPC, and where it is left to.
    pub fn chosen_services(&self) -> Option<(Cidr, &'f Place)> {
        let network = &self.networks[self.home.as_ref()?.network];
        let first = network.blocks.first().filter(|_| network.complete)?;
        let is_in_ten = Cidr::v4(10, 0, 0, 8).covers(first.cidr);
        let chosen = space::CHOSEN_BY_EKS[usize::from(!is_in_ten)];
        Some((chosen, self.siting()?.leaves_services.as_ref()?))
    }

    /// The networks that the cluster's own is linked to, each with its link.
    pub fn linked_to_home(&self) -> impl Iterator<Item = (&LinkedNetwork<'f>, &'f Peering)> {
        let linked =
            self.home.iter().flat_map(|home| self.peers_of(home.network).chain(self.spokes_beside(home.network)));
        linked.map(|(network, link)| (&self.networks[network], link))
    }

    pub fn siting(&self) -> Option<&'f Siting> {
        self.home.as_ref()?.siting
    }

    pub fn peers_of(&self, network: usize) -> impl Iterator<Item = (usize, &'f Peering)> {
        self.networks[network].peers.iter().copied()
    }

    /// What the cluster's pods and Services must keep clear of.
    pub fn node_networks(&self) -> Vec<&'f Range> {
        let Some(home) = &self.home else { return Vec::new() };
        let blocks = &self.networks[home.network].blocks;
        if home.siting.is_some_and(|siting| siting.takes_whole_network) && !blocks.is_empty() {
            return blocks.clone();
        }
        home.subnets.iter().filter(|subnet| !subnet.is_uncertain).flat_map(|subnet| &subnet.ranges).collect()
    }

    /// The subnet whose secondary ranges the cluster names.
    pub fn main_subnet(&self) -> Option<&'f Subnet> {
        self.subnet(self.siting()?.subnets.first()?)
    }

    pub fn secondary_range(&self, name: &str) -> Option<&'f Range> {
        self.main_subnet()?.secondary.iter().find(|secondary| secondary.name == name)?.range.as_ref()
    }

    /// The secondary ranges that the cluster takes for pods, or for Services.
    pub fn named_list(&self, role: Role) -> Option<RangeList> {
        let named: Vec<&NamedRange> = self.siting()?.named_ranges.iter().filter(|named| named.role == role).collect();
        let in_role = |range: &Range| Range { role, noun: None, ..range.clone() };
        let ranges: Vec<Range> =
            named.iter().filter_map(|secondary| self.secondary_range(secondary.name.as_ref()?)).map(in_role).collect();
        let (complete, place) = (ranges.len() == named.len(), ranges.first()?.place.clone());
        Some(RangeList { complete, ..RangeList::of(role, ranges, place) })
    }
}
