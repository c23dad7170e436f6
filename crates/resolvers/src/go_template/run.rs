//! Running templates. A block whose condition is unknown is run in doubt: it puts out a gap, and whatever it assigns or
//! changes becomes unknown.

use super::functions::{self, or_null};
use super::maps::{Maps, Merging};
use super::named::{CHANGERS, Templates, calls_any};
use super::output::{GAP, cause_among, print, unknown, unknown_map};
use super::strings::{self, known};
use super::syntax::{self, Block, Expression, Keyword, Node, Tag};
use netvet_base::budget::Budget;
use netvet_base::limits;
use netvet_base::source::{Cause, Place, Splice, Type, Unknown, Value, words};
use netvet_deploy::Repository;

const PAST_BOUND: &str = "this template was not checked whole: it takes too many steps or levels to fill in";

/// A template that is out of sight may change its data, unless its name has one of these words.
const PRINTING_WORDS: [&str; 8] =
    ["annotations", "capabilities", "fullname", "labels", "name", "names", "namespace", "tplvalues"];

pub struct Rendered<'t> {
    pub text: Value<'t>,
    /// The unknown condition that whole objects stand under, if there is one.
    pub missing: Option<Unknown>,
}

/// One or more templates, of which each sees the changes that those before it made. Every step returns `None` once
/// the template cannot be followed.
pub struct Run<'r, 't> {
    templates: &'r Templates<'t>,
    maps: Maps<'t>,
    /// Innermost last. `.` is one of them.
    variables: Vec<(String, Value<'t>)>,
    /// Why the present block may or may not be run.
    doubt: Option<Unknown>,
    /// The named templates that are being run in doubt.
    doubted: Vec<String>,
    /// What ends the present round of a loop.
    jump: Option<Jump>,
    depth: usize,
    budget: Budget,
    /// A block was passed over, since its condition is past a bound.
    has_gap_for_bound: bool,
    /// The data are mere defaults, so a blank one that is put out is unknown.
    pub awaits_values: bool,
    missing: Option<Unknown>,
}

#[derive(PartialEq)]
enum Jump {
    Break,
    Continue,
}

impl<'r, 't> Run<'r, 't> {
    pub fn new(templates: &'r Templates<'t>) -> Self {
        let (maps, variables, doubt, doubted, jump, depth, missing) = Default::default();
        let budget = Budget::new(limits::GO_TEMPLATE_WORK);
        Run {
            templates,
            maps,
            variables,
            doubt,
            doubted,
            jump,
            depth,
            budget,
            has_gap_for_bound: false,
            awaits_values: false,
            missing,
        }
    }

    /// `None` if it is no template, or cannot be followed. `data` is `prepared`, and a key that a partial mapping of it
    /// lacks is unknown.
    pub fn render(&mut self, source: &Value<'t>, data: &Value<'t>) -> Option<Rendered<'t>> {
        *self =
            Run { maps: std::mem::take(&mut self.maps), awaits_values: self.awaits_values, ..Run::new(self.templates) };
        let text = syntax::parse(source.str()).and_then(|nodes| self.template(source, &nodes, data));
        if text.is_none() && self.templates.may_change_maps(source.str()) {
            self.maps.lose_all(if self.is_spent() { Cause::Limit } else { Cause::NotModelled });
        }
        Some(Rendered { text: text?, missing: self.missing.take() })
    }

    /// The same for a template whose output is checked, so that the report admits to a bound that hides any of it.
    pub fn render_to_check(
        &mut self,
        repository: &Repository<'t>,
        source: &Value<'t>,
        data: &Value<'t>,
    ) -> Option<Rendered<'t>> {
        let rendered = self.render(source, data);
        if self.has_gap_for_bound || (rendered.is_none() && (self.is_spent() || syntax::is_past_bound(source.str()))) {
            repository.note_bound(source.slice(0..0).place(), PAST_BOUND);
        }
        rendered
    }

    fn is_spent(&self) -> bool {
        self.budget.is_exhausted() || self.depth > limits::GO_TEMPLATE_DEPTH
    }

    fn template(&mut self, source: &Value<'t>, nodes: &[Node], data: &Value<'t>) -> Option<Value<'t>> {
        let outer = std::mem::replace(&mut self.variables, ["$", "."].map(|name| (name.into(), data.clone())).into());
        let mut out = Splice::default();
        self.nodes(source, nodes, &mut out)?;
        self.variables = outer;
        Some(out.into_string())
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.budget.spend(16 + bytes);
        (!self.is_spent()).then_some(())
    }

    fn nodes(&mut self, source: &Value<'t>, nodes: &[Node], out: &mut Splice<'t>) -> Option<()> {
        self.depth += 1;
        for node in nodes {
            match node {
                _ if self.jump.is_some() => break,
                Node::Text(span) => {
                    self.spend(span.len())?;
                    if !span.is_empty() {
                        out.push_part(source, span.clone());
                    }
                }
                Node::Action(tag) => self.action(source, tag, out)?,
                Node::Block(block) if block.keyword == Keyword::Define => {}
                Node::Block(block) => self.block(source, block, out)?,
            }
        }
        self.depth -= 1;
        Some(())
    }

    fn action(&mut self, source: &Value<'t>, tag: &Tag, out: &mut Splice<'t>) -> Option<()> {
        match &tag.expression {
            Expression::Call(name, _) if name == "break" => self.jump = Some(Jump::Break),
            Expression::Call(name, _) if name == "continue" => self.jump = Some(Jump::Continue),
            _ => {
                let value = self.value_of(source, tag)?;
                match tag.variables.first() {
                    Some(name) => self.assign(name, value, tag.declares),
                    None => print(
                        &self.unless_blank(value, source, &tag.expression, &source.slice(tag.span.clone()).place()),
                        out,
                    ),
                }
            }
        }
        Some(())
    }

    /// A member of the data that its user is meant to replace is unknown.
    fn unless_blank(&self, value: Value<'t>, source: &Value<'t>, of: &Expression, place: &Place) -> Value<'t> {
        let is_blank = match value.type_of() {
            _ if !self.awaits_values || !matches!(of, Expression::Field(..)) || value.is_unknown() => false,
            Type::Null => true,
            Type::String => stands_in(value.str()),
            // A Service's lists are optional, and a pool's are not.
            Type::List => value.items().is_empty() && source.str().contains("Pool"),
            _ => false,
        };
        if is_blank { unknown(Cause::OutOfSight, place.clone()) } else { value }
    }

    fn assign(&mut self, name: &str, value: Value<'t>, declares: bool) {
        let assigned = self.unless_in_doubt(value.clone());
        match self.variables.iter_mut().rfind(|(declared, _)| declared == name) {
            Some((_, slot)) if !declares => *slot = assigned,
            _ => self.variables.push((name.into(), value)),
        }
    }

    fn unless_in_doubt(&self, value: Value<'t>) -> Value<'t> {
        self.doubt.clone().map_or(value, |why| unknown(why.cause, why.place))
    }

    fn block(&mut self, source: &Value<'t>, block: &Block, out: &mut Splice<'t>) -> Option<()> {
        let (outer, value) = (self.variables.len(), self.value_of(source, &block.tag)?);
        let is_list_of_pool = block.keyword == Keyword::Range && source.str().contains("Pool");
        let place = source.slice(block.tag.span.clone()).place();
        let value =
            if is_list_of_pool { self.unless_blank(value, source, &block.tag.expression, &place) } else { value };
        let (present, is_loop) = (self.maps.current(&value), block.keyword == Keyword::Range);
        let is_collection = matches!(value.type_of(), Type::Map | Type::List);
        for name in &block.tag.variables {
            self.assign(name, value.clone(), block.tag.declares);
        }
        match self.maps.truth(&value) {
            Some(false) => self.nodes(source, &block.otherwise, out)?,
            Some(true) if !is_loop => self.round(source, block, value, out)?,
            Some(true) if is_collection => {
                let is_broken = self.rounds(source, block, functions::pairs(&present), out)?;
                if present.is_partial() && !is_broken {
                    self.skip(source, block, &present, out)?;
                }
            }
            _ => self.skip(source, block, &present, out)?,
        }
        self.variables.truncate(outer);
        Some(())
    }

    /// Says whether the loop was broken off.
    fn rounds(
        &mut self,
        source: &Value<'t>,
        block: &Block,
        pairs: Vec<(Value<'t>, Value<'t>)>,
        out: &mut Splice<'t>,
    ) -> Option<bool> {
        for (key, item) in pairs {
            for (name, value) in block.tag.variables.iter().rev().zip([item.clone(), key]) {
                self.assign(name, value, false);
            }
            self.round(source, block, item, out)?;
            if self.jump.take() == Some(Jump::Break) {
                return Some(true);
            }
        }
        Some(false)
    }

    fn round(&mut self, source: &Value<'t>, block: &Block, dot: Value<'t>, out: &mut Splice<'t>) -> Option<()> {
        let outer = self.variables.len();
        if block.keyword != Keyword::If {
            self.assign(".", dot, true);
        }
        self.nodes(source, &block.body, out)?;
        self.variables.truncate(outer);
        Some(())
    }

    /// Puts a gap in place of a block whose condition is unknown.
    fn skip(&mut self, source: &Value<'t>, block: &Block, condition: &Value<'t>, out: &mut Splice<'t>) -> Option<()> {
        let (text, place) = (&source.str()[block.span.clone()], source.slice(block.tag.span.clone()).place());
        let why = cause_among(std::slice::from_ref(condition)).at(place);
        self.has_gap_for_bound |= why.cause == Cause::Limit;
        if block.keyword != Keyword::Range && calls_any(text, &["break", "continue"]) {
            return None;
        }
        if text.contains("\nkind:") || calls_any(text, &["include", "template"]) && text.contains("\n---") {
            self.missing.get_or_insert(why.clone());
        }
        if text.contains('=') || self.templates.may_change_maps(text) {
            let (outer, anything) = (self.doubt.replace(why.clone()), unknown(why.cause.clone(), why.place.clone()));
            let unseen = &mut Splice::default();
            if block.keyword == Keyword::Range {
                self.rounds(source, block, vec![(anything.clone(), anything)], unseen)?;
            } else {
                self.round(source, block, anything, unseen)?;
            }
            self.nodes(source, &block.otherwise, unseen)?;
            self.doubt = outer;
        }
        let edge = if block.has_lines(source.str()) { "\n" } else { "" };
        if block.is_silent(source.str()) {
            out.push_computed(edge, why.place);
        } else {
            out.push_unknown(&[edge, GAP, edge].concat(), why);
        }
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
                let mut value = self.evaluate(source, of, place)?;
                for (index, key) in keys.iter().enumerate() {
                    let is_refused = index > 0 && !value.is_set();
                    value = if is_refused {
                        unknown(Cause::Invalid, place.clone())
                    } else {
                        self.maps.member(&value, key, place)
                    };
                }
                value.used_at(place.clone())
            }
            Expression::Call(name, arguments) => {
                self.depth += 1;
                let result = match &**name {
                    "and" | "or" => self.first_that_is(name == "or", source, arguments, place)?,
                    _ => {
                        let values = arguments.iter().map(|argument| self.evaluate(source, argument, place));
                        let mut values: Vec<_> = values.collect::<Option<_>>()?;
                        if let ("quote" | "squote" | "toYaml" | "toJson", [value]) = (&**name, &mut values[..]) {
                            *value = self.unless_blank(value.clone(), source, &arguments[0], place);
                        }
                        self.call(name, &values, place)?
                    }
                };
                self.depth -= 1;
                self.spend(16 * result.items().len())?;
                result
            }
        };
        self.spend(value.str().len())?;
        Some(value)
    }

    /// The first operand of this truth, or else the last. Those after it are not evaluated.
    fn first_that_is(
        &mut self,
        wanted: bool,
        source: &Value<'t>,
        operands: &[Expression],
        place: &Place,
    ) -> Option<Value<'t>> {
        let (outer, mut value, mut open) = (self.doubt.clone(), Value::default(), None);
        for operand in operands {
            value = self.evaluate(source, operand, place)?;
            match self.maps.truth(&value) {
                Some(truth) if truth == wanted => break,
                Some(_) => {}
                None => {
                    open = Some(cause_among(std::slice::from_ref(&value)));
                    self.doubt = open.clone().map(|cause| cause.at(place.clone()));
                }
            }
        }
        self.doubt = outer;
        Some(open.map_or(value, |cause| unknown(cause, place.clone())))
    }

    fn call(&mut self, name: &str, arguments: &[Value<'t>], place: &Place) -> Option<Value<'t>> {
        let result = match (name, arguments) {
            ("include" | "template", [name]) => self.include(name, &Value::default(), place)?,
            ("include" | "template", [name, data]) => self.include(name, data, place)?,
            ("tpl", [text, data]) if text.str().contains("{{") && !calls_any(text.str(), &["define"]) => {
                Some(self.template(text, &syntax::parse(text.str())?, data)?)
            }
            ("tpl", [text, _]) if !text.str().contains("{{") => Some(text.clone()),
            ("deepCopy" | "mustDeepCopy", [value]) if value.is_unknown() => {
                Some(unknown_map(cause_among(arguments), place.clone()))
            }
            ("deepCopy" | "mustDeepCopy", [value]) => Some(self.maps.copy(value, &mut self.budget, 0)?),
            ("toYaml", [value]) => strings::to_yaml(&self.maps.copy(value, &mut self.budget, 0)?, place),
            ("toJson", [value]) => strings::to_json(&self.maps.copy(value, &mut self.budget, 0)?, place),
            _ if CHANGERS.contains(&name) => self.change(name, arguments, place),
            _ => functions::call(name, arguments, &self.maps, place),
        };
        Some(result.unwrap_or_else(|| unknown(cause_among(arguments), place.clone())))
    }

    /// The inner `None` is unknown.
    fn include(&mut self, name: &Value<'t>, data: &Value<'t>, place: &Place) -> Option<Option<Value<'t>>> {
        let Some(named) = self.templates.get(name.str()) else {
            if !words(name.str()).iter().any(|word| PRINTING_WORDS.contains(&word.as_str())) {
                let why = Cause::OutOfSight.at(place.clone());
                for map in data.each().iter().filter(|map| map.type_of() == Type::Map) {
                    self.maps.blur(map, Merging::Overwrites, &why, &mut self.budget);
                }
            }
            return Some(Some(unknown(Cause::OutOfSight, place.clone())));
        };
        let depth = self.doubted.len();
        if self.doubt.is_some() {
            // With its conditions unknown, a template that includes itself would never end.
            if self.doubted.iter().any(|open| open == name.str()) {
                return Some(None);
            }
            self.doubted.push(name.str().into());
        }
        let text = self.template(&named.0, &named.1, data)?;
        self.doubted.truncate(depth);
        Some(Some(text))
    }

    /// One of `CHANGERS`, which returns the mapping that it changes.
    fn change(&mut self, name: &str, arguments: &[Value<'t>], place: &Place) -> Option<Value<'t>> {
        let (map, rest) = arguments.split_first()?;
        let why = self.doubt.clone().unwrap_or_else(|| cause_among(rest).at(place.clone()));
        if map.type_of() != Type::Map {
            // What a function that netvet does not follow returns may be another name for any mapping.
            if name == "setValueAtPath" || map.why_unknown().is_some_and(|why| why.cause == Cause::NotModelled) {
                self.maps.lose_all(Cause::NotModelled);
            }
            return None;
        }
        let merging = if name.to_ascii_lowercase().ends_with("merge") { Merging::Fills } else { Merging::Overwrites };
        match (name, rest) {
            ("set", [key, value]) if known(key).is_some() => {
                self.maps.set(map, key.str(), self.unless_in_doubt(or_null(value, place)));
            }
            ("unset", [key]) if known(key).is_some() => {
                self.maps.set(map, key.str(), self.unless_in_doubt(Value::default()))
            }
            _ if name.ends_with("set") || self.doubt.is_some() => self.maps.blur(map, merging, &why, &mut self.budget),
            _ => {
                for source in rest {
                    self.maps.merge(map, source, merging, &mut self.budget);
                }
            }
        }
        Some(map.clone())
    }
}

/// Whether a default is empty, or is words such as `SET-PER-REGION` or `changeme`.
fn stands_in(text: &str) -> bool {
    let shouts = text.len() > "HTTPS".len() && !text.contains(|c: char| c.is_lowercase() || c.is_ascii_digit());
    text.is_empty()
        || shouts
        || ["change", "replace", "todo"].iter().any(|word| text.to_ascii_lowercase().starts_with(word))
}
