//! What formats read: an item for each instance of a resource, a data source or a registry module.

use super::evaluator::{Evaluator, Scope};
use super::hcl::Block;
use super::modules::{self, Module, nested_name};
use super::scalars::used_at;
use super::value::{Data, Outcome, Text, Value};
use super::{helm, manifests, registry, wanted};
use hcl_edit::expr::{Expression, ObjectKey};
use netvet_base::net::grammar;
use netvet_base::source::{Cause, Place};
use netvet_base::{limits, paths};
use netvet_deploy::cloud::{Meaning, Mode, RELEASES, Resource};
use netvet_deploy::rules::UNCHECKED_VALUE;
use netvet_deploy::{Body, Deployment, Item};

pub const TOOL: &str = "Terraform";

/// Arguments and blocks that say nothing of addresses.
const LEFT_OUT: [&str; 13] = [
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "providers",
    "provisioner",
    "source",
    "tags",
    "timeouts",
    "user_data",
    "version",
];

impl<'t> Evaluator<'_, 't> {
    /// Adds the items of a module and of all that it calls. `scope` names the deployment.
    pub fn add_module(&mut self, frame: usize, scope: &str, items: &mut Vec<Item<'t>>) -> Outcome<()> {
        let module = self.frames[frame].module;
        for name in &module.order {
            self.spend(1)?;
            let block = &module.blocks[name];
            if modules::bears_on_addresses(block) || wanted::is_attendant(block) || self.calls_wanted(module, block) {
                for id in self.each_instance(frame, name)? {
                    self.add_instance(id, scope, items)?;
                }
            }
        }
        Ok(())
    }

    pub fn add_instance(&mut self, id: usize, scope: &str, items: &mut Vec<Item<'t>>) -> Outcome<()> {
        let instance = self.instances[id].clone();
        if let Some(callee) = instance.callee {
            return self.add_module(callee, scope, items);
        }
        // A registry module's defaults would be taken for what is out of sight.
        if instance.inputs.as_ref().is_some_and(|inputs| inputs.is_partial) {
            let message = "some of this module's inputs are out of sight, so it was not checked".into();
            self.resolution.findings.add(&UNCHECKED_VALUE, &instance.block.place, message);
        } else if manifests::TYPES.contains(&instance.block.label(0)) {
            let resource = self.resource(id, scope)?;
            items.extend(manifests::objects(self.repository, &resource, self.resolution).into_iter().map(Item::from));
        } else if instance.block.label(0) == "helm_release" {
            items.push(helm::release_or_resource(self.repository, self.release(id, scope)?));
        } else if modules::is_wanted(&instance.block) || wanted::is_attendant(&instance.block) {
            items.push(Item::new(Body::Resource(self.resource(id, scope)?)));
        }
        if wanted::sets_machines_up(&instance.block) {
            self.note_actions(id);
        }
        Ok(())
    }

    /// A root may hand its pod and service ranges to an installer in ways that are not followed. If the variables that
    /// are named for them overlap, they are read as an unknown module's arguments would be.
    pub fn add_named_ranges(&mut self, scope: &str, items: &mut Vec<Item<'t>>) {
        let module = self.frames[0].module;
        let mut only = |meaning| {
            let names = module.blocks.keys().filter_map(|name| name.strip_prefix("var."));
            let [name] = names.filter(|name| Meaning::of(name) == Some(meaning)).collect::<Vec<_>>()[..] else {
                return None;
            };
            let value = self.variable(0, name).ok()?;
            let range = grammar::range(value.str()).ok().filter(|range| range.cidr.prefix() > 0)?;
            Some((range.cidr, (name, self.exported(&value))))
        };
        if let Some(((pods, first), (services, second))) = only(Meaning::Pods).zip(only(Meaning::Services))
            && pods.overlaps(services)
        {
            let place = first.1.place();
            items.push(Item::new(Body::Resource(Resource {
                mode: Mode::UnknownModule,
                type_name: String::new(),
                address: "var".into(),
                scope: scope.into(),
                properties: Text::map(place.clone(), [first, second]),
                is_uncertain: false,
                place,
            })));
        }
    }

    /// Adds the networks of the states that were read, as far as `add_module` has followed them.
    pub fn add_borrowed(&mut self, scope: &str, items: &mut Vec<Item<'t>>) -> Outcome<()> {
        let (mut waiting, mut taken) = (Vec::new(), 0);
        loop {
            // One state may read another.
            waiting.extend(self.states[taken..].iter().filter_map(|&(_, call)| self.instances[call].callee));
            taken = self.states.len();
            let Some(frame) = waiting.pop() else { return Ok(()) };
            let module = self.frames[frame].module;
            for name in &module.order {
                self.spend(1)?;
                let block = &module.blocks[name];
                if !wanted::is_of_network(block) && !self.calls_wanted(module, block) {
                    continue;
                }
                for id in self.each_instance(frame, name)? {
                    if let Some(callee) = self.instances[id].callee {
                        waiting.push(callee);
                    } else if wanted::is_of_network(block) {
                        let mut item = Item::new(Body::Resource(self.resource(id, scope)?));
                        item.placement.is_borrowed = true;
                        items.push(item);
                    }
                }
            }
        }
    }

    fn calls_wanted(&self, caller: &Module, block: &Block) -> bool {
        let callee = modules::local_source(block).map(|source| paths::join_folder(&caller.folder, source));
        callee.is_some_and(|folder| self.modules.wanted.contains(&folder))
    }

    pub fn each_instance(&mut self, frame: usize, name: &str) -> Outcome<Vec<usize>> {
        let all = self.instances_of(frame, name)?;
        let pairs = all.least.as_deref().unwrap_or(&all).pairs().unwrap_or_default();
        let each: Vec<Value> = pairs.into_iter().map(|(_, one)| one).chain([all]).collect();
        Ok(each.iter().filter_map(|one| if let Data::Instance(id) = one.data { Some(id) } else { None }).collect())
    }

    /// Hands a deployment over, with what its machines make.
    pub fn finish(&mut self, mut deployment: Deployment<'t>) {
        self.set_machines_up(&mut deployment);
        self.resolution.deployments.push(deployment);
    }

    /// Dashboards and alerts make for costly values. They get a share of the steps, past which only they are unknown.
    fn release(&mut self, id: usize, scope: &str) -> Outcome<Resource<'t>> {
        let whole = self.budget;
        self.budget = whole.share(limits::TERRAFORM_STEPS_A_RELEASE);
        self.is_beside_the_point = !self.holds_addresses(&self.instances[id].block.place);
        let outcome = self.resource(id, scope);
        self.is_beside_the_point = false;
        let spent = std::mem::replace(&mut self.budget, whole).spent();
        self.spend(spent)?;
        outcome.or_else(|_| self.resource(id, scope))
    }

    fn resource(&mut self, id: usize, scope: &str) -> Outcome<Resource<'t>> {
        let instance = self.instances[id].clone();
        let block = &instance.block;
        let (mode, type_name) = match block.kind.as_str() {
            "module" => (
                if wanted::is_telling_call(block) { Mode::UnknownModule } else { Mode::Module },
                registry::normalise(block.literal("source").unwrap_or("")),
            ),
            "data" => (Mode::LookedUp, block.label(0).into()),
            _ => (Mode::Managed, block.label(0).into()),
        };
        let mut properties = match &instance.inputs {
            Some(inputs) => {
                inputs.known.values().try_for_each(|value| self.spend_on(value))?;
                let entries = inputs.known.iter().map(|(name, value)| (name.as_str(), self.exported(value)));
                Text::map(block.place.clone(), entries)
            }
            None => self.values_of(id, true)?,
        };
        if let Some(version) = registry::version(block).filter(|_| mode == Mode::Module) {
            properties.set(&[RELEASES], Text::computed(version, block.place.clone()));
        }
        Ok(Resource {
            mode,
            type_name,
            address: instance.address.to_string(),
            scope: scope.into(),
            properties,
            is_uncertain: instance.scope.is_uncertain,
            place: block.place.clone(),
        })
    }

    fn values_of(&mut self, id: usize, is_top: bool) -> Outcome<Text> {
        let block = self.instances[id].block.clone();
        let is_unknown_module = wanted::is_telling_call(&block);
        let is_read = |name: &str| match name {
            _ if is_unknown_module => Meaning::of(name).is_some(),
            "version" if block.kind != "module" => true,
            // Other roots find a VPC by its tag.
            "tags" if block.label(0) == "aws_vpc" => true,
            _ => !is_top || !LEFT_OUT.contains(&name),
        };
        let mut entries: Vec<(&str, Text)> = Vec::new();
        for name in block.arguments.iter().map(|argument| argument.name.as_str()).filter(|name| is_read(name)) {
            if let Some(value) = self.argument_of(id, name) {
                self.spend_on(&value)?;
                let outline = if matches!(value.data, Data::Unknown(_)) { self.outline(id, name) } else { None };
                entries.push((name, outline.unwrap_or_else(|| self.exported(&value))));
            }
        }
        for name in block.blocks.iter().map(|block| nested_name(block)).filter(|name| is_read(name)) {
            if entries.iter().all(|(known, _)| *known != name)
                && let Some(blocks) = self.blocks_of(id, name)
            {
                entries.push((name, self.exported_blocks(&blocks)?));
            }
        }
        Ok(Text::map(block.place.clone(), entries))
    }

    /// An object with an unknown key is unknown as a whole, but what is written under its keys is still worth reading.
    fn outline(&mut self, id: usize, name: &str) -> Option<Text> {
        let instance = self.instances[id].clone();
        let argument = instance.block.argument(name)?;
        let Expression::Object(object) = &argument.expression else { return None };
        let scope = Scope { at: argument.place.clone(), ..instance.scope.clone() };
        let mut entries = Vec::new();
        for (position, (key, value)) in object.iter().enumerate() {
            let key = match key {
                ObjectKey::Ident(name) => Ok(name.as_str().into()),
                ObjectKey::Expression(key) => self.evaluate(key, &scope).ok()?.to_text().map(|key| key.str().into()),
            };
            let value = self.evaluate(value.expr(), &scope).ok()?;
            self.spend_on(&value).ok()?;
            entries.push((key.unwrap_or_else(|_| format!("${{key {position}}}")), self.exported(&value)));
        }
        Some(Text::map(argument.place.clone(), entries.iter().map(|(key, value)| (key.as_str(), value.clone()))))
    }

    fn exported_blocks(&mut self, blocks: &Value) -> Outcome<Text> {
        let Ok(instances) = blocks.items() else { return Ok(self.exported(blocks)) };
        let mut items = Vec::new();
        for instance in instances {
            if let Data::Instance(id) = instance.data {
                items.push(self.values_of(id, false)?);
            }
        }
        Ok(if items.is_empty() { Text::default() } else { Text::list(blocks.origin.clone(), items) })
    }

    /// Null is absent, as it is to a provider.
    fn exported(&self, value: &Value) -> Text {
        let origin = value.origin.clone();
        let exported = match &value.data {
            Data::Null => return Text::default(),
            Data::String(text) | Data::Sketch(text) => text.clone(),
            Data::Bool(flag) => Text::computed_plain(&flag.to_string(), origin),
            Data::Number(number) => Text::computed_plain(&number.to_string(), origin),
            Data::Instance(id) => {
                return self.exported(&value.with(Data::Reference(self.instances[*id].reference().into())));
            }
            // What is unknown has no literal, so it stands where it is used.
            Data::Reference(target) => {
                return Text::opaque(value.cause(), &target.spelling(), value.used_at.clone().unwrap_or(origin));
            }
            Data::Unknown(_) => {
                let unknown = self.unknown(value.cause(), value.used_at.as_ref().unwrap_or(&origin));
                let Some(Ok(first)) = value.least.as_ref().map(|least| least.items()) else { return unknown };
                Text::list(origin, first.iter().map(|item| self.exported(item)).chain([unknown]))
            }
            Data::Sequence(_, items) => Text::list(origin, items.parts.iter().map(|item| self.exported(item))),
            Data::Mapping(_, entries) => {
                Text::map(origin, entries.parts.iter().map(|(key, value)| (key.str(), self.exported(value))))
            }
        };
        used_at(exported, value.used_at.as_ref())
    }

    /// Messages quote the expression.
    fn unknown(&self, cause: Cause, place: &Place) -> Text {
        let file = (!place.is_nowhere()).then_some(place.object.file);
        let written = file.and_then(|file| self.repository.file(file).text.get(place.span.clone()));
        Text::opaque(cause, written.filter(|text| !text.is_empty() && text.len() < 100).unwrap_or("…"), place.clone())
    }
}
