//! The `base` option: the files as they were, or a dump of what runs now.

use super::input::Input;
use netvet_base::source::{File, Purpose};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(from = "Vec<BaseFile>")]
pub struct Base(pub Vec<File>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BaseFile {
    name: String,
    input: Input,
}

impl From<Vec<BaseFile>> for Base {
    fn from(files: Vec<BaseFile>) -> Base {
        let is_alone = files.len() == 1;
        let into_file = |BaseFile { name, input }| input.into_file(Some(name), None, is_alone, false);
        Base::from(files.into_iter().map(into_file).collect::<Vec<File>>())
    }
}

impl From<Vec<File>> for Base {
    fn from(files: Vec<File>) -> Base {
        Base(files.into_iter().map(|file| File { purpose: Purpose::Base, ..file }).collect())
    }
}
