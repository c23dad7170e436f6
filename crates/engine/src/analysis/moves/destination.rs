//! Where a range can go.

use super::territory::Territory;
use netvet_base::finding::Move;
use netvet_base::net::Cidr;
use netvet_checks::plan::Plan;

/// Destinations that are tried, where another cluster or a stray address is in the way of the first.
const TRIES: usize = 32;
/// Further ones for each linked cluster, which has pods, Services and nodes.
const TRIES_A_LINK: usize = 4;

/// A range that is free in each mover's plan and in the clusters linked to them, and holds no address of a file that may speak of them.
pub fn find(wish: &Move, movers: &[usize], territory: &Territory<'_>) -> Option<Cidr> {
    let plans: Vec<&Plan<'_>> = movers.iter().map(|&cluster| &territory.clusters[cluster].plan).collect();
    let mut mentioned = Vec::new();
    for (file, all) in territory.mentions.iter().enumerate() {
        if !all.is_empty() && !territory.is_foreign_to(file, movers) {
            let unknown = all.iter().filter(|mention| !territory.is_known((file, mention.span.start)));
            mentioned.extend(unknown.map(|mention| mention.cidr));
        }
    }
    let mut to = wish.to;
    let links: usize = movers.iter().map(|&cluster| territory.clusters[cluster].linked_to.len()).sum();
    for _ in 0..TRIES + TRIES_A_LINK * links {
        if let Some(taken) = territory.held_by_linked(movers, to.interval()) {
            to = Cidr::new(taken.last, to.prefix())?.next()?;
            continue;
        }
        let proposals: Vec<Cidr> = plans.iter().map(|plan| plan.free_like(to)).collect::<Option<_>>()?;
        to = match proposals.into_iter().find(|&proposal| proposal != to) {
            Some(proposal) => proposal,
            None if mentioned.iter().any(|&other| to.covers(other)) => to.next()?,
            None => {
                let fits = !plans.is_empty() && plans.iter().all(|plan| plan.stays_contained(&wish.place, to));
                return fits.then_some(to);
            }
        };
    }
    None
}
