//! What a template's resources and modules deploy, and what other expressions see of them.
//!
//! Formats get a resource's body with every key in lower case, since Azure ignores their case. A child has its parent's
//! id under `parent`. A network's subnets and peerings are resources of their own, wherever they are written.

use super::evaluator::{Evaluator, Frame, Scope};
use super::functions::{number, property, truth};
use super::ids;
use super::syntax::{Expression, Resource, Source, Template, Value};
use crate::cloud_values::{Outcome, derived, id_of, plain, reference_of};
use netvet_base::source::{Cause, Key, Place, Type};
use netvet_deploy::cloud::{self, Mode};
use std::rc::Rc;

const NETWORK: &str = "microsoft.network/virtualnetworks";
const CLUSTER: &str = "microsoft.containerservice/managedclusters";
const ROUTE_TABLE: &str = "microsoft.network/routetables";
const SECURITY_GROUP: &str = "microsoft.network/networksecuritygroups";
const CHILDREN: [&str; 4] = ["subnets", "virtualnetworkpeerings", "agentpools", "routes"];
/// Azure's verified modules, with the type of what each makes.
const VERIFIED: [(&str, &str); 2] =
    [("avm/res/network/virtual-network", NETWORK), ("avm/res/container-service/managed-cluster", CLUSTER)];

/// Whether a template of this text declares anything that bears on addresses.
pub fn are_mentioned(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    VERIFIED.iter().any(|(module, type_name)| text.contains(module) || text.contains(type_name))
        || text.contains(ROUTE_TABLE)
}

fn is_wanted(type_name: &str) -> bool {
    let child =
        [NETWORK, CLUSTER, ROUTE_TABLE, SECURITY_GROUP].iter().find_map(|parent| type_name.strip_prefix(parent));
    child
        .is_some_and(|child| child.is_empty() || child.strip_prefix('/').is_some_and(|child| CHILDREN.contains(&child)))
}

/// Deploys all of the scope's template.
pub fn deploy_all(evaluator: &mut Evaluator<'_, '_>, scope: &Scope, place: &Place) -> Outcome<()> {
    let template = evaluator.frames[scope.frame].template.clone();
    template.deployed.iter().try_for_each(|symbol| evaluator.symbol(symbol, scope, place).map(|_| ()))
}

pub fn deploy(evaluator: &mut Evaluator<'_, '_>, resource: &Resource, scope: &Scope) -> Outcome<Value> {
    let Some(repeat) = &resource.repeat else { return instance(evaluator, resource, scope) };
    match evaluator.rounds(repeat, scope) {
        Ok(rounds) => {
            let value =
                |scope| instance(evaluator, resource, scope).unwrap_or_else(|cause| derived(cause, &resource.place));
            Ok(Value::list(resource.place.clone(), rounds.iter().map(value)))
        }
        // What does not depend on the loop is still checked.
        Err(cause) => {
            let bound =
                [&repeat.item, &repeat.index].map(|name| (name.clone(), derived(cause.clone(), &resource.place)));
            instance(evaluator, resource, &Scope { bound: bound.into(), is_uncertain: true, ..scope.clone() })?;
            Err(cause)
        }
    }
}

fn instance(evaluator: &mut Evaluator<'_, '_>, resource: &Resource, scope: &Scope) -> Outcome<Value> {
    let outer = resource.outer.as_ref().map(|outer| evaluator.symbol(outer, scope, &resource.place)).transpose()?;
    let condition = resource.condition.as_ref().map_or(Ok(true), |test| truth(&evaluator.evaluate(test, scope)));
    // Bicep gives a nested resource its parent's condition too.
    let of_outer = outer.as_ref().map_or(Ok(true), |outer| truth(&property(outer, "condition")?));
    let exists = match (condition, of_outer) {
        (Ok(false), _) | (_, Ok(false)) => Some(false),
        (Ok(true), Ok(true)) => Some(true),
        _ => None,
    };
    let scope = Scope { is_uncertain: scope.is_uncertain || exists != Some(true), ..scope.clone() };
    let mut instance =
        Instance { evaluator, resource, scope, is_deployed: exists != Some(false) && !resource.is_existing };
    let mut value = match &resource.source {
        Source::Type(type_name) => instance.resource(type_name, outer),
        Source::Module(source) => instance.module(source)?,
        Source::Inline(template) => instance.inline(template)?,
    };
    let place = &resource.place;
    value.set(&["condition"], exists.map_or_else(|| derived(Cause::RunTime, place), |exists| plain(exists, place)));
    value.mark_partial(Cause::RunTime.at(place.clone()));
    Ok(value)
}

struct Instance<'i, 'e, 't> {
    evaluator: &'i mut Evaluator<'e, 't>,
    resource: &'i Resource,
    scope: Scope,
    is_deployed: bool,
}

impl Instance<'_, '_, '_> {
    fn evaluate(&mut self, expression: Option<&Expression>) -> Value {
        expression.map(|expression| self.evaluator.evaluate(expression, &self.scope)).unwrap_or_default()
    }

    fn get(&mut self, key: &str) -> Value {
        self.evaluate(self.resource.body.get(key))
    }

    fn map<const N: usize>(&self, entries: [(&str, Value); N]) -> Value {
        Value::map(self.resource.place.clone(), entries)
    }

    /// Tells it from all others, where its name or group cannot.
    fn unique(&self) -> String {
        let round =
            self.scope.bound.last().map_or(String::new(), |(_, index)| format!("-{}", number(index).unwrap_or(0)));
        format!("{}#{}{round}", self.scope.within.replace(' ', "-"), self.scope.frame)
    }

    fn group(&mut self) -> String {
        let (scope, named) = (self.get("scope"), self.get("resourceGroup"));
        let group = if named.is_set() {
            let names: Vec<Value> = [self.get("subscriptionId"), named].into_iter().filter(Value::is_set).collect();
            ids::group_of(&names).ok()
        } else if !scope.is_set() {
            Some(self.evaluator.frames[self.scope.frame].group.clone())
        } else if scope.type_of() == Type::Map {
            ids::group_of(&[scope.key("name")]).ok()
        } else {
            reference_of(&scope).and_then(|scope| Some(scope.address.strip_prefix("resourceGroup/")?.into()))
        };
        group.unwrap_or_else(|| self.unique() + "/")
    }

    fn address(&mut self, type_name: &str, name: &Value, parent: &Value) -> String {
        let address = ids::segment(name).ok().and_then(|name| match parent.is_set() {
            true => Some(format!("{}/{}/{name}", ids::address_of(&parent.key("id"))?, type_name.rsplit('/').next()?)),
            false => ids::address(&self.group(), type_name, &name).ok(),
        });
        address.unwrap_or_else(|| self.unique())
    }

    fn resource(&mut self, type_name: &str, outer: Option<Value>) -> Value {
        let (name, place) = (self.get("name"), &self.resource.place);
        if !is_wanted(type_name) {
            return self.map([("name", name)]);
        }
        let parent = outer.unwrap_or_else(|| self.get("parent"));
        let address = self.address(type_name, &name, &parent);
        let mut value = self.map([("name", name), ("id", id_of(&address, place))]);
        if !self.is_deployed {
            return value;
        }
        let properties = lower_case(&self.get("properties"));
        let mut body = self.map([("name", value.key("name")), ("properties", properties.clone())]);
        if type_name.matches('/').count() > 1 {
            let above = ids::address_of(&parent.key("id")).or_else(|| Some(address.rsplitn(3, '/').nth(2)?.into()));
            body.set(
                &["parent"],
                above.map_or_else(|| derived(Cause::NotModelled, place), |above| id_of(&above, place)),
            );
        }
        // With no properties it says nothing, and must not count as checked.
        if self.resource.body.get("properties").is_some() {
            self.add(Mode::Managed, type_name, &address, body, place);
        }
        // Azure adds to what is written, so any other property is unknown.
        let mut seen = properties.clone();
        if type_name == NETWORK && properties.type_of() == Type::Map {
            self.children(&address, "virtualnetworkpeerings", &properties.key("virtualnetworkpeerings"), Mode::Managed);
            let subnets = self.children(&address, "subnets", &properties.key("subnets"), Mode::Managed);
            seen.set(&["subnets"], subnets);
        }
        seen.mark_partial(Cause::RunTime.at(place.clone()));
        value.set(&["properties"], seen);
        value
    }

    /// Adds the children that a network lists, and returns the list with their ids. A module's have no `properties`.
    fn children(&mut self, network: &str, kind: &str, list: &Value, mode: Mode) -> Value {
        if list.type_of() != Type::List {
            return derived(Cause::RunTime, &self.resource.place);
        }
        let mut children = list.items();
        for (position, child) in children.iter_mut().enumerate().filter(|(_, child)| child.type_of() == Type::Map) {
            let (name, place) = (child.key("name"), child.place());
            let segment = ids::segment(&name).unwrap_or_else(|_| position.to_string());
            let address = format!("{network}/{kind}/{segment}");
            let properties = if mode == Mode::Module { child.clone() } else { child.key("properties") };
            let body = Value::map(
                place.clone(),
                [("name", name), ("parent", id_of(network, &place)), ("properties", properties)],
            );
            self.add(Mode::Managed, &format!("{NETWORK}/{kind}"), &address, body, &place);
            child.set(&["id"], id_of(&address, &place));
        }
        Value::list(list.place(), children)
    }

    fn add(&mut self, mode: Mode, type_name: &str, address: &str, properties: Value, place: &Place) {
        self.evaluator.resources.push(cloud::Resource {
            mode,
            type_name: type_name.into(),
            address: address.into(),
            scope: String::new(),
            properties,
            is_uncertain: self.scope.is_uncertain,
            place: place.clone(),
        });
    }

    fn module(&mut self, source: &str) -> Outcome<Value> {
        let name = self.get("name");
        if !self.is_deployed {
            return Ok(self.map([("name", name)]));
        }
        let arguments = Some(self.get("params")).filter(Value::is_present).unwrap_or_else(|| self.map([]));
        let published = source.rsplit_once(':').map_or("", |(name, _version)| name);
        let is_public = |module| {
            let registry = published.strip_suffix(module);
            matches!(registry, Some("br/public:" | "br:mcr.microsoft.com/bicep/"))
        };
        let outputs = match VERIFIED.iter().find(|(module, _)| is_public(*module)) {
            Some((module, type_name)) => self.verified(module, type_name, &lower_case(&arguments)),
            None if !published.is_empty() => Value::default(),
            None => {
                let (file, template) = self.evaluator.template_at(source, &self.scope)?;
                self.call(template, file, arguments)?
            }
        };
        Ok(self.map([("name", name), ("outputs", outputs)]))
    }

    fn inline(&mut self, template: &Rc<Template>) -> Outcome<Value> {
        if self.is_deployed {
            let given = self.evaluate(self.resource.body.get("properties").and_then(|body| body.get("parameters")));
            let arguments = if given.is_present() { values_of(&given) } else { self.map([]) };
            self.call(template.clone(), self.evaluator.frames[self.scope.frame].file, arguments)?;
        }
        Ok(self.map([]))
    }

    /// Deploys a module, and returns its outputs.
    fn call(&mut self, template: Rc<Template>, file: usize, arguments: Value) -> Outcome<Value> {
        let (group, is_uncertain, place) = (self.group(), self.scope.is_uncertain, &self.resource.place);
        let frame =
            Frame { template: template.clone(), file, arguments, group, is_uncertain, values: Default::default() };
        let scope = self.evaluator.enter(frame);
        deploy_all(self.evaluator, &scope, place)?;
        let outputs =
            template.outputs.iter().map(|(name, value)| (name.as_str(), self.evaluator.evaluate(value, &scope)));
        Ok(Value::map(place.clone(), outputs))
    }

    fn verified(&mut self, module: &str, type_name: &str, arguments: &Value) -> Value {
        let (name, place) = (arguments.key("name"), &self.resource.place);
        let address = self.address(type_name, &name, &Value::default());
        self.add(
            Mode::Module,
            module,
            &address,
            self.map([("name", name.clone()), ("properties", arguments.clone())]),
            place,
        );
        let mut outputs = self.map([("name", name), ("resourceId", id_of(&address, place))]);
        if type_name == NETWORK {
            self.children(&address, "virtualnetworkpeerings", &arguments.key("peerings"), Mode::Module);
            let subnets = self.children(&address, "subnets", &arguments.key("subnets"), Mode::Module).items();
            let id = |subnet: &Value| Some(subnet.key("id")).filter(Value::is_set).unwrap_or_else(|| subnet.clone());
            outputs.set(&["subnetResourceIds"], Value::list(place.clone(), subnets.iter().map(id)));
        }
        outputs.mark_partial(Cause::RunTime.at(place.clone()));
        outputs
    }
}

/// JSON gives each argument as `{"value": …}`, or as a reference to a secret.
pub fn values_of(parameters: &Value) -> Value {
    if parameters.type_of() != Type::Map {
        return parameters.clone();
    }
    let value = |given: &Value| match property(given, "value") {
        Ok(value) if value.is_present() => value,
        Ok(_) => derived(Cause::Secret, &given.place()),
        Err(cause) => derived(cause, &given.place()),
    };
    Value::map(parameters.place(), parameters.entries().into_iter().map(|(name, given)| (name, value(&given))))
}

fn lower_case(value: &Value) -> Value {
    let mut lowered = value.clone();
    match value.type_of() {
        Type::List => lowered.items_mut().iter_mut().for_each(|item| *item = lower_case(item)),
        Type::Map => {
            for (key, part) in lowered.entries_mut() {
                (*key, *part) = (Key::from(key.to_ascii_lowercase().as_str()), lower_case(part));
            }
        }
        _ => {}
    }
    lowered
}
