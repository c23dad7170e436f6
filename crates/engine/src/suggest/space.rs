//! The addresses that a new cluster must keep clear of, and ranges from the rest.

use crate::Engine;
use crate::Error;
use crate::analysis::Survey;
use crate::networks::Networks;
use crate::options::Options;
use netvet_base::net::{Cidr, Family, Interval, IntervalSet, space};
use netvet_base::source::File;
use netvet_checks::node::Refusal;
use netvet_checks::plan::{Grouping, Plan};

/// A wider range in passing text is a route or a firewall's rule, and no network.
const WIDEST_MENTION: (u8, u8) = (12, 32);

pub struct Taken {
    in_use: Vec<Interval>,
    /// Ranges anywhere in the files, which may be networks that no format reads.
    mentioned: Vec<Interval>,
}

impl Taken {
    pub fn of(engine: Engine, files: &[File], options: Options, avoid: Networks) -> Result<Taken, Error> {
        let choices = options.check()?;
        let survey = Survey::of(engine, files, &choices)?;
        let listed =
            avoid.0.networks.iter().map(|network| network.cidr).chain(choices.site.iter().map(|range| range.cidr));
        let mut in_use: Vec<Interval> = listed.chain([space::DOCKER_BRIDGE]).map(Cidr::interval).collect();
        for cluster in survey.check(&choices, Grouping::Auto)?.clusters {
            in_use.extend(held_by(&cluster.plan));
        }
        Ok(Taken { in_use, mentioned: files.iter().flat_map(|file| mentions(&file.text)).collect() })
    }

    pub fn in_use(&self) -> Space {
        Space(IntervalSet::new(&self.in_use))
    }

    pub fn with_mentions(&self) -> Space {
        Space(IntervalSet::new(&[&self.in_use[..], &self.mentioned].concat()))
    }
}

fn held_by(plan: &Plan<'_>) -> Vec<Interval> {
    let networks = plan.infrastructure.networks.iter();
    let of_clouds = networks.flat_map(|network| [network.blocks.clone(), network.allocated()].concat());
    // A filter or a routing range of `0.0.0.0/0` holds nothing.
    let held = plan.holdings().into_iter().map(|holding| holding.interval).filter(|held| !held.first.is_unspecified());
    held.chain(of_clouds.chain(&plan.in_use).map(|range| range.cidr.interval())).collect()
}

fn mentions(text: &str) -> impl Iterator<Item = Interval> {
    let words = text.split(|c: char| !c.is_ascii_hexdigit() && !".:/".contains(c));
    words.filter_map(|word| {
        let (address, length) = word.split_once('/')?;
        let range = Cidr::new(address.parse().ok()?, length.parse().ok()?)?;
        (range.prefix() >= range.family().pick(WIDEST_MENTION.0, WIDEST_MENTION.1)).then(|| range.interval())
    })
}

/// What is not free.
#[derive(Clone)]
pub struct Space(IntervalSet);

impl Space {
    pub fn avoid(&mut self, range: Cidr) {
        self.0.insert(range.interval());
    }

    /// A free range of the first of these sizes, in host bits, that there is room for.
    pub fn take(&mut self, family: Family, sizes: &[u8]) -> Result<Cidr, Refusal> {
        let found = sizes.iter().find_map(|&bits| space::free_range(&self.0, family, family.bits().checked_sub(bits)?));
        let range = found.ok_or_else(|| Refusal(format!("no private {family} range is both large enough and free")))?;
        self.avoid(range);
        Ok(range)
    }
}
