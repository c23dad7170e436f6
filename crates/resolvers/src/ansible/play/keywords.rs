//! The keywords of plays, roles, blocks and tasks. Under one that is on neither list, every variable is unknown.

use super::Run;
use netvet_base::limits;
use netvet_base::source::{Cause, Value};

const MODELLED: &[&str] = &[
    "always",
    "args",
    "check_mode",
    "delegate_facts",
    "delegate_to",
    "environment",
    "failed_when",
    "handlers",
    "hosts",
    "loop",
    "loop_control",
    "module_defaults",
    "notify",
    "order",
    "post_tasks",
    "pre_tasks",
    "register",
    "rescue",
    "retries",
    "roles",
    "run_once",
    "serial",
    "tags",
    "tasks",
    "until",
    "vars",
    "vars_files",
    "vars_prompt",
    "when",
];
/// They say how a machine is reached, how fast, and what is shown. So do those that start with `become` or `sudo`.
const OF_NO_BEARING: &[&str] = &[
    "any_errors_fatal",
    "async",
    "changed_when",
    "collections",
    "connection",
    "debugger",
    "delay",
    "diff",
    "fact_path",
    "force_handlers",
    "gather_facts",
    "gather_subset",
    "gather_timeout",
    "ignore_errors",
    "ignore_unreachable",
    "listen",
    "max_fail_percentage",
    "name",
    "no_log",
    "poll",
    "port",
    "remote_user",
    "strategy",
    "throttle",
    "timeout",
    "user",
];
const OF_LOOPS: &[&str] = &["extended", "extended_allitems", "index_var", "label", "loop_var", "pause"];

pub fn is_known(key: &str) -> bool {
    MODELLED.contains(&key)
        || OF_NO_BEARING.contains(&key)
        || ["become", "sudo", "with_"].iter().any(|start| key.starts_with(start))
}

/// `module` is the one key that is no keyword.
pub fn are_known(owner: &Value<'_>, module: &str) -> bool {
    owner.entries().iter().all(|(key, _)| is_known(key) || key.rsplit('.').next() == Some(module))
        && owner.key("loop_control").entries().iter().all(|(key, _)| OF_LOOPS.contains(&&**key))
}

/// A task that sets variables may then set them several times, or not at all.
pub fn may_fail_or_repeat(task: &Value<'_>) -> bool {
    ["until", "retries"].iter().any(|key| task.key(key).is_set())
        || (task.key("failed_when").is_set() && !task.key("failed_when").is_off())
}

impl<'t> Run<'_, 't> {
    /// Follows something under the keywords of its play, role, block or task.
    pub(super) fn under(&mut self, owner: &Value<'t>, are_known: bool, follow: impl FnOnce(&mut Self)) {
        if self.owners.len() >= limits::SCRIPT_NESTING {
            return self.shell.exceed("roles, blocks and files of tasks lie more than 40 deep");
        }
        if owner.key("tags").each().iter().any(|tag| tag.str() == "never") {
            return;
        }
        self.owners.push(owner.clone());
        let play = &self.owners[0];
        let runs_once = owner.key("run_once").is_set() && !owner.key("run_once").is_off();
        let is_reordered = !matches!(play.str_at("order"), "" | "inventory");
        // A plain `set_fact` gives its constants to every host.
        let is_shared = owner.entries().iter().any(|(key, _)| key.ends_with("set_fact")) && !owner.key("when").is_set();
        let is_of_another_host = runs_once && !self.progress.is_first_host && !is_shared;
        let is_surely_skipped = is_of_another_host && owner.key("run_once").is_on() && !play.key("serial").is_set();
        if !are_known || (runs_once && is_reordered) || (is_of_another_host && !is_surely_skipped) {
            self.without_variables(owner, follow);
        } else if is_surely_skipped {
            self.for_variables_only(|run| run.without_variables(owner, follow));
        } else {
            follow(self);
        }
        self.owners.pop();
    }

    fn without_variables(&mut self, owner: &Value<'t>, follow: impl FnOnce(&mut Self)) {
        self.variables.layers.include_parameters.push(Value::placeholder(Cause::NotModelled, "", owner.place()));
        self.doubts += 1;
        follow(self);
        self.doubts -= 1;
        self.variables.layers.include_parameters.pop();
    }

    /// The innermost setting of a keyword, filled in.
    pub(super) fn keyword(&mut self, name: &str) -> Value<'t> {
        let written = self.owners.iter().rev().map(|owner| owner.key(name)).find(Value::is_set);
        written.map(|written| self.filled(&written)).unwrap_or_default()
    }

    /// What `module_defaults` and the task's `args` add to a module's own arguments, filled in.
    pub(super) fn added_arguments(&mut self, module: &str, task: &Value<'t>) -> Value<'t> {
        let layers = self.owners.iter().flat_map(|owner| owner.key("module_defaults").each());
        let (mut of_group, mut of_module) = (Value::default(), Value::default());
        for (key, defaults) in layers.flat_map(|layer| layer.entries()) {
            match key.rsplit(['.', '/']).next() {
                Some(name) if name == module && key.starts_with("group/") => of_group = defaults,
                Some(name) if name == module => of_module = defaults,
                _ => {}
            }
        }
        let mut added = Value::default();
        for layer in [of_group, of_module, task.key("args")].iter().filter(|layer| layer.is_set()) {
            added = laid_over(added, &self.arguments(layer));
        }
        added
    }
}

/// Each argument replaces the earlier one whole.
pub fn laid_over<'t>(mut earlier: Value<'t>, later: &Value<'t>) -> Value<'t> {
    if earlier.entries().is_empty() || later.as_placeholder().is_some() {
        return later.clone();
    }
    for (key, value) in later.entries() {
        *earlier.slot(key) = value;
    }
    earlier
}
