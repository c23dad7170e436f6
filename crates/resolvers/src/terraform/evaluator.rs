//! One root module in one environment. A variable, a local or an argument is worked out once, when it is first needed.

use super::environments::{self, Assignment, Choice, Environment};
use super::hcl::{Argument, Block};
use super::inputs::Inputs;
use super::modules::{Module, Modules};
use super::parsing::report_limit;
use super::stacks::{Context, Units};
use super::types::Type;
use super::value::{Data, Fault, Outcome, Text, Value};
use super::wanted;
use netvet_base::budget::Budget;
use netvet_base::finding::{Component, Severity};
use netvet_base::limits;
use netvet_base::source::{Cause, Object, Place, Reference, Step};
use netvet_deploy::rules::RANGE_FUNCTION_FAILS;
use netvet_deploy::{Repository, Resolution};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

pub struct Evaluator<'e, 't> {
    pub repository: &'e Repository<'t>,
    pub modules: &'e Modules,
    pub resolution: &'e mut Resolution<'t>,
    pub environment: &'e Environment<'t>,
    /// The root is the first.
    pub frames: Vec<Frame<'e>>,
    pub instances: Vec<Rc<Instance>>,
    known: HashMap<(Slot, String), Value>,
    pub budget: Budget,
    /// What the request has beyond this root's share.
    pub reserve: Budget,
    pub depth: usize,
    /// Terraform may have failed on something since this was last cleared, unseen. `try` needs to know.
    pub may_have_failed: bool,
    limits_reported: Vec<(&'static str, Severity)>,
    /// What is being worked out is a chart's values, from a file that holds no address.
    pub is_beside_the_point: bool,
    /// The keys of maps that the workspace or an unset variable chose from.
    pub choices: BTreeSet<Choice>,
    /// What each machine is given to run, by its name.
    pub actions: BTreeMap<String, Vec<Action>>,
    pub units: Units,
    /// All root modules, whose states this one may read.
    pub roots: &'e [Root<'e, 't>],
    /// Those that it has read: each one's position in `roots`, and the instance that stands for it.
    pub states: Vec<(usize, usize)>,
}

pub struct Root<'e, 't> {
    pub module: &'e Module,
    pub environments: Vec<Environment<'t>>,
}

/// One instance of a module, or of one of Terragrunt's files.
pub struct Frame<'e> {
    pub module: &'e Module,
    /// The instance that calls it.
    pub call: Option<usize>,
    /// What the addresses in it start with.
    pub prefix: String,
    /// `path.module`.
    pub path: String,
    /// The folder that Terraform runs in.
    pub folder: &'e str,
    /// Terragrunt copies this folder's files over those.
    pub unit_folder: Option<&'e str>,
    pub terragrunt: Option<Context>,
}

impl<'e> Frame<'e> {
    pub fn root(module: &'e Module, folder: &'e str) -> Frame<'e> {
        Frame {
            module,
            call: None,
            prefix: String::new(),
            path: ".".into(),
            folder,
            unit_folder: None,
            terragrunt: None,
        }
    }
}

pub struct Instance {
    pub address: String,
    /// For a nested block, the steps to it from its resource.
    pub path: Vec<Step>,
    pub block: Rc<Block>,
    pub scope: Scope,
    /// For a call of a local module, that module's frame.
    pub callee: Option<usize>,
    /// They stand in for the block's arguments.
    pub inputs: Option<Inputs>,
}

impl Instance {
    pub fn new(address: String, block: Rc<Block>, scope: Scope) -> Instance {
        Instance { address, path: Vec::new(), block, scope, callee: None, inputs: None }
    }

    pub fn reference(&self) -> Reference {
        Reference { address: self.address.as_str().into(), steps: self.path.clone() }
    }
}

/// What a machine is given.
pub enum Action {
    /// A script or a cloud-config.
    Boot(Text),
    Run(Text),
    /// None is a file that is out of sight.
    Write(String, Option<Text>),
}

/// Whose name it is: a frame's, or an instance's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Frame(usize),
    Instance(usize),
}

/// What an expression can see.
#[derive(Clone)]
pub struct Scope {
    /// None in a template file and a `.tfvars`, which see no module.
    pub frame: Option<usize>,
    /// The argument that it stands in.
    pub at: Place,
    /// `each`, `count`, and the names that `for` and `dynamic` bind. The innermost is last.
    pub bindings: Vec<(Rc<str>, Value)>,
    /// It is in something whose `count` or `for_each` is unknown, and so may never be evaluated.
    pub is_uncertain: bool,
}

impl Scope {
    pub fn apart(at: &Place) -> Scope {
        Scope { frame: None, at: at.clone(), bindings: Vec::new(), is_uncertain: false }
    }

    pub fn with(&self, name: &str, value: Value) -> Scope {
        let mut scope = self.clone();
        scope.bindings.push((name.into(), value));
        scope
    }
}

impl<'e, 't> Evaluator<'e, 't> {
    pub fn new(
        repository: &'e Repository<'t>,
        modules: &'e Modules,
        (root, environment): (&'e Module, &'e Environment<'t>),
        resolution: &'e mut Resolution<'t>,
        budget: Budget,
    ) -> Self {
        let frames = vec![Frame::root(root, &root.folder)];
        let (instances, known, depth, limits_reported, choices, actions, units) = Default::default();
        Evaluator {
            repository,
            modules,
            resolution,
            environment,
            frames,
            instances,
            known,
            budget,
            reserve: Budget::new(0),
            depth,
            may_have_failed: false,
            limits_reported,
            is_beside_the_point: false,
            choices,
            actions,
            units,
            roots: &[],
            states: Vec::new(),
        }
    }

    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        if self.budget.spend(steps) {
            Ok(())
        } else {
            Err(Fault::Limit("evaluation takes more than its share of steps"))
        }
    }

    /// Pays for work that goes through all of a value.
    pub fn spend_on(&mut self, value: &Value) -> Outcome<()> {
        self.spend(value.extent().size / limits::TERRAFORM_SIZE_A_STEP)
    }

    pub fn scope(&self, frame: usize, at: &Place) -> Scope {
        let is_uncertain = self.frames[frame].call.is_some_and(|call| self.instances[call].scope.is_uncertain);
        Scope { frame: Some(frame), is_uncertain, ..Scope::apart(at) }
    }

    /// Works a named value out, unless that was done before. One that needs itself is unknown.
    pub fn once(&mut self, slot: Slot, name: &str, scope: &Scope, work: &mut dyn FnMut(&mut Self) -> Outcome) -> Value {
        let key = (slot, name.to_owned());
        if let Some(value) = self.known.get(&key) {
            return value.clone();
        }
        self.known.insert(key.clone(), Value::unknown(Cause::Invalid, &scope.at));
        let may_have_failed = self.may_have_failed;
        let outcome = work(self);
        self.may_have_failed = may_have_failed;
        let value = self.or_unknown(outcome, scope);
        self.known.insert(key, value.clone());
        value
    }

    /// Where a fault ends: no `try` reaches past a named value.
    pub fn or_unknown(&mut self, outcome: Outcome, scope: &Scope) -> Value {
        let fault = match outcome {
            Ok(value) => return value,
            Err(fault) => fault,
        };
        match &fault {
            Fault::Refused(place, message) if !scope.is_uncertain => {
                self.resolution
                    .findings
                    .add(&RANGE_FUNCTION_FAILS, place, message.clone())
                    .rejected_by(Some(Component::Terraform));
            }
            Fault::Limit(limit) => self.report_limit(&scope.at, limit),
            _ => {}
        }
        Value::unknown(fault.cause(), &scope.at)
    }

    pub fn report_limit(&mut self, place: &Place, limit: &'static str) {
        let is_harmless = self.is_beside_the_point && !self.holds_addresses(place);
        let severity = if is_harmless { Severity::Note } else { Severity::Warning };
        if !self.limits_reported.contains(&(limit, severity)) {
            self.limits_reported.push((limit, severity));
            report_limit(&mut self.resolution.findings, place, limit, severity);
        }
    }

    pub fn report_limit_of(&mut self, file: usize, limit: &'static str) {
        self.report_limit(&Place::in_text(Rc::new(Object { file, ..Object::default() }), 0..0), limit);
    }

    pub fn holds_addresses(&self, place: &Place) -> bool {
        wanted::holds_addresses(&self.repository.file(place.object.file).text)
    }

    pub fn argument(&mut self, argument: &Argument, scope: &Scope) -> Value {
        let scope = Scope { at: argument.place.clone(), ..scope.clone() };
        let outcome = self.evaluate(&argument.expression, &scope);
        self.or_unknown(outcome, &scope)
    }

    pub fn local(&mut self, frame: usize, name: &str) -> Outcome {
        let local = self.frames[frame].module.locals.get(name).ok_or(Fault::NOT_MODELLED)?;
        self.named(frame, &format!("local.{name}"), local)
    }

    pub fn output(&mut self, frame: usize, name: &str) -> Outcome {
        let name = format!("output.{name}");
        let output = self.frames[frame].module.blocks.get(&name).and_then(|output| output.argument("value"));
        self.named(frame, &name, output.ok_or(Fault::NOT_MODELLED)?)
    }

    fn named(&mut self, frame: usize, name: &str, argument: &Argument) -> Outcome {
        let scope = self.scope(frame, &argument.place);
        Ok(self.once(Slot::Frame(frame), name, &scope, &mut |this| this.evaluate(&argument.expression, &scope)))
    }

    pub fn variable(&mut self, frame: usize, name: &str) -> Outcome {
        let key = format!("var.{name}");
        let block = self.frames[frame].module.blocks.get(&key).ok_or(Fault::NOT_MODELLED)?;
        let scope = self.scope(frame, &block.place);
        Ok(self.once(Slot::Frame(frame), &key, &scope, &mut |this| {
            let is_nullable = block.argument("nullable").is_none_or(|flag| flag.expression.as_bool() != Some(false));
            let given = this.given(frame, name, &block.place).filter(|given| is_nullable || !given.is_null());
            let value = given.or_else(|| Some(this.argument(block.argument("default")?, &Scope::apart(&block.place))));
            let value = value.unwrap_or_else(|| this.unset(name, frame, &block.place));
            this.spend_on(&value)?;
            let converted = this.type_of(block)?.convert(&value)?;
            this.spend_on(&converted)?;
            Ok(converted)
        }))
    }

    /// What the caller or the environment sets a variable to.
    fn given(&mut self, frame: usize, name: &str, declared: &Place) -> Option<Value> {
        if let Some(call) = self.frames[frame].call {
            return self.argument_of(call, name);
        }
        if self.environment.is_broken {
            return Some(self.unset(name, frame, declared));
        }
        Some(match self.environment.variables.get(name)? {
            Assignment::Open => self.unset(name, frame, declared),
            assignment => self.assigned(assignment),
        })
    }

    pub fn assigned(&mut self, assignment: &Assignment<'_>) -> Value {
        match assignment {
            Assignment::Hcl(argument) => self.argument(argument, &Scope::apart(&argument.place)),
            Assignment::Json(value) => super::functions::decoded(value),
            Assignment::Value(value) => value.clone(),
            Assignment::Open => Value::unknown(Cause::RunTime, &Place::nowhere()),
        }
    }

    pub fn file_of_variables(&mut self, file: usize) -> Inputs {
        let layer = environments::read(self.repository, file, &mut self.resolution.findings);
        self.inputs_in(&layer)
    }

    pub fn inputs_in(&mut self, layer: &Environment<'_>) -> Inputs {
        let known = layer.variables.iter().map(|(name, value)| (name.clone(), self.assigned(value))).collect();
        Inputs { known, is_partial: layer.is_broken }
    }

    fn unset(&self, name: &str, frame: usize, declared: &Place) -> Value {
        match frame {
            0 => self.open_choice(Reference::to("var").then_key(name), declared),
            _ => Value::unknown(Cause::Undefined(name.into()), declared),
        }
    }

    /// The value that this environment is for, or else a reference.
    pub fn open_choice(&self, reference: Reference, place: &Place) -> Value {
        match &self.environment.choice {
            Some(Choice { of, key }) if **of == reference => Value::string(key, place),
            _ => Value::new(Data::Reference(reference.into()), place),
        }
    }

    fn type_of(&mut self, variable: &Block) -> Outcome<Type> {
        let Some(constraint) = variable.argument("type") else { return Ok(Type::Any) };
        Type::parse(&constraint.expression, &mut |default| self.evaluate(default, &Scope::apart(&constraint.place)))
    }
}
