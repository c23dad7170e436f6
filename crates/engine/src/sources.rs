//! The configuration that an operation reads.

use super::Error;
use super::input::Input;
use super::options::Options;
use netvet_base::source::File;
use serde::Deserialize;

/// One `input`, or several `files`.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Sources {
    input: Option<Input>,
    name: Option<String>,
    /// The previous version, which makes it an update.
    old: Option<Input>,
    /// What findings in `old` call it.
    old_name: Option<String>,
    item_type: Option<ItemType>,
    files: Option<Vec<SourceFile>>,
    pub options: Option<Options>,
    /// A door has written parsed objects as the text in `input`, which is far cheaper than passing them as values.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    parsed: bool,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SourceFile {
    /// Its folder decides which files belong together.
    name: String,
    input: Input,
    old: Option<Input>,
    /// What findings in `old` call it.
    old_name: Option<String>,
    item_type: Option<ItemType>,
    /// Report its syntax errors even if it does not look like netvet's. The default is true for a lone file.
    required: Option<bool>,
    /// As in [`Sources`].
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    parsed: bool,
}

/// The type of the objects that state none, as the `items` of a list from the API server do not.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ItemType {
    api_version: String,
    kind: String,
}

impl Sources {
    pub fn of_files(files: Vec<SourceFile>, options: Option<Options>) -> Sources {
        Sources {
            input: None,
            name: None,
            old: None,
            old_name: None,
            item_type: None,
            files: Some(files),
            options,
            parsed: false,
        }
    }

    pub fn into_files(self) -> Result<(Vec<File>, Options), Error> {
        let Sources { input, name, old, old_name, item_type, files, options, parsed } = self;
        let describes_input = name.is_some() || old.is_some() || old_name.is_some() || item_type.is_some();
        let files = match (input, files) {
            (Some(input), None) => vec![described(input.into_file(name, old, true, parsed), old_name, item_type)],
            (None, Some(files)) if !describes_input => {
                let is_alone = files.len() == 1;
                let into_file = |SourceFile { name, input, old, old_name, item_type, required, parsed }| {
                    let file = input.into_file(Some(name), old, required.unwrap_or(is_alone), parsed);
                    described(file, old_name, item_type)
                };
                files.into_iter().map(into_file).collect()
            }
            _ => {
                return Err(Error::bad_arguments(
                    "give either `input`, with its `name`, `old` and `itemType`, or `files`",
                ));
            }
        };
        let size = |file: &File| file.text.len() + file.old.as_ref().map_or(0, String::len);
        Error::check_size(files.iter().map(size).sum())?;
        Ok((files, options.unwrap_or_default()))
    }
}

fn described(file: File, old_name: Option<String>, item_type: Option<ItemType>) -> File {
    File { old_name, item_type: item_type.map(|ItemType { api_version, kind }| (api_version, kind)), ..file }
}
