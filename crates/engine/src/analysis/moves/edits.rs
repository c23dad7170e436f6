//! The edits of one move.

use super::fate::{Fate, Fates};
use super::territory::{Spot, Territory};
use super::{Obstacle, concealed};
use netvet_base::finding::Move;
use netvet_base::net::Cidr;
use netvet_base::net::mention::{Mention, mentions};
use netvet_base::order::Order;
use netvet_base::source::{Link, Object, Place, line_at, range_of};
use netvet_checks::plan::{Holder, Holding, Insertion, Plan};
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

struct Mover<'m> {
    territory: &'m Territory<'m>,
    /// The clusters that move, in order.
    clusters: Vec<usize>,
    from: Cidr,
    to: Cidr,
    edits: BTreeMap<Spot, (Place, String)>,
    /// Mentions that are known to be something else's.
    staying: HashSet<Spot>,
}

/// The edits, those of the range's own file first.
pub fn of_move(wish: &Move, clusters: Vec<usize>, territory: &Territory<'_>) -> Result<Vec<(Place, String)>, Obstacle> {
    let plans: Vec<&Plan<'_>> = clusters.iter().map(|&cluster| &territory.clusters[cluster].plan).collect();
    let mut holdings: Vec<&Holding<'_>> = clusters.iter().flat_map(|&cluster| &territory.holdings[cluster]).collect();
    holdings.retain(|holding| holding.interval.overlaps(wish.from.interval()));
    let holder = if wish.is_of_services { Holder::Services } else { Holder::Pods };

    let (edits, staying) = Default::default();
    let mut mover = Mover { territory, clusters, from: wish.from, to: wish.to, edits, staying };
    mover.take_holdings(holder, &holdings)?;
    let fates = Fates::new(holder, wish.from, wish.to, &holdings, &plans);
    for file in 0..territory.files.len() {
        mover.take_other_copies(file, &fates)?;
    }
    mover.check_dependants(holder, &holdings)?;
    mover.check_old_versions()?;
    concealed::check(wish.from, &mover.clusters, &fates, territory)?;

    let mut edits: Vec<(Place, String)> = mover.edits.into_values().collect();
    edits.order_by_key(|(place, _)| place.object.file != wish.place.object.file);
    Ok(edits)
}

impl Mover<'_> {
    /// Rewrites what the formats have read as part of the range.
    fn take_holdings(&mut self, holder: Holder, holdings: &[&Holding<'_>]) -> Result<(), Obstacle> {
        for holding in holdings {
            let refuse = |problem| Err(Obstacle::At(holding.place.clone(), problem));
            if holding.holder != holder || !holding.lies_in(self.from) {
                if holding.holder == holder && !holding.interval.contains(self.to.first()) {
                    return refuse("would no longer hold the range");
                }
                self.staying.extend(self.territory.spots_of(holding));
            } else if self.territory.users.has_other_than(&self.clusters, holding.place) {
                return refuse("is shared with another cluster");
            } else if let Some(default) = holding.default {
                let (Some(Insertion { place, before, after }), Some(value)) =
                    (&default.insertion, self.carried(holding))
                else {
                    return refuse("leaves the range to a default");
                };
                self.edit(place.clone(), format!("{before}{value}{after}"))?;
            } else if holding.place.editable {
                for mention in self.territory.at(holding.place) {
                    self.rewrite(holding.place, mention)?;
                }
            }
        }
        Ok(())
    }

    /// Rewrites the mentions of a file that no format has read, where they plainly follow.
    fn take_other_copies(&mut self, file: usize, fates: &Fates) -> Result<(), Obstacle> {
        let (territory, from) = (self.territory, self.from);
        let all = &territory.mentions[file];
        let mut touched = all.iter().filter(|mention| mention.cidr.overlaps(from)).peekable();
        if touched.peek().is_none() {
            return Ok(());
        }
        let (is_read, is_foreign) =
            (territory.is_read_for(file, &self.clusters), territory.is_foreign_to(file, &self.clusters));
        let mut others = territory.subjects_of(file);
        others.retain(|other| self.clusters.binary_search(other).is_err());
        let lists_private_space = fates.lists_private_space(all);
        let whole = Place::in_text(Rc::new(Object { file, ..Object::default() }), 0..0);
        for mention in touched {
            let spot = (file, mention.span.start);
            if self.edits.contains_key(&spot) || self.staying.contains(&spot) || territory.is_known(spot) {
                continue;
            }
            let may_be_anothers = || others.iter().any(|&other| territory.holds(other, mention.cidr.interval()));
            let problem = match fates.of(mention, lists_private_space) {
                Fate::Stays => continue,
                _ if is_foreign && (may_be_anothers() || !fates.is_known_to_follow(mention)) => continue,
                Fate::Unclear => "may or may not have to follow",
                Fate::Follows if !is_read => "must follow, but was not read as part of this cluster",
                Fate::Follows if may_be_anothers() => "may be another cluster's",
                Fate::Follows => {
                    self.rewrite(&whole, mention)?;
                    continue;
                }
            };
            if !is_in_comment(&territory.files[file].text, mention) {
                return Err(Obstacle::At(whole.with_span(mention.span.clone(), false), problem));
            }
        }
        Ok(())
    }

    /// A value is rewritten, or is worked out from one that is, exactly if it has to follow.
    fn check_dependants(&self, holder: Holder, holdings: &[&Holding<'_>]) -> Result<(), Obstacle> {
        for holding in holdings.iter().filter(|holding| holding.default.is_none()) {
            let inputs = holding.place.trail.iter().filter(|(link, _)| *link == Link::IsPartOf).map(|(_, input)| input);
            let follows = std::iter::once(holding.place).chain(inputs).any(|place| self.is_edited(place));
            let problem = match (holding.holder == holder && holding.lies_in(self.from), follows) {
                (true, false) => "is worked out, not written",
                (false, true) => "would move with the range, and must not",
                _ => continue,
            };
            return Err(Obstacle::At(holding.place.clone(), problem));
        }
        Ok(())
    }

    /// A running cluster's range cannot be changed by editing its files.
    fn check_old_versions(&self) -> Result<(), Obstacle> {
        for (file, input) in self.territory.files.iter().enumerate() {
            if let Some(old) = &input.old
                && let Some((_, (place, _))) = self.edits.range((file, 0)..(file + 1, 0)).next()
                && mentions(old).any(|was| was.cidr == self.from)
            {
                return Err(Obstacle::At(place.clone(), "is in use already"));
            }
        }
        Ok(())
    }

    fn carried(&self, range: &Holding<'_>) -> Option<Cidr> {
        Cidr::new(self.from.carry(range.interval.first, self.to)?, range.interval.as_cidr()?.prefix())
    }

    fn is_edited(&self, place: &Place) -> bool {
        let file = place.object.file;
        self.edits
            .range((file, place.span.start)..(file, place.span.end))
            .any(|(_, (edited, _))| !edited.span.is_empty())
    }

    /// Carries a mention over to the new range. `around` is a place that holds it.
    fn rewrite(&mut self, around: &Place, mention: &Mention) -> Result<(), Obstacle> {
        let Some(carried) = self.from.carry(mention.address, self.to) else { return Ok(()) };
        self.edit(around.with_span(mention.span.clone(), true), carried.to_string())
    }

    fn edit(&mut self, place: Place, text: String) -> Result<(), Obstacle> {
        let spot = (place.object.file, place.span.start);
        let is_taken = self.edits.get(&spot).is_some_and(|(_, other)| *other != text);
        if !place.editable || is_taken || self.territory.files[spot.0].parsed {
            return Err(Obstacle::At(place, "cannot be rewritten"));
        }
        if self.territory.is_signed[spot.0] {
            return Err(Obstacle::At(place, "is in a signed file"));
        }
        self.edits.insert(spot, (place, text));
        Ok(())
    }
}

/// YAML, INI, shell and HCL all start a comment with `#`.
fn is_in_comment(text: &str, mention: &Mention) -> bool {
    let before = &text[range_of(text, line_at(text, mention.span.start)).start..mention.span.start];
    before.split_once('#').is_some_and(|(code, _)| {
        let is_in_quotes = ['"', '\''].iter().any(|&quote| code.matches(quote).count() % 2 == 1);
        !is_in_quotes && code.chars().next_back().is_none_or(char::is_whitespace)
    })
}
