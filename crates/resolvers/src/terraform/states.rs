//! Another root's state, read through `terraform_remote_state` or `tfe_outputs`, as a call of that root.

use super::environments::Environment;
use super::evaluator::{Evaluator, Frame, Instance, Root};
use super::hcl::Block;
use super::modules::Module;
use super::value::{Data, Fault, Outcome, Value};
use netvet_base::source::{folder_of, key_step};
use netvet_base::{limits, paths};
use netvet_deploy::cloud::STATE;
use netvet_deploy::rules::UNCHECKED_VALUE;

/// The settings of each backend that together say where a state is kept. The last is its path.
const LOCATIONS: [(&str, &[&str]); 3] = [
    ("azurerm", &["storage_account_name", "container_name", "key"]),
    ("gcs", &["bucket", "prefix"]),
    ("s3", &["bucket", "key"]),
];

enum Location {
    Folder(String),
    Workspace(String),
    Stored { backend: &'static str, settings: Vec<(&'static str, String)>, path: (&'static str, String) },
}

impl Location {
    fn is_that_of(&self, root: &Module) -> bool {
        match (self, root.backend.as_deref()) {
            (Location::Folder(folder), backend) => {
                *folder == root.folder && backend.is_none_or(|backend| backend.label(0) == "local")
            }
            (Location::Workspace(name), Some(backend)) => {
                backend.blocks.iter().any(|inner| inner.kind == "workspaces" && inner.literal("name") == Some(name))
            }
            (Location::Stored { backend: kind, settings, path }, Some(backend)) => {
                let agrees = |(key, value): &(&str, String)| backend.literal(key).is_none_or(|theirs| theirs == value);
                let is_named = match backend.literal(path.0) {
                    Some(theirs) => theirs == path.1,
                    None => names_folder(&path.1, &root.folder),
                };
                backend.label(0) == *kind && settings.iter().all(agrees) && is_named
            }
            (_, None) => false,
        }
    }

    /// Whether the environment's own name shows that this is its state.
    fn is_that_in(&self, root: &Module, environment: &Environment<'_>) -> bool {
        let Location::Workspace(name) = self else { return false };
        let blocks = root.backend.iter().flat_map(|backend| &backend.blocks);
        let mut rests = blocks.filter_map(|inner| name.strip_prefix(inner.literal("prefix")?));
        environment.workspace.as_ref() == Some(name) || rests.any(|rest| environment.name.as_deref() == Some(rest))
    }

    fn stage(&self) -> Option<&'static str> {
        if let Location::Stored { path, .. } = self { paths::stage(&path.1) } else { None }
    }
}

/// Where `init` is told a state's path, that is mostly made of the root's folder and its stage.
fn names_folder(path: &str, folder: &str) -> bool {
    let stages = paths::stage(path).zip(paths::stage(folder));
    path.split(['/', '.']).any(|part| part == paths::folder_name(folder)) && stages.is_none_or(|(a, b)| a == b)
}

impl<'t> Evaluator<'_, 't> {
    /// The outputs that the data source `id` reads, if exactly one root and environment in sight writes them.
    pub fn state(&mut self, id: usize) -> Outcome {
        let (reader, roots) = (self.instances[id].clone(), self.roots);
        let location = self.location(id).ok_or(Fault::OUT_OF_SIGHT)?;
        self.spend(roots.len())?;
        let own = &{ self.frames[0].module }.folder;
        let is_writer = |root: &Root<'_, 't>| {
            root.module.folder != *own
                && location.is_that_of(root.module)
                && self.shares_workspace(&reader.block, root.module)
        };
        let mut writers = Vec::new();
        for (position, root) in roots.iter().enumerate().filter(|(_, root)| is_writer(root)) {
            let paired = self.paired(&root.environments, location.stage());
            writers.extend(paired.into_iter().map(|environment| (position, environment)));
        }
        if writers.is_empty() && matches!(location, Location::Workspace(_)) {
            for (position, root) in roots.iter().enumerate().filter(|(_, root)| root.module.folder != *own) {
                self.spend(root.environments.len() / limits::TERRAFORM_SIZE_A_STEP)?;
                let named = root.environments.iter().filter(|theirs| location.is_that_in(root.module, theirs));
                writers.extend(named.map(|environment| (position, environment)));
            }
        }
        let [(position, environment)] = writers[..] else {
            if !writers.is_empty() {
                let message = "several roots or environments may write this state, so none was joined".into();
                self.resolution.findings.add(&UNCHECKED_VALUE, &reader.block.place, message);
            }
            return Err(Fault::OUT_OF_SIGHT);
        };
        if let Some(&(_, call)) = self.states.iter().find(|(root, _)| *root == position) {
            return Ok(Value::new(Data::Instance(call), &reader.block.place));
        }
        let inputs = Some(self.inputs_in(environment));
        let (module, call, callee) = (roots[position].module, self.instances.len(), Some(self.frames.len()));
        let workspace = self.environment.choice.as_ref().filter(|_| self.reads_workspace(module));
        let names = environment.name.iter().chain(workspace.map(|choice| &choice.key)).map(String::as_str);
        let names = Vec::from_iter([module.folder.trim_end_matches('/')].into_iter().chain(names));
        let address = format!("{}{}", STATE.trim_end_matches('['), key_step(&names.join(":")));
        let prefix = format!("{address}.");
        self.frames.push(Frame { call: Some(call), prefix, ..Frame::root(module, &module.folder) });
        self.states.push((position, call));
        self.add(Instance { callee, inputs, ..Instance::new(address, reader.block.clone(), reader.scope.clone()) })
    }

    fn location(&mut self, id: usize) -> Option<Location> {
        let text = |value: Option<Value>| Some(value?.str().to_owned()).filter(|text| !text.is_empty());
        if self.instances[id].block.label(0) == "tfe_outputs" {
            return text(self.argument_of(id, "workspace")).map(Location::Workspace);
        }
        let config = self.argument_of(id, "config")?;
        match text(self.argument_of(id, "backend"))?.as_str() {
            "local" => {
                let (from, path) = (self.frames[self.instances[id].scope.frame?].folder, text(config.get("path"))?);
                Some(Location::Folder(paths::join_folder(from, folder_of(&path))))
            }
            "remote" => text(config.get("workspaces")?.get("name")).map(Location::Workspace),
            other => {
                let (backend, keys) = LOCATIONS.into_iter().find(|(backend, _)| *backend == other)?;
                let (&path, keys) = keys.split_last()?;
                let settings = keys.iter().filter_map(|&key| Some((key, text(config.get(key))?))).collect();
                Some(Location::Stored { backend, settings, path: (path, text(config.get(path))?) })
            }
        }
    }

    /// The writer is worked out in this workspace, which is right only if it is read from this one or does not care.
    fn shares_workspace(&self, reader: &Block, writer: &Module) -> bool {
        let passed = reader.argument("workspace").and_then(|workspace| workspace.expression.as_traversal());
        passed.and_then(|passed| passed.expr.as_variable()).is_some_and(|name| name.as_str() == "terraform")
            || !self.reads_workspace(writer)
    }

    fn reads_workspace(&self, root: &Module) -> bool {
        root.files.iter().any(|&file| self.repository.file(file).text.contains("terraform.workspace"))
    }

    /// Those of this one's name, or of the stage that the state's path says; or else all, unless they are named otherwise.
    fn paired<'r>(&self, environments: &'r [Environment<'t>], stage: Option<&str>) -> Vec<&'r Environment<'t>> {
        let name = |environment: &Environment<'t>| environment.name.as_deref().map(paths::canonical);
        let ours = name(self.environment);
        let stage_of = |environment: &Environment<'t>| environment.name.as_deref().and_then(paths::stage);
        let stage = stage.or(stage_of(self.environment));
        let mut namesakes: Vec<_> =
            environments.iter().filter(|theirs| stage.is_some() && stage_of(theirs) == stage).collect();
        if stage.is_none() || namesakes.iter().any(|theirs| name(theirs) == ours) {
            namesakes = environments.iter().filter(|theirs| ours.is_some() && name(theirs) == ours).collect();
        }
        match environments {
            _ if !namesakes.is_empty() => namesakes,
            [only] if ours.is_some() && only.name.is_some() => Vec::new(),
            _ => environments.iter().collect(),
        }
    }
}
