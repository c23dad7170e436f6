//! The configuration that an operation reads.

use super::Error;
use super::options::Options;
use crate::json::{Json, record};
use crate::source::File;

record! {
    /// One `input`, or several `files`.
        impl Decode for struct Sources {
        input: Option<Json> = "Input",
        name: Option<String>,
        /// The previous version, which makes it an update.
        old: Option<Json> = "Input",
        files: Option<Vec<SourceFile>>,
        pub options: Option<Options>,
    }
}

record! {
    impl Decode for struct SourceFile {
        /// Its folder decides which files belong together.
        name: String,
        input: Json = "Input",
        old: Option<Json> = "Input",
        /// Report its syntax errors even if it does not look like netvet's. The default is true for a lone file.
        required: Option<bool>,
    }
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

pub fn file(name: Option<String>, input: Json, old: Option<Json>, required: bool) -> Result<File, Error> {
    let parsed = input.as_str().is_none();
    let old = old.filter(|old| !old.is_null()).map(text_of).transpose()?;
    Ok(File { name, text: text_of(input)?, old, parsed, required, ..File::default() })
}

/// No object that a caller could send has this key.
const ALREADY_TEXT: &str = "\0documents";
const SEPARATOR: &str = "\n---\n";

/// Parsed objects that a door has already written as JSON, which is far cheaper than building a `Json` of them.
pub fn parsed_input(write: impl FnOnce(&str) -> Result<String, Error>) -> Result<Json, Error> {
    Ok(Json::Object(vec![(ALREADY_TEXT.into(), Json::String(write(SEPARATOR)?))]))
}

/// Parsed objects go through the same reader as text, one document each.
fn text_of(mut input: Json) -> Result<String, Error> {
    match input.take(ALREADY_TEXT).unwrap_or(input) {
        Json::String(text) => Ok(text),
        Json::Array(objects) => {
            let mut text = String::new();
            for object in objects {
                object.write(&mut text);
                text += SEPARATOR;
            }
            Ok(text)
        }
        object @ Json::Object(_) => Ok(object.to_text()),
        _ => Err(Error::bad_arguments("an input is text, an object or a list of objects")),
    }
}
