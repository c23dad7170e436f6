//! Bicep and ARM's JSON: a deployment for each template that no other calls, and each of its parameter files.
//!
//! Both parse into one `syntax`, which one evaluator works out.

mod bicep;
mod evaluator;
mod expressions;
mod functions;
mod ids;
mod json;
mod networks;
mod resources;
mod scanner;
mod syntax;

use crate::cloud_values::{derived, report_limit};
use crate::parameter_files;
use evaluator::{Evaluator, Frame, Scope};
use netvet_base::budget::Budget;
use netvet_base::finding::{Component, Findings, Severity};
use netvet_base::limits::{self, Exceeded};
use netvet_base::paths;
use netvet_base::source::{Cause, Object, Place};
use netvet_deploy::rules::{RANGE_FUNCTION_FAILS, SYNTAX_ERROR};
use netvet_deploy::{Body, Deployment, Item, Repository, Resolution, cloud};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use syntax::{Declaration, Expression, Template, Value};

/// The ends of the two `$schema`s, for a deployment of any scope.
const TEMPLATE_SCHEMA: &str = "eploymentTemplate.json";
const PARAMETERS_SCHEMA: &str = "eploymentParameters.json";

/// What the tool is called, if the file is one of its templates or parameter files.
pub fn tool_of(repository: &Repository<'_>, file: usize) -> Option<&'static str> {
    let text = &repository.file(file).text;
    let is_json = || text.len() <= limits::SEARCHED_BYTES && text.trim_start().starts_with(['{', '/']);
    if paths::is_bicep(repository.name(file)) {
        Some("Bicep")
    } else {
        (is_json()
            && text.contains("\"$schema\"")
            && (text.contains(TEMPLATE_SCHEMA) || text.contains(PARAMETERS_SCHEMA)))
        .then_some("ARM")
    }
}

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let files: Vec<usize> = repository.searchable().filter(|&file| tool_of(repository, file).is_some()).collect();
    let mut sources = Sources::default();
    let is_wanted = files.iter().any(|&file| resources::are_mentioned(&repository.file(file).text));
    for file in files {
        resolution.claim(file);
        if is_wanted && !is_compiled(repository, file) {
            sources.add(repository, file, &mut resolution.findings);
        }
    }
    let mut budget = Budget::new(limits::CLOUD_TEMPLATE_STEPS);
    for (root, parameters) in sources.roots(repository) {
        let share = budget.share(limits::CLOUD_TEMPLATE_STEPS_A_ROOT);
        budget.spend(repository.attempt(root, || Ok(sources.deploy(repository, root, parameters, share, resolution)))?);
    }
    Ok(())
}

/// Its source lies beside it, and is what the user edits.
fn is_compiled(repository: &Repository<'_>, file: usize) -> bool {
    let stem = repository.path(file).strip_suffix(".json");
    stem.is_some_and(|stem| {
        ["bicep", "bicepparam"].iter().any(|end| repository.find(&format!("{stem}.{end}")).is_some())
    })
}

#[derive(Default)]
struct Sources {
    /// With the `.bicepparam` files.
    templates: BTreeMap<usize, Rc<Template>>,
    /// The `parameters` of each parameter file in JSON.
    parameters: BTreeMap<usize, Expression>,
    /// Parameter files that do not parse.
    broken: Vec<usize>,
}

impl Sources {
    fn add(&mut self, repository: &Repository<'_>, file: usize, findings: &mut Findings) {
        let (text, name) = (&repository.file(file).text, repository.name(file));
        let parsed = if paths::is_bicep(name) {
            bicep::parse(text, file).map(Some)
        } else {
            json::parse(text, file).map(|root| {
                let schema = root.get("$schema").map_or("", Expression::str);
                if schema.contains(PARAMETERS_SCHEMA) {
                    self.parameters.extend(root.get("parameters").map(|parameters| (file, parameters.clone())));
                }
                schema.contains(TEMPLATE_SCHEMA).then(|| json::template(&root))
            })
        };
        match parsed {
            Ok(template) => self.templates.extend(template.map(|template| (file, Rc::new(template)))),
            Err(error) => {
                let is_parameters = name.ends_with(".bicepparam") || text.contains(PARAMETERS_SCHEMA);
                if is_parameters {
                    self.broken.push(file);
                }
                let is_filled_in_later = text.contains("{{") || text.contains("{%") || text.contains("#{");
                if (is_parameters || resources::are_mentioned(text)) && !is_filled_in_later {
                    report_unparsed(file, &error, findings);
                }
            }
        }
    }

    /// Each template to deploy, with the file of its parameters.
    fn roots(&self, repository: &Repository<'_>) -> Vec<(usize, Option<usize>)> {
        let find = |file, path: &str| repository.find(&paths::join(repository.folder(file), path));
        let mut taken: BTreeSet<usize> = BTreeSet::new();
        let mut roots = Vec::new();
        for (&file, template) in &self.templates {
            taken.extend(template.modules().filter_map(|path| find(file, path)));
            roots.extend(template.using.as_ref().and_then(|path| find(file, path)).map(|root| (root, Some(file))));
        }
        let is_template = |file: &usize| !repository.name(*file).ends_with(".bicepparam");
        let uncalled: Vec<usize> =
            self.templates.keys().copied().filter(|file| is_template(file) && !taken.contains(file)).collect();
        for (&file, parameters) in &self.parameters {
            let fits = |root: &&usize| parameters.entries().all(|(name, _)| self.templates[root].has_parameter(name));
            let fitting: Vec<usize> = uncalled.iter().filter(fits).copied().collect();
            roots.extend(parameter_files::template_of(repository, file, &fitting).map(|root| (root, Some(file))));
        }
        for &file in &self.broken {
            let text = &repository.file(file).text;
            let using = text.lines().find_map(|line| line.strip_prefix("using '")?.split('\'').next());
            let root = using
                .map_or_else(|| parameter_files::template_of(repository, file, &uncalled), |path| find(file, path));
            roots.extend(root.map(|root| (root, Some(file))));
        }
        roots.retain(|(root, _)| self.templates.contains_key(root));
        let given: BTreeSet<usize> = roots.iter().map(|&(root, _)| root).collect();
        roots.extend(uncalled.into_iter().filter(|root| !given.contains(root)).map(|root| (root, None)));
        roots
    }

    /// Returns the steps that it took.
    fn deploy<'t>(
        &self,
        repository: &Repository<'t>,
        root: usize,
        parameters: Option<usize>,
        budget: Budget,
        resolution: &mut Resolution<'t>,
    ) -> usize {
        let (frames, resources, failures) = Default::default();
        let (templates, deploy) = (&self.templates, resources::deploy);
        let mut evaluator = Evaluator { repository, templates, deploy, frames, resources, failures, budget, depth: 0 };
        let place = place_in(root, 0);
        let scope = evaluator.enter(frame(self.templates[&root].clone(), root, &place));
        if let Some(file) = parameters {
            evaluator.frames[scope.frame].arguments = self.arguments(&mut evaluator, file, &scope);
        }
        let outcome = resources::deploy_all(&mut evaluator, &scope, &place);
        // Part of a network proves nothing about the whole.
        if outcome.is_err() || evaluator.budget.is_exhausted() {
            report_limit(&mut resolution.findings, &place, "this template takes too many steps or levels to work out");
            return limits::CLOUD_TEMPLATE_STEPS_A_ROOT;
        }
        for (place, why) in evaluator.failures {
            resolution.findings.add(&RANGE_FUNCTION_FAILS, &place, why).rejected_by(Some(Component::Azure));
        }
        let scope = format!("{}:{}", repository.path(root), parameters.map_or("", |file| repository.path(file)));
        let item = |resource| Item::new(Body::Resource(cloud::Resource { scope: scope.clone(), ..resource }));
        let items: Vec<Item<'t>> = distinct(evaluator.resources).into_iter().map(item).collect();
        if !items.is_empty() {
            let target = parameters.and_then(|file| parameter_files::environment(repository, file));
            let tool = tool_of(repository, root).unwrap_or("ARM");
            resolution.deployments.push(Deployment { target, ..Deployment::new(tool, root, items) });
        }
        evaluator.budget.spent()
    }

    /// What a parameter file gives.
    fn arguments(&self, evaluator: &mut Evaluator<'_, '_>, file: usize, root: &Scope) -> Value {
        let place = place_in(file, 0);
        if let Some(parameters) = self.parameters.get(&file) {
            return resources::values_of(&evaluator.evaluate(parameters, root));
        }
        let Some(template) = self.templates.get(&file) else {
            return derived(Cause::Template, &place);
        };
        let scope = evaluator.enter(frame(template.clone(), file, &place));
        let names = template.symbols.iter().filter(|(_, declared)| matches!(declared, Declaration::Parameter(_)));
        let values = names.filter_map(|(name, _)| Some((name.as_str(), evaluator.symbol(name, &scope, &place).ok()?)));
        let mut arguments = Value::map(place.clone(), values);
        if template.extends {
            arguments.mark_partial(Cause::NotModelled.at(place));
        }
        arguments
    }
}

fn frame(template: Rc<Template>, file: usize, place: &Place) -> Frame {
    let arguments = Value::map::<&str>(place.clone(), []);
    Frame { template, file, arguments, group: String::new(), is_uncertain: false, values: HashMap::new() }
}

fn place_in(file: usize, at: usize) -> Place {
    Place::in_text(Rc::new(Object { file, ..Object::default() }), at..at)
}

/// A template may deploy one resource twice, the second time to change a part of it, so the first counts. Where an
/// unknown condition chooses between the two, both stay, and neither is certain.
fn distinct(all: Vec<cloud::Resource<'static>>) -> Vec<cloud::Resource<'static>> {
    let (mut kept, mut positions) = (Vec::<cloud::Resource<'static>>::new(), HashMap::new());
    for resource in all {
        let position = *positions.entry(resource.address.clone()).or_insert(kept.len());
        match kept.get_mut(position) {
            None => kept.push(resource),
            Some(first) if first.is_uncertain => kept.push(cloud::Resource { is_uncertain: true, ..resource }),
            Some(_) => {}
        }
    }
    kept
}

/// The language grows, so text that netvet cannot parse may still compile.
fn report_unparsed(file: usize, error: &scanner::Error, findings: &mut Findings) {
    let place = place_in(file, error.at);
    match &error.expected {
        Some(expected) => {
            let message = format!("{expected} is expected here, so the file was not checked");
            findings.add(&SYNTAX_ERROR, &place, message).severity(Severity::Warning);
        }
        None => report_limit(findings, &place, "this file has more than 64 levels or operators in a row"),
    }
}
