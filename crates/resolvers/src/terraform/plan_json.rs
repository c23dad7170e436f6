//! What `terraform show -json` prints of a plan, as the items that its configuration would give.

use super::documents::TOOL;
use super::plan_links::{Links, Planned};
use super::{plan_changes, wanted};
use netvet_base::source::{Cause, Purpose, Type, Value};
use netvet_deploy::cloud::{Mode, Resource};
use netvet_deploy::{Deployment, Repository, Resolution};
use std::collections::HashMap;

/// `format_version` is a plan's first key, or its fifth if the keys were sorted.
pub fn is_plan(repository: &Repository<'_>, file: usize) -> bool {
    let text = repository.file(file).text.trim_start();
    let first_key = text.strip_prefix('{').and_then(|rest| rest.trim_start().split('"').nth(1));
    // A state cannot tell what the user set from what a provider echoes, so it serves only as a base.
    let is_state = || repository.file(file).purpose == Purpose::Base && text.contains("\"root_module\"");
    matches!(first_key, Some("format_version" | "terraform_version" | "applyable" | "checks" | "configuration"))
        && (text.contains("\"planned_values\"") || is_state())
        && !repository.file(file).is_from_api_server()
}

pub fn resolve<'t>(repository: &Repository<'t>, file: usize, resolution: &mut Resolution<'t>) {
    let [document] = repository.documents(file) else { return };
    let plan = &document.value;
    let changes = plan.key("resource_changes").items();
    let changes: HashMap<&str, Value<'t>> =
        changes.iter().map(|one| (one.str_at("address"), one.key("change"))).collect();
    plan_changes::report_replacements(plan, &mut resolution.findings);
    let links = Links::of(plan);
    let mut items = Vec::new();
    for planned in links.resources.iter().filter(|planned| wanted::is_type(planned.resource.str_at("type"))) {
        let resource = &planned.resource;
        let change = changes.get(resource.str_at("address")).cloned().unwrap_or_default();
        let reading = Reading { links: &links, planned, is_new: !change.key("before").is_set() };
        let properties = reading.block(&resource.key("values"), &change.key("after_unknown"), &planned.expressions);
        let resource = Resource {
            mode: if resource.str_at("mode") == "data" { Mode::LookedUp } else { Mode::Managed },
            type_name: resource.str_at("type").into(),
            address: resource.str_at("address").into(),
            scope: repository.path(file).into(),
            properties,
            is_uncertain: false,
            place: resource.key("address").place(),
        };
        items.push(super::helm::release_or_resource(repository, resource));
    }
    resolution.claim(file);
    resolution.deployments.push(Deployment::new(TOOL, file, items));
}

struct Reading<'r, 't> {
    links: &'r Links<'t>,
    planned: &'r Planned<'t>,
    /// It is yet to be created, so the provider has filled nothing in.
    is_new: bool,
}

impl<'t> Reading<'_, 't> {
    /// Only what the user set: a provider echoes one setting in others, which would then seem to clash with it.
    fn block(&self, values: &Value<'t>, unknown: &Value<'t>, expressions: &Value<'t>) -> Value<'t> {
        let place = if values.is_present() { values.place() } else { unknown.place() };
        let mut entries = Vec::new();
        let only_unknown = unknown.entries().into_iter().filter(|(key, _)| !values.key(key).is_present());
        for (key, _) in values.entries().into_iter().chain(only_unknown) {
            let (value, expression) = (values.key(&key), expressions.key(&key));
            let is_blocks = value.items().first().is_some_and(|item| item.type_of() == Type::Map);
            let is_set = expression.is_present() || !expressions.is_present();
            let entry = match (is_blocks, is_set) {
                // The configuration does not show dynamic blocks.
                (true, false) if !self.is_new => Value::opaque(Cause::OutOfSight, "…", value.place()),
                (true, _) => self.blocks(&value, &unknown.key(&key), &expression),
                (false, true) => self.argument(&key, &value, &unknown.key(&key), &expression),
                (false, false) => continue,
            };
            entries.push((key, entry));
        }
        Value::map(place, entries)
    }

    fn blocks(&self, values: &Value<'t>, unknown: &Value<'t>, expressions: &Value<'t>) -> Value<'t> {
        // Terraform reorders sets of blocks, so only a lone block is surely its expression's.
        let (blocks, unknown) = (values.items(), unknown.items());
        let expressions = expressions.items().pop().filter(|_| blocks.len() == 1).unwrap_or_default();
        let block = |(index, block)| self.block(block, &unknown.get(index).cloned().unwrap_or_default(), &expressions);
        Value::list(values.place(), blocks.iter().enumerate().map(block))
    }

    fn argument(&self, key: &str, value: &Value<'t>, unknown: &Value<'t>, expression: &Value<'t>) -> Value<'t> {
        if unknown.is_on() || unknown.items().iter().any(Value::is_on) {
            let place = unknown.place();
            let linked = self.links.of_unknown(self.planned, key, expression, &place);
            return linked.unwrap_or_else(|| Value::opaque(Cause::RunTime, "(known after apply)", place));
        }
        let is_empty = value.type_of() == Type::List && value.items().is_empty();
        if !value.is_set() || is_empty {
            return Value::default();
        }
        value.with_scalars(&mut |scalar| self.links.of_id(key, scalar)).unwrap_or_else(|| value.clone())
    }
}
