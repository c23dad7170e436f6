//! Terragrunt's own functions, most of which give paths.

use super::UNIT;
use crate::terraform::evaluator::Evaluator;
use crate::terraform::stacks::Context;
use crate::terraform::value::{Fault, Outcome, Sequence, Value};
use netvet_base::paths;
use netvet_base::source::{Cause, Place, folder_of};

/// Terragrunt's paths are absolute, and a request's need not be. This stands for the folder that they start from.
const START: &str = "/${start}";
/// The Git repository's root, which is known only by what a path finds there.
const REPOSITORY: &str = "/${repository}";

impl Evaluator<'_, '_> {
    /// `None` for a function that is not Terragrunt's.
    pub fn terragrunt_function(
        &mut self,
        context: Context,
        (name, arguments): (&str, &[Value]),
        place: &Place,
    ) -> Outcome<Option<Value>> {
        let head_folder = self.repository.folder(context.head);
        let text = |index: usize| Ok(arguments.get(index).ok_or(Fault::NOT_MODELLED)?.to_text()?.str().to_owned());
        let path = match name {
            "read_terragrunt_config" => return self.read_configuration(context, arguments, place).map(Some),
            // As a variable's default does, it holds unless something out of sight sets another.
            "get_env" => {
                let default = arguments.get(1).filter(|default| !default.str().is_empty());
                return default.cloned().map(Some).ok_or(Fault::Unknown(Cause::RunTime));
            }
            "get_terraform_commands_that_need_vars"
            | "get_terraform_commands_that_need_input"
            | "get_terraform_commands_that_need_locking"
            | "get_terraform_commands_that_need_parallelism" => {
                // Releases differ on the rest.
                let mut commands = ["apply", "plan"].map(|command| Value::string(command, place)).to_vec();
                commands.push(Value::unknown(Cause::NotModelled, place));
                return Ok(Some(Value::sequence(Sequence::Unordered, commands, place)));
            }
            "get_terragrunt_dir" => absolute(head_folder),
            "get_original_terragrunt_dir" => absolute(self.repository.folder(context.unit)),
            "get_repo_root" | "get_path_to_repo_root" => REPOSITORY.into(),
            "get_parent_terragrunt_dir" => absolute(self.repository.folder(self.parent(context, arguments)?)),
            "path_relative_to_include" => {
                relative(self.repository.folder(self.parent(context, arguments)?), head_folder)
            }
            "path_relative_from_include" => {
                relative(head_folder, self.repository.folder(self.parent(context, arguments)?))
            }
            "find_in_parent_folders" => {
                let wanted = if arguments.is_empty() { UNIT.into() } else { text(0)? };
                let mut found = above(head_folder).skip(1).map(|folder| paths::join(folder, &wanted));
                match found.find(|path| self.exists(path)) {
                    Some(path) => absolute(&path),
                    None => return arguments.get(1).cloned().map(Some).ok_or(Fault::OUT_OF_SIGHT),
                }
            }
            "dirname" => text(0)?.rsplit_once('/').map_or(".", |(folder, _)| folder).into(),
            "basename" => text(0)?.trim_end_matches('/').rsplit('/').next().unwrap_or("").into(),
            _ => return Ok(None),
        };
        // Nothing is known of the folders above those in sight.
        if path.is_empty() || path.starts_with("${") {
            Err(Fault::NOT_MODELLED)
        } else {
            Ok(Some(Value::string(&path, place)))
        }
    }

    fn read_configuration(&mut self, context: Context, arguments: &[Value], place: &Place) -> Outcome {
        let path = self.located(context.at_its_folder(), arguments.first().ok_or(Fault::NOT_MODELLED)?)?;
        let file = self.repository.find(&path).ok_or(Fault::OUT_OF_SIGHT)?;
        let frame = self.frame_of(Context { file, head: file, ..context }).ok_or(Fault::NOT_MODELLED)?;
        let names = ["locals", "inputs", "dependency", "generate", "remote_state", "terraform"];
        let sections = names.into_iter().map(|name| Ok((name, self.section(frame, name)?)));
        Ok(Value::object(sections.collect::<Outcome<_>>()?, place))
    }

    /// The included file that a function is about: the one that it stands in, the one that it names, or the only one.
    fn parent(&mut self, context: Context, arguments: &[Value]) -> Outcome<usize> {
        if context.file != context.head {
            return Ok(context.file);
        }
        let frame = self.frame_of(context).ok_or(Fault::NOT_MODELLED)?;
        let mut includes = self.includes(frame);
        includes.retain(|include| arguments.iter().all(|name| name.str() == include.block.label(0)));
        match &includes[..] {
            [] => Ok(context.file),
            [only] => only.frame.and_then(|frame| Some(self.frames[frame].terragrunt?.file)).ok_or(Fault::NOT_MODELLED),
            _ => Err(Fault::NOT_MODELLED),
        }
    }

    /// The request's own path for one of Terragrunt's.
    pub fn located(&self, context: Context, path: &Value) -> Outcome<String> {
        let (path, head_folder) = (path.to_text()?, self.repository.folder(context.head));
        if let Some((_, rest)) = path.str().split_once(REPOSITORY) {
            let candidates = above(head_folder).map(|folder| paths::join(folder, rest.trim_start_matches('/')));
            return candidates.filter(|path| self.exists(path)).last().ok_or(Fault::OUT_OF_SIGHT);
        }
        Ok(match path.str().strip_prefix(START) {
            Some(rest) => paths::join("", rest.trim_start_matches('/')),
            None => paths::join(head_folder, path.str()),
        })
    }

    fn exists(&self, path: &str) -> bool {
        self.repository.find(path).is_some() || self.repository.under(&paths::join_folder("", path)).next().is_some()
    }
}

/// A folder, and those above it.
fn above(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| folder.strip_suffix('/').map(folder_of))
}

fn absolute(path: &str) -> String {
    let whole = if path.starts_with('/') { path.into() } else { format!("{START}/{path}") };
    whole.trim_end_matches('/').into()
}

/// The way from one folder to another.
fn relative(from: &str, to: &str) -> String {
    let (climbs, shared) = above(from).enumerate().find(|(_, folder)| to.starts_with(folder)).unwrap_or((0, ""));
    let way = "../".repeat(climbs) + &to[shared.len()..];
    if way.is_empty() { ".".into() } else { way.trim_end_matches('/').into() }
}
