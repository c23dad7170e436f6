//! Networks that a caller lists: the `reserved` option, and what `suggest` is to avoid.

use super::input::without_byte_order_mark;
use super::{Error, decode, spreadsheet};
use netvet_base::net::routes::{self, Listing, Network};
use netvet_base::net::{Cidr, grammar};
use netvet_base::source::quoted;
use serde::Deserialize;
use serde_json::Value;

/// From a list of `{cidr, name?}` and text, or from text alone.
#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Networks(pub Listing);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a range, or an object with `cidr`")]
struct Entry {
    cidr: String,
    name: Option<String>,
}

impl TryFrom<Value> for Networks {
    type Error = Error;

    fn try_from(value: Value) -> Result<Networks, Error> {
        let entries = if let Value::Array(entries) = value { entries } else { vec![value] };
        let mut all = Listing::default();
        for entry in entries {
            match entry {
                Value::String(text) => {
                    let Listing { networks, left_out } = in_text(without_byte_order_mark(&text))?;
                    all.networks.extend(networks);
                    all.left_out += left_out;
                }
                entry => all.networks.push(of_entry(decode(entry)?)?),
            }
        }
        Ok(Networks(all))
    }
}

fn in_text(text: &str) -> Result<Listing, Error> {
    let listing = routes::site_networks(text);
    if listing.is_err()
        && let Some(table) = spreadsheet::networks(text)
    {
        let networks = table.map_err(|cause| Error::bad_arguments(format!("in the table of networks, {cause}")))?;
        return Ok(Listing { networks, left_out: 0 });
    }
    listing.map_err(|(number, line)| {
        let at = if text.trim().contains('\n') { format!(" (line {number})") } else { String::new() };
        Error::bad_arguments(format!("{}{at} is neither a range nor a line of `ip route` or `ip addr`", quoted(line)))
    })
}

fn of_entry(Entry { cidr, name }: Entry) -> Result<Network, Error> {
    Ok(Network { cidr: range(&cidr)?, name, hop: None })
}

pub fn range(text: &str) -> Result<Cidr, Error> {
    grammar::range(text)
        .map(|range| range.cidr)
        .map_err(|flaw| Error::bad_arguments(format!("{} is not a range: {flaw}", quoted(text))))
}
