//! Resources, data sources, module calls and nested blocks, as `count`, `for_each` and `dynamic` multiply them.

use super::evaluator::{Evaluator, Frame, Instance, Scope, Slot};
use super::hcl::Block;
use super::modules::{local_source, nested_name};
use super::registry;
use super::value::{Data, Fault, Mapping, Outcome, Sequence, Value};
use netvet_base::limits;
use netvet_base::paths;
use netvet_base::source::{Cause, Step, key_step};
use std::rc::Rc;

const TOO_MANY: &str = "a block has more than 10,000 instances";

impl Evaluator<'_, '_> {
    /// A block's one instance, or a list or a map of them. If their number is unknown, one uncertain instance.
    pub fn instances_of(&mut self, frame: usize, name: &str) -> Outcome {
        let block = self.frames[frame].module.blocks.get(name).ok_or(Fault::OUT_OF_SIGHT)?;
        let scope = self.scope(frame, &block.place);
        Ok(self.once(Slot::Frame(frame), name, &scope, &mut |this| {
            let address = format!("{}{name}", this.frames[frame].prefix);
            match this.repeated(block, &address, &scope) {
                Err(fault @ (Fault::Unknown(_) | Fault::Invalid)) => {
                    let unknown = Value::unknown(fault.cause(), &block.place);
                    let scope =
                        Scope { is_uncertain: true, ..scope.with("count", unknown.clone()).with("each", unknown) };
                    let certain = this.fewest_instances(frame, block, &address);
                    Ok(this.instantiate(block, format!("{address}[*]"), scope)?.at_least(certain))
                }
                outcome => outcome,
            }
        }))
    }

    /// The same, as expressions see it: of an uncertain instance, nothing is known but its address.
    pub fn declared(&mut self, frame: usize, name: &str) -> Outcome {
        let value = self.instances_of(frame, name)?;
        match value.data {
            Data::Instance(id) if self.instances[id].address.ends_with("[*]") => {
                Ok(value.with(Data::Reference(self.instances[id].reference().into())))
            }
            _ => Ok(value),
        }
    }

    /// OpenTofu's switch. An argument of `lifecycle` that is not on the list may be another.
    fn is_enabled(&mut self, block: &Block, scope: &Scope) -> Outcome<bool> {
        let mut is_enabled = true;
        for argument in block.blocks.iter().filter(|inner| inner.kind == "lifecycle").flat_map(|inner| &inner.arguments)
        {
            match argument.name.as_str() {
                "enabled" => is_enabled = self.argument(argument, scope).to_bool()?,
                "create_before_destroy" | "destroy" | "ignore_changes" | "prevent_destroy" | "replace_triggered_by" => {
                }
                _ => return Err(Fault::NOT_MODELLED),
            }
        }
        Ok(is_enabled)
    }

    fn repeated(&mut self, block: &Rc<Block>, address: &str, scope: &Scope) -> Outcome {
        if !self.is_enabled(block, scope)? {
            Ok(Value::new(Data::Null, &block.place))
        } else if let Some(count) = block.argument("count") {
            let number = self.argument(count, scope).to_position()?;
            self.counted(block, number, address, &Scope { at: count.place.clone(), ..scope.clone() })
        } else if let Some(for_each) = block.argument("for_each") {
            let pairs = self.argument(for_each, scope).pairs()?;
            self.allow(pairs.len(), block, scope)?;
            if pairs.iter().any(|(key, _)| !matches!(key.data, Data::String(_))) {
                return Err(Fault::NOT_MODELLED);
            }
            let instances = pairs.into_iter().map(|(key, value)| {
                let each = Value::object(vec![("key", key.clone()), ("value", value)], &for_each.place);
                let instance =
                    self.instantiate(block, format!("{address}{}", key_step(key.str())), scope.with("each", each))?;
                Ok((key, instance))
            });
            Ok(Value::mapping(Mapping::Object, instances.collect::<Outcome<_>>()?, &block.place))
        } else {
            self.instantiate(block, address.into(), scope.clone())
        }
    }

    fn counted(&mut self, block: &Rc<Block>, number: usize, address: &str, scope: &Scope) -> Outcome {
        let inner = Scope { at: block.place.clone(), ..scope.clone() };
        self.allow(number, block, &inner)?;
        let instances = (0..number).map(|index| {
            let count = Value::object(vec![("index", Value::index(index))], &scope.at);
            self.instantiate(block, format!("{address}[{index}]"), inner.with("count", count))
        });
        Ok(Value::sequence(Sequence::Tuple, instances.collect::<Outcome<_>>()?, &block.place))
    }

    /// Those that exist however an unknown `count` falls.
    fn fewest_instances(&mut self, frame: usize, block: &Rc<Block>, address: &str) -> Option<Value> {
        let count = block.argument("count")?;
        let scope = self.scope(frame, &count.place);
        let number = self.argument(count, &scope).least?.to_position().ok()?;
        self.counted(block, number, address, &scope).ok()
    }

    fn allow(&mut self, instances: usize, block: &Block, scope: &Scope) -> Outcome<()> {
        if instances > limits::TERRAFORM_INSTANCES {
            self.report_limit(&scope.at, TOO_MANY);
            return Err(Fault::Unknown(Cause::Limit));
        }
        if block.kind == "module" && scope.frame == Some(0) {
            self.budget.draw_on(&mut self.reserve, instances * limits::TERRAFORM_STEPS_A_CALL);
        }
        Ok(())
    }

    fn instantiate(&mut self, block: &Rc<Block>, address: String, scope: Scope) -> Outcome {
        let callee = self.enter(block, &address, &scope)?;
        self.add(Instance { callee, ..Instance::new(address, block.clone(), scope) })
    }

    pub fn add(&mut self, instance: Instance) -> Outcome {
        let value = Value::new(Data::Instance(self.instances.len()), &instance.block.place);
        let steps = limits::TERRAFORM_STEPS_AN_INSTANCE + instance.address.len() / limits::TERRAFORM_SIZE_A_STEP;
        self.instances.push(Rc::new(instance));
        self.spend(steps)?;
        Ok(value)
    }

    /// Makes a frame for the next instance, if it calls a local module that is in sight and is not already running.
    fn enter(&mut self, call: &Block, address: &str, scope: &Scope) -> Outcome<Option<usize>> {
        let (Some(source), Some(caller)) = (local_source(call), scope.frame) else { return Ok(None) };
        let folder = paths::join_folder(&self.frames[caller].module.folder, source);
        let above = |&frame: &usize| self.instances[self.frames[frame].call?].scope.frame;
        let running: Vec<usize> = std::iter::successors(Some(caller), above).collect();
        if running.len() > limits::TERRAFORM_MODULE_DEPTH {
            return Err(Fault::Limit("modules call each other more than 32 deep"));
        }
        let is_running = running.iter().any(|&frame| self.frames[frame].module.folder == folder);
        let Some(module) = self.modules.by_folder.get(&folder).filter(|_| !is_running) else { return Ok(None) };
        let path = Some(paths::join(&self.frames[caller].path, source)).filter(|path| !path.is_empty());
        let call = Some(self.instances.len());
        let (prefix, path) = (format!("{address}."), path.unwrap_or(".".into()));
        let Frame { folder, unit_folder, .. } = self.frames[caller];
        self.frames.push(Frame { call, prefix, path, unit_folder, ..Frame::root(module, folder) });
        Ok(Some(self.frames.len() - 1))
    }

    pub fn argument_of(&mut self, id: usize, name: &str) -> Option<Value> {
        let instance = self.instances[id].clone();
        if let Some(inputs) = &instance.inputs {
            return inputs.get(name, &instance.block.place);
        }
        let argument = instance.block.argument(name)?;
        Some(
            self.once(Slot::Instance(id), name, &instance.scope, &mut |this| {
                Ok(this.argument(argument, &instance.scope))
            }),
        )
    }

    /// The nested blocks of one name, as a list of instances.
    pub fn blocks_of(&mut self, id: usize, name: &str) -> Option<Value> {
        let parent = self.instances[id].clone();
        let named = || parent.block.blocks.iter().filter(|block| nested_name(block) == name);
        let scope = Scope { at: named().next()?.place.clone(), ..parent.scope.clone() };
        Some(self.once(Slot::Instance(id), name, &scope, &mut |this| {
            let mut instances = Vec::new();
            for block in named() {
                for (block, scope) in this.expand(block, &scope)? {
                    let path = parent.reference().then_key(name).then(Step::Index(instances.len())).steps;
                    instances.push(this.add(Instance { path, ..Instance::new(parent.address.clone(), block, scope) })?);
                }
            }
            Ok(Value::sequence(Sequence::Tuple, instances, &scope.at))
        }))
    }

    fn expand(&mut self, block: &Rc<Block>, scope: &Scope) -> Outcome<Vec<(Rc<Block>, Scope)>> {
        if block.kind != "dynamic" {
            return Ok(vec![(block.clone(), scope.clone())]);
        }
        let content = block.blocks.iter().find(|inner| inner.kind == "content").ok_or(Fault::NOT_MODELLED)?;
        let iterator = block.argument("iterator").and_then(|iterator| iterator.expression.as_variable());
        let name = iterator.map_or(block.label(0), |name| name.as_str());
        let pairs = self.argument(block.argument("for_each").ok_or(Fault::NOT_MODELLED)?, scope).pairs()?;
        self.allow(pairs.len(), block, scope)?;
        let bind = |(key, value)| scope.with(name, Value::object(vec![("key", key), ("value", value)], &block.place));
        Ok(pairs.into_iter().map(|pair| (content.clone(), bind(pair))).collect())
    }

    /// What the configuration says of an attribute, or else a reference to it.
    pub fn attribute_of(&mut self, id: usize, name: &str) -> Outcome {
        let instance = self.instances[id].clone();
        let block = &instance.block;
        let configured = match (instance.callee, block.kind.as_str()) {
            (Some(frame), _) => return self.output(frame, name),
            (None, "module") => {
                let source = registry::normalise(block.literal("source").unwrap_or(""));
                let input =
                    &mut |name: &str| self.argument_of(id, name).unwrap_or(Value::new(Data::Null, &block.place));
                registry::output(
                    &source,
                    name,
                    &mut registry::Call { address: &instance.address, place: &block.place, input },
                )
                .ok()
            }
            (None, "data") if (block.label(0), name) == ("template_file", "rendered") => return self.rendered(id),
            (None, "data") => match (block.label(0), name) {
                ("aws_availability_zones", "names" | "zone_ids") => {
                    let zones = Value::new(Data::Reference(instance.reference().then_key(name).into()), &block.place);
                    Some(zones.at_least(self.fewest_zones(id)))
                }
                ("terraform_remote_state", "outputs") | ("tfe_outputs", "values" | "nonsensitive_values") => {
                    Some(self.once(Slot::Instance(id), "outputs", &instance.scope, &mut |this| this.state(id)))
                }
                ("aws_ec2_transit_gateway", "id") => self.argument_of(id, name),
                // What is looked up by its name has that name.
                (
                    "azurerm_resource_group" | "azurerm_virtual_network" | "google_compute_network",
                    "name" | "resource_group_name",
                ) => self.argument_of(id, name),
                _ => None,
            },
            _ => self.argument_of(id, name).or_else(|| self.blocks_of(id, name)),
        };
        let says_something = |value: &Value| match &value.data {
            Data::Unknown(_) | Data::Sketch(_) | Data::Null => false,
            Data::Reference(target) => &*target.address != "var",
            _ => true,
        };
        let reference = || Value::new(Data::Reference(instance.reference().then_key(name).into()), &block.place);
        Ok(configured.filter(says_something).unwrap_or_else(reference))
    }
}
