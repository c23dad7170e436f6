//! Networks outlive deployments: what one deployment knows by a name in the cloud, another may make or add to.

use netvet_base::finding::{Draft, Findings};
use netvet_base::paths;
use netvet_base::source::{Object, Place};
use netvet_checks::plan::cloud::{Borrowed, Cloud, CloudFact, Name, Peering, Subnet, Vpc};
use netvet_checks::plan::{Fact, Group, Layout};
use netvet_checks::rules::UNCHECKED_VALUE;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

#[derive(Clone, Copy)]
struct Stated<'s> {
    bundle: usize,
    statement: usize,
    fact: &'s CloudFact,
}

/// Facts by a name in the cloud.
type Index<'s> = HashMap<&'s str, Vec<(&'s Name, Stated<'s>)>>;

pub struct Estate<'e, 's> {
    layout: &'e Layout<'s>,
    by_bundle: HashMap<usize, Vec<Stated<'s>>>,
    stages: HashMap<usize, Option<&'static str>>,
    networks: Index<'s>,
    subnets: Index<'s>,
    /// Subnets by their network's name.
    additions: Index<'s>,
    /// By their hub's name.
    spokes: Index<'s>,
    /// By the name of their far end.
    peerings: Index<'s>,
}

/// What one cluster takes from other deployments.
#[derive(Default)]
pub struct Loan<'s> {
    pub borrowed: Borrowed<'s>,
    pub statements: BTreeSet<usize>,
    /// Of the names that several answer to.
    pub notes: Vec<Draft>,
}

fn cloud_facts<'s>(layout: &Layout<'s>, bundle: usize, statement: usize) -> impl Iterator<Item = Stated<'s>> + use<'s> {
    let statements = layout.statements;
    statements[statement].facts.iter().filter_map(move |fact| match fact {
        Fact::Cloud(fact) => Some(Stated { bundle, statement, fact }),
        _ => None,
    })
}

fn enter<'s>(index: &mut Index<'s>, names: &'s [Name], stated: Stated<'s>) {
    for name in names {
        if let Some(text) = name.public_text() {
            index.entry(text).or_default().push((name, stated));
        }
    }
}

fn answers(names: &[Name], name: &Name) -> bool {
    names.iter().any(|known| known.may_mean(name))
}

/// A root may add its own name to the environment's, as in `demo-gke`.
fn are_one_environment(a: &str, b: &str) -> bool {
    let extends = |longer: &str, shorter: &str| {
        let rest = longer.strip_prefix(shorter).filter(|rest| rest.starts_with(['-', '_', '.']));
        rest.is_some_and(|rest| !rest.contains(|character: char| character.is_ascii_digit()))
    };
    a == b || extends(a, b) || extends(b, a)
}

fn vpc_in<'s>(facts: &[Stated<'s>], name: &Name) -> Option<&'s Vpc> {
    facts.iter().find_map(|stated| match stated.fact {
        CloudFact::Vpc(vpc) if answers(&vpc.names, name) => Some(vpc),
        _ => None,
    })
}

/// The name in the cloud that a data source stands for.
fn looked_up<'s>(facts: &[Stated<'s>], name: &'s Name) -> &'s Name {
    let wanted = facts.iter().find_map(|stated| match stated.fact {
        CloudFact::Lookup(lookup) if answers(&lookup.aliases, name) => Some(&lookup.wanted),
        _ => None,
    });
    wanted.unwrap_or(name)
}

fn subnets_in<'s>(facts: &[Stated<'s>]) -> impl Iterator<Item = &'s Subnet> {
    facts.iter().filter_map(|stated| if let CloudFact::Subnet(subnet) = stated.fact { Some(subnet) } else { None })
}

impl<'e, 's> Estate<'e, 's> {
    pub fn of(layout: &'e Layout<'s>) -> Estate<'e, 's> {
        let (by_bundle, stages, networks, subnets, additions, spokes, peerings) = Default::default();
        let mut estate = Estate { layout, by_bundle, stages, networks, subnets, additions, spokes, peerings };
        for (position, bundle) in layout.bundles.iter().enumerate() {
            if !bundle.is_applied() || bundle.is_unused || layout.is_aside(bundle.file) {
                continue;
            }
            let made = bundle.statements.iter().filter(|&&statement| !layout.statements[statement].is_borrowed);
            let facts: Vec<Stated<'s>> = made.flat_map(|&statement| cloud_facts(layout, position, statement)).collect();
            for &stated in &facts {
                match stated.fact {
                    CloudFact::Vpc(vpc) => enter(&mut estate.networks, &vpc.names, stated),
                    CloudFact::Subnet(subnet) => {
                        enter(&mut estate.subnets, &subnet.names, stated);
                        enter(&mut estate.additions, std::slice::from_ref(&subnet.network), stated);
                    }
                    CloudFact::Spoke(spoke) => enter(&mut estate.spokes, &spoke.ends[..1], stated),
                    CloudFact::Peering(peering) => {
                        enter(&mut estate.peerings, std::slice::from_ref(looked_up(&facts, &peering.ends[1])), stated)
                    }
                    _ => {}
                }
            }
            if !facts.is_empty() {
                let stage = bundle.target.as_deref().and_then(paths::stage);
                estate.stages.insert(position, stage.or_else(|| paths::stage(&layout.files[bundle.file].path())));
                estate.by_bundle.insert(position, facts);
            }
        }
        estate
    }

    pub fn loan_to(&self, group: &Group) -> Loan<'s> {
        let mut loan = Loan::default();
        let entries = group.members.iter().map(|member| member.entry);
        let entries = entries.filter(|entry| self.by_bundle.contains_key(&entry.bundle));
        let ours: Vec<Stated<'s>> =
            entries.flat_map(|entry| cloud_facts(self.layout, entry.bundle, entry.statement)).collect();
        loan.statements.extend(group.statements());
        let mut asked = BTreeSet::new();
        for &asker in &ours {
            let (networks, subnets): (Vec<&'s Name>, Vec<&'s Name>) = match asker.fact {
                CloudFact::Subnet(subnet) => (vec![&subnet.network], Vec::new()),
                CloudFact::Peering(peering) => {
                    self.lend_fellow_peers(asker, peering, &ours, &mut loan);
                    (peering.ends.iter().collect(), Vec::new())
                }
                CloudFact::Siting(siting) => (vec![&siting.network], siting.subnets.iter().collect()),
                CloudFact::Lookup(lookup) if lookup.is_of_subnet => (Vec::new(), vec![&lookup.wanted]),
                CloudFact::Lookup(lookup) => (vec![&lookup.wanted], Vec::new()),
                CloudFact::Spoke(spoke) => {
                    self.lend_spokes(asker, &spoke.ends[0], &mut loan);
                    (vec![&spoke.ends[1]], Vec::new())
                }
                _ => continue,
            };
            for name in networks.into_iter().filter(|name| name.public_text().is_some()) {
                if asked.insert((false, name)) && (name.is_in_state() || vpc_in(&ours, name).is_none()) {
                    self.lend_network(asker, name, &ours, &mut loan);
                }
            }
            for name in subnets.into_iter().filter(|name| name.public_text().is_some()) {
                if asked.insert((true, name)) && !subnets_in(&ours).any(|subnet| answers(&subnet.names, name)) {
                    self.lend_subnet(asker, name, &mut loan);
                }
            }
        }
        for statement in group.statements() {
            loan.statements.remove(&statement);
        }
        loan
    }

    /// What answers to the name in other roots, in the environments that pair with the asker's.
    fn find(&self, index: &Index<'s>, asker: Stated<'s>, name: &Name) -> Vec<(&'s Name, Stated<'s>)> {
        let bundles = self.layout.bundles;
        let pairs = |other: usize| match (self.stages[&asker.bundle], self.stages[&other]) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => bundles[asker.bundle]
                .target
                .as_ref()
                .zip(bundles[other].target.as_ref())
                .is_none_or(|(a, b)| are_one_environment(a, b)),
        };
        let fits = |(known, stated): &(&Name, Stated<'_>)| {
            bundles[stated.bundle].file != bundles[asker.bundle].file
                && known.may_mean_anywhere(name)
                && (name.is_id() || pairs(stated.bundle))
        };
        name.public_text().and_then(|text| index.get(text)).into_iter().flatten().copied().filter(fits).collect()
    }

    /// Of several makers, the ones that lie nearest to the asker, and of these those in its very environment.
    fn likeliest(&self, asker: Stated<'s>, mut found: Vec<(&'s Name, Stated<'s>)>) -> Vec<(&'s Name, Stated<'s>)> {
        let Layout { bundles, files, .. } = self.layout;
        let path = |stated: Stated<'_>| files[bundles[stated.bundle].file].path();
        let (ours, target) = (path(asker), &bundles[asker.bundle].target);
        let likeness = |maker: Stated<'_>| {
            let shared = paths::folders_above(&ours).find(|folder| path(maker).starts_with(folder)).map_or(0, str::len);
            (shared, target.is_some() && bundles[maker.bundle].target == *target)
        };
        let most = found.iter().map(|&(_, maker)| likeness(maker)).max();
        found.retain(|&(_, maker)| Some(likeness(maker)) == most);
        found
    }

    fn lend_network(&self, asker: Stated<'s>, name: &'s Name, ours: &[Stated<'s>], loan: &mut Loan<'s>) {
        let (mut names, mut cloud) = (Vec::new(), None);
        match self.likeliest(asker, self.find(&self.networks, asker, name))[..] {
            [] => {}
            [(theirs, maker)] => {
                cloud = self.lend_all_of(maker.bundle, theirs, loan);
                names.push(theirs);
            }
            _ => return self.note_tie(asker, name, "network", loan),
        }
        names.push(name);
        let has_maker = cloud.is_some();
        let additions = self.find(&self.additions, asker, name);
        let mut bundles_of_root: HashMap<usize, BTreeSet<usize>> = HashMap::new();
        for (_, stated) in &additions {
            bundles_of_root.entry(self.layout.bundles[stated.bundle].file).or_default().insert(stated.bundle);
        }
        for (theirs, stated) in additions {
            let CloudFact::Subnet(subnet) = stated.fact else { continue };
            // Two roots that make a subnet of one name are alternatives, or one took it over from the other.
            let is_namesake =
                |other: &Subnet| other.names.iter().any(|a| subnet.names.iter().any(|b| a.may_mean_anywhere(b)));
            if (has_maker || (name.is_specific() && theirs.is_specific()))
                && bundles_of_root[&self.layout.bundles[stated.bundle].file].len() == 1
                && !subnets_in(ours).filter(|&other| !std::ptr::eq(other, subnet)).any(is_namesake)
            {
                self.lend_statement(stated, loan);
                names.push(theirs);
                cloud = cloud.or(Some(subnet.cloud));
            }
        }
        loan.borrowed.networks.extend(cloud.map(|cloud| (cloud, names)));
    }

    fn lend_subnet(&self, asker: Stated<'s>, name: &'s Name, loan: &mut Loan<'s>) {
        match self.likeliest(asker, self.find(&self.subnets, asker, name))[..] {
            [] => {}
            [(theirs, Stated { bundle, fact: CloudFact::Subnet(subnet), .. })] => {
                self.lend_all_of(bundle, &subnet.network, loan);
                loan.borrowed.subnets.push([name, theirs]);
            }
            _ => self.note_tie(asker, name, "subnet", loan),
        }
    }

    fn lend_spokes(&self, asker: Stated<'s>, hub: &Name, loan: &mut Loan<'s>) {
        for (_, stated) in if hub.is_id() { self.find(&self.spokes, asker, hub) } else { Vec::new() } {
            if let CloudFact::Spoke(spoke) = stated.fact {
                self.lend_statement(stated, loan);
                self.lend_all_of(stated.bundle, &spoke.ends[1], loan);
            }
        }
    }

    /// Spokes are often made in a root each, and peered with a hub that none of them makes.
    fn lend_fellow_peers(&self, asker: Stated<'s>, peering: &'s Peering, ours: &[Stated<'s>], loan: &mut Loan<'s>) {
        let hub = looked_up(ours, &peering.ends[1]);
        let Some(own) = vpc_in(ours, &peering.ends[0]).filter(|own| own.cloud.keeps_peers_apart && hub.is_specific())
        else {
            return;
        };
        let is_named = |vpc: &Vpc| vpc.names.iter().any(|name| name.public_text().is_some());
        for (theirs, stated) in self.find(&self.peerings, asker, hub) {
            let (CloudFact::Peering(other), facts) = (stated.fact, &self.by_bundle[&stated.bundle]) else { continue };
            let Some(spoke) = vpc_in(facts, &other.ends[0]).filter(|_| theirs.is_specific()) else { continue };
            // Two roots that make a network of one name are alternatives.
            let is_namesake = own.names.iter().any(|a| spoke.names.iter().any(|b| a.may_mean_anywhere(b)));
            if is_named(own) && is_named(spoke) && !is_namesake && vpc_in(facts, theirs).is_none() {
                self.lend_statement(stated, loan);
                self.lend_all_of(stated.bundle, &other.ends[0], loan);
                loan.borrowed.networks.push((own.cloud, vec![hub, &other.ends[1]]));
            }
        }
    }

    /// Lends all that one deployment states of a network. Returns its cloud, if that deployment makes it.
    fn lend_all_of(&self, bundle: usize, network: &Name, loan: &mut Loan<'s>) -> Option<&'static Cloud> {
        let facts = &self.by_bundle[&bundle];
        let vpc = vpc_in(facts, network);
        let is_it = |name: &Name| name.may_mean(network) || vpc.is_some_and(|vpc| answers(&vpc.names, name));
        let is_alone = facts.iter().filter(|stated| matches!(stated.fact, CloudFact::Vpc(_))).count() == 1;
        for &stated in facts {
            let is_part = match stated.fact {
                CloudFact::Vpc(other) => answers(&other.names, network),
                CloudFact::FurtherBlock(further) => is_it(&further.network),
                CloudFact::Subnet(subnet) => is_it(&subnet.network),
                CloudFact::Lookup(table) => !table.is_of_subnet && is_it(&table.wanted),
                CloudFact::StaticRoute(route) => route.leaves_network && is_it(looked_up(facts, &route.network)),
                CloudFact::Site(_) => is_alone && vpc.is_some(),
                CloudFact::Firewall(rule) => rule.network.as_ref().is_some_and(is_it),
                _ => false,
            };
            if is_part {
                self.lend_statement(stated, loan);
            }
        }
        vpc.map(|vpc| vpc.cloud)
    }

    /// A module states a network with its subnets. A cluster in it stays with its own deployment.
    fn lend_statement(&self, stated: Stated<'s>, loan: &mut Loan<'s>) {
        if !loan.statements.insert(stated.statement) {
            return;
        }
        let facts = cloud_facts(self.layout, stated.bundle, stated.statement).map(|stated| stated.fact);
        loan.borrowed
            .facts
            .extend(facts.filter(|fact| !matches!(fact, CloudFact::Siting(_) | CloudFact::NodeGroup(_))));
    }

    fn note_tie(&self, asker: Stated<'s>, name: &Name, noun: &str, loan: &mut Loan<'s>) {
        let file = self.layout.statements[asker.statement].file;
        let place = Place::in_text(Rc::new(Object { file, ..Object::default() }), 0..0);
        let name = name.public_text().unwrap_or("");
        let mut findings = Findings::default();
        let message = format!("several deployments make a {noun} called `{name}`, so none was joined to this one");
        findings.add(&UNCHECKED_VALUE, &place, message);
        loan.notes.append(&mut findings.drafts);
    }
}
