//! The configuration that an operation reads.

use super::Error;
use super::options::Options;
use crate::source::File;
use serde::Deserialize;
use serde_json::Value;

/// One `input`, or several `files`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Sources {
    #[cfg_attr(test, ts(optional, type = "Input"))]
    input: Option<Value>,
    name: Option<String>,
    /// The previous version, which makes it an update.
    #[cfg_attr(test, ts(optional, type = "Input"))]
    old: Option<Value>,
    files: Option<Vec<SourceFile>>,
    pub options: Option<Options>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct SourceFile {
    /// Its folder decides which files belong together.
    name: String,
    #[cfg_attr(test, ts(type = "Input"))]
    input: Value,
    #[cfg_attr(test, ts(optional, type = "Input"))]
    old: Option<Value>,
    /// Report its syntax errors even if it does not look like netvet's. The default is true for a lone file.
    required: Option<bool>,
}

impl Sources {
    pub fn into_files(self) -> Result<(Vec<File>, Options), Error> {
        let files = match (self.input, self.files) {
            (Some(input), None) => vec![file(self.name, input, self.old, true)?],
            (None, Some(files)) if self.name.is_none() && self.old.is_none() => {
                let is_alone = files.len() == 1;
                let read = |own: SourceFile| file(Some(own.name), own.input, own.old, own.required.unwrap_or(is_alone));
                files.into_iter().map(read).collect::<Result<_, _>>()?
            }
            _ => return Err(Error::bad_arguments("give either `input`, with its `name` and `old`, or `files`")),
        };
        let size = |file: &File| file.text.len() + file.old.as_ref().map_or(0, String::len);
        Error::check_size(files.iter().map(size).sum())?;
        Ok((files, self.options.unwrap_or_default()))
    }
}

pub fn file(name: Option<String>, input: Value, old: Option<Value>, required: bool) -> Result<File, Error> {
    let parsed = !input.is_string();
    let old = old.filter(|old| !old.is_null()).map(text_of).transpose()?;
    Ok(File { name, text: text_of(input)?, old, parsed, required, ..File::default() })
}

/// No object that a caller could send has this key.
const ALREADY_TEXT: &str = "\0documents";
const SEPARATOR: &str = "\n---\n";

/// Parsed objects that a door has already written as JSON, which is far cheaper than building a `Value` of them.
pub fn parsed_input(write: impl FnOnce(&str) -> Result<String, Error>) -> Result<Value, Error> {
    let mut input = Value::Null;
    input[ALREADY_TEXT] = write(SEPARATOR)?.into();
    Ok(input)
}

/// Parsed objects go through the same reader as text, one document each.
fn text_of(mut input: Value) -> Result<String, Error> {
    match input.get_mut(ALREADY_TEXT).map(Value::take).unwrap_or(input) {
        Value::String(text) => Ok(text),
        Value::Array(objects) => Ok(objects.iter().map(json).collect::<Vec<_>>().join(SEPARATOR)),
        object @ Value::Object(_) => Ok(json(&object)),
        _ => Err(Error::bad_arguments("an input is text, an object or a list of objects")),
    }
}

fn json(value: &Value) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
