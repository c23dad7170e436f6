use crate::arguments::{Inventory, InventoryFormat, Judgement};
use crate::failure::{Failure, Status};
use crate::host::Stream;
use crate::input::Input;
use crate::output::escape::{inert_line, printable};
use crate::output::summary;
use crate::output::table::{Cell, table};
use crate::output::words::{file_and_line, joined};
use crate::session::Session;
use netvet_checks::plan::Usage;
use netvet_engine::inventory::{InventoryEntry, inventory_of};
use std::collections::HashSet;

pub fn run(session: &Session<'_>, Inventory { find, format, selection }: &Inventory) -> Result<Status, Failure> {
    let input = Input::load(session, "inventory", selection, &Judgement::default())?;
    let result = inventory_of(session.engine, &input.files, input.options()?, find.as_deref())?;
    let (console, entries) = (&session.console, &result.entries);
    match format {
        InventoryFormat::Json => console.print_json(&result)?,
        InventoryFormat::Csv => {
            let headings = ["value", "kind", "cluster", "holder", "place"];
            console.write(Stream::Output, &spreadsheet(headings, entries.iter().map(cells)))?;
        }
        InventoryFormat::Netbox => {
            console.write(Stream::Output, &spreadsheet(["prefix", "status", "description"], prefixes(entries)))?;
        }
        InventoryFormat::Text if entries.is_empty() => {
            console.print(&[format!(
                "Nothing in these files holds {}.",
                printable(find.as_deref().unwrap_or("an address"))
            )])?;
        }
        InventoryFormat::Text => {
            let rows = entries.iter().map(|entry| cells(entry).map(Cell::from));
            console.print(&table(console.page(), Some(["ADDRESSES", "KIND", "CLUSTER", "HOLDER", "PLACE"]), rows))?;
            console.print(&summary::pointer(&result.report))?;
        }
    }
    Ok(if find.is_some() && entries.is_empty() { Status::Faults } else { Status::Clean })
}

fn cells(entry: &InventoryEntry) -> [String; 5] {
    let (cluster, place) = (entry.cluster.clone().unwrap_or_default(), entry.place.as_ref().map(file_and_line));
    [entry.value.clone(), entry.kind.noun().into(), cluster, entry.holder.clone(), place.unwrap_or_default()]
}

/// Each prefix once, as NetBox wants it. Single addresses are none, and the reserved networks came from there.
fn prefixes(entries: &[InventoryEntry]) -> impl Iterator<Item = [String; 3]> {
    let mut seen = HashSet::new();
    let ranges =
        entries.iter().filter(|entry| entry.kind != Usage::Reserved && entry.interval.first != entry.interval.last);
    let blocks = ranges.flat_map(|entry| entry.interval.cidrs().into_iter().map(move |cidr| (entry, cidr.to_string())));
    blocks.filter(move |(_, prefix)| seen.insert(prefix.clone())).map(|(entry, prefix)| {
        let [_, kind, cluster, holder, _] = cells(entry);
        let status = if entry.kind == Usage::Network { "container" } else { "active" };
        [prefix, status.into(), joined(&[joined(&[kind, holder], " "), cluster], " of ")]
    })
}

fn spreadsheet<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in [headings.map(String::from)].into_iter().chain(rows) {
        writer.write_record(row.map(|cell| as_text(&cell))).expect("memory takes any row");
    }
    writer.into_inner().expect("memory needs no flush")
}

/// A spreadsheet runs a cell that starts like a formula, and some split a cell at a semicolon or a tab.
fn as_text(cell: &str) -> String {
    let cell = inert_line(&printable(cell));
    let defused =
        |part: &str| if part.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{part}") } else { part.into() };
    cell.split_inclusive([';', '\t']).map(defused).collect()
}
