//! Go templates, as Helm, helmfile and ApplicationSets use them. What they put out keeps its places.

mod functions;
mod output;
mod syntax;

use netvet_base::budget::Budget;
use netvet_base::limits;
use netvet_base::source::{Cause, Place, Splice, Unknown, Value};
use output::{GAP, cause_among, print, unknown};
use std::collections::HashMap;
use std::rc::Rc;
use syntax::{Block, Expression, Keyword, Node, Tag};

/// The named templates of some files.
#[derive(Default)]
pub struct Templates<'t> {
    named: HashMap<String, Rc<(Value<'t>, Vec<Node>)>>,
}

pub struct Rendered<'t> {
    pub text: Value<'t>,
    /// The unknown condition that whole objects stand under, if there is one.
    pub missing: Option<Unknown>,
}

impl<'t> Templates<'t> {
    /// Takes in what a file defines.
    pub fn define(&mut self, source: &Value<'t>) {
        for node in syntax::parse(source.str()).unwrap_or_default() {
            if let Node::Block(Block { keyword: Keyword::Define, tag, body, .. }) = node
                && let Expression::String(name) = tag.expression
            {
                self.named.insert(source.str()[name].into(), Rc::new((source.clone(), body)));
            }
        }
    }

    /// `None` if it is no template, or takes too long. A key that a partial mapping of `data` lacks is unknown.
    pub fn render(&self, source: &Value<'t>, data: &Value<'t>) -> Option<Rendered<'t>> {
        let mut run = Run {
            templates: self,
            variables: Vec::new(),
            depth: 0,
            budget: Budget::new(limits::GO_TEMPLATE_WORK),
            missing: None,
        };
        let text = run.template(source, &syntax::parse(source.str())?, data)?;
        Some(Rendered { text, missing: run.missing })
    }
}

/// Every step returns `None` once a limit is passed.
struct Run<'r, 't> {
    templates: &'r Templates<'t>,
    /// Innermost last. `.` is one of them.
    variables: Vec<(String, Value<'t>)>,
    depth: usize,
    budget: Budget,
    missing: Option<Unknown>,
}

impl<'t> Run<'_, 't> {
    fn template(&mut self, source: &Value<'t>, nodes: &[Node], data: &Value<'t>) -> Option<Value<'t>> {
        let outer = std::mem::replace(&mut self.variables, ["$", "."].map(|name| (name.into(), data.clone())).into());
        let mut out = Splice::default();
        self.nodes(source, nodes, &mut out)?;
        self.variables = outer;
        Some(out.into_string())
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        (self.budget.spend(16 + bytes) && self.depth <= limits::GO_TEMPLATE_DEPTH).then_some(())
    }

    fn nodes(&mut self, source: &Value<'t>, nodes: &[Node], out: &mut Splice<'t>) -> Option<()> {
        self.depth += 1;
        for node in nodes {
            match node {
                Node::Text(span) => {
                    self.spend(span.len())?;
                    if !span.is_empty() {
                        out.push_part(source, span.clone());
                    }
                }
                Node::Action(tag) => {
                    let value = self.value_of(source, tag)?;
                    match tag.variables.first() {
                        Some(name) => self.assign(name, value, tag.declares),
                        None => print(&value, out),
                    }
                }
                Node::Block(block) if block.keyword == Keyword::Define => {}
                Node::Block(block) => self.block(source, block, out)?,
            }
        }
        self.depth -= 1;
        Some(())
    }

    fn assign(&mut self, name: &str, value: Value<'t>, declares: bool) {
        match self.variables.iter_mut().rfind(|(declared, _)| declared == name) {
            Some((_, slot)) if !declares => *slot = value,
            _ => self.variables.push((name.into(), value)),
        }
    }

    fn block(&mut self, source: &Value<'t>, block: &Block, out: &mut Splice<'t>) -> Option<()> {
        let value = self.value_of(source, &block.tag)?;
        let rounds = match (functions::truth(&value), block.keyword) {
            (None, _) => return self.skip(source, block, cause_among(&[value]), out),
            (Some(false), _) => return self.nodes(source, &block.otherwise, out),
            (_, Keyword::Range) => functions::pairs(&value),
            _ => vec![(Value::default(), value)],
        };
        let outer = self.variables.len();
        for (key, item) in rounds {
            for (name, value) in block.tag.variables.iter().rev().zip([item.clone(), key]) {
                self.assign(name, value, true);
            }
            if block.keyword != Keyword::If {
                self.assign(".", item, true);
            }
            self.nodes(source, &block.body, out)?;
            self.variables.truncate(outer);
        }
        Some(())
    }

    /// Puts a mark in place of a block whose condition is unknown. What it may assign is unknown too.
    fn skip(&mut self, source: &Value<'t>, block: &Block, cause: Cause, out: &mut Splice<'t>) -> Option<()> {
        let (text, place) = (&source.str()[block.span.clone()], source.slice(block.tag.span.clone()).place());
        if text.contains("\nkind:") {
            self.missing.get_or_insert(cause.clone().at(place.clone()));
        }
        for (_, value) in self.variables.iter_mut().filter(|(name, _)| text.contains(&format!("{name} = "))) {
            *value = unknown(cause.clone(), place.clone());
        }
        let edge = if text.contains('\n') { "\n" } else { "" };
        out.push_unknown(&[edge, GAP, edge].concat(), cause.at(place));
        self.spend(text.len())
    }

    fn value_of(&mut self, source: &Value<'t>, tag: &Tag) -> Option<Value<'t>> {
        self.evaluate(source, &tag.expression, &source.slice(tag.span.clone()).place())
    }

    fn evaluate(&mut self, source: &Value<'t>, expression: &Expression, place: &Place) -> Option<Value<'t>> {
        let value = match expression {
            Expression::String(span) if source.str()[span.clone()].contains('\\') => {
                let text = serde_json::from_str::<String>(&source.str()[span.start - 1..span.end + 1]);
                text.map_or_else(
                    |_| unknown(Cause::NotModelled, place.clone()),
                    |text| Value::computed(&text, place.clone()),
                )
            }
            Expression::String(span) => source.slice(span.clone()),
            Expression::Constant(span) => {
                Value::computed_plain(&source.str()[span.clone()].replace("nil", "null"), place.clone())
            }
            Expression::Variable(name) => {
                let variable = self.variables.iter().rfind(|(declared, _)| declared == name);
                variable.map_or_else(
                    || unknown(Cause::Undefined(name[..].into()), place.clone()),
                    |(_, value)| value.clone(),
                )
            }
            Expression::Field(of, keys) => {
                let of = self.evaluate(source, of, place)?;
                keys.iter().fold(of, |value, key| functions::member(&value, key, place)).used_at(place.clone())
            }
            Expression::Call(name, arguments) => {
                self.depth += 1;
                // Collections can be put inside one another without end, and hold no text to pay for that.
                self.spend(if matches!(&**name, "list" | "dict") { limits::GO_TEMPLATE_WORK / 1000 } else { 0 })?;
                let arguments = arguments.iter().map(|argument| self.evaluate(source, argument, place));
                let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
                let result = self.call(name, &arguments, place)?;
                self.depth -= 1;
                result
            }
        };
        self.spend(value.str().len())?;
        Some(value)
    }

    fn call(&mut self, name: &str, arguments: &[Value<'t>], place: &Place) -> Option<Value<'t>> {
        match (name, arguments) {
            ("include" | "template", [name, data]) if self.templates.named.contains_key(name.str()) => {
                let named = self.templates.named[name.str()].clone();
                self.template(&named.0, &named.1, data)
            }
            ("tpl", [text, data]) => self.template(text, &syntax::parse(text.str())?, data),
            _ => Some(
                functions::call(name, arguments, place)
                    .unwrap_or_else(|| unknown(cause_among(arguments), place.clone())),
            ),
        }
    }
}
