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

impl Base {
    /// The same files in the same order, each in its previous version if it has one.
    pub(crate) fn of_update(files: &[File]) -> Option<Base> {
        let earlier = |file: &File| File {
            name: file.name.clone(),
            text: file.old.as_ref().unwrap_or(&file.text).clone(),
            item_type: file.item_type.clone(),
            required: file.required || file.old.is_some(),
            literal: file.literal,
            ..File::default()
        };
        files.iter().any(|file| file.old.is_some()).then(|| Base::from(files.iter().map(earlier).collect::<Vec<_>>()))
    }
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
