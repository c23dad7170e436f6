//! All that the paths of one request say, worked out once for each file.

use super::environment::{Environment, Evidence, canonical, stage};
use super::folders::{file_name, folder_name, folders_above, stem};
use super::kind::{is_called_a_patch, is_called_a_template};
use super::language::Language;
use super::pasted::{STANDARD_INPUT_NAME, usual_name};
use super::standing::{Aside, Standing, is_policy_test};
use crate::source::{File, folder_of};
use std::cell::OnceCell;
use std::collections::BTreeSet;

pub struct Paths<'f> {
    files: &'f [File],
    paths: Vec<String>,
    /// The length of the folder that holds every file. The user chose it, so its names set nothing aside.
    top: usize,
    /// The files that the user lists by the very name that calls them patches, in order.
    no_patches: Vec<usize>,
    classifications: OnceCell<Vec<Classification>>,
}

pub struct Classification {
    pub language: Language,
    /// It matters only where no tool in sight applies the file.
    pub is_called_a_patch: bool,
    pub is_called_a_template: bool,
    /// Absent for a live file.
    pub aside: Option<Aside>,
    /// The outermost that it names.
    pub environment: Option<Environment>,
    /// Every stage that it names, and any environment on a developer's machine.
    pub stages: BTreeSet<&'static str>,
    /// Its folders below the top and its stem, outermost first, each as [`canonical`] spells it.
    pub parts: Vec<String>,
}

impl<'f> Paths<'f> {
    pub fn of(files: &'f [File]) -> Paths<'f> {
        let paths: Vec<String> = files.iter().map(path_to_read).collect();
        let holds_all = |folder: &&str| paths.iter().all(|path| path.starts_with(folder));
        let top = paths.first().and_then(|first| folders_above(first).find(holds_all)).map_or(0, str::len);
        Paths { files, paths, top, no_patches: Vec::new(), classifications: OnceCell::new() }
    }

    /// Takes the user's word that these files, which are in order, are whole documents.
    pub fn with_no_patches(self, no_patches: Vec<usize>) -> Paths<'f> {
        Paths { no_patches, ..self }
    }

    /// In the order of the files.
    pub fn all(&self) -> &[String] {
        &self.paths
    }

    /// The innermost folder that holds every file.
    pub fn top(&self) -> &str {
        self.paths.first().map_or("", |first| &first[..self.top])
    }

    pub fn classification(&self, file: usize) -> &Classification {
        let classify_all = || {
            let evidence = Evidence::of(self.paths.iter().map(|path| &path[self.top..]));
            let files = self.files.iter().zip(&self.paths);
            let tests = files.clone().filter(|(file, path)| is_policy_test(file_name(path), &file.text));
            let of_tests: BTreeSet<&str> = tests.map(|(_, path)| folder_of(&path[self.top..])).collect();
            let mut all: Vec<_> = files
                .map(|(file, path)| Classification::of(path, self.top, &file.text, &evidence, &of_tests))
                .collect();
            for &file in &self.no_patches {
                all[file].is_called_a_patch = false;
            }
            all
        };
        &self.classifications.get_or_init(classify_all)[file]
    }
}

/// A file that has no name is read under the usual one for its language.
pub fn path_to_read(file: &File) -> String {
    let is_nameless = file.name.as_deref().is_none_or(|name| name == STANDARD_INPUT_NAME);
    let usual = if is_nameless && !file.is_from_api_server() { usual_name(&file.text) } else { None };
    usual.map_or_else(|| file.path(), String::from)
}

impl Classification {
    /// `of_tests` are the folders that hold a policy's test.
    fn of<'p>(
        path: &'p str,
        top: usize,
        text: &str,
        evidence: &Evidence<'p>,
        of_tests: &BTreeSet<&str>,
    ) -> Classification {
        let name = file_name(path);
        let mut folders: Vec<&str> = folders_above(&path[top..]).filter(|folder| !folder.is_empty()).collect();
        folders.reverse();
        let aside = folders.iter().find_map(|&folder| match Aside::of_folder(folder) {
            _ if of_tests.contains(folder) => Some(Aside { standing: Standing::TestData, folder: Some(folder.into()) }),
            // The top itself may be a folder of clusters.
            Some(_) if evidence.is_stage(folder) || evidence.is_stage(&path[..top + folder.len()]) => None,
            by_name => by_name,
        });
        let mut environments: Vec<Environment> =
            folders.iter().filter_map(|folder| evidence.environment(folder)).collect();
        environments.extend(stage(stem(name)).map(|stage| Environment { name: stage.into(), is_cluster: false }));
        Classification {
            language: Language::of(path, text),
            is_called_a_patch: is_called_a_patch(path),
            is_called_a_template: is_called_a_template(path),
            aside: aside.or_else(|| Aside::of_file(name)),
            stages: environments.iter().filter_map(Environment::stage).collect(),
            environment: environments.into_iter().next(),
            parts: folders.into_iter().map(folder_name).chain([stem(name)]).map(canonical).collect(),
        }
    }

    pub fn standing(&self) -> Standing {
        self.aside.as_ref().map_or(Standing::Live, |aside| aside.standing)
    }
}
