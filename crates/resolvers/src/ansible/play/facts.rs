//! The modules that set variables. What one may set in a way that is not followed is unknown.

use super::{Run, keywords};
use crate::ansible::variables::{Facts, known_ends};
use netvet_base::jinja::{Variable, is_template};
use netvet_base::paths;
use netvet_base::source::{Cause, Type, Value};

/// `action` and `local_action` may name any of the others.
pub const MODULES: &[&str] = &["set_fact", "include_vars", "group_by", "add_host", "action", "local_action"];
const INCLUDE_VARS_ARGUMENTS: &[&str] = &["file", "dir", "name"];

/// Which of a host's facts a variable is among.
#[derive(Clone, Copy)]
enum Rank {
    Set,
    Included,
}

impl<'t> Run<'_, 't> {
    pub(super) fn set_variables(&mut self, module: &str, written: &Value<'t>, task: &Value<'t>) {
        let arguments = keywords::laid_over(self.added_arguments(module, task), &self.arguments(written));
        match module {
            "set_fact" => self.set_facts(&arguments, written, task),
            "include_vars" => self.include_vars(&arguments, written),
            "group_by" => self.group_by(&arguments),
            "add_host" => {
                let names = arguments.entries().into_iter().map(|(name, _)| name.to_string());
                let is_of_host = |name: &String| !name.starts_with("ansible_") && !matches!(&**name, "name" | "groups");
                self.variables.set_elsewhere.extend(names.filter(is_of_host));
            }
            _ => {
                let named = if written.type_of() == Type::Map { written.str_at("module") } else { written.str() };
                if MODULES.iter().any(|module| named.split(' ').next().is_some_and(|name| name.ends_with(module))) {
                    self.facts().set.hide_all(Cause::NotModelled);
                }
            }
        }
    }

    pub(super) fn facts(&mut self) -> &mut Facts<'t> {
        self.variables.facts.entry(self.variables.host.clone()).or_default()
    }

    /// Says that only the run can tell a variable's value.
    pub(super) fn forget(&mut self, name: &str) {
        self.facts().set.variables.insert(name.into(), Err(Cause::RunTime));
    }

    fn set_facts(&mut self, arguments: &Value<'t>, written: &Value<'t>, task: &Value<'t>) {
        if arguments.entries().is_empty() {
            return self.facts().set.hide_all(Cause::NotModelled);
        }
        // Every host then gets the value that the first one works out.
        let is_of_first_host = task.key("run_once").is_on() && !self.progress.is_first_host;
        for (key, value) in arguments.entries() {
            let name = self.filled(&Value::computed(&key, value.place()));
            let is_constant = written.type_of() == Type::Map && written.key(&key).id() == value.id();
            if name.str().contains('$') {
                self.facts().set.hide_all(Cause::RunTime);
            } else if self.keyword("delegate_facts").is_on() {
                self.variables.set_elsewhere.insert(name.str().into());
            } else if is_of_first_host && !is_constant {
                self.forget(name.str());
            } else {
                self.set_if_run(Rank::Set, name.str(), Variable::Filled(value));
            }
        }
    }

    fn set_if_run(&mut self, rank: Rank, name: &str, variable: Variable<'t>) {
        let variable = if self.doubts == 0 { Ok(variable) } else { self.set_or_not(name, variable) };
        let facts = self.facts();
        let named = match rank {
            Rank::Set => &mut facts.set,
            Rank::Included => &mut facts.included,
        };
        named.variables.insert(name.into(), variable);
    }

    /// Where the task may not run, what it would change is unknown.
    fn set_or_not(&mut self, name: &str, variable: Variable<'t>) -> Result<Variable<'t>, Cause> {
        // The layers of the task in hand end with it, so they say nothing of what the variable is afterwards.
        let layers = &self.variables.layers;
        let passing = [&layers.role_vars, &layers.task_vars, &layers.role_parameters, &layers.include_parameters];
        let is_covered = passing.into_iter().flatten().any(|layer| layer.key(name).is_present());
        let earlier = match self.variables.of_host(&self.variables.host, name) {
            Err(Cause::Undefined(_)) => return Ok(Variable::Perhaps(Box::new(variable))),
            Ok(Variable::Filled(earlier)) if !is_covered => earlier,
            Ok(Variable::Written(earlier)) if !is_covered => self.filled(&earlier),
            _ => return Err(Cause::RunTime),
        };
        let (Variable::Filled(mut value) | Variable::Written(mut value)) = variable else { return Err(Cause::RunTime) };
        if earlier.type_of() != Type::Map || value.type_of() != Type::Map {
            let is_scalar =
                |value: &Value<'t>| !matches!(value.type_of(), Type::List | Type::Map) && !is_template(value);
            let is_same = is_scalar(&earlier) && is_scalar(&value) && earlier.str() == value.str();
            return if is_same { Ok(Variable::Filled(value)) } else { Err(Cause::RunTime) };
        }
        let keys: Vec<_> = [earlier.entries(), value.entries()].concat();
        for (key, entry) in keys {
            if value.key(&key).id() != earlier.key(&key).id() {
                let unknown = Value::placeholder(Cause::RunTime, &key, entry.place());
                *value.slot(key) = unknown;
            }
        }
        Ok(Variable::Filled(value))
    }

    fn include_vars(&mut self, arguments: &Value<'t>, written: &Value<'t>) {
        let is_followed = arguments.entries().iter().all(|(key, _)| INCLUDE_VARS_ARGUMENTS.contains(&&**key));
        let mut layers = if arguments.key("dir").is_set() {
            self.layers_in_folder(&arguments.key("dir"))
        } else {
            let path = if arguments.key("file").is_set() { arguments.key("file") } else { self.filled(written) };
            self.layers_in(&[path])
        };
        if !is_followed {
            layers = layers.iter().map(|layer| unknown_entries(layer, &Cause::NotModelled)).collect();
        }
        if arguments.key("name").is_set() {
            let unknown = Value::placeholder(Cause::NotModelled, "", written.place());
            let whole = if layers.len() == 1 { layers.remove(0) } else { unknown };
            layers = vec![Value::map(written.place(), [(arguments.str_at("name"), whole)])];
        }
        for layer in layers {
            if let Some(unknown) = layer.as_placeholder() {
                self.facts().included.hide_all(unknown.cause.clone());
            }
            self.shell.spend(layer.entries().len() / 8);
            for (name, value) in layer.entries() {
                self.set_if_run(Rank::Included, &name, Variable::Written(value));
            }
        }
    }

    /// The mappings in the first of these files that is there. One that is out of sight is unknown as a whole, but a
    /// file of secrets is taken to hold only those.
    pub(super) fn layers_in(&mut self, paths: &[Value<'t>]) -> Vec<Value<'t>> {
        let mut possible = Vec::new();
        for path in paths {
            if path.is_unknown() {
                possible.extend(self.variables.candidates("vars", path));
            } else if let Some(file) = self.variables.find("vars", path.str()) {
                if possible.is_empty() {
                    return self.mappings_in([file]);
                }
                possible.push(file);
                break;
            }
        }
        if !possible.is_empty() {
            return self.mappings_in(possible).iter().map(|layer| unknown_entries(layer, &Cause::RunTime)).collect();
        }
        let holds_secrets = |path: &Value<'t>| ["vault", "secret"].iter().any(|word| path.str().contains(word));
        let Some(path) = paths.first().filter(|_| !paths.iter().any(holds_secrets)) else { return Vec::new() };
        self.variables.layers.partial.get_or_insert(Cause::OutOfSight.at(path.place()));
        vec![Value::placeholder(Cause::OutOfSight, "", path.place())]
    }

    /// Ansible reads a folder's files by name, and then those of the folders in it.
    fn layers_in_folder(&mut self, path: &Value<'t>) -> Vec<Value<'t>> {
        let (repository, layers) = (self.shell.repository, &self.variables.layers);
        let base = match layers.role_folder {
            Some(role) if path.str().starts_with("vars") => role.to_string(),
            Some(role) => format!("{role}vars/"),
            None => layers.task_folder.to_string(),
        };
        let base = if path.str().starts_with('/') { "" } else { &base };
        let folder = paths::join_folder(base, path.str().trim_start_matches('/'));
        let files: Vec<usize> = repository.under(&folder).collect();
        if files.is_empty() {
            return vec![Value::placeholder(Cause::OutOfSight, "", path.place())];
        }
        let is_flat = files.iter().all(|&file| repository.folder(file) == folder);
        let mappings = self.mappings_in(files);
        if is_flat {
            mappings
        } else {
            mappings.iter().map(|layer| unknown_entries(layer, &Cause::NotModelled)).collect()
        }
    }

    fn group_by(&mut self, arguments: &Value<'t>) {
        let key = arguments.key("key");
        let parents: Vec<String> = arguments.key("parents").each().iter().map(|name| name.str().into()).collect();
        if self.doubts == 0 && !key.is_unknown() && parents.is_empty() {
            return self.facts().groups.push(key.str().replace(' ', "-"));
        }
        let (start, end) = known_ends(&key);
        let fits = |name: &&str| {
            if key.is_unknown() { name.starts_with(start) && name.ends_with(end) } else { *name == key.str() }
        };
        // A group that the inventory fills is not the one that a fact is to name.
        let inventory = &self.variables.inventory;
        let is_made = |name: &&str| !key.is_unknown() || inventory.members(name).is_empty();
        let groups: Vec<String> = inventory.group_names().filter(fits).filter(is_made).map(String::from).collect();
        self.facts().possible_groups.extend(groups.into_iter().chain(parents).chain([key.str().into()]));
    }
}

fn unknown_entries<'t>(layer: &Value<'t>, cause: &Cause) -> Value<'t> {
    let unknown = |value: Value<'t>| Value::placeholder(cause.clone(), "", value.place());
    if layer.type_of() != Type::Map {
        return layer.clone();
    }
    Value::map(layer.place(), layer.entries().into_iter().map(|(key, value)| (key, unknown(value))))
}
