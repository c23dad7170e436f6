//! Fills Jinja in, keeping each piece's place. What cannot be worked out leaves a placeholder, and the rest known.

mod expressions;
mod filters;
mod values;

pub use values::{Evaluated, printed};

use crate::budget::Budget;
use crate::limits;
use crate::source::jinja::{self, Expression, Loop, Node, Span};
use crate::source::{Cause, Place, Type, Value};
use crate::text;
use values::{items, mismatch, past_default, truth};

/// Where a template's names get their values.
pub trait Variables<'t> {
    /// A variable of the host in hand, or else of the one that `hostvars` names.
    fn get(&self, host: Option<&str>, name: &str) -> Result<Variable<'t>, Cause>;

    /// The text of the file that a `file` or a `template` look-up means, if it is in sight.
    fn look_up(&self, plugin: &str, path: &str) -> Option<Value<'t>>;

    /// The YAML documents in a string, if they can be read.
    fn documents_in(&self, string: &Value<'t>) -> Option<Vec<Value<'t>>>;
}

#[derive(Clone)]
pub enum Variable<'t> {
    /// It may hold templates.
    Written(Value<'t>),
    Filled(Value<'t>),
    /// It is this or undefined. A template that uses it as it is would fail on the latter, so only a default is in doubt.
    Perhaps(Box<Variable<'t>>),
}

pub struct Jinja<'v, 't> {
    variables: &'v dyn Variables<'t>,
    /// Whose variables are meant, if not those of the host in hand.
    host: Option<&'v str>,
    /// The text that the expressions in hand are spans of.
    source: Value<'t>,
    locals: Vec<(String, Evaluated<'t>)>,
    /// Variables that are changed in a way that is not followed.
    changed: Vec<String>,
    /// The variables that are being filled in, each with its host.
    open: Vec<(Option<&'v str>, String)>,
    /// How many conditions that cannot be known stand around the node in hand.
    doubts: usize,
    /// How many variables that may be undefined were used so far.
    perhaps_undefined: usize,
    depth: usize,
    budget: Budget,
}

impl<'v, 't> Jinja<'v, 't> {
    pub fn new(variables: &'v dyn Variables<'t>) -> Self {
        let (source, locals, changed, doubts, depth) = Default::default();
        Jinja {
            variables,
            host: None,
            source,
            locals,
            changed,
            open: Vec::new(),
            doubts,
            perhaps_undefined: 0,
            depth,
            budget: Budget::new(limits::JINJA_STEPS),
        }
    }

    /// The work done so far.
    pub fn spent(&self) -> usize {
        self.budget.spent()
    }

    /// A file's text, filled in.
    pub fn render(&mut self, template: &Value<'t>, strips_lines: bool) -> Value<'t> {
        let pieces = self.pieces(template, strips_lines);
        self.joined(&pieces).unwrap_or_else(|cause| Value::placeholder(cause, "", template.place()))
    }

    /// A value with the templates in it filled in, at any depth.
    pub fn filled(&mut self, value: &Value<'t>) -> Value<'t> {
        let filled = value.with_scalars(&mut |scalar| {
            self.budget.spend(1);
            let unknown = |cause| Value::placeholder(cause, "", scalar.place());
            is_template(scalar).then(|| self.scalar(scalar).unwrap_or_else(unknown))
        });
        filled.unwrap_or_else(|| value.clone())
    }

    /// A condition, which is written without braces.
    pub fn holds(&mut self, condition: &Value<'t>) -> Option<bool> {
        let value = match condition.type_of() {
            Type::String if condition.str().contains("{{") => self.scalar(condition),
            Type::String => {
                let expression = jinja::expression(condition.str(), 0..condition.str().len());
                self.within(condition, |jinja| jinja.evaluate(&expression))
            }
            _ => Ok(condition.clone()),
        };
        truth(&value.ok()?).ok()
    }

    pub fn variable(&mut self, name: &str) -> Evaluated<'t> {
        self.value_of(name, self.variables.get(self.host, name)?)
    }

    fn value_of(&mut self, name: &str, variable: Variable<'t>) -> Evaluated<'t> {
        let value = match variable {
            Variable::Perhaps(variable) => {
                self.perhaps_undefined += 1;
                return self.value_of(name, *variable);
            }
            Variable::Filled(value) => return Ok(value),
            Variable::Written(value) => value,
        };
        if self.open.iter().any(|(host, open)| *host == self.host && open == name) {
            return Err(Cause::Invalid);
        }
        self.open.push((self.host, name.into()));
        let outer = (std::mem::take(&mut self.locals), std::mem::take(&mut self.changed));
        let value = if is_template(&value) { self.scalar(&value) } else { Ok(self.filled(&value)) };
        self.open.pop();
        (self.locals, self.changed) = outer;
        value
    }

    /// A scalar that is one expression has that expression's value, of whatever type.
    pub fn scalar(&mut self, template: &Value<'t>) -> Evaluated<'t> {
        let template = &template.before_defaults();
        if template.str().starts_with("$ANSIBLE_VAULT") {
            return Err(Cause::Secret);
        } else if self.is_spent() {
            return Err(Cause::Limit);
        }
        let nodes = self.parsed(template, false);
        if let [Node::Output(only)] = &nodes[..] {
            return self.within(template, |jinja| jinja.evaluate(only));
        }
        let mut pieces = Vec::new();
        self.within(template, |jinja| jinja.nodes(&nodes, &mut pieces));
        let mut filled =
            pieces.iter().filter(|piece| piece.type_of() != Type::String || !piece.str().trim().is_empty());
        match (filled.next(), filled.next()) {
            (Some(only), None) if matches!(only.type_of(), Type::List | Type::Map) => Ok(only.clone()),
            _ => self.joined(&pieces),
        }
    }

    fn parsed(&mut self, template: &Value<'t>, strips_lines: bool) -> Vec<Node> {
        self.budget.spend(1 + template.str().len() / 32);
        jinja::template(template.str(), strips_lines)
    }

    fn pieces(&mut self, template: &Value<'t>, strips_lines: bool) -> Vec<Value<'t>> {
        let (nodes, mut pieces) = (self.parsed(template, strips_lines), vec![template.slice(0..0)]);
        self.within(template, |jinja| jinja.nodes(&nodes, &mut pieces));
        pieces
    }

    fn joined(&mut self, pieces: &[Value<'t>]) -> Evaluated<'t> {
        let mut texts = Vec::new();
        for piece in pieces {
            texts.push(self.counted(printed(piece))?);
        }
        Ok(text::joined(&texts, ""))
    }

    /// Counts a value that was made against the work allowed.
    fn counted(&mut self, value: Value<'t>) -> Evaluated<'t> {
        self.budget.spend(value.str().len() / 32 + value.items().len());
        if self.is_spent() { Err(Cause::Limit) } else { Ok(value) }
    }

    fn is_spent(&self) -> bool {
        self.budget.is_exhausted() || self.depth > limits::JINJA_DEPTH
    }

    fn within<T>(&mut self, source: &Value<'t>, follow: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, locals) = (std::mem::replace(&mut self.source, source.clone()), self.locals.len());
        let result = follow(self);
        self.source = outer;
        self.locals.truncate(locals);
        result
    }

    fn text(&self, span: &Span) -> &str {
        &self.source.str()[span.clone()]
    }

    fn place(&self, span: &Span) -> Place {
        self.source.slice(span.clone()).place()
    }

    fn nodes(&mut self, nodes: &[Node], pieces: &mut Vec<Value<'t>>) {
        self.depth += 1;
        for node in nodes {
            self.budget.spend(1);
            match node {
                _ if self.is_spent() => {
                    pieces.push(Value::placeholder(Cause::Limit, "", self.source.place()));
                    break;
                }
                Node::Text(span) => pieces.push(self.source.slice(span.clone())),
                Node::Output(expression) => pieces.push(self.or_placeholder(expression)),
                Node::If(span, arms) => self.conditional(span, arms, pieces),
                Node::For(each) => self.repeat(each, pieces),
                Node::Set(name, expression) => match self.evaluate(expression) {
                    Ok(value) if self.doubts == 0 => self.locals.push((self.text(name).into(), Ok(value))),
                    _ => self.changed.push(self.text(name).into()),
                },
                Node::Unknown(span) => pieces.extend([
                    Value::computed(" ", self.place(span)),
                    self.unknown_lines(Cause::NotModelled, span, true),
                ]),
            }
        }
        self.depth -= 1;
    }

    fn conditional(&mut self, span: &Span, arms: &[(Option<Expression>, Vec<Node>)], pieces: &mut Vec<Value<'t>>) {
        for (index, (condition, body)) in arms.iter().enumerate() {
            match condition.as_ref().map_or(Ok(true), |condition| self.is_true(condition)) {
                Ok(true) => return self.nodes(body, pieces),
                Ok(false) => {}
                Err(cause) => return self.doubt(cause, span, arms[index..].iter().map(|(_, body)| &body[..]), pieces),
            }
        }
    }

    /// Stands for bodies that may or may not be filled in. What they set is unknown from here on.
    fn doubt<'n>(
        &mut self,
        cause: Cause,
        span: &Span,
        bodies: impl Iterator<Item = &'n [Node]>,
        pieces: &mut Vec<Value<'t>>,
    ) {
        let mut left_out = Vec::new();
        self.doubts += 1;
        bodies.for_each(|body| self.nodes(body, &mut left_out));
        self.doubts -= 1;
        let ends_line = left_out.last().is_some_and(|last| last.str().trim_end_matches(' ').ends_with('\n'));
        let starts_line =
            pieces.iter().rfind(|piece| !piece.str().is_empty()).is_some_and(|last| last.str().ends_with('\n'));
        if starts_line
            && ends_line
            && let Some(margin) = margin_of_items(&left_out)
        {
            pieces.push(Value::computed(&format!("{}- ", " ".repeat(margin)), self.place(span)));
        }
        pieces.push(self.unknown_lines(cause, span, ends_line));
    }

    fn unknown_lines(&self, cause: Cause, span: &Span, ends_line: bool) -> Value<'t> {
        let unknown = Value::placeholder(cause, "", self.place(span));
        if ends_line { text::joined(&[unknown.clone(), unknown.slice(0..0)], "\n") } else { unknown }
    }

    fn repeat(&mut self, each: &Loop, pieces: &mut Vec<Value<'t>>) {
        let outer = self.locals.len();
        match self.loop_items(each) {
            Ok(items) if items.is_empty() => self.nodes(&each.otherwise, pieces),
            Ok(items) => {
                let place = self.place(&each.span);
                for (index, item) in items.iter().enumerate() {
                    let numbers =
                        [("index", index + 1), ("index0", index)].map(|(key, number)| (key, number.to_string()));
                    let ends = [("first", index == 0), ("last", index + 1 == items.len())]
                        .map(|(key, is)| (key, is.to_string()));
                    let entries = numbers
                        .iter()
                        .chain(&ends)
                        .map(|(key, text)| (*key, Value::computed_plain(text, place.clone())));
                    self.locals.push(("loop".into(), Ok(Value::map(place.clone(), entries))));
                    self.bind(&each.names, Ok(item));
                    self.nodes(&each.body, pieces);
                    self.locals.truncate(outer);
                }
            }
            Err(cause) => {
                self.bind(&each.names, Err(past_default(cause.clone())));
                self.doubt(cause, &each.span, [&each.body[..]].into_iter(), pieces);
            }
        }
        self.locals.truncate(outer);
    }

    fn loop_items(&mut self, each: &Loop) -> Result<Vec<Value<'t>>, Cause> {
        let (all, outer) = (items(&self.evaluate(&each.items)?)?, self.locals.len());
        let Some(condition) = &each.condition else { return Ok(all) };
        let mut kept = Vec::new();
        for item in all {
            self.bind(&each.names, Ok(&item));
            kept.extend(self.is_true(condition)?.then_some(item));
            self.locals.truncate(outer);
        }
        Ok(kept)
    }

    fn bind(&mut self, names: &[Span], item: Result<&Value<'t>, Cause>) {
        for (index, name) in names.iter().enumerate() {
            let part =
                |item: &Value<'t>| if names.len() == 1 { Some(item.clone()) } else { item.items().get(index).cloned() };
            self.locals
                .push((self.text(name).into(), item.clone().and_then(|item| part(item).ok_or_else(|| mismatch(item)))));
        }
    }
}

/// If the text is only items of a YAML list: their indentation. One unknown item can then stand for them, and the rest
/// of the document stays whole.
fn margin_of_items(pieces: &[Value<'_>]) -> Option<usize> {
    let text: String = pieces.iter().map(Value::str).collect();
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
    let margin = lines.peek()?.len() - lines.peek()?.trim_start_matches(' ').len();
    let is_item = |line: &str| {
        line.split_at_checked(margin).is_some_and(|(start, rest)| start.trim().is_empty() && rest.starts_with("- "))
    };
    lines.all(|line| is_item(line) && !line.contains(": ")).then_some(margin)
}

pub fn is_template(scalar: &Value<'_>) -> bool {
    let text = scalar.str();
    text.contains("{{") || text.contains("{%") || text.starts_with("$ANSIBLE_VAULT")
}
