//! Whether a path is of something that a real cluster runs. Only a whole name says that it is not: `docs-site` and
//! `old-town` are live.

use super::environment::is_application;
use super::folders::{folder_name, stem};
use super::language::without_template_extension;
use crate::source::words;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Live,
    Sample,
    TestData,
    Vendored,
    Archived,
    Docs,
}

const FOLDERS: &[(Standing, &[&str])] = &[
    (Standing::Sample, &["sample", "samples", "example", "examples", "boilerplate"]),
    (Standing::TestData, &["test", "tests", "testing", "testdata", "fixtures", "molecule"]),
    (Standing::Vendored, &["vendor", "vendored"]),
    (
        Standing::Archived,
        &[
            "archive",
            "archived",
            "archives",
            "attic",
            "deprecated",
            "disabled",
            "legacy",
            "obsolete",
            "old",
            "retired",
            "unused",
        ],
    ),
    (Standing::Docs, &["docs"]),
];
const FILES: &[(Standing, &[&str])] =
    &[(Standing::Sample, &["sample", "example"]), (Standing::Archived, &["bak", "old", "orig", "disabled"])];
/// Words that name nothing by themselves, so `test-data` and `sample-inventory` are whole names too.
const FILLERS: &[&str] = &[
    "apps",
    "chainsaw",
    "charts",
    "config",
    "configs",
    "data",
    "files",
    "hosts",
    "integration",
    "inventory",
    "kuttl",
    "kyverno",
    "manifests",
    "policy",
    "secret",
    "secrets",
    "unit",
    "values",
    "vars",
];

/// Why a file is not live. It prints as a clause: "it is in `docs/`, a folder of documentation".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aside {
    pub standing: Standing,
    /// The outermost folder that says so, from the top of the input. Without one, the file's name does.
    pub folder: Option<String>,
}

impl Aside {
    pub(super) fn of_folder(folder: &str) -> Option<Aside> {
        let standing = of_whole_name(folder_name(folder), FOLDERS)?;
        let is_a_site = standing == Standing::Docs && is_application(folder);
        (!is_a_site).then(|| Aside { standing, folder: Some(folder.into()) })
    }

    /// A mark may also end the name, before or after its extension: `pool-old.yaml`, `pool.yaml.bak`.
    pub(super) fn of_file(name: &str) -> Option<Aside> {
        let name = without_template_extension(name);
        let by_ending = |name: &str| of_word(words(name).last()?, FILES);
        let standing =
            by_ending(name).or_else(|| by_ending(stem(name))).or_else(|| of_whole_name(stem(name), FILES))?;
        Some(Aside { standing, folder: None })
    }
}

/// Kyverno's and Gatekeeper's tests lie beside the objects that they expect to be refused.
pub(super) fn is_policy_test(name: &str, text: &str) -> bool {
    ["kyverno-test", "chainsaw-test"].contains(&stem(name))
        || (stem(name) == "suite" && text.contains("test.gatekeeper.sh/"))
}

impl fmt::Display for Aside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (many, one) = match self.standing {
            Standing::Live => ("files in use", "in use"),
            Standing::Sample => ("samples", "a sample"),
            Standing::TestData => ("test data", "test data"),
            Standing::Vendored => ("vendored code", "vendored code"),
            Standing::Archived => ("files that are no longer in use", "no longer in use"),
            Standing::Docs => ("documentation", "documentation"),
        };
        match &self.folder {
            Some(folder) => write!(f, "it is in `{folder}`, a folder of {many}"),
            None => write!(f, "its name says that it is {one}"),
        }
    }
}

pub fn is_called_a_sample(name: &str) -> bool {
    Aside::of_file(name).is_some_and(|aside| aside.standing == Standing::Sample)
}

fn of_word(word: &str, table: &[(Standing, &[&str])]) -> Option<Standing> {
    table.iter().find(|(_, names)| names.contains(&word)).map(|&(standing, _)| standing)
}

/// Every word must be in the table, or a filler.
fn of_whole_name(name: &str, table: &[(Standing, &[&str])]) -> Option<Standing> {
    let mut telling = words(&name.replace("e2e", ""));
    telling.retain(|word| !FILLERS.contains(&word.as_str()));
    let standing = of_word(telling.first()?, table)?;
    telling.iter().all(|word| of_word(word, table).is_some()).then_some(standing)
}
