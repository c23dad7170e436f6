//! `settings`: reads a `.netvet.yaml`. Every later release must keep reading version 1.

use super::input::without_byte_order_mark;
use super::options::Options;
use super::{Error, decode, take};
use netvet_base::source::yaml::{self, Parser};
use netvet_base::source::{Field, Locator, Text, Type};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct SettingsArgs {
    /// The text of a `.netvet.yaml`.
    input: String,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Settings {
    #[cfg_attr(feature = "typescript", ts(type = "Options"))]
    pub options: Map<String, Value>,
    /// Patterns in the syntax of `.gitignore`.
    pub exclude: Vec<String>,
    pub strict: bool,
    /// The CSV files that `reserved` names. The caller reads them, and adds their text to that option.
    #[serde(rename = "reservedFiles", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<String>>", optional))]
    pub reserved_files: Vec<String>,
}

pub fn settings(SettingsArgs { input }: SettingsArgs) -> Result<Settings, Error> {
    read(without_byte_order_mark(&input))
}

pub fn read(input: &str) -> Result<Settings, Error> {
    let (trees, error) = yaml::read_all(Parser::new(input, 0..input.len(), true));
    if let Some(error) = error {
        return Err(at_line(input, error.at, error.cause.describe()));
    }
    let root = trees.first().map(|tree| tree.root()).filter(|root| trees.len() == 1 && root.get("version").is_set());
    let root = root.ok_or_else(|| Error::bad_arguments("the settings must be one document, with `version: 1`"))?;
    if let Some(key) = repeated_key(root) {
        return Err(at_line(input, key.place().span.start, &format!("{key} is written twice")));
    }
    let mut options = as_object(root);
    if options.shift_remove("version").is_some_and(|version| version != "1") {
        return Err(Error::bad_arguments(format!(
            "version {} of the settings needs a newer netvet",
            root.get("version").str()
        )));
    }
    let exclude: Option<Vec<String>> = take(&mut options, "exclude")?;
    let strict = match options.shift_remove("strict") {
        None => false,
        Some(written) => root
            .get("strict")
            .bool()
            .ok_or_else(|| Error::bad_arguments(format!("`strict` is true or false, not {written}")))?,
    };
    let reserved_files = options.get_mut("reserved").map(take_file_names).unwrap_or_default();
    decode::<Options>(options.clone().into())?.check()?;
    Ok(Settings { options, exclude: exclude.unwrap_or_default(), strict, reserved_files })
}

fn take_file_names(reserved: &mut Value) -> Vec<String> {
    let name =
        |entry: &Value| entry.as_str().filter(|text| text.to_ascii_lowercase().ends_with(".csv")).map(String::from);
    if name(reserved).is_some() {
        *reserved = vec![reserved.take()].into();
    }
    let Some(entries) = reserved.as_array_mut() else { return Vec::new() };
    entries.extract_if(.., |entry| name(entry).is_some()).filter_map(|entry| name(&entry)).collect()
}

fn at_line(input: &str, at: usize, fault: &str) -> Error {
    Error::bad_arguments(format!("line {}: {fault}", Locator::new(input).position(at).line))
}

/// A key, at any depth, whose value a later one would replace.
fn repeated_key(field: Field<'_>) -> Option<Text<'_>> {
    let entries = field.entries();
    if let Some((_, replaced)) = entries.iter().find(|(key, value)| value.is_sibling_of(field.key(key))) {
        return replaced.key_text();
    }
    entries.into_iter().map(|(_, value)| value).chain(field.items()).find_map(repeated_key)
}

/// Every scalar stays the text that was written, so `1.30` is not 1.3 and `off` is not false.
fn as_json(field: Field<'_>) -> Value {
    match field.type_of() {
        Type::List => field.items().into_iter().map(as_json).collect(),
        Type::Map => as_object(field).into(),
        _ => field.str().into(),
    }
}

fn as_object(map: Field<'_>) -> Map<String, Value> {
    let entries = map.entries().into_iter().filter(|(_, value)| value.is_set());
    entries.map(|(key, value)| (key.into(), as_json(value))).collect()
}
