//! Tasks: their variables, conditions and loops, and those that bring in other tasks.

use super::{Run, facts, keywords, modules};
use crate::text;
use netvet_base::source::{Cause, Type, Value};

const INCLUDES: &[&str] = &["block", "include", "include_tasks", "import_tasks", "include_role", "import_role", "meta"];

/// The module that a task runs, with its arguments, if it is one that is followed.
pub fn module_of<'t>(task: &Value<'t>) -> Option<(&'static str, Value<'t>)> {
    task.entries().into_iter().find_map(|(key, arguments)| {
        let mut names = INCLUDES.iter().chain(facts::MODULES).chain(modules::NAMES);
        // Without its collection.
        let name = key.rsplit('.').next()?;
        names.find(|known| **known == name).map(|known| (*known, arguments))
    })
}

impl<'t> Run<'_, 't> {
    pub(super) fn tasks(&mut self, list: &Value<'t>) {
        for task in list.items() {
            if self.progress.has_ended {
                break;
            }
            self.progress.has_notified |= task.key("notify").is_set();
            if let Some((module, arguments)) = module_of(&task).filter(|_| self.shell.spend(4)) {
                let passes_parameters = matches!(module, "include_tasks" | "include_role");
                let outer = self.variables.layers.include_parameters.len();
                if passes_parameters {
                    self.variables.layers.include_parameters.extend(task.key("vars").each());
                }
                self.scoped(&task, module, |run| run.repeat(&task, module, |run| run.task(module, &arguments, &task)));
                self.variables.layers.include_parameters.truncate(outer);
            }
            if task.key("register").is_set() {
                self.forget(task.str_at("register"));
            }
        }
    }

    /// Follows something with the `vars` and the other keywords of its task or block.
    fn scoped(&mut self, owner: &Value<'t>, module: &str, follow: impl FnOnce(&mut Self)) {
        let outer = self.variables.layers.task_vars.len();
        self.variables.layers.task_vars.extend(owner.key("vars").each());
        let is_in_doubt = facts::MODULES.contains(&module) && keywords::may_fail_or_repeat(owner);
        self.under(owner, keywords::are_known(owner, module) && !is_in_doubt, follow);
        self.variables.layers.task_vars.truncate(outer);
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

    /// Follows tasks that are seldom run, or of which only some are, for the variables that they may set.
    pub(super) fn for_variables_only(&mut self, follow: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_for_variables_only, true);
        self.doubts += 1;
        follow(self);
        self.doubts -= 1;
        self.is_for_variables_only = outer;
    }

    fn repeat(&mut self, task: &Value<'t>, module: &str, follow: impl Fn(&mut Self)) {
        let Some((kind, written)) =
            task.entries().into_iter().find(|(key, _)| &**key == "loop" || key.starts_with("with_"))
        else {
            return self.when(task, follow);
        };
        let name = Some(task.str_at("loop_control.loop_var")).filter(|name| !name.is_empty()).unwrap_or("item");
        let unknown = Value::placeholder(Cause::NotModelled, name, written.place());
        let items = self.loop_items(&kind, &written, module).unwrap_or_else(|| vec![unknown.clone()]);
        let outer = self.variables.layers.items.len();
        for item in items {
            // An unknown item may stand for any number. What a second turn changes is then unknown.
            let is_in_doubt = item.as_placeholder().is_some();
            self.doubts += usize::from(is_in_doubt);
            self.variables.layers.items.push((name.into(), item));
            if task.get("loop_control.index_var").is_set() {
                self.variables.layers.items.push((task.str_at("loop_control.index_var").into(), unknown.clone()));
            }
            if self.shell.spend(1) {
                self.when(task, &follow);
                if is_in_doubt && module == "set_fact" {
                    self.when(task, &follow);
                }
            }
            self.variables.layers.items.truncate(outer);
            self.doubts -= usize::from(is_in_doubt);
        }
    }

    fn loop_items(&mut self, kind: &str, written: &Value<'t>, module: &str) -> Option<Vec<Value<'t>>> {
        let list = self.filled(written);
        match kind {
            "with_items" => Some(list.each().iter().flat_map(Value::each).collect()),
            "loop" | "with_list" => Some(list.each()),
            "with_first_found" if matches!(module, "include_vars" | "include_tasks") => {
                let kind = if module == "include_vars" { "vars" } else { "tasks" };
                let is_plain = |path: &Value<'t>| path.type_of() == Type::String && !path.is_unknown();
                let is_passed_over =
                    |path: &Value<'t>| is_plain(path) && self.variables.find(kind, path.str()).is_none();
                list.each().into_iter().find(|path| !is_passed_over(path)).filter(is_plain).map(|path| vec![path])
            }
            _ => None,
        }
    }

    fn task(&mut self, module: &str, written: &Value<'t>, task: &Value<'t>) {
        match module {
            "block" => {
                self.tasks(written);
                self.for_variables_only(|run| run.tasks(&task.key("rescue")));
                self.tasks(&task.key("always"));
            }
            "include" | "include_tasks" | "import_tasks" => self.applying(written, |run| run.include_tasks(written)),
            "include_role" | "import_role" => self.applying(written, |run| run.included_role(written, task)),
            "meta" if written.str() == "flush_handlers" && !self.is_for_variables_only => self.run_handlers(),
            "meta" => self.progress.has_ended |= self.doubts == 0 && matches!(written.str(), "end_play" | "end_host"),
            _ if facts::MODULES.contains(&module) => self.set_variables(module, written, task),
            _ if self.is_for_variables_only => {}
            _ if self.keyword("check_mode").is_on() => {}
            _ => self.module(module, written, task),
        }
    }

    /// An include's `apply` holds keywords for the tasks that it brings in.
    fn applying(&mut self, written: &Value<'t>, follow: impl FnOnce(&mut Self)) {
        let keywords = written.key("apply");
        if keywords.is_set() { self.scoped(&keywords, "", |run| run.when(&keywords, follow)) } else { follow(self) }
    }

    pub(super) fn path_of_tasks(&mut self, written: &Value<'t>) -> Value<'t> {
        self.filled(&if written.type_of() == Type::Map { written.key("file") } else { written.clone() })
    }

    fn include_tasks(&mut self, written: &Value<'t>) {
        let path = self.path_of_tasks(written);
        if let Some(file) = self.variables.find("tasks", path.str()) {
            return self.follow_file(file, Self::tasks);
        }
        let candidates = if path.is_unknown() { self.variables.candidates("tasks", &path) } else { Vec::new() };
        if candidates.is_empty() {
            self.facts().set.hide_all(Cause::OutOfSight);
        }
        self.for_variables_only(|run| candidates.into_iter().for_each(|file| run.follow_file(file, Self::tasks)));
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
}
