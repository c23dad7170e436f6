//! `free`: the lowest addresses or blocks that nothing in the files holds.

use super::analysis::{Analysis, Survey};
use super::inventory::{interval, registered};
use super::options::Options;
use super::sources::Sources;
use super::{Engine, Error, decode, take};
use netvet_base::finding::{counted, joined};
use netvet_base::limits;
use netvet_base::net::{Cidr, Family, Interval, IntervalSet, IpAddr};
use netvet_base::source::File;
use netvet_checks::plan::{Grouping, LoadBalancerPool, Registered, Unknown, Usage, kept_cluster_ips};
use netvet_checks::report::{Report, SourceMap};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(try_from = "Map<String, Value>")]
pub struct FreeArgs {
    #[cfg_attr(feature = "typescript", ts(flatten))]
    wish: Wish,
    #[cfg_attr(feature = "typescript", ts(flatten))]
    sources: Sources,
}

#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Wish {
    /// A range, `first-last`, or a load-balancer pool as `NAME` or `CLUSTER/NAME`.
    pub within: String,
    /// The prefix length of the blocks. Without it, addresses are given.
    pub size: Option<u8>,
    pub count: Option<u32>,
}

impl TryFrom<Map<String, Value>> for FreeArgs {
    type Error = Error;

    fn try_from(mut args: Map<String, Value>) -> Result<FreeArgs, Error> {
        let wish = Wish {
            within: take(&mut args, "within")?,
            size: take(&mut args, "size")?,
            count: take(&mut args, "count")?,
        };
        Ok(FreeArgs { wish, sources: decode(args.into())? })
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FreeResult {
    /// The lowest first. There may be fewer than were asked for.
    pub free: Vec<String>,
    /// What was out of sight, and might hold one of them.
    pub out_of_sight: Vec<String>,
    pub report: Report,
}

pub fn free(engine: Engine, FreeArgs { wish, sources }: FreeArgs) -> Result<FreeResult, Error> {
    let (files, options) = sources.into_files()?;
    free_among(engine, &files, options, &wish)
}

pub fn free_among(engine: Engine, files: &[File], options: Options, wish: &Wish) -> Result<FreeResult, Error> {
    let count = wish.count.unwrap_or(1) as usize;
    if !(1..=limits::FREE_ADDRESSES).contains(&count) {
        return Err(Error::bad_arguments(format!("the count is from 1 to {}", limits::FREE_ADDRESSES)));
    }
    let choices = options.check()?;
    let survey = Survey::of(engine, files, &choices)?;
    let analysis = survey.check(&choices, Grouping::Auto)?;
    let (spaces, pools) = match interval(&wish.within) {
        Some(space) => (vec![space], Vec::new()),
        None => pool_named(&wish.within, &analysis)
            .map(|pools| (pools.iter().map(|pool| pool.interval).collect(), pools))?,
    };
    let (held, mut free) = (registered(&analysis, &choices), Vec::new());
    for space in spaces {
        let bits = Family::of(space.first).bits();
        let prefix = wish.size.unwrap_or(bits);
        if prefix > bits {
            return Err(Error::bad_arguments(format!("no block of {space} is a /{prefix}")));
        }
        let in_the_way = held.iter().filter(|(_, held)| takes(held, space, wish, !pools.is_empty()));
        let services = held.iter().filter(|(_, held)| held.usage == Usage::Services);
        let kept = services.filter_map(|(_, held)| kept_cluster_ips(held.interval.as_cidr()?));
        let taken = IntervalSet::new(&in_the_way.map(|(_, held)| held.interval).chain(kept).collect::<Vec<_>>());
        let blocks = taken.gaps_within(space).into_iter().flat_map(|gap| blocks_of(gap, prefix));
        if wish.size.is_some() {
            free.extend(blocks.take(count).map(|block| block.to_string()));
        } else {
            let addresses = blocks.map(Cidr::first).filter(|&address| is_given_out(address, space, &pools));
            free.extend(addresses.take(count).map(|address| address.to_string()));
        }
    }
    free.truncate(count);
    let mut out_of_sight = doubts(&analysis, wish);
    let report = analysis.report(&mut SourceMap::new(files));
    let unread = report.left_out.iter().filter(|file| file.may_hide_faults).count();
    let counts = [(report.summary.unchecked, "unknown value"), (unread, "unread file")];
    out_of_sight.extend(counts.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| counted(number, noun)));
    Ok(FreeResult { free, out_of_sight, report })
}

/// The runs of the one pool of that name.
fn pool_named<'a>(name: &str, analysis: &'a Analysis<'_>) -> Result<Vec<&'a LoadBalancerPool>, Error> {
    let mut found: Vec<(String, Vec<&LoadBalancerPool>)> = Vec::new();
    for plan in analysis.in_service().map(|cluster| &cluster.plan) {
        let short = name.strip_prefix(&plan.name).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name);
        let runs: Vec<_> =
            plan.load_balancer_pools.iter().copied().filter(|pool| pool.name.as_deref() == Some(short)).collect();
        let is_repeat = |(_, other): &(_, Vec<&LoadBalancerPool>)| {
            other.iter().map(|pool| pool.interval).eq(runs.iter().map(|pool| pool.interval))
        };
        if !runs.is_empty() && !found.iter().any(is_repeat) {
            found.push((format!("{}/{short}", plan.name), runs));
        }
    }
    match &mut found[..] {
        [] => Err(Error::bad_arguments(format!("`{name}` is neither a range nor a load-balancer pool in these files"))),
        [(_, runs)] => Ok(std::mem::take(runs)),
        several => {
            let names = joined(several.iter().map(|(name, _)| name), " or ");
            Err(Error::bad_arguments(format!("several clusters have a pool `{name}`: say {names}")))
        }
    }
}

/// A block must also keep out of the networks that are cut from the same space.
fn takes(held: &Registered<'_>, space: Interval, wish: &Wish, is_pool: bool) -> bool {
    match held.usage {
        Usage::LoadBalancerPool if is_pool => false,
        Usage::Network | Usage::Subnet | Usage::NodeNetwork if wish.size.is_some() => !held.holds_all_of(space),
        Usage::Reserved if wish.size.is_some() => held.interval != space,
        _ => held.takes_from(space),
    }
}

fn blocks_of(gap: Interval, prefix: u8) -> impl Iterator<Item = Cidr> {
    let after = move |block: &Cidr| Cidr::new(Interval::single(block.last()).next_address()?, prefix);
    let blocks = std::iter::successors(Cidr::new(gap.first, prefix), after);
    blocks.skip_while(move |block| block.first() < gap.first).take_while(move |block| block.last() <= gap.last)
}

/// A network's first address names it, and in IPv4 its last is for broadcasts.
fn is_given_out(address: IpAddr, space: Interval, pools: &[&LoadBalancerPool]) -> bool {
    let is_network = pools.is_empty() && space.as_cidr().is_some_and(|network| network.host_bits() > 1);
    let is_end = address == space.first || (address.is_ipv4() && address == space.last);
    let is_kept = (is_network && is_end) || pools.iter().any(|pool| pool.withholds(address));
    !is_kept
}

fn doubts(analysis: &Analysis<'_>, wish: &Wish) -> Vec<String> {
    let mut doubts = Vec::new();
    for plan in analysis.in_service().map(|cluster| &cluster.plan) {
        if plan.profile.is_unknown(Unknown::Documents) {
            doubts.push(format!("some documents of {}", plan.name));
        }
        let unpinned = plan.load_balancers.iter().filter(|service| service.is_unpinned && service.assigned.is_empty());
        if let (unpinned @ 1.., None) = (unpinned.count(), wish.size) {
            doubts.push(format!("what {} of {} with no pinned address got", counted(&unpinned, "Service"), plan.name));
        }
    }
    doubts
}
