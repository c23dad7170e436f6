//! A site's networks as NetBox exports them, or as people keep them in a spreadsheet.
//!
//! Users choose the columns, and headings are translated, so a column is known by what is in it before its heading.

use netvet_base::net::routes::Network;
use netvet_base::net::{Cidr, Interval, IpAddr, grammar};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
const RANGE_HEADINGS: &[&str] = &["prefix", "cidr", "network", "subnet", "range", "address", "ip address", "ip"];
const MASK_HEADINGS: &[&str] = &["mask", "netmask", "subnet mask", "prefix length", "length", "bits", "prefix", "cidr"];
const NAME_HEADINGS: &[&str] = &["description", "name", "dns name", "role", "comment"];

struct Row {
    line: u64,
    cells: Vec<String>,
}

struct Table {
    headings: Vec<String>,
    rows: Vec<Row>,
}

/// Where a row's addresses are.
enum Columns {
    One(usize),
    WithMask(usize, usize),
    FirstAndLast(usize, usize),
}

/// `None` if the text is no table with a heading above its networks.
pub fn networks(text: &str) -> Option<Result<Vec<Network>, String>> {
    let tables = SEPARATORS.iter().rev().filter_map(|&separator| Table::read(text, separator));
    let table = tables.max_by_key(|table| table.headings.len())?;
    Some(table.columns().and_then(|columns| table.networks(&columns)))
}

fn is_address(cell: &str) -> bool {
    grammar::lenient(cell.split(['/', '-']).next().unwrap_or_default().trim()).is_some()
}

impl Table {
    /// The heading is the row above the first address, so a title may stand above it.
    fn read(text: &str, separator: u8) -> Option<Table> {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        let mut rows = Vec::new();
        for record in reader.into_records() {
            let record = record.ok()?;
            let cells: Vec<String> = record.iter().map(|cell| cell.trim().into()).collect();
            if cells.iter().any(|cell| !cell.is_empty()) && !cells[0].starts_with('#') {
                rows.push(Row { line: record.position()?.line(), cells });
            }
        }
        let rest = rows.split_off(rows.iter().position(|row| row.cells.iter().any(|cell| is_address(cell)))?);
        let headings: Vec<String> =
            rows.pop()?.cells.iter().map(|cell| cell.to_ascii_lowercase().replace('_', " ")).collect();
        let is_table = headings.len() > 1 || RANGE_HEADINGS.contains(&headings[0].as_str());
        is_table.then_some(Table { headings, rows: rest })
    }

    fn headed(&self, names: &[&str], among: impl Fn(usize) -> bool) -> Option<usize> {
        names.iter().find_map(|name| (0..self.headings.len()).find(|&at| self.headings[at] == *name && among(at)))
    }

    fn columns(&self) -> Result<Columns, String> {
        let has_addresses = |column: usize| self.rows.iter().any(|row| is_address(row.cell(column)));
        if let Some(first) = self.headed(&["start address", "start", "first", "from"], has_addresses)
            && let Some(last) = self.headed(&["end address", "end", "last", "to"], has_addresses)
        {
            return Ok(Columns::FirstAndLast(first, last));
        }
        let candidates: Vec<usize> = (0..self.headings.len()).filter(|&column| has_addresses(column)).collect();
        let column = match candidates[..] {
            [only] => only,
            _ => self.headed(RANGE_HEADINGS, has_addresses).ok_or_else(|| {
                let names: Vec<&str> = candidates.iter().map(|&column| self.headings[column].as_str()).collect();
                format!("several columns hold addresses ({}): head the one that counts `prefix`", names.join(", "))
            })?,
        };
        Ok(self
            .headed(MASK_HEADINGS, |other| other != column)
            .map_or(Columns::One(column), |mask| Columns::WithMask(column, mask)))
    }

    fn networks(&self, columns: &Columns) -> Result<Vec<Network>, String> {
        let mut networks = Vec::new();
        let name_columns: Vec<usize> = NAME_HEADINGS.iter().filter_map(|name| self.headed(&[name], |_| true)).collect();
        let status = self.headed(&["status"], |_| true);
        // A container only groups other prefixes.
        for row in
            self.rows.iter().filter(|row| status.is_none_or(|at| !row.cell(at).eq_ignore_ascii_case("container")))
        {
            let interval = self
                .interval(row, columns)
                .ok_or(format!("line {} has no range or address in its column", row.line))?;
            let name = name_columns.iter().map(|&column| row.cell(column)).find(|name| !name.is_empty());
            networks.extend(interval.cidrs().into_iter().map(|cidr| Network {
                cidr,
                name: name.map(String::from),
                hop: None,
            }));
        }
        Ok(networks)
    }

    fn interval(&self, row: &Row, columns: &Columns) -> Option<Interval> {
        let host = |text: &str| grammar::lenient(text.split('/').next()?.trim());
        let (Columns::One(column) | Columns::WithMask(column, _) | Columns::FirstAndLast(column, _)) = *columns;
        let cell = row.cell(column);
        match (columns, cell.split_once('-')) {
            (&Columns::FirstAndLast(_, last), _) => Interval::new(host(cell)?, host(row.cell(last))?),
            (_, Some((first, last))) => Interval::new(host(first)?, host(last)?),
            (&Columns::WithMask(_, mask), _) if !cell.contains('/') => {
                Some(Cidr::new(host(cell)?, prefix_length(row.cell(mask))?)?.interval())
            }
            _ if cell.contains('/') => {
                let range = grammar::range(cell).ok()?.cidr;
                // NetBox writes a host's address with its network's mask.
                let is_host = self.headings[column].contains("address") && host(cell)? != range.first();
                Some(if is_host { Interval::single(host(cell)?) } else { range.interval() })
            }
            _ => host(cell).map(Interval::single),
        }
    }
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// Of `24`, `/24` or `255.255.255.0`.
fn prefix_length(cell: &str) -> Option<u8> {
    match cell.parse() {
        Ok(IpAddr::V4(mask)) => ipnet::ipv4_mask_to_prefix(mask).ok(),
        _ => cell.trim_start_matches('/').parse().ok(),
    }
}
