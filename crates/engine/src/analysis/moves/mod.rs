//! Turns a rule's wish to move a range into edits: to every copy of the range and every address that must follow it.
//!
//! Copies are searched for in the text of all files, so a field or a format that netvet does not read cannot hide
//! one. Where it is unclear whether one follows, or it cannot be rewritten, the move is not offered.

mod concealed;
mod destination;
mod edits;
mod fate;
mod territory;

use super::Cluster;
use crate::unopened::Search;
use netvet_base::finding::{Draft, Fix, Move};
use netvet_base::limits;
use netvet_base::source::{File, Locator, Place};
use netvet_checks::plan::Statement;
use territory::Territory;

/// Moves times the addresses that the input mentions: two moves for the largest input.
const WORK: usize = 2 * limits::FACTS;

/// Why a move is not offered.
enum Obstacle {
    /// What is wrong with the value at a place.
    At(Place, &'static str),
    /// A clause about a file that is no part of the input.
    Beside(String),
}

pub fn offer(
    drafts: &mut [Draft],
    clusters: &[Cluster<'_>],
    statements: &[Statement],
    files: &[File],
    search: Search<'_>,
) {
    work_out(drafts, clusters, statements, files, search);
    for draft in drafts {
        withdraw_advice_if_linked(draft, clusters);
    }
}

/// Takes the wishes of each finding that it gets to.
fn work_out(
    drafts: &mut [Draft],
    clusters: &[Cluster<'_>],
    statements: &[Statement],
    files: &[File],
    search: Search<'_>,
) {
    let is_text = |wish: &Move| files.get(wish.place.object.file).is_some_and(|file| !file.parsed);
    let mut wishing: Vec<&mut Draft> = drafts.iter_mut().filter(|draft| draft.moves.iter().any(is_text)).collect();
    if wishing.is_empty() {
        return;
    }
    let territory = Territory::of(clusters, statements, files, search);
    let mentions: usize = territory.mentions.iter().map(Vec::len).sum();
    let affordable = if territory.is_complete { WORK / mentions.max(1) } else { 0 };
    let worked_out = wishing.len().min(affordable).min(limits::MOVES);
    for draft in &mut wishing[worked_out..] {
        draft.explain("No fix is offered: the input is too large to work out this move.");
    }
    let mut locators: Vec<Locator<'_>> = files.iter().map(|file| Locator::new(&file.text)).collect();
    for draft in &mut wishing[..worked_out] {
        let obstacle = match offer_first(draft, &territory) {
            None => continue,
            Some(Obstacle::Beside(clause)) => clause,
            Some(Obstacle::At(place, problem)) => {
                let file = place.object.file;
                let line = locators.get_mut(file).map_or(1, |locator| locator.position(place.span.start).line);
                let name = files.get(file).and_then(|file| file.name.as_deref());
                let at = name.map_or_else(|| format!("line {line}"), |name| format!("{name}:{line}"));
                format!("the value at {at} {problem}")
            }
        };
        draft.explain(&format!("No fix is offered: {obstacle}."));
    }
}

/// Offers the first of the finding's moves that can be made, or else says what is in the way of the first.
fn offer_first(draft: &mut Draft, territory: &Territory<'_>) -> Option<Obstacle> {
    let wishes = std::mem::take(&mut draft.moves);
    let (mut advice, mut first_obstacle) = (None, None);
    for wish in &wishes {
        let movers = territory.holders_of(wish, &draft.clusters);
        let Some(to) = destination::find(wish, &movers, territory) else {
            first_obstacle.get_or_insert(Obstacle::At(wish.place.clone(), "has no free range to move to"));
            continue;
        };
        let possible = Move { to, ..wish.clone() };
        match edits::of_move(&possible, movers, territory) {
            Ok(edits) => {
                draft.fix = Some(Fix { title: format!("Move the {} to {to}", wish.noun), safe: false, edits });
                (advice, first_obstacle) = (Some(possible.advice()), None);
                break;
            }
            Err(obstacle) if first_obstacle.is_none() => {
                (advice, first_obstacle) = (Some(possible.advice()), Some(obstacle))
            }
            Err(_) => {}
        }
    }
    // The rule knew only its own cluster's plan when it gave its advice.
    let advice = advice.unwrap_or_else(|| format!("Move the {}.", wishes[0].noun));
    draft.help = draft.help.take().map(|help| help.replace(&wishes[0].advice(), &advice));
    first_obstacle
}

/// The rule knew only its own cluster's plan when it called a range free.
fn withdraw_advice_if_linked(draft: &mut Draft, clusters: &[Cluster<'_>]) {
    if let Some(wish) = draft.moves.first()
        && draft.clusters.iter().any(|&cluster| !clusters[cluster].linked_to.is_empty())
    {
        draft.help = draft.help.take().map(|help| help.replace(&wish.advice(), &format!("Move the {}.", wish.noun)));
    }
}
