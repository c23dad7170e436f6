//! `settings`: reads a `.netvet.yaml`. Every later release must keep reading version 1.

use super::options::Options;
use super::{Error, decode};
use crate::compact::CollectVec;
use crate::json::{Encode, Json, record};
use crate::source::yaml::{self, Parser};
use crate::source::{Field, Locator, Type};

record! {
    impl Decode for struct SettingsArgs {
        /// The text of a `.netvet.yaml`.
        input: String,
    }
}

record! {
    impl Encode for struct Settings {
        options: Json = "Options",
        /// Patterns in the syntax of `.gitignore`.
        exclude: Vec<String>,
        strict: bool,
    }
}

pub fn settings(SettingsArgs { input }: SettingsArgs) -> Result<Settings, Error> {
    let (trees, error) = yaml::read_all(Parser::new(&input, 0..input.len(), true));
    if let Some(error) = error {
        return Err(Error::bad_arguments(format!(
            "line {} is not valid YAML",
            Locator::new(&input).position(error.at).line
        )));
    }
    let root = trees.first().map(|tree| tree.root()).filter(|root| trees.len() == 1 && root.get("version").is_set());
    let root = root.ok_or_else(|| Error::bad_arguments("the settings must be one document, with `version: 1`"))?;
    let mut options = as_json(root);
    if options.take("version").is_some_and(|version| version.as_str() != Some("1")) {
        return Err(Error::bad_arguments(format!(
            "version {} of the settings needs a newer netvet",
            root.get("version").str()
        )));
    }
    let exclude: Option<Vec<String>> = decode(options.take("exclude").unwrap_or_default())?;
    let strict = options.take("strict").map_or(Some(false), |_| root.get("strict").bool());
    let strict = strict.ok_or_else(|| Error::bad_arguments("`strict` is true or false"))?;
    decode::<Options>(options.clone())?.check()?;
    Ok(Settings { options, exclude: exclude.unwrap_or_default(), strict })
}

/// Every scalar stays the text that was written, so `1.30` is not 1.3 and `off` is not false.
fn as_json(field: Field<'_>) -> Json {
    match field.type_of() {
        Type::List => Json::Array(field.items().into_iter().map(as_json).collect_vec()),
        Type::Map => {
            let entries = field.entries().into_iter().filter(|(_, value)| value.is_set());
            Json::Object(entries.map(|(key, value)| (String::from(key).into(), as_json(value))).collect_vec())
        }
        _ => field.str().encode(),
    }
}
