//! The options of the operations that read configuration, and the settings file that holds them.

use super::{Error, decode};
use crate::finding::Minor;
use crate::net::{Cidr, grammar, routes};
use crate::plan::{self, Grouping, Range, Role};
use crate::report::Level;
use crate::source::yaml::{self, Parser};
use crate::source::{Field, Locator, Place, Type};
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Options {
    /// `"1.25"` or later. The default is the release that the input names, or else the newest.
    kubernetes_version: Option<String>,
    grouping: Option<Grouping>,
    /// Networks that the site already uses.
    #[cfg_attr(test, ts(optional, type = "Reserved[] | string"))]
    reserved: Option<Value>,
    #[cfg_attr(test, ts(optional, type = "Record<string, Level>"))]
    rules: Option<Map<String, Value>>,
}

/// Options that are known to be sound.
pub struct Choices {
    pub version: Option<Minor>,
    /// `None` leaves it to the operation.
    pub grouping: Option<Grouping>,
    pub site: Vec<Range>,
    pub levels: Vec<(&'static str, Level)>,
}

impl Options {
    pub fn check(self) -> Result<Choices, Error> {
        let version = self.kubernetes_version.map(|version| {
            let minor = plan::minor_of(&version).filter(|&minor| minor >= plan::OLDEST);
            minor.ok_or_else(|| Error::bad_arguments(format!("`{version}` is not a Kubernetes version from 1.25 on")))
        });
        let mut levels = Vec::new();
        for (id, level) in self.rules.unwrap_or_default() {
            let rule = crate::rules::all()
                .find(|rule| rule.id == id)
                .ok_or_else(|| Error::bad_arguments(format!("there is no rule `{id}`")))?;
            levels.push((
                rule.id,
                serde_json::from_value(level).map_err(|error| Error::bad_arguments(format!("rule `{id}`: {error}")))?,
            ));
        }
        let reserve = |(cidr, name): (Cidr, Option<String>)| Range {
            label: name.map(Into::into),
            ..Range::new(Role::Reserved, cidr, Place::nowhere())
        };
        let site = networks(self.reserved.as_ref())?.into_iter().map(reserve).collect();
        Ok(Choices { version: version.transpose()?, grouping: self.grouping, site, levels })
    }
}

/// Ranges with their names, from a list of `{cidr, name?}` and text, or from text alone.
pub fn networks(value: Option<&Value>) -> Result<Vec<(Cidr, Option<String>)>, Error> {
    let mut networks = Vec::new();
    for entry in value.map_or(&[][..], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)) {
        if let Some(text) = entry.as_str() {
            let found = routes::site_networks(text);
            let found = found.map_err(|line| {
                Error::bad_arguments(format!("`{line}` is neither a range nor a line of `ip route` or `ip addr`"))
            })?;
            networks.extend(found.into_iter().map(|(cidr, device)| (cidr, device.map(String::from))));
            continue;
        }
        let (cidr, name) = (entry["cidr"].as_str(), entry["name"].as_str());
        let is_sound = entry.as_object().is_some_and(|keys| keys.len() == 1 + usize::from(entry.get("name").is_some()));
        let cidr = cidr
            .filter(|_| is_sound)
            .ok_or_else(|| Error::bad_arguments("a network is text, or has `cidr` and perhaps `name`"))?;
        let parsed =
            grammar::range(cidr).map_err(|flaw| Error::bad_arguments(format!("`{cidr}` is not a range: {flaw}")))?;
        networks.push((parsed.cidr, name.map(String::from)));
    }
    Ok(networks)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SettingsArgs {
    /// The text of a `.netvet.yaml`.
    input: String,
}

/// Reads a settings file into `{options, exclude, strict}`. Every later release must keep reading version 1.
pub fn settings(SettingsArgs { input }: SettingsArgs) -> Result<Value, Error> {
    let (trees, error) = yaml::read_all(Parser::new(&input, 0..input.len(), true));
    if let Some(error) = error {
        return Err(Error::bad_arguments(format!(
            "line {} is not valid YAML",
            Locator::new(&input).position(error.at).line
        )));
    }
    let root = trees.first().map(|tree| tree.root()).filter(|root| trees.len() == 1 && root.get("version").is_set());
    let root = root.ok_or_else(|| Error::bad_arguments("the settings must be one document, with `version: 1`"))?;
    if root.get("version").str() != "1" {
        return Err(Error::bad_arguments(format!(
            "version {} of the settings needs a newer netvet",
            root.get("version").str()
        )));
    }
    let (exclude, strict) = (root.get("exclude").each(), root.get("strict"));
    if exclude.iter().any(|pattern| pattern.text().is_none()) || (strict.is_set() && strict.bool().is_none()) {
        return Err(Error::bad_arguments("`exclude` is a list of patterns, and `strict` is true or false"));
    }
    let mut settings = Value::Null;
    settings["options"] = Map::new().into();
    for (key, value) in root
        .entries()
        .into_iter()
        .filter(|(key, value)| value.is_set() && !matches!(*key, "version" | "exclude" | "strict"))
    {
        settings["options"][key] = as_json(value);
    }
    decode::<Options>(settings["options"].clone())?.check()?;
    settings["exclude"] = exclude.into_iter().map(as_json).collect();
    settings["strict"] = strict.is_on().into();
    Ok(settings)
}

/// Every scalar stays the text that was written, so `1.30` is not 1.3 and `off` is not false.
fn as_json(field: Field<'_>) -> Value {
    match field.type_of() {
        Type::List => field.items().into_iter().map(as_json).collect(),
        Type::Map => field.entries().into_iter().fold(Map::new().into(), |mut map: Value, (key, value)| {
            map[key] = as_json(value);
            map
        }),
        _ => field.str().into(),
    }
}
