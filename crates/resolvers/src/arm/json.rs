//! ARM's JSON, which may have comments and strings of several lines, as the template that Bicep would give.

use super::scanner::{Parsed, Scanner};
use super::syntax::{COPY_INDEX, Declaration, Expression, Form, Loop, Resource, Source, Template, Value, symbol};
use std::rc::Rc;

const DEPLOYMENT: &str = "microsoft.resources/deployments";

pub fn parse(text: &str, file: usize) -> Parsed {
    Scanner::new(text, file).json()
}

impl Scanner<'_> {
    fn json(&mut self) -> Parsed {
        self.skip_lines();
        let (start, depth) = (self.at, self.depth);
        self.descend()?;
        let form = if self.take("{") {
            let entries = self.parts("}", Self::json_entry)?;
            Form::Object(entries.into_iter().flat_map(with_copies).collect())
        } else if self.take("[") {
            Form::Array(self.parts("]", Self::json)?)
        } else if self.take("\"") {
            self.json_string()?
        } else {
            self.take("-");
            self.name()?;
            if self.take(".") {
                self.word();
            }
            Form::Literal(self.verbatim(start).into_plain())
        };
        self.depth = depth;
        Ok(self.since(start, form))
    }

    fn json_entry(&mut self) -> Parsed<(Expression, Expression)> {
        let start = self.at;
        self.expect("\"")?;
        let key = self.json_string()?;
        let key = self.since(start, key);
        self.expect(":")?;
        let value = self.under(key.str(), Self::json)?;
        Ok((key, value))
    }

    /// After its opening quote. One in brackets is an expression, unless the first is doubled.
    fn json_string(&mut self) -> Parsed<Form> {
        let start = self.at;
        let text = self.string_part('"')?;
        let end = self.at;
        self.at += 1;
        let written = &self.text[start..end];
        if !written.starts_with('[') || !written.ends_with(']') {
            return Ok(Form::Literal(text));
        } else if written.starts_with("[[") {
            return Ok(Form::Literal(text.slice(1..text.str().len())));
        }
        let (path, object) = (self.path.clone(), self.object.clone());
        let mut inner = Scanner { text: &self.text[..end], at: start + 1, path, object, is_in_json: true, ..*self };
        let expression = inner.expression().ok().filter(|_| inner.take_below("]") && inner.rest().is_empty());
        Ok(expression.map_or(Form::NotModelled, |expression| Form::Call("()".into(), vec![expression])))
    }
}

/// A list under `copy` stands for properties, each of which is a loop.
fn with_copies((key, value): (Expression, Expression)) -> Vec<(Option<Expression>, Expression)> {
    let property = |copy: &Expression| {
        let name = copy.get("name")?;
        let form = Form::Loop(repeat(copy, name.str())?, copy.get("input")?.clone());
        Some((Some(name.clone()), Expression::new(form, copy.place.clone())))
    };
    let copies: Vec<_> = value.items().iter().filter(|_| key.str() == "copy").filter_map(property).collect();
    if copies.is_empty() { vec![(Some(key), value)] } else { copies }
}

/// `copyIndex` finds its loop by name. With none, it means the resource's or the output's.
fn repeat(copy: &Expression, unnamed: &str) -> Option<Loop> {
    let count = copy.get("count")?;
    let zero = Expression::new(Form::Literal(Value::computed_plain("0", count.place.clone())), count.place.clone());
    let [item, index] = [copy.get("name").map_or("", Expression::str), unnamed]
        .map(|name| format!("{COPY_INDEX}{}", name.to_ascii_lowercase()));
    Some(Loop { item, index, over: Expression::call("range", vec![zero, count.clone()], count.place.clone()) })
}

pub fn template(root: &Expression) -> Template {
    let mut template = Template { is_json: true, ..Template::default() };
    let section = |name| root.get(name).into_iter().flat_map(Expression::entries);
    for (name, parameter) in section("parameters") {
        let is_nullable = parameter.get("nullable").is_some_and(|flag| flag.str() == "true");
        let null = is_nullable.then(|| Expression::call("null", Vec::new(), parameter.place.clone()));
        let default = parameter.get("defaultValue").cloned().or(null);
        template.symbols.insert(symbol("parameters", name), Declaration::Parameter(default));
    }
    for (name, value) in section("variables") {
        template.symbols.insert(symbol("variables", name), Declaration::Variable(value.clone()));
    }
    template.outputs =
        section("outputs").filter_map(|(name, output)| Some((name.into(), output.get("value")?.clone()))).collect();
    add_resources(root, None, &mut template);
    template
}

/// `outer` is the symbol and the type of the resource that holds the list.
fn add_resources(holder: &Expression, outer: Option<(&str, &str)>, template: &mut Template) {
    let Some(listed) = holder.get("resources") else { return };
    for (name, body) in listed.items().iter().map(|body| ("", body)).chain(listed.entries()) {
        let Some(written) = body.get("type") else { continue };
        let mut type_name = written.str().to_ascii_lowercase();
        // A child with a whole type has a whole name too.
        let outer = outer.filter(|_| !type_name.contains('/'));
        if let Some((_, outer)) = outer {
            type_name = format!("{outer}/{type_name}");
        }
        let name = if name.is_empty() { template.deployed.len().to_string() } else { name.into() };
        let name = symbol("resources", &name);
        let resource = Resource {
            source: inline(body).filter(|_| type_name == DEPLOYMENT).unwrap_or(Source::Type(type_name.clone())),
            body: body.clone(),
            repeat: body.get("copy").and_then(|copy| repeat(copy, "")),
            condition: body.get("condition").cloned(),
            outer: outer.map(|(symbol, _)| symbol.into()),
            is_existing: body.get("existing").is_some_and(|flag| flag.str() == "true"),
            place: written.place.with_span(written.place.span.clone(), false),
        };
        template.deploy(name.clone(), resource);
        add_resources(body, Some((&name, &type_name)), template);
    }
}

/// A nested template that has parameters of its own, as Bicep writes a module.
fn inline(body: &Expression) -> Option<Source> {
    let properties = body.get("properties")?;
    let scope = properties.get("expressionEvaluationOptions")?.get("scope")?;
    let nested = properties.get("template").filter(|_| scope.str().eq_ignore_ascii_case("inner"))?;
    Some(Source::Inline(Rc::new(template(nested))))
}
