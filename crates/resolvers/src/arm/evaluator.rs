//! Works out a template's values, each when it is first needed.

use super::syntax::{COPY_INDEX, Declaration, Expression, Form, Loop, Resource, Template, Value, symbol};
use super::{functions, ids, networks};
use crate::cloud_values::{self, Outcome, derived, items, known, plain, reference_of, unknown};
use netvet_base::budget::Budget;
use netvet_base::limits;
use netvet_base::paths;
use netvet_base::source::{Cause, Place, Reference, Type};
use netvet_deploy::{Repository, cloud};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// What `resourceGroup()` and the like give is the same throughout a deployment.
const ENVIRONMENT: [&str; 5] = ["subscription", "tenant", "environment", "deployment", "uniquestring"];

pub struct Evaluator<'e, 't> {
    pub repository: &'e Repository<'t>,
    pub templates: &'e BTreeMap<usize, Rc<Template>>,
    /// Gives a resource or a module its value, and adds what it deploys to `resources`.
    pub deploy: fn(&mut Self, &Resource, &Scope) -> Outcome<Value>,
    pub frames: Vec<Frame>,
    pub resources: Vec<cloud::Resource<'static>>,
    /// The range functions that fail, with why.
    pub failures: Vec<(Place, String)>,
    pub budget: Budget,
    pub depth: usize,
}

/// One use of a template.
pub struct Frame {
    pub template: Rc<Template>,
    pub file: usize,
    /// An object, by parameter.
    pub arguments: Value,
    /// Its resource group, as addresses start.
    pub group: String,
    pub is_uncertain: bool,
    /// The symbols worked out so far.
    pub values: HashMap<String, Value>,
}

#[derive(Clone)]
pub struct Scope {
    pub frame: usize,
    /// What loops and lambdas bind, innermost last.
    pub bound: Vec<(String, Value)>,
    /// The symbol of the resource whose body this is, in which its children and siblings go by their short names.
    pub within: String,
    /// An unknown condition decides whether it is worked out at all.
    pub is_uncertain: bool,
}

impl Evaluator<'_, '_> {
    pub fn enter(&mut self, frame: Frame) -> Scope {
        let is_uncertain = frame.is_uncertain;
        self.frames.push(frame);
        Scope { frame: self.frames.len() - 1, bound: Vec::new(), within: String::new(), is_uncertain }
    }

    /// The template that a path in the scope's file names.
    pub fn template_at(&self, path: &str, scope: &Scope) -> Outcome<(usize, Rc<Template>)> {
        let folder = self.repository.folder(self.frames[scope.frame].file);
        let file = self.repository.find(&paths::join(folder, path)).ok_or(Cause::OutOfSight)?;
        Ok((file, self.templates.get(&file).ok_or(Cause::OutOfSight)?.clone()))
    }

    pub fn evaluate(&mut self, expression: &Expression, scope: &Scope) -> Value {
        let outcome = self.deeper(|evaluator| evaluator.outcome(expression, scope));
        match outcome {
            Ok(value) if cloud_values::is_affordable(&value, 0, &mut self.budget) => value,
            Ok(_) => self.give_up(&expression.place),
            Err(cause) => derived(cause, &expression.place),
        }
    }

    fn give_up(&mut self, place: &Place) -> Value {
        self.budget.spend(usize::MAX);
        derived(Cause::Limit, place)
    }

    fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome<Value> {
        if !self.budget.spend(if self.depth < limits::CLOUD_TEMPLATE_DEPTH { 1 } else { usize::MAX }) {
            return Err(Cause::Limit);
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    fn outcome(&mut self, expression: &Expression, scope: &Scope) -> Outcome<Value> {
        let place = &expression.place;
        match &*expression.form {
            Form::Literal(value) => Ok(value.clone()),
            Form::Name(name) => Ok(self.named(name, scope, place)?.used_at(place.clone())),
            Form::Array(parts) => {
                let mut values = Vec::new();
                for part in parts {
                    match &*part.form {
                        Form::Spread(list) => values.extend(items(&self.evaluate(list, scope))?),
                        _ => values.push(self.evaluate(part, scope)),
                    }
                }
                Ok(Value::list(place.clone(), values))
            }
            Form::Object(entries) => self.object(entries, scope, place),
            Form::Call(name, arguments) => self.call(name, arguments, scope, place),
            Form::Access { of, key, is_safe } => {
                if let Some(import) = self.imported_whole(of, scope) {
                    let scope = import?;
                    return self.symbol(key.str(), &scope, place);
                }
                access(&self.evaluate(of, scope), &self.evaluate(key, scope), *is_safe, place)
            }
            Form::Loop(repeat, body) => {
                let rounds = self.rounds(repeat, scope)?;
                Ok(Value::list(place.clone(), rounds.iter().map(|scope| self.evaluate(body, scope))))
            }
            Form::Spread(_) | Form::Lambda(..) | Form::NotModelled => Err(Cause::NotModelled),
        }
    }

    fn object(&mut self, entries: &[(Option<Expression>, Expression)], scope: &Scope, place: &Place) -> Outcome<Value> {
        let (mut layers, mut written) = (Vec::new(), Vec::new());
        let layer =
            |written: &[(Value, Value)]| functions::object(written.iter().map(|(key, value)| (key, value)), place);
        for (key, value) in entries {
            let value = self.evaluate(value, scope);
            match key {
                Some(key) => written.push((self.evaluate(key, scope), value)),
                None => layers.extend([layer(&std::mem::take(&mut written))?, value]),
            }
        }
        if layers.is_empty() {
            return layer(&written);
        }
        layers.push(layer(&written)?);
        functions::merged(&layers, false, place)
    }

    /// A scope for each round of a loop.
    pub fn rounds(&mut self, repeat: &Loop, scope: &Scope) -> Outcome<Vec<Scope>> {
        let round = |(index, item)| {
            let bound = [(repeat.item.clone(), item), (repeat.index.clone(), plain(index, &repeat.over.place))];
            Scope { bound: [&scope.bound[..], &bound].concat(), ..scope.clone() }
        };
        Ok(items(&self.evaluate(&repeat.over, scope))?.into_iter().enumerate().map(round).collect())
    }

    fn named(&mut self, name: &str, scope: &Scope, place: &Place) -> Outcome<Value> {
        if let Some((_, value)) = scope.bound.iter().rfind(|(bound, _)| bound == name) {
            return Ok(value.clone());
        }
        let template = self.frames[scope.frame].template.clone();
        let outer = std::iter::successors(Some(scope.within.as_str()), |within| Some(within.rsplit_once("::")?.0));
        let nested = outer.map(|outer| format!("{outer}::{name}")).find(|name| template.symbols.contains_key(name));
        self.symbol(nested.as_deref().unwrap_or(name), scope, place)
    }

    pub fn symbol(&mut self, name: &str, scope: &Scope, place: &Place) -> Outcome<Value> {
        let frame = &mut self.frames[scope.frame];
        if let Some(value) = frame.values.get(name) {
            return Ok(value.clone());
        }
        let (template, is_uncertain) = (frame.template.clone(), frame.is_uncertain);
        let declaration = template.symbols.get(name).ok_or(Cause::NotModelled)?;
        // One that needs itself finds this.
        frame.values.insert(name.into(), derived(Cause::Invalid, place));
        let scope = Scope { frame: scope.frame, bound: Vec::new(), within: String::new(), is_uncertain };
        let outcome = self.deeper(|evaluator| match declaration {
            Declaration::Parameter(default) => evaluator.parameter(name, default.as_ref(), &scope, place),
            Declaration::Variable(value) => Ok(evaluator.evaluate(value, &scope)),
            Declaration::Import { path, name } => {
                let scope = evaluator.import(path, &scope)?;
                evaluator.symbol(name.as_deref().unwrap_or(""), &scope, place)
            }
            Declaration::Resource(resource) => {
                (evaluator.deploy)(evaluator, resource, &Scope { within: name.into(), ..scope.clone() })
            }
        });
        let value = outcome.unwrap_or_else(|cause| derived(cause, place));
        self.frames[scope.frame].values.insert(name.into(), value.clone());
        Ok(value)
    }

    fn parameter(&mut self, name: &str, default: Option<&Expression>, scope: &Scope, place: &Place) -> Outcome<Value> {
        let name = name.strip_prefix("parameters ").unwrap_or(name);
        let given = functions::property(&self.frames[scope.frame].arguments, name)?;
        Ok(match default {
            _ if given.is_set() => given,
            Some(default) => self.evaluate(default, scope),
            None if scope.frame == 0 => unknown(Reference::to("var").then_key(name).into(), place),
            None => derived(Cause::Undefined(name.into()), place),
        })
    }

    fn import(&mut self, path: &str, scope: &Scope) -> Outcome<Scope> {
        let (file, template) = self.template_at(path, scope)?;
        let (arguments, group, values) = Default::default();
        Ok(self.enter(Frame { template, file, arguments, group, is_uncertain: scope.is_uncertain, values }))
    }

    /// The scope of the file that `import * as name` brings in, if the expression is such a name.
    fn imported_whole(&mut self, expression: &Expression, scope: &Scope) -> Option<Outcome<Scope>> {
        let Form::Name(name) = &*expression.form else { return None };
        let template = self.frames[scope.frame].template.clone();
        let Declaration::Import { path, name: None } = template.symbols.get(name)? else { return None };
        scope.bound.iter().all(|(bound, _)| bound != name).then(|| self.import(path, scope))
    }

    fn call(&mut self, name: &str, arguments: &[Expression], scope: &Scope, place: &Place) -> Outcome<Value> {
        if let Some(function) = self.declared_function(name, scope) {
            let (function, home) = function?;
            let values: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument, scope)).collect();
            return self.apply(&function, &values, &Scope { is_uncertain: scope.is_uncertain, ..home });
        }
        let name = name.strip_prefix("sys.").or(name.strip_prefix("az.")).unwrap_or(name).to_ascii_lowercase();
        match (name.as_str(), arguments) {
            ("if", [condition, a, b]) => {
                let chosen = if functions::truth(&self.evaluate(condition, scope))? { a } else { b };
                Ok(self.evaluate(chosen, scope))
            }
            ("and" | "or", _) => self.junction(name == "or", arguments, scope).map(|truth| plain(truth, place)),
            ("coalesce", _) => {
                let first = arguments.iter().map(|argument| self.evaluate(argument, scope)).find(Value::is_set);
                // An unknown may be null, so only its cause carries over.
                first.map_or(Ok(plain("null", place)), |first| known(&first).cloned())
            }
            ("map" | "filter", [list, function]) => {
                let mut results = Vec::new();
                for (index, item) in items(&self.evaluate(list, scope))?.into_iter().enumerate() {
                    let result = self.apply(function, &[item.clone(), plain(index, place)], scope)?;
                    results.extend(if name == "map" {
                        Some(result)
                    } else {
                        functions::truth(&result)?.then_some(item)
                    });
                }
                Ok(Value::list(place.clone(), results))
            }
            _ => {
                let values: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument, scope)).collect();
                self.call_with(&name, &values, scope, place)
            }
        }
    }

    /// A `func` of this file or an imported one, with the scope of its body.
    fn declared_function(&mut self, name: &str, scope: &Scope) -> Option<Outcome<(Expression, Scope)>> {
        let template = self.frames[scope.frame].template.clone();
        let (first, inner) = name.split_once('.').unwrap_or((name, ""));
        let found =
            |evaluator: &Self, name: &str, home: Scope| match evaluator.frames[home.frame].template.symbols.get(name) {
                Some(Declaration::Variable(function)) if matches!(*function.form, Form::Lambda(..)) => {
                    Some((function.clone(), Scope { bound: Vec::new(), within: String::new(), ..home }))
                }
                _ => None,
            };
        match template.symbols.get(first)? {
            Declaration::Import { path, name } => Some(
                self.import(path, scope)
                    .and_then(|home| found(self, name.as_deref().unwrap_or(inner), home).ok_or(Cause::NotModelled)),
            ),
            _ => found(self, first, scope.clone()).map(Ok),
        }
    }

    /// One operand that is `decisive` settles it, whatever the unknown ones are.
    fn junction(&mut self, decisive: bool, operands: &[Expression], scope: &Scope) -> Outcome<bool> {
        let mut outcome = Ok(!decisive);
        for operand in operands {
            let scope = Scope { is_uncertain: scope.is_uncertain || outcome.is_err(), ..scope.clone() };
            match functions::truth(&self.evaluate(operand, &scope)) {
                Ok(truth) if truth == decisive => return Ok(decisive),
                Ok(_) => {}
                Err(cause) => outcome = Err(cause),
            }
        }
        outcome
    }

    fn apply(&mut self, function: &Expression, values: &[Value], scope: &Scope) -> Outcome<Value> {
        let (names, body): (Vec<String>, _) = match &*function.form {
            Form::Lambda(names, body) => (names.clone(), body),
            Form::Call(name, arguments) if name == "lambda" => {
                let (body, names) = arguments.split_last().ok_or(Cause::Invalid)?;
                (names.iter().map(|name| name.str().into()).collect(), body)
            }
            _ => return Err(Cause::NotModelled),
        };
        let bound = scope.bound.iter().cloned().chain(names.into_iter().zip(values.iter().cloned())).collect();
        Ok(self.evaluate(body, &Scope { bound, ..scope.clone() }))
    }

    fn call_with(&mut self, name: &str, values: &[Value], scope: &Scope, place: &Place) -> Outcome<Value> {
        let group = self.frames[scope.frame].group.clone();
        let environment = |name: String| Ok(unknown(Reference::to(&name).into(), place));
        match (name, values) {
            ("parameters" | "variables", [key]) => {
                Ok(self.symbol(&symbol(name, key.str()), scope, place)?.used_at(place.clone()))
            }
            ("lambdavariables", [key]) => self.named(key.str(), scope, place),
            ("copyindex", _) => {
                let (names, offsets): (Vec<_>, Vec<_>) =
                    values.iter().partition(|value| value.type_of() == Type::String);
                let name = format!("{COPY_INDEX}{}", names.first().map_or("", |name| name.str()).to_ascii_lowercase());
                let offset = offsets.first().map_or_else(|| plain(0, place), |&offset| offset.clone());
                functions::call("add", &[self.named(&name, scope, place)?, offset], place)
            }
            ("tryget", [whole, keys @ ..]) => {
                keys.iter().try_fold(whole.clone(), |part, key| access(&part, key, true, place))
            }
            ("resourceid", _) => ids::resource_id(&group, values, place),
            ("resourcegroup", []) => environment(format!("resourceGroup/{group}")),
            ("resourcegroup", _) => environment(format!("resourceGroup/{}", ids::group_of(values)?)),
            _ if ENVIRONMENT.contains(&name) => environment(format!("{name}/{}", ids::group_of(values)?)),
            ("cidrsubnet" | "cidrhost" | "parsecidr", [whole, ..]) => {
                networks::call(name, values, place)?.map_err(|why| {
                    if !scope.is_uncertain {
                        self.failures.push((place.clone().depends_on(&whole.place()), why));
                    }
                    Cause::Invalid
                })
            }
            _ => functions::call(name, values, place).map(|value| ids::extended(value, place)),
        }
    }
}

fn access(whole: &Value, key: &Value, is_safe: bool, place: &Place) -> Outcome<Value> {
    if let Some(reference) = reference_of(whole).filter(|_| key.type_of() == Type::String) {
        return Ok(unknown(reference.then_key(functions::text(key)?).into(), place));
    }
    let part = match known(whole)?.type_of() {
        Type::Null => Value::default(),
        Type::List => {
            let position = usize::try_from(functions::number(key)?).ok();
            position.and_then(|position| whole.items().into_iter().nth(position)).unwrap_or_default()
        }
        _ => functions::property(whole, functions::text(key)?)?,
    };
    match part.is_present() {
        true => Ok(part),
        false if is_safe => Ok(plain("null", place)),
        false => Err(Cause::Invalid),
    }
}
