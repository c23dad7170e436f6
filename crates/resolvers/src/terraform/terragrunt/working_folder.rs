//! The folder that Terraform runs in: the module's files, the unit's over them, and what `generate` writes.

use crate::terraform::environments::is_automatic_file;
use crate::terraform::evaluator::Evaluator;
use crate::terraform::inputs::Inputs;
use crate::terraform::modules::is_override;
use crate::terraform::value::{Fault, Outcome, Value};
use crate::terraform::{constants, functions, hcl};
use netvet_base::paths;
use std::collections::BTreeMap;

#[derive(Clone)]
pub enum Entry {
    Copied(usize),
    Generated(Value),
}

/// By name.
pub struct WorkingFolder(pub BTreeMap<String, Entry>);

pub type Named<'w> = (&'w String, &'w Entry);

impl WorkingFolder {
    /// The files of variables that Terraform reads unasked: `terraform.tfvars`, and then the `.auto.tfvars`.
    pub fn automatic_files(&self) -> (Vec<Named<'_>>, Vec<Named<'_>>) {
        let automatic = self.0.iter().filter(|(name, _)| is_automatic_file(name));
        automatic.partition(|(name, _)| paths::tfvars_stem(name) == Some("terraform"))
    }

    /// The files of Terraform's code that are copied into it.
    pub fn code(&self) -> Vec<usize> {
        let is_shadowed = |name: &str| paths::opentofu_twin(name).is_some_and(|twin| self.0.contains_key(&twin));
        let code = self.0.iter().filter(|(name, _)| paths::is_terraform_code(name) && !is_shadowed(name));
        code.filter_map(|(_, entry)| if let Entry::Copied(file) = entry { Some(*file) } else { None }).collect()
    }

    /// The defaults that generated override files give variables. They may override nothing else that has a value.
    pub fn overridden_defaults(&self) -> Outcome<Inputs> {
        let mut defaults = Inputs::default();
        for (name, entry) in self.0.iter().filter(|(name, _)| paths::is_terraform_code(name) && is_override(name)) {
            let contents = match entry {
                // It would be merged after one that is generated.
                Entry::Copied(_) if !defaults.known.is_empty() => return Err(Fault::NOT_MODELLED),
                Entry::Copied(_) => continue,
                Entry::Generated(contents) => contents,
            };
            let text = constants::text_of(contents).filter(|_| !name.ends_with(".json")).ok_or(Fault::NOT_MODELLED)?;
            for block in hcl::parse(text.str(), 0).or(Err(Fault::NOT_MODELLED))?.blocks {
                match (block.kind.as_str(), &block.arguments[..]) {
                    ("terraform" | "provider", _) => {}
                    ("variable", [only]) if only.name == "default" => {
                        defaults.known.insert(block.label(0).into(), constants::literal(&only.expression, text));
                    }
                    _ => return Err(Fault::NOT_MODELLED),
                }
            }
        }
        Ok(defaults)
    }
}

impl Evaluator<'_, '_> {
    /// `folders` are copied in their order. `frame` is the unit's.
    pub(super) fn working_folder(&mut self, frame: usize, folders: &[&str]) -> Outcome<WorkingFolder> {
        let (repository, mut entries) = (self.repository, BTreeMap::new());
        for &folder in folders {
            for file in repository.under(folder).filter(|&file| repository.folder(file) == folder) {
                let name = repository.name(file);
                // Settings decide whether a hidden file is copied.
                if name.starts_with('.') && is_automatic_file(name) {
                    return Err(Fault::NOT_MODELLED);
                }
                entries.insert(name.to_owned(), Entry::Copied(file));
            }
        }
        let mut generated = BTreeMap::new();
        for frame in self.merged_frames(frame).into_iter().rev() {
            generated.extend(self.generated(frame)?);
        }
        for settings in generated.into_values() {
            let setting = |name| settings.get(name).ok_or(Fault::NOT_MODELLED);
            if setting("disable").map_or(Ok(false), |flag| flag.to_bool())? {
                continue;
            }
            let name = paths::join("", setting("path")?.to_text()?.str());
            match (entries.contains_key(&name), setting("if_exists")?.str()) {
                (true, "skip") => continue,
                (true, "overwrite" | "overwrite_terragrunt") if paths::is_terraform(&name) => {}
                (false, _) if !name.contains('/') => {}
                _ => return Err(Fault::NOT_MODELLED),
            }
            entries.insert(name, Entry::Generated(setting("contents")?));
        }
        Ok(WorkingFolder(entries))
    }

    /// The settings of each file that one configuration generates, by their label.
    pub(super) fn generated(&mut self, frame: usize) -> Outcome<Vec<(String, Value)>> {
        let body = self.body(frame).ok_or(Fault::NOT_MODELLED)?;
        let written_whole = self.setting(frame, body, "generate").map_or(Ok(Vec::new()), |all| all.entries())?;
        let mut all: Vec<_> = written_whole.into_iter().map(|(label, one)| (label.str().to_owned(), one)).collect();
        for block in self.blocks_in(frame, "generate") {
            let names = block.arguments.iter().map(|argument| argument.name.as_str());
            let settings = names.filter_map(|name| Some((name, self.setting(frame, block, name)?)));
            all.push((block.label(0).into(), Value::object(settings.collect(), &block.place)));
        }
        Ok(all)
    }

    pub(super) fn variables_in_all(&mut self, files: &[Named<'_>]) -> Inputs {
        files.iter().fold(Inputs::default(), |lower, (name, entry)| self.variables_in(name, entry).over(lower))
    }

    pub(super) fn variables_in(&mut self, name: &str, entry: &Entry) -> Inputs {
        match entry {
            Entry::Copied(file) => self.file_of_variables(*file),
            Entry::Generated(contents) if name.ends_with(".json") => {
                functions::decode(self.repository, contents, true).map_or(Inputs::unknown(), |map| Inputs::of(&map))
            }
            Entry::Generated(contents) => constants::text_of(contents).map_or(Inputs::unknown(), constants::variables),
        }
    }
}
