//! Tasks: their variables, conditions and loops, and those that bring in other tasks or variables.

use super::{Run, modules};
use crate::ansible::variables::Facts;
use crate::text;
use netvet_base::limits;
use netvet_base::source::{Cause, Type, Value};

const INCLUDES: &[&str] =
    &["block", "include", "include_tasks", "import_tasks", "include_role", "import_role", "include_vars", "set_fact"];

impl<'t> Run<'_, 't> {
    pub(super) fn tasks(&mut self, list: &Value<'t>) {
        for task in list.items() {
            let is_known = |name: &str| INCLUDES.contains(&name) || modules::NAMES.contains(&name);
            let module = task.entries().into_iter().find(|(key, _)| is_known(short_name(key)));
            let is_never_run = task.key("tags").each().iter().any(|tag| tag.str() == "never");
            if let Some((key, arguments)) = module.filter(|_| !is_never_run && self.shell.spend(4)) {
                self.scoped(&task, |run| run.repeat(&task, |run| run.task(short_name(&key), &arguments, &task)));
            }
            if task.key("register").is_set() {
                self.set_fact(task.str_at("register"), None);
            }
        }
    }

    /// Follows something with the `vars` and the `environment` of its task or block.
    pub(super) fn scoped(&mut self, owner: &Value<'t>, follow: impl FnOnce(&mut Self)) {
        if self.environments.len() >= limits::SCRIPT_NESTING {
            return self.shell.exceed("roles, blocks and files of tasks lie more than 40 deep");
        }
        let layers = &mut self.variables.layers;
        let (vars, parameters) = (layers.vars.len(), layers.parameters.len());
        layers.vars.push(owner.key("vars"));
        self.environments.push(owner.key("environment"));
        follow(self);
        self.environments.pop();
        self.variables.layers.vars.truncate(vars);
        self.variables.layers.parameters.truncate(parameters);
    }

    /// Follows something unless a condition of its owner certainly fails.
    pub(super) fn when(&mut self, owner: &Value<'t>, follow: impl FnOnce(&mut Self)) {
        let conditions: Vec<Option<bool>> =
            self.jinja(|jinja| owner.key("when").each().iter().map(|condition| jinja.holds(condition)).collect());
        if !conditions.contains(&Some(false)) {
            let doubts = usize::from(conditions.contains(&None));
            self.doubts += doubts;
            follow(self);
            self.doubts -= doubts;
        }
    }

    fn repeat(&mut self, task: &Value<'t>, follow: impl Fn(&mut Self)) {
        let Some((kind, written)) =
            task.entries().into_iter().find(|(key, _)| &**key == "loop" || key.starts_with("with_"))
        else {
            return self.when(task, follow);
        };
        let list = self.filled(&written);
        let items = match &*kind {
            "with_items" => list.each().iter().flat_map(Value::each).collect(),
            "loop" | "with_list" => list.each(),
            _ => Vec::new(),
        };
        let is_known = matches!(&*kind, "loop" | "with_items" | "with_list") && items.len() <= limits::LOOP_ITEMS;
        let name = Some(task.str_at("loop_control.loop_var")).filter(|name| !name.is_empty()).unwrap_or("item");
        for item in if is_known { items } else { vec![Value::placeholder(Cause::NotModelled, name, written.place())] } {
            let doubts = usize::from(item.is_unknown());
            self.doubts += doubts;
            self.variables.layers.items.push((name.into(), item));
            if self.shell.spend(1) {
                self.when(task, &follow);
            }
            self.variables.layers.items.pop();
            self.doubts -= doubts;
        }
    }

    fn task(&mut self, module: &str, written: &Value<'t>, task: &Value<'t>) {
        match module {
            "block" => [written.clone(), task.key("always")].iter().for_each(|tasks| self.tasks(tasks)),
            "include" | "include_tasks" | "import_tasks" => {
                let path =
                    self.filled(&if written.type_of() == Type::Map { written.key("file") } else { written.clone() });
                if let Some(file) = self.variables.find("tasks", path.str()) {
                    self.follow_file(file, Self::tasks);
                }
            }
            "include_role" | "import_role" => {
                let arguments = self.arguments(written);
                let first_tasks =
                    Some(arguments.str_at("tasks_from")).filter(|name| !name.is_empty()).unwrap_or("main");
                self.role(&arguments, &task.key("vars"), first_tasks);
            }
            "include_vars" => self.include_vars(written),
            "set_fact" => {
                for (name, value) in self.arguments(written).entries() {
                    self.set_fact_if_run(&name, value);
                }
            }
            _ => self.module(module, written, task),
        }
    }

    /// A module's arguments, from a mapping or from `name=value` words, filled in.
    pub(super) fn arguments(&mut self, written: &Value<'t>) -> Value<'t> {
        if written.type_of() != Type::String {
            return self.filled(written);
        }
        let mut arguments = Value::map::<&str>(written.place(), []);
        for word in self.shell.split(written) {
            if let Some((name, value)) = word.str().split_once('=') {
                arguments.set(&[name], self.filled(&text::part(&word, value)));
            }
        }
        arguments
    }

    fn include_vars(&mut self, written: &Value<'t>) {
        let arguments = self.arguments(written);
        let path = if arguments.entries().is_empty() { self.filled(written) } else { arguments.key("file") };
        let mut layers = self.variables_in(&[path]);
        if arguments.key("name").is_set() {
            layers = vec![Value::map(written.place(), [(arguments.str_at("name"), layers.pop().unwrap_or_default())])];
        }
        self.facts().included.extend(layers);
    }

    fn facts(&mut self) -> &mut Facts<'t> {
        self.variables.facts.entry(self.variables.host.clone()).or_default()
    }

    pub(super) fn set_fact(&mut self, name: &str, value: Option<Value<'t>>) {
        self.facts().set.insert(name.into(), value);
    }

    /// Where the task may not run, what it would change is unknown.
    fn set_fact_if_run(&mut self, name: &str, mut value: Value<'t>) {
        if self.doubts > 0
            && let Ok(earlier) = self.jinja(|jinja| jinja.variable(name))
        {
            if earlier.type_of() != Type::Map || value.type_of() != Type::Map {
                let is_same = earlier.type_of() != Type::List && earlier.str() == value.str();
                return self.set_fact(name, is_same.then_some(value));
            }
            for (key, entry) in value.entries_mut() {
                if entry.id() != earlier.key(key).id() {
                    *entry = Value::placeholder(Cause::RunTime, key, entry.place());
                }
            }
        }
        self.set_fact(name, Some(value));
    }
}

/// A module's name without its collection.
fn short_name(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}
