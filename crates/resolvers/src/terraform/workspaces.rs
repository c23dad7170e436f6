//! The runs of Terraform Cloud, where a root module in sight makes the workspaces and their variable sets.

use super::constants;
use super::environments::{self, Assignment, Environment, Run};
use super::evaluator::{Evaluator, Scope};
use super::modules::{Module, Modules, local_source};
use super::value::{Data, Outcome, Value};
use super::wanted;
use hcl_edit::expr::Expression;
use netvet_base::finding::Findings;
use netvet_base::order::Order;
use netvet_base::paths;
use netvet_base::source::Cause;
use netvet_deploy::Repository;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Organization<'t> {
    /// Both by their addresses.
    workspaces: BTreeMap<String, Workspace<'t>>,
    sets: BTreeMap<String, Set<'t>>,
}

#[derive(Default)]
struct Workspace<'t> {
    name: String,
    /// From the top of the checkout.
    folder: String,
    /// The addresses or the names of its variable sets.
    sets: Vec<String>,
    /// The ends of the paths of its files of variables.
    files: Vec<String>,
    variables: Environment<'t>,
}

#[derive(Default)]
struct Set<'t> {
    name: String,
    is_global: bool,
    has_priority: bool,
    variables: Environment<'t>,
}

/// Whether a module, or one that it calls, may make workspaces or their variables.
pub fn may_be_made_by(module: &Module, modules: &Modules, repository: &Repository<'_>) -> bool {
    let callees = module.calls().filter_map(|(_, folder)| modules.by_folder.get(&folder));
    let mut files = callees.chain([module]).flat_map(|module| &module.files);
    files.any(|&file| wanted::may_make_workspaces(&repository.file(file).text))
}

impl<'t> Evaluator<'_, 't> {
    pub fn add_workspaces(&mut self, frame: usize, organization: &mut Organization<'t>) -> Outcome<()> {
        let module = self.frames[frame].module;
        for name in &module.order {
            let block = &module.blocks[name];
            let callee = local_source(block).map(|source| paths::join_folder(&module.folder, source));
            let callee = callee.and_then(|folder| self.modules.by_folder.get(&folder));
            let is_telling = match (block.kind.as_str(), callee) {
                (_, Some(callee)) => may_be_made_by(callee, self.modules, self.repository),
                ("module", None) => block.argument("working_directory").is_some(),
                (kind, None) => kind == "resource" && block.label(0).starts_with("tfe_"),
            };
            self.spend(1)?;
            for id in if is_telling { self.each_instance(frame, name)? } else { Vec::new() } {
                match self.instances[id].callee {
                    Some(callee) => self.add_workspaces(callee, organization)?,
                    None if self.instances[id].scope.is_uncertain => {}
                    None => self.add_to(organization, id),
                }
            }
        }
        Ok(())
    }

    fn add_to(&mut self, Organization { workspaces, sets }: &mut Organization<'t>, id: usize) {
        let instance = self.instances[id].clone();
        let [workspace, set] = ["workspace_id", "variable_set_id"].map(|key| self.names(id, &[key]).pop());
        match (instance.block.kind.as_str(), instance.block.label(0)) {
            ("module", _) | (_, "tfe_workspace") => {
                let workspace = workspaces.entry(instance.address.clone()).or_default();
                workspace.name = self.names(id, &["name", "workspace_name"]).pop().unwrap_or_default();
                workspace.folder = self.names(id, &["working_directory"]).pop().unwrap_or_default();
                workspace.sets.extend(self.names(id, &["variable_set_ids", "variable_set_names"]));
                workspace.files = self.names(id, &["tfvars_files"]);
                let own = self.argument_of(id, "tfvars").and_then(|map| map.entries().ok()).unwrap_or_default();
                workspace.variables.variables.extend(own.iter().map(|(name, value)| assignment(name.str(), value)));
            }
            (_, "tfe_variable_set") => {
                let set = sets.entry(instance.address.clone()).or_default();
                set.name = self.names(id, &["name"]).pop().unwrap_or_default();
                [set.is_global, set.has_priority] = ["global", "priority"].map(|key| self.is_on(id, key));
                for workspace in self.names(id, &["workspace_ids"]) {
                    workspaces.entry(workspace).or_default().sets.push(instance.address.clone());
                }
            }
            (_, "tfe_workspace_variable_set") => {
                workspaces.entry(workspace.unwrap_or_default()).or_default().sets.extend(set)
            }
            (_, "tfe_variable") => {
                let owner = match (set, workspace) {
                    (Some(set), _) => &mut sets.entry(set).or_default().variables,
                    (None, workspace) => &mut workspaces.entry(workspace.unwrap_or_default()).or_default().variables,
                };
                owner.variables.extend(self.variable_of(id));
            }
            _ => {}
        }
    }

    /// The strings under these keys, and the addresses of the resources whose ids are there.
    fn names(&mut self, id: usize, keys: &[&str]) -> Vec<String> {
        let values = keys.iter().filter_map(|key| self.argument_of(id, key));
        let name = |value: Value| match &value.data {
            Data::Reference(target) if target.attribute().ends_with("id") => Some(target.address.to_string()),
            Data::String(text) => Some(text.str().into()),
            _ => None,
        };
        values.flat_map(|value| value.members().unwrap_or_else(|_| vec![value])).filter_map(name).collect()
    }

    fn is_on(&mut self, id: usize, key: &str) -> bool {
        self.argument_of(id, key).is_some_and(|flag| matches!(flag.to_bool(), Ok(true)))
    }

    fn variable_of(&mut self, id: usize) -> Option<(String, Assignment<'t>)> {
        let (instance, key) = (self.instances[id].clone(), self.names(id, &["key"]).pop()?);
        let is_of_environment = self.names(id, &["category"]).pop()? == "env";
        let name = if is_of_environment { key.strip_prefix("TF_VAR_")? } else { &key };
        let (argument, is_hcl) = (instance.block.argument("value")?, self.is_on(id, "hcl"));
        // Terraform Cloud undoes the encoding.
        let value = match &argument.expression {
            Expression::FuncCall(call) if is_hcl && matches!(call.name.name.as_str(), "encode_expr" | "jsonencode") => {
                let scope = Scope { at: argument.place.clone(), ..instance.scope.clone() };
                let outcome = self.evaluate(call.args.get(0)?, &scope);
                self.or_unknown(outcome, &scope)
            }
            _ => {
                let value = self.argument_of(id, "value")?;
                constants::text_of(&value).filter(|_| is_hcl).map_or(value.clone(), constants::expression)
            }
        };
        Some(assignment(name, &value))
    }
}

fn assignment<'t>(name: &str, value: &Value) -> (String, Assignment<'t>) {
    (
        name.into(),
        if matches!(value.data, Data::Reference(_)) { Assignment::Open } else { Assignment::Value(detached(value)) },
    )
}

/// A reference means nothing to another root.
fn detached(value: &Value) -> Value {
    match &value.data {
        _ if value.is_known() => value.clone(),
        Data::Sequence(kind, items) => {
            Value::sequence(*kind, items.parts.iter().map(detached).collect(), &value.origin)
        }
        Data::Mapping(kind, entries) => {
            let entries = entries.parts.iter().map(|(key, value)| (key.clone(), detached(value)));
            Value::mapping(*kind, entries.collect(), &value.origin)
        }
        _ => Value::unknown(Cause::OutOfSight, &value.origin),
    }
}

impl<'t> Organization<'t> {
    /// `maker` is the folder of the root that makes it.
    pub fn runs(&self, maker: &str, modules: &Modules, files: &[usize], repository: &Repository<'t>) -> Vec<Run<'t>> {
        let root_of = |workspace: &Workspace<'_>| {
            let folder = Some(workspace.folder.trim_start_matches('/')).filter(|folder| !folder.is_empty())?;
            paths::folders_above(maker).find_map(|top| modules.by_folder.get(&paths::join_folder(top, folder)))
        };
        let (mut runs, mut users) = (Vec::new(), BTreeMap::<&str, Vec<&Module>>::new());
        for (workspace, root) in self.workspaces.values().filter_map(|it| Some((it, root_of(it)?))) {
            let is_attached = |(address, set): &(&String, &Set<'_>)| {
                set.is_global || workspace.sets.iter().any(|name| name == *address || *name == set.name)
            };
            let mut sets: Vec<_> = self.sets.iter().filter(is_attached).collect();
            sets.iter().for_each(|(address, _)| users.entry(address).or_default().push(root));
            // Of two sets, the one whose name sorts first wins.
            sets.order_by(|(_, a), (_, b)| b.name.cmp(&a.name));
            let of_sets = |priority| sets.iter().filter(move |(_, set)| set.has_priority == priority);
            let of_sets = |priority| of_sets(priority).map(|(_, set)| set.variables.clone());
            let of_files: Option<Vec<_>> =
                workspace.files.iter().map(|end| file_ending(end, files, repository)).collect();
            let Some(of_files) = of_files else { continue };
            let layers = of_sets(false).chain(of_files).chain([workspace.variables.clone()]).chain(of_sets(true));
            let workspace = Some(workspace.name.clone()).filter(|name| !name.is_empty());
            runs.push(Run { folder: root.folder.clone(), layers: layers.collect(), workspace, ..Run::default() });
        }
        for (address, set) in &self.sets {
            runs.extend(set.further_runs(users.get(address.as_str()).map_or(&[], Vec::as_slice), modules));
        }
        runs
    }
}

impl<'t> Set<'t> {
    /// Ranges that none of its workspaces in sight takes are for the roots that cannot do without them.
    fn further_runs(&self, users: &[&Module], modules: &Modules) -> Vec<Run<'t>> {
        let is_spare = |(name, assignment): &(&String, &Assignment<'_>)| {
            matches!(assignment, Assignment::Value(value) if value.holds_range())
                && users.iter().all(|root| !root.declares(name))
        };
        let spare: Vec<_> = self.variables.variables.iter().filter(is_spare).collect();
        let roots = modules.by_folder.values().filter(|root| spare.iter().any(|(name, _)| root.requires(name)));
        let layer = Environment { name: Some(self.name.clone()), ..self.variables.clone() };
        roots.map(|root| Run { folder: root.folder.clone(), layers: vec![layer.clone()], ..Run::default() }).collect()
    }
}

fn file_ending<'t>(end: &str, files: &[usize], repository: &Repository<'t>) -> Option<Environment<'t>> {
    let end = format!("/{}", end.trim_start_matches(['.', '/']));
    let mut fitting = files.iter().filter(|&&file| format!("/{}", repository.path(file)).ends_with(&end));
    let only = fitting.next().filter(|_| fitting.next().is_none())?;
    Some(environments::read(repository, *only, &mut Findings::default()))
}
