//! Evaluates expressions.

use super::{Evaluated, Jinja, Missing, filters, printed};
use crate::ansible::variables::Host;
use crate::text;
use netvet_base::source::jinja::{Call, Expression, Kind, Span};
use netvet_base::source::{Place, Type, Value};

impl<'t> Jinja<'_, 't> {
    pub(super) fn evaluate(&mut self, expression: &Expression) -> Evaluated<'t> {
        self.steps += 1;
        if self.is_spent() {
            return Err(Missing::Unknown);
        }
        self.depth += 1;
        let value = self.value(expression);
        self.depth -= 1;
        value
    }

    pub(super) fn is_true(&mut self, expression: &Expression) -> Result<bool, Missing> {
        match self.evaluate(expression) {
            // Ansible stops here, unless the variable is given on its command line.
            Err(_) => Err(Missing::Unknown),
            Ok(value) => truth(&value),
        }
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
            Kind::Unknown => Err(Missing::Unknown),
        }
    }

    fn or_placeholder(&mut self, expression: &Expression) -> Value<'t> {
        self.evaluate(expression)
            .unwrap_or_else(|_| text::placeholder(self.text(&expression.span), self.place(&expression.span)))
    }

    fn string(&self, inner: &Span) -> Value<'t> {
        let written = self.source.slice(inner.clone());
        text::joined(&written.str().split("\\n").map(|line| text::part(&written, line)).collect::<Vec<_>>(), "\n")
    }

    fn named(&mut self, span: &Span) -> Evaluated<'t> {
        let name = self.text(span).to_string();
        match self.locals.iter().rfind(|(own, _)| *own == name) {
            _ if self.changed.contains(&name) => Err(Missing::Unknown),
            Some((_, value)) => value.clone(),
            None => self.variable(&name),
        }
    }

    fn is_named(&self, expression: &Expression, name: &str) -> bool {
        matches!(expression.kind, Kind::Name) && self.text(&expression.span) == name
    }

    fn index(&mut self, subject: &Expression, key: &Expression, place: Place) -> Evaluated<'t> {
        let key = self.evaluate(key).map_err(|_| Missing::Unknown)?;
        if let Kind::Index(parts) = &subject.kind
            && self.is_named(&parts[0], "hostvars")
        {
            let host = self.evaluate(&parts[1]).map_err(|_| Missing::Unknown)?;
            return Ok(self.variable_of(known(&host)?, known(&key)?)?.used_at(place));
        }
        element(&self.evaluate(subject)?, &key)
    }

    fn variable_of(&mut self, host: &str, name: &str) -> Evaluated<'t> {
        let host = Host::Listed(self.variables.inventory.position(host).ok_or(Missing::Unknown)?);
        let mut other = Jinja { host: &host, steps: self.steps + 8, depth: self.depth, ..Jinja::new(self.variables) };
        let value = other.variable(name);
        self.steps = other.steps;
        value
    }

    fn binary(&mut self, operator: &str, left: &Expression, right: &Expression, place: Place) -> Evaluated<'t> {
        if let "and" | "or" = operator {
            let (first, decisive) = (self.evaluate(left), operator == "or");
            return match first.as_ref().map_err(|&missing| missing).and_then(truth) {
                Ok(is) if is == decisive => first,
                Ok(_) => self.evaluate(right),
                Err(_) if self.is_true(right) == Ok(decisive) && !decisive => Ok(boolean(false, place)),
                Err(_) => Err(Missing::Unknown),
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
            ("+" | "~", _) => text::joined(&[printed(&left), printed(&right)], ""),
            _ => return Err(Missing::Unknown),
        };
        self.counted(value)
    }

    fn test(&mut self, call: &Call) -> Result<bool, Missing> {
        let subject = self.evaluate(&call.arguments[0]);
        let type_of = || {
            subject
                .as_ref()
                .ok()
                .filter(|value| !value.str().starts_with("${"))
                .map(Value::type_of)
                .ok_or(Missing::Unknown)
        };
        Ok(match self.text(&call.name) {
            _ if matches!(subject, Err(Missing::Unknown)) => return Err(Missing::Unknown),
            "defined" => subject.is_ok(),
            "undefined" => subject.is_err(),
            "none" => type_of()? == Type::Null,
            "string" => type_of()? == Type::String,
            "mapping" => type_of()? == Type::Map,
            "number" => type_of()? == Type::Number,
            "iterable" | "sequence" => matches!(type_of()?, Type::String | Type::List | Type::Map),
            name @ ("true" | "false") => type_of()? == Type::Bool && subject?.is_on() == (name == "true"),
            _ => return Err(Missing::Unknown),
        })
    }

    fn call(&mut self, call: &Call, place: Place) -> Evaluated<'t> {
        let name = self.text(&call.name).to_string();
        match (name.as_str(), &call.arguments[..]) {
            ("default" | "d", [subject, rest @ ..]) => match (self.evaluate(subject), rest) {
                (Err(Missing::Undefined), []) => Ok(Value::computed("", place)),
                (Err(Missing::Undefined), [default, ..]) => self.evaluate(default),
                (Ok(value), [default, _]) if !truth(&value)? => self.evaluate(default),
                (value, _) => value,
            },
            ("append" | "extend" | "update" | "insert" | "pop" | "remove", [subject, ..]) => {
                let root = self.text(&subject.span).split(['.', '[']).next().unwrap_or("").to_string();
                self.changed.push(root);
                Err(Missing::Unknown)
            }
            ("map", [hosts, _, source, key]) if self.is_named(source, "hostvars") => {
                let (hosts, key) = (filters::items(&self.evaluate(hosts)?)?, self.evaluate(key)?);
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
                filters::apply(&name, &arguments?, &named, place, self.variables.repository)
            }
        }
    }

    fn lookup(&mut self, plugin: &str, argument: &str, is_plain: bool) -> Evaluated<'t> {
        match plugin {
            // The caller may override a default, as in a script.
            "env" => Err(Missing::Undefined),
            "template" | "file" if is_plain => {
                let file = self.variables.find(&format!("{plugin}s"), argument).ok_or(Missing::Unknown)?;
                let text = self.variables.repository.text(file);
                if plugin == "file" {
                    return Ok(text);
                }
                self.variables.used.borrow_mut().insert(file);
                Ok(self.render(&text, false))
            }
            _ => Err(Missing::Unknown),
        }
    }
}

pub fn truth(value: &Value<'_>) -> Result<bool, Missing> {
    Ok(match value.type_of() {
        Type::Null => false,
        Type::Bool => value.is_on(),
        Type::Number => value.str() != "0",
        Type::String => !known(value)?.is_empty(),
        Type::List | Type::Map => !filters::items(value)?.is_empty(),
    })
}

pub fn known<'v>(value: &'v Value<'_>) -> Result<&'v str, Missing> {
    if value.is_unknown() || matches!(value.type_of(), Type::List | Type::Map) {
        Err(Missing::Unknown)
    } else {
        Ok(value.str())
    }
}

pub fn number(value: &Value<'_>) -> Option<i64> {
    value.str().parse().ok().filter(|_| value.type_of() == Type::Number)
}

pub fn boolean<'t>(is: bool, place: Place) -> Value<'t> {
    Value::computed_plain(&is.to_string(), place)
}

pub fn element<'t>(subject: &Value<'t>, key: &Value<'t>) -> Evaluated<'t> {
    let found = match (subject.type_of(), known(key)?.parse::<isize>()) {
        (Type::Map, _) => subject.key(key.str()),
        (Type::List, Ok(index)) => {
            let items = subject.items();
            let position = if index < 0 { items.len().checked_add_signed(index) } else { Some(index as usize) };
            position.and_then(|position| items.get(position).cloned()).unwrap_or_default()
        }
        _ => return Err(Missing::Unknown),
    };
    if found.is_present() { Ok(found) } else { Err(Missing::Undefined) }
}

fn is_equal(left: &Value<'_>, right: &Value<'_>) -> Result<bool, Missing> {
    let is_same_text = known(left)? == known(right)?;
    Ok(left.type_of() == right.type_of()
        && (is_same_text || (left.type_of() == Type::Bool && left.is_on() == right.is_on())))
}

fn contains(whole: &Value<'_>, part: &Value<'_>) -> Result<bool, Missing> {
    if whole.type_of() == Type::String {
        return Ok(known(whole)?.contains(known(part)?));
    }
    let items = filters::items(whole)?;
    let wanted = known(part)?;
    match items.iter().any(|item| item.str() == wanted) {
        false if items.iter().any(Value::is_unknown) => Err(Missing::Unknown),
        is_there => Ok(is_there),
    }
}
