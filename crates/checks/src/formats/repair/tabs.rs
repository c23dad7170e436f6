//! How wide a document's tabs were meant to be. It is certain only if every width that parses gives the same tree.

use super::edit::Edit;
use super::lines::{Line, lines};
use netvet_base::limits;
use netvet_base::order::Order;
use netvet_base::source::yaml::{Parser, read_all};
use netvet_base::source::{Field, Type, edited, range_of, stray};
use std::ops::Range;

/// The widths that editors give a tab, commonest first.
const USUAL_WIDTHS: [usize; 3] = [2, 4, 8];

pub struct Tabbed<'d> {
    document: &'d str,
    lines: &'d [Line<'d>],
    /// The mending of stray characters, without which the document may not parse at any width.
    others: &'d [Edit],
    /// Stretches of lines that are all indented with tabs. Each may have been typed in another editor.
    stretches: Vec<Range<usize>>,
}

/// The document's values in order, each with its depth and key.
#[derive(PartialEq)]
struct Outline(Vec<(usize, String, Type, String)>);

impl<'d> Tabbed<'d> {
    pub fn new(document: &'d str, lines: &'d [Line<'d>], others: &'d [Edit]) -> Tabbed<'d> {
        let (mut stretches, mut is_open) = (Vec::<Range<usize>>::new(), false);
        for (index, line) in lines.iter().enumerate() {
            let has_tab = line.lead.contains('\t');
            match stretches.last_mut() {
                Some(last) if has_tab && is_open => last.end = index + 1,
                _ if has_tab => stretches.push(index..index + 1),
                _ => {}
            }
            is_open = has_tab || (is_open && !line.counts());
        }
        Tabbed { document, lines, others, stretches }
    }

    /// The edits for the likeliest width, and whether no other could have been meant.
    pub fn mend(&self) -> (Vec<Edit>, bool) {
        let widths = self.widths();
        let trials = widths.len() * (self.stretches.len() + 1);
        // Aliases of aliases can double a document with every two.
        let aliases = if self.document.contains('&') { self.document.matches('*').count() } else { 0 };
        let size = self.document.len().saturating_mul(1 << (aliases / 2).min(24));
        if trials.saturating_mul(size) > limits::TAB_TRIAL_BYTES {
            return (self.edits(&|_| widths[0]), false);
        }
        let readings: Vec<(usize, Outline)> =
            widths.iter().filter_map(|&width| Some((width, self.outline(&|_| width)?))).collect();
        // A key that is left with no value most likely owned the line below it.
        let Some((width, outline)) = readings.iter().min_by_key(|(_, outline)| outline.empty_values()) else {
            return (self.edits(&|_| widths[0]), false);
        };
        let agrees = |stretch: usize, other: usize| {
            self.outline(&|candidate| if candidate == stretch { other } else { *width })
                .is_none_or(|other| other == *outline)
        };
        let is_certain = readings.iter().all(|(_, other)| other == outline)
            && (0..self.stretches.len()).all(|stretch| widths.iter().all(|&other| agrees(stretch, other)))
            && !self.may_have_lost_a_level()
            && !self.reaches_into_block_scalar(*width);
        (self.edits(&|_| *width), is_certain)
    }

    /// The document's own step first, then the usual widths, then any that reaches one of its depths.
    fn widths(&self) -> Vec<usize> {
        let spaced = || self.lines.iter().filter(|line| line.counts() && !line.lead.contains('\t'));
        let step = spaced().map(|line| super::indent_of(line.lead).len()).filter(|&depth| depth > 0).min();
        let deepest = spaced().map(Line::column).max().unwrap_or(0);
        let likely: Vec<usize> = step.into_iter().chain(USUAL_WIDTHS).collect();
        let others = (1..=deepest + 4).filter(|width| !likely.contains(width));
        likely.iter().copied().chain(others).collect()
    }

    /// A key with no value, and then a line with the same tabs: one tab may stand for any number of spaces.
    fn may_have_lost_a_level(&self) -> bool {
        let lines: Vec<&Line<'_>> = self.lines.iter().filter(|line| line.counts()).collect();
        lines.windows(2).any(|pair| {
            let opens = pair[0].content.has_key && pair[0].rest.trim_end().ends_with(':');
            opens && pair[0].lead.contains('\t') && pair[0].lead == pair[1].lead && !pair[1].lead.contains('-')
        })
    }

    /// There, a tab may as well be part of the value.
    fn reaches_into_block_scalar(&self, width: usize) -> bool {
        let text = self.mended(&|_| width);
        let is_in_scalar = |was: &Line<'_>, now: &Line<'_>| was.is_in_block_scalar || now.is_in_block_scalar;
        self.lines.iter().zip(lines(&text)).any(|(was, now)| was.lead.contains('\t') && is_in_scalar(was, &now))
    }

    fn edits(&self, width_of: &dyn Fn(usize) -> usize) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (stretch, lines) in self.stretches.iter().enumerate() {
            for line in self.lines[lines.clone()].iter().filter(|line| line.lead.contains('\t')) {
                edits.push((range_of(self.document, line.lead), expanded(line.lead, width_of(stretch))));
            }
        }
        let is_in_lead = |at: usize| {
            let before = edits.partition_point(|(lead, _)| lead.start <= at);
            edits[..before].last().is_some_and(|(lead, _)| lead.contains(&at))
        };
        let others: Vec<Edit> = self.others.iter().filter(|(span, _)| !is_in_lead(span.start)).cloned().collect();
        edits.extend(others);
        edits.order_by_key(|(span, _)| span.start);
        edits
    }

    fn mended(&self, width_of: &dyn Fn(usize) -> usize) -> String {
        edited(self.document, self.edits(width_of).iter().map(|(span, new)| (span.clone(), new.as_str())))
    }

    fn outline(&self, width_of: &dyn Fn(usize) -> usize) -> Option<Outline> {
        let text = self.mended(width_of);
        let (trees, None) = read_all(Parser::new(&text, 0..text.len(), false)) else { return None };
        let mut outline = Outline(Vec::new());
        for tree in &trees {
            outline.add("", tree.root(), 0);
        }
        Some(outline)
    }
}

impl Outline {
    fn add(&mut self, key: &str, value: Field<'_>, depth: usize) {
        self.0.push((depth, key.into(), value.type_of(), value.str().into()));
        for (key, inner) in value.entries().into_iter().chain(value.items().into_iter().map(|item| ("", item))) {
            self.add(key, inner, depth + 1);
        }
    }

    fn empty_values(&self) -> usize {
        self.0.iter().filter(|(_, _, kind, _)| *kind == Type::Null).count()
    }
}

/// Each tab reaches the next multiple of `width`.
fn expanded(lead: &str, width: usize) -> String {
    let mut plain = String::new();
    for character in lead.chars() {
        match stray::identify(character) {
            Some((_, meant)) => plain += meant,
            None if character == '\t' => plain += &" ".repeat(width - plain.len() % width),
            None => plain.push(character),
        }
    }
    plain
}
