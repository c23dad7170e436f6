//! Evaluates expressions.

use super::values::{
    Evaluated, boolean, contains, element, is_equal, items, known, mismatch, number, past_default, printed, truth,
};
use super::{Jinja, filters};
use crate::source::jinja::{Call, Expression, Kind, Span};
use crate::source::{Cause, Place, Type, Value};
use crate::text;

impl<'t> Jinja<'_, 't> {
    pub(super) fn evaluate(&mut self, expression: &Expression) -> Evaluated<'t> {
        self.budget.spend(1);
        if self.is_spent() {
            return Err(Cause::Limit);
        }
        self.depth += 1;
        let value = self.value(expression);
        self.depth -= 1;
        value
    }

    pub(super) fn is_true(&mut self, expression: &Expression) -> Result<bool, Cause> {
        truth(&self.evaluate(expression).map_err(past_default)?)
    }

    fn value(&mut self, Expression { span, kind }: &Expression) -> Evaluated<'t> {
        let place = self.place(span);
        match kind {
            Kind::String(inner) => Ok(self.string(inner)),
            Kind::Plain => {
                Ok(Value::computed_plain(&self.text(span).to_ascii_lowercase().replace("none", "null"), place))
            }
            Kind::Name => Ok(self.named(span)?.used_at(place)),
            Kind::List(items) => {
                Ok(Value::list(place, items.iter().map(|item| self.or_placeholder(item)).collect::<Vec<_>>()))
            }
            Kind::Map(entries) => {
                let mut map = Value::map::<&str>(place, []);
                for (key, value) in entries {
                    map.set(&[known(&self.evaluate(key)?)?], self.or_placeholder(value));
                }
                Ok(map)
            }
            Kind::Index(parts) => self.index(&parts[0], &parts[1], place),
            Kind::Binary(operator, parts) => self.binary(operator, &parts[0], &parts[1], place),
            Kind::Not(inner) => Ok(boolean(!self.is_true(inner)?, place)),
            Kind::Conditional(parts) => {
                let chosen = if self.is_true(&parts[1])? { &parts[0] } else { &parts[2] };
                self.evaluate(chosen)
            }
            Kind::Call(call) => self.call(call, place).and_then(|value| self.counted(value)),
            Kind::Test(call) => Ok(boolean(self.test(call)?, place)),
            Kind::Unknown => Err(Cause::NotModelled),
        }
    }

    pub(super) fn or_placeholder(&mut self, expression: &Expression) -> Value<'t> {
        self.evaluate(expression).unwrap_or_else(|cause| {
            Value::placeholder(cause, self.text(&expression.span), self.place(&expression.span))
        })
    }

    fn string(&self, inner: &Span) -> Value<'t> {
        let written = self.source.slice(inner.clone());
        text::joined(&written.str().split("\\n").map(|line| text::part(&written, line)).collect::<Vec<_>>(), "\n")
    }

    fn named(&mut self, span: &Span) -> Evaluated<'t> {
        let name = self.text(span).to_string();
        match self.locals.iter().rfind(|(local, _)| *local == name) {
            _ if self.changed.contains(&name) => Err(Cause::NotModelled),
            Some((_, value)) => value.clone(),
            None => self.variable(&name),
        }
    }

    fn is_named(&self, expression: &Expression, name: &str) -> bool {
        matches!(expression.kind, Kind::Name) && self.text(&expression.span) == name
    }

    fn index(&mut self, subject: &Expression, key: &Expression, place: Place) -> Evaluated<'t> {
        let key = self.evaluate(key).map_err(past_default)?;
        if let Kind::Index(parts) = &subject.kind
            && self.is_named(&parts[0], "hostvars")
        {
            let host = self.evaluate(&parts[1]).map_err(past_default)?;
            return Ok(self.variable_of(known(&host)?, known(&key)?)?.used_at(place));
        }
        element(&self.evaluate(subject)?, &key)
    }

    fn variable_of(&mut self, host: &str, name: &str) -> Evaluated<'t> {
        self.budget.spend(8);
        let mut other =
            Jinja { host: Some(host), budget: self.budget, depth: self.depth, ..Jinja::new(self.variables) };
        let value = other.variable(name);
        self.budget = other.budget;
        self.perhaps_undefined += other.perhaps_undefined;
        value
    }

    fn binary(&mut self, operator: &str, left: &Expression, right: &Expression, place: Place) -> Evaluated<'t> {
        if let "and" | "or" = operator {
            let (first, decisive) = (self.evaluate(left), operator == "or");
            return match first.as_ref().map_err(Cause::clone).and_then(truth) {
                Ok(is) if is == decisive => first,
                Ok(_) => self.evaluate(right),
                Err(_) if self.is_true(right) == Ok(decisive) && !decisive => Ok(boolean(false, place)),
                Err(cause) => Err(past_default(cause)),
            };
        }
        let (left, right) = (self.or_placeholder(left), self.or_placeholder(right));
        let value = match (operator, number(&left).zip(number(&right))) {
            ("==" | "!=", _) => boolean(is_equal(&left, &right)? == (operator == "=="), place),
            ("in" | "not in", _) => boolean(contains(&right, &left)? == (operator == "in"), place),
            ("<", Some((a, b))) | (">", Some((b, a))) => boolean(a < b, place),
            ("<=", Some((a, b))) | (">=", Some((b, a))) => boolean(a <= b, place),
            ("+", Some((a, b))) => Value::computed_plain(&a.saturating_add(b).to_string(), place),
            ("-", Some((a, b))) => Value::computed_plain(&a.saturating_sub(b).to_string(), place),
            ("+", _) if left.type_of() == Type::List || right.type_of() == Type::List => {
                Value::list(place, [left.each(), right.each()].concat())
            }
            ("+", _) if left.type_of() == Type::Number || right.type_of() == Type::Number => {
                return Err(mismatch(if left.is_unknown() { &left } else { &right }));
            }
            ("+" | "~", _) => text::joined(&[printed(&left), printed(&right)], ""),
            _ => return Err(Cause::NotModelled),
        };
        self.counted(value)
    }

    fn test(&mut self, call: &Call) -> Result<bool, Cause> {
        let subject = match self.if_surely_defined(&call.arguments[0]) {
            Err(Cause::Undefined(_)) => None,
            evaluated => Some(evaluated?),
        };
        let type_of = || match &subject {
            Some(value) if value.as_placeholder().is_some() => Err(mismatch(value)),
            Some(value) => Ok(value.type_of()),
            None => Err(Cause::OutOfSight),
        };
        Ok(match self.text(&call.name) {
            "defined" => subject.is_some(),
            "undefined" => subject.is_none(),
            "none" => type_of()? == Type::Null,
            "string" => type_of()? == Type::String,
            "mapping" => type_of()? == Type::Map,
            "number" => type_of()? == Type::Number,
            "iterable" | "sequence" => matches!(type_of()?, Type::String | Type::List | Type::Map),
            name @ ("true" | "false") => {
                type_of()? == Type::Bool && subject.is_some_and(|subject| subject.is_on()) == (name == "true")
            }
            _ => return Err(Cause::NotModelled),
        })
    }

    fn call(&mut self, call: &Call, place: Place) -> Evaluated<'t> {
        let name = self.text(&call.name).to_string();
        match (name.as_str(), &call.arguments[..]) {
            ("default" | "d", [subject, rest @ ..]) => self.or_default(subject, rest, &call.named, place),
            ("append" | "extend" | "update" | "insert" | "pop" | "remove", [subject, ..]) => {
                let root = self.text(&subject.span).split(['.', '[']).next().unwrap_or("").to_string();
                self.changed.push(root);
                Err(Cause::NotModelled)
            }
            ("map", [hosts, _, source, key]) if self.is_named(source, "hostvars") && call.named.is_empty() => {
                let (hosts, key) = (items(&self.evaluate(hosts)?)?, self.evaluate(key)?);
                let values: Result<Vec<_>, _> =
                    hosts.iter().map(|host| self.variable_of(host.str(), known(&key)?)).collect();
                Ok(Value::list(place, values?))
            }
            ("lookup", [plugin, argument]) => {
                let (plugin, argument) = (self.evaluate(plugin)?, self.evaluate(argument)?);
                self.lookup(plugin.str().rsplit('.').next().unwrap_or(""), argument.str(), call.named.is_empty())
            }
            _ => {
                let arguments: Result<Vec<_>, _> =
                    call.arguments.iter().map(|argument| self.evaluate(argument)).collect();
                let mut named = Value::map::<&str>(place.clone(), []);
                for (key, expression) in &call.named {
                    let value = self.evaluate(expression)?;
                    named.set(&[self.text(key)], value);
                }
                filters::apply(&name, &arguments?, &named, place, self.variables)
            }
        }
    }

    /// For a default or a test, which can tell a variable that is undefined.
    fn if_surely_defined(&mut self, expression: &Expression) -> Evaluated<'t> {
        let before = self.perhaps_undefined;
        let value = self.evaluate(expression);
        if self.perhaps_undefined == before { value } else { Err(Cause::RunTime) }
    }

    fn or_default(
        &mut self,
        subject: &Expression,
        rest: &[Expression],
        named: &[(Span, Expression)],
        place: Place,
    ) -> Evaluated<'t> {
        let replaces_empty = match (rest, named) {
            ([] | [_], []) => false,
            ([_, switch], []) => self.is_true(switch)?,
            ([_], [(key, switch)]) if self.text(key) == "boolean" => self.is_true(switch)?,
            _ => return Err(Cause::NotModelled),
        };
        // A variable of the environment that is not set is looked up as empty.
        let is_looked_up = matches!(&subject.kind, Kind::Call(call) if self.text(&call.name) == "lookup");
        match self.if_surely_defined(subject) {
            Err(Cause::Undefined(_)) if is_looked_up && !replaces_empty => return Err(Cause::OutOfSight),
            Err(Cause::Undefined(_)) => {}
            Ok(value) if replaces_empty && !truth(&value)? => {}
            value => return value,
        }
        rest.first().map_or_else(|| Ok(Value::computed("", place)), |default| self.evaluate(default))
    }

    fn lookup(&mut self, plugin: &str, argument: &str, is_plain: bool) -> Evaluated<'t> {
        match plugin {
            // The caller may override a default, as in a script.
            "env" => Err(Cause::Undefined(argument.into())),
            "template" | "file" if is_plain => {
                let text = self.variables.look_up(plugin, argument).ok_or(Cause::OutOfSight)?;
                Ok(if plugin == "file" { text } else { self.render(&text, false) })
            }
            _ => Err(Cause::NotModelled),
        }
    }
}
