//! Roles: where they lie, their variables, and those that they depend on.

use super::Run;
use crate::ansible::playbooks;
use netvet_base::paths;
use netvet_base::source::{Type, Value};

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
    pub(super) fn role_folder(&mut self, entry: &Value<'t>) -> Option<&'t str> {
        let name = self.role_name(entry);
        let named = self.bearing.roles.named(name.str()).into_iter();
        self.shell.spend(named.len());
        named.max_by_key(|folder| {
            (playbooks::shared_folders(folder, self.variables.layers.playbook_folder), usize::MAX - folder.len())
        })
    }

    pub(super) fn add_role_variables(&mut self, folder: &str) {
        let defaults = self.mappings_in(self.role_files(folder, "defaults", "main"));
        let vars = self.mappings_in(self.role_files(folder, "vars", "main"));
        self.variables.layers.defaults.extend(defaults);
        self.variables.layers.vars.extend(vars);
        // A template that no task gets to is switched off.
        self.shell.outcome.used.extend(self.shell.repository.under(&format!("{folder}templates/")));
    }

    /// An entry of `roles` or of `dependencies`, whose other keys are its parameters.
    pub(super) fn listed_role(&mut self, entry: &Value<'t>) {
        self.scoped(entry, |run| {
            run.variables.layers.parameters.push(entry.clone());
            run.when(entry, |run| run.role(entry, &entry.key("vars"), "main"));
        });
    }

    pub(super) fn role(&mut self, entry: &Value<'t>, vars: &Value<'t>, first_tasks: &str) {
        let Some(folder) = self.role_folder(entry) else {
            let name = self.role_name(entry);
            return self.recognise(Some(name.str()));
        };
        if self.bearing.is_unrelated(folder) {
            return;
        }
        let outer = self.variables.layers.clone();
        self.add_role_variables(folder);
        self.variables.layers.vars.push(vars.clone());
        self.variables.layers.role_folder = Some(folder);
        for file in self.role_files(folder, "meta", "main") {
            self.follow_file(file, |run, meta| {
                for dependency in meta.key("dependencies").items() {
                    run.listed_role(&dependency);
                    if let Some(folder) = run.role_folder(&dependency) {
                        let defaults = run.mappings_in(run.role_files(folder, "defaults", "main"));
                        run.variables.layers.defaults.splice(0..0, defaults);
                    }
                }
            });
        }
        for file in self.role_files(folder, "tasks", first_tasks) {
            self.follow_file(file, Self::tasks);
        }
        self.variables.layers = outer;
    }
}
