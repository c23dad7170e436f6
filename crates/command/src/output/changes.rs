//! What a change does to addresses, as a short table.

use super::escape::printable;
use super::github::literal;
use super::page::Page;
use super::table::{Cell, table};
use super::words::{count, joined};
use netvet_checks::report::{AddressChange, Report};

const HEADINGS: [&str; 4] = ["CLUSTER", "CHANGES", "FROM", "TO"];
const SHOWN: usize = 30;

/// What changes its value comes first, then what is added or removed.
fn rows(changes: &[AddressChange]) -> (Vec<[String; 4]>, Option<String>) {
    let mut ordered: Vec<&AddressChange> = changes.iter().collect();
    ordered.sort_by_key(|change| change.from.is_none() || change.to.is_none());
    let row = |change: &AddressChange| {
        let [from, to] = [&change.from, &change.to].map(|value| value.clone().unwrap_or("(none)".into()));
        [change.cluster.clone(), joined(&[change.kind.noun().into(), change.holder.clone()], " "), from, to]
    };
    let more = changes.len().checked_sub(SHOWN).filter(|&more| more > 0);
    let rest = more.map(|more| format!("`--format json` lists {}.", count(more, "more change")));
    (ordered.into_iter().take(SHOWN).map(row).collect(), rest)
}

pub fn lines(page: Page, report: &Report) -> Vec<String> {
    let Some(changes) = report.changes.as_ref().filter(|changes| !changes.is_empty()) else { return Vec::new() };
    let (rows, rest) = rows(changes);
    let lines = table(page, Some(HEADINGS), rows.into_iter().map(|row| row.map(Cell::from)));
    lines.into_iter().chain(rest).chain([String::new()]).collect()
}

pub fn markdown(changes: &[AddressChange]) -> String {
    if changes.is_empty() {
        return "\n### netvet: no address changes\n".into();
    }
    let (rows, rest) = rows(changes);
    let mut text = format!("\n### netvet: {}\n\n", count(changes.len(), "address change"));
    text += "| cluster | changes | from | to |\n| --- | --- | --- | --- |\n";
    for row in rows {
        text += &format!("| {} |\n", row.map(|cell| literal(&printable(&cell))).join(" | "));
    }
    text + &rest.map(|rest| format!("\n{rest}\n")).unwrap_or_default()
}
