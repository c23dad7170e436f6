//! Turns a rule's wish to move a range into edits: to every copy of the range and every address that must follow it.
//!
//! Copies are searched for in the text of all files, so a field or a format that netvet does not read cannot hide
//! one. Where it is unclear whether one follows, or it cannot be rewritten, the move is not offered.

mod edits;
mod fate;
mod territory;

use super::Cluster;
use crate::finding::{Draft, Fix, Move};
use crate::limits;
use crate::plan::Statement;
use crate::source::{File, Locator, Place};
use territory::Territory;

/// Why a move is not offered.
enum Obstacle {
    /// There is nowhere to move to, so there is no advice to give either.
    NoRoom,
    /// What is wrong with the text at a place.
    At(Place, &'static str),
}

pub fn offer(drafts: &mut [Draft], clusters: &[Cluster<'_>], statements: &[Statement], files: &[File]) {
    let is_text = |wish: &Move| files.get(wish.place.object.file).is_some_and(|file| !file.parsed);
    let mut wishing: Vec<&mut Draft> = drafts.iter_mut().filter(|draft| draft.moves.iter().any(is_text)).collect();
    if wishing.is_empty() {
        return;
    }
    let territory = Territory::of(clusters, statements, files);
    let worked_out = if territory.is_complete { wishing.len().min(limits::MOVES) } else { 0 };
    for draft in &mut wishing[worked_out..] {
        explain(draft, "No fix is offered: the input is too large to work out this move.");
    }
    let mut locators: Vec<Locator<'_>> = files.iter().map(|file| Locator::new(&file.text)).collect();
    for draft in &mut wishing[..worked_out] {
        if let Err(Obstacle::At(place, problem)) = offer_first(draft, &territory) {
            let file = place.object.file;
            let line = locators.get_mut(file).map_or(1, |locator| locator.position(place.span.start).line);
            let name = files.get(file).and_then(|file| file.name.as_deref());
            let at = name.map_or_else(|| format!("line {line}"), |name| format!("{name}:{line}"));
            explain(draft, &format!("No fix is offered: the value at {at} {problem}."));
        }
    }
}

/// Offers the first of the finding's moves that can be made, or else says what is in the way of the first.
fn offer_first(draft: &mut Draft, territory: &Territory<'_>) -> Result<(), Obstacle> {
    let mut first_obstacle = None;
    for wish in &draft.moves {
        match edits::of_move(wish, &draft.clusters, territory) {
            Ok((to, edits)) => {
                let made = Move { to, ..wish.clone() };
                draft.help = draft.help.take().map(|help| help.replace(&draft.moves[0].advice(), &made.advice()));
                draft.fix = Some(Fix { title: format!("Move the {} to {to}", wish.noun), safe: false, edits });
                return Ok(());
            }
            Err(obstacle) => first_obstacle = first_obstacle.or(Some(obstacle)),
        }
    }
    Err(first_obstacle.unwrap_or(Obstacle::NoRoom))
}

fn explain(draft: &mut Draft, why: &str) {
    draft.help = Some(draft.help.take().map_or_else(|| why.into(), |help| format!("{help} {why}")));
}
