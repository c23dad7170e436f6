//! Roles: where they lie, their variables, and those that they depend on.

use super::tasks::module_of;
use super::{Run, facts, keywords};
use crate::ansible::playbooks;
use netvet_base::limits;
use netvet_base::paths;
use netvet_base::source::{Cause, Type, Value};
use std::collections::BTreeSet;

/// In an entry of `roles`, these keywords of plays and tasks are parameters like any other.
const PARAMETERS: &[&str] = &["args", "delay", "hosts", "order", "retries", "roles", "serial", "strategy", "user"];

/// What a role brings, with what the roles that it depends on bring. The last counts most.
#[derive(Default)]
struct Brought<'t> {
    defaults: Vec<Value<'t>>,
    vars: Vec<Value<'t>>,
}

impl<'t> Run<'_, 't> {
    /// `KIND/NAME.yml` of a role, or the files in the folder of that name.
    fn role_files(&self, folder: &str, kind: &str, name: &str) -> Vec<usize> {
        let (repository, stem) = (self.shell.repository, paths::join(folder, &format!("{kind}/{name}")));
        let file =
            [".yml", ".yaml", ".json", ""].iter().find_map(|extension| repository.find(&format!("{stem}{extension}")));
        file.map_or_else(|| repository.under(&format!("{stem}/")).collect(), |file| vec![file])
    }

    fn role_name(&mut self, entry: &Value<'t>) -> Value<'t> {
        let name = [entry.key("role"), entry.key("name"), entry.clone()]
            .into_iter()
            .find(|name| name.type_of() == Type::String);
        self.filled(&name.unwrap_or_default())
    }

    /// Of several roles of that name, the nearest.
    fn role_folder(&mut self, entry: &Value<'t>) -> Option<&'t str> {
        let name = self.role_name(entry);
        let named = self.bearing.roles.named(name.str()).into_iter();
        self.shell.spend(named.len());
        named.max_by_key(|folder| {
            (playbooks::shared_folders(folder, self.variables.layers.playbook_folder), usize::MAX - folder.len())
        })
    }

    /// The mappings of a role's `defaults` or `vars`. `arguments` may name another file than `main`.
    fn role_layers(&mut self, folder: &str, kind: &str, arguments: &Value<'t>) -> Vec<Value<'t>> {
        let name = arguments.key(&format!("{kind}_from"));
        if name.is_unknown() {
            return vec![Value::placeholder(Cause::RunTime, "", name.place())];
        }
        self.mappings_in(self.role_files(folder, kind, if name.is_set() { name.str() } else { "main" }))
    }

    fn dependencies(&mut self, folder: &str) -> Vec<Value<'t>> {
        let metas = self.mappings_in(self.role_files(folder, "meta", "main"));
        metas.iter().flat_map(|meta| meta.key("dependencies").items()).collect()
    }

    /// What the roles that a role depends on bring to it. `above` are those that led here.
    fn brought_to(&mut self, folder: &'t str, above: &mut Vec<&'t str>) -> Brought<'t> {
        let mut brought = Brought::default();
        if above.contains(&folder) || above.len() > limits::SCRIPT_NESTING || !self.shell.spend(1) {
            return brought;
        }
        above.push(folder);
        for entry in self.dependencies(folder) {
            if let Some(dependency) = self.role_folder(&entry) {
                let Brought { defaults, vars } = self.brought_to(dependency, above);
                brought
                    .defaults
                    .extend([defaults, self.role_layers(dependency, "defaults", &Value::default())].concat());
                brought.vars.extend([vars, self.role_layers(dependency, "vars", &Value::default())].concat());
            }
        }
        above.pop();
        brought
    }

    /// Shows a role's variables to all of the play's tasks.
    fn show_role(&mut self, folder: &'t str, arguments: &Value<'t>) {
        let Brought { defaults, vars } = self.brought_to(folder, &mut Vec::new());
        let defaults = [defaults, self.role_layers(folder, "defaults", arguments)].concat();
        let vars = [vars, self.role_layers(folder, "vars", arguments)].concat();
        self.variables.layers.play_defaults.extend(defaults);
        self.variables.layers.play_vars.extend(vars);
        // A template that no task gets to is switched off.
        self.shell.outcome.used.extend(self.shell.repository.under(&format!("{folder}templates/")));
    }

    /// Ansible reads the roles that a play lists or imports before it runs any task.
    pub(super) fn show_roles_of(&mut self, play: &Value<'t>) {
        let folders: Vec<_> = play.key("roles").items().iter().filter_map(|entry| self.role_folder(entry)).collect();
        for &folder in &folders {
            self.show_role(folder, &Value::default());
        }
        let mut seen = BTreeSet::new();
        for folder in folders {
            self.show_imports_in_files(self.role_files(folder, "tasks", "main"), &mut seen);
        }
        for section in ["pre_tasks", "tasks", "post_tasks"] {
            self.show_imports(&play.key(section), &mut seen);
        }
    }

    fn show_imports(&mut self, tasks: &Value<'t>, seen: &mut BTreeSet<usize>) {
        for task in tasks.items() {
            match module_of(&task) {
                Some(("block", tasks)) => [tasks, task.key("rescue"), task.key("always")]
                    .iter()
                    .for_each(|tasks| self.show_imports(tasks, seen)),
                Some(("import_tasks", written)) => {
                    let path = self.path_of_tasks(&written);
                    self.show_imports_in_files(self.variables.find("tasks", path.str()).into_iter().collect(), seen);
                }
                Some(("import_role", written)) => {
                    let arguments = self.arguments(&written);
                    if let Some(folder) = self.role_folder(&arguments) {
                        if !arguments.key("public").is_off() {
                            self.show_role(folder, &arguments);
                        }
                        self.show_imports_in_files(self.role_files(folder, "tasks", first_tasks(&arguments)), seen);
                    }
                }
                _ => {}
            }
        }
    }

    fn show_imports_in_files(&mut self, files: Vec<usize>, seen: &mut BTreeSet<usize>) {
        for file in files {
            if self.shell.repository.file(file).text.contains("import_") && seen.insert(file) {
                self.follow_file(file, |run, tasks| run.show_imports(tasks, seen));
            }
        }
    }

    /// An entry of `roles` or of `dependencies`, whose other keys are its parameters.
    pub(super) fn listed_role(&mut self, entry: &Value<'t>) {
        let is_parameter = |key: &str| PARAMETERS.contains(&key) || (key != "role" && !keywords::is_known(key));
        let parameters: Vec<_> = entry.entries().into_iter().filter(|(key, _)| is_parameter(key)).collect();
        let is_bare = parameters.is_empty() && ["vars", "when", "tags"].iter().all(|key| !entry.key(key).is_set());
        if let Some(folder) = self.role_folder(entry).filter(|_| is_bare) {
            let metas = self.mappings_in(self.role_files(folder, "meta", "main"));
            let runs_again = metas.iter().any(|meta| meta.key("allow_duplicates").is_on());
            if !runs_again && self.progress.completed.contains(folder) {
                return;
            } else if self.doubts == 0 {
                self.progress.completed.insert(folder);
            }
        }
        self.variables.layers.role_parameters.push(Value::map(entry.place(), parameters));
        self.under(entry, true, |run| run.role(entry, &Value::default(), &entry.key("vars"), entry));
        self.variables.layers.role_parameters.pop();
    }

    /// `include_role` or `import_role`.
    pub(super) fn included_role(&mut self, written: &Value<'t>, task: &Value<'t>) {
        let arguments = self.arguments(written);
        let is_imported = module_of(task).is_some_and(|(module, _)| module == "import_role");
        if arguments.key("name").is_unknown() || arguments.key("tasks_from").is_unknown() {
            return self.facts().set.hide_all(Cause::RunTime);
        }
        if let Some(folder) = self.role_folder(&arguments) {
            let defaults = self.role_layers(folder, "defaults", &arguments);
            let vars = self.role_layers(folder, "vars", &arguments);
            let is_among = |layer: &Value<'t>, shown: &[Value<'t>]| shown.iter().any(|other| other.id() == layer.id());
            let layers = &self.variables.layers;
            let is_shown = defaults.iter().all(|layer| is_among(layer, &layers.play_defaults))
                && vars.iter().all(|layer| is_among(layer, &layers.play_vars));
            let public = arguments.key("public");
            let shows_now = if is_imported { !public.is_off() && !is_shown } else { public.is_on() };
            if shows_now {
                self.show_role(folder, &arguments);
            }
        }
        self.role(&arguments, &arguments, &task.key("vars"), &Value::default());
    }

    /// `conditional` has the conditions that each of the role's tasks gets, which see the role's variables.
    fn role(&mut self, entry: &Value<'t>, arguments: &Value<'t>, vars: &Value<'t>, conditional: &Value<'t>) {
        let outer = self.variables.layers.clone();
        if let Some(folder) = self.role_folder(entry) {
            let may_set_variables = self.progress.leads_to_cluster && self.bearing.sets_variables(folder);
            let is_unrelated = self.bearing.is_unrelated(folder);
            if may_set_variables || !is_unrelated {
                let was_for_variables_only = self.is_for_variables_only;
                self.is_for_variables_only |= is_unrelated;
                self.local_role(folder, arguments, vars, conditional);
                self.is_for_variables_only = was_for_variables_only;
            }
        } else if !self.is_for_variables_only {
            let name = self.role_name(entry);
            self.variables.layers.role_vars.extend(vars.each());
            self.when(conditional, |run| run.recognise(Some(name.str())));
        }
        let layers = &mut self.variables.layers;
        (layers.role_defaults, layers.role_vars) = (outer.role_defaults, outer.role_vars);
        layers.role_folder = outer.role_folder;
    }

    fn local_role(&mut self, folder: &'t str, arguments: &Value<'t>, vars: &Value<'t>, conditional: &Value<'t>) {
        self.shell.outcome.used.extend(self.shell.repository.under(&format!("{folder}templates/")));
        let (defaults, written) =
            (self.role_layers(folder, "defaults", arguments), self.role_layers(folder, "vars", arguments));
        let sets_variables =
            |&file: &usize| facts::MODULES.iter().any(|name| self.shell.repository.file(file).text.contains(name));
        let handlers: Vec<usize> =
            self.role_files(folder, "handlers", "main").into_iter().filter(sets_variables).collect();
        self.progress.handlers.extend(handlers);
        let brought = self.brought_to(folder, &mut Vec::new());
        let layers = &mut self.variables.layers;
        let (above, above_vars) = (layers.role_defaults.clone(), layers.role_vars.clone());
        // The roles that it depends on see its variables below theirs, and there its file beats its entry.
        let for_dependencies =
            ([above.clone(), defaults.clone()].concat(), [above_vars.clone(), vars.each(), written.clone()].concat());
        let for_tasks =
            ([brought.defaults, above, defaults].concat(), [above_vars, brought.vars, written, vars.each()].concat());
        (layers.role_defaults, layers.role_vars) = for_tasks.clone();
        layers.role_folder = Some(folder);
        self.when(conditional, |run| {
            (run.variables.layers.role_defaults, run.variables.layers.role_vars) = for_dependencies;
            for file in run.role_files(folder, "meta", "main") {
                run.follow_file(file, |run, meta| {
                    meta.key("dependencies").items().iter().for_each(|entry| run.listed_role(entry))
                });
            }
            (run.variables.layers.role_defaults, run.variables.layers.role_vars) = for_tasks;
            for file in run.role_files(folder, "tasks", first_tasks(arguments)) {
                run.follow_file(file, Self::tasks);
            }
        });
    }
}

fn first_tasks<'a>(arguments: &'a Value<'_>) -> &'a str {
    Some(arguments.str_at("tasks_from")).filter(|name| !name.is_empty()).unwrap_or("main")
}
