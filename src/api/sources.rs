//! The configuration that an operation reads.

use super::Error;
use super::input::Input;
use super::options::Options;
use crate::source::File;
use serde::Deserialize;

/// One `input`, or several `files`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Sources {
    input: Option<Input>,
    name: Option<String>,
    /// The previous version, which makes it an update.
    old: Option<Input>,
    files: Option<Vec<SourceFile>>,
    pub options: Option<Options>,
    /// A door has written parsed objects as the text in `input`, which is far cheaper than passing them as values.
    #[serde(default)]
    #[cfg_attr(test, ts(skip))]
    parsed: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct SourceFile {
    /// Its folder decides which files belong together.
    name: String,
    input: Input,
    old: Option<Input>,
    /// Report its syntax errors even if it does not look like netvet's. The default is true for a lone file.
    required: Option<bool>,
    /// As in [`Sources`].
    #[serde(default)]
    #[cfg_attr(test, ts(skip))]
    parsed: bool,
}

impl Sources {
    pub fn into_files(self) -> Result<(Vec<File>, Options), Error> {
        let files = match (self.input, self.files) {
            (Some(input), None) => vec![input.into_file(self.name, self.old, true, self.parsed)],
            (None, Some(files)) if self.name.is_none() && self.old.is_none() => {
                let is_alone = files.len() == 1;
                let into_file = |SourceFile { name, input, old, required, parsed }| {
                    input.into_file(Some(name), old, required.unwrap_or(is_alone), parsed)
                };
                files.into_iter().map(into_file).collect()
            }
            _ => return Err(Error::bad_arguments("give either `input`, with its `name` and `old`, or `files`")),
        };
        let size = |file: &File| file.text.len() + file.old.as_ref().map_or(0, String::len);
        Error::check_size(files.iter().map(size).sum())?;
        Ok((files, self.options.unwrap_or_default()))
    }
}
