//! Networks that a caller lists: the `reserved` option, and what `suggest` is to avoid.

use super::{Error, decode};
use crate::net::{Cidr, grammar, routes};
use serde::Deserialize;
use serde_json::Value;

/// From a list of `{cidr, name?}` and text, or from text alone.
#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Networks(pub Vec<Network>);

pub struct Network {
    pub cidr: Cidr,
    pub name: Option<String>,
}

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
        let mut networks = Vec::new();
        for entry in entries {
            match entry {
                Value::String(text) => networks.extend(in_text(&text)?),
                entry => networks.push(of_entry(decode(entry)?)?),
            }
        }
        Ok(Networks(networks))
    }
}

fn in_text(text: &str) -> Result<Vec<Network>, Error> {
    let found = routes::site_networks(text).map_err(|line| {
        Error::bad_arguments(format!("`{line}` is neither a range nor a line of `ip route` or `ip addr`"))
    })?;
    Ok(found.into_iter().map(|(cidr, device)| Network { cidr, name: device.map(String::from) }).collect())
}

fn of_entry(Entry { cidr, name }: Entry) -> Result<Network, Error> {
    match grammar::range(&cidr) {
        Ok(range) => Ok(Network { cidr: range.cidr, name }),
        Err(flaw) => Err(Error::bad_arguments(format!("`{cidr}` is not a range: {flaw}"))),
    }
}
