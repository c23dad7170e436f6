//! The declarations of a `.bicep` or `.bicepparam` file. Types and decorators are stepped over.

use super::scanner::{Parsed, Scanner};
use super::syntax::{Declaration, Expression, Form, Resource, Source, Template, Value};

pub fn parse(text: &str, file: usize) -> Parsed<Template> {
    let (mut scanner, mut template) = (Scanner::new(text, file), Template::default());
    loop {
        scanner.skip_decorators()?;
        if scanner.rest().is_empty() {
            return Ok(template);
        }
        scanner.declaration(&mut template)?;
    }
}

impl Scanner<'_> {
    fn skip_decorators(&mut self) -> Parsed<()> {
        while self.take_below("@") {
            self.expression()?;
        }
        self.skip_lines();
        Ok(())
    }

    fn declaration(&mut self, template: &mut Template) -> Parsed<()> {
        let start = self.at;
        match self.word() {
            keyword @ ("param" | "var" | "output") => {
                let name = self.name()?;
                let is_nullable = self.skip_until("=")?.ends_with('?');
                let value = if self.take("=") { Some(self.under(&name, Self::expression)?) } else { None };
                let null = || self.since(start, Form::Literal(Value::computed_plain("null", self.place_from(start))));
                let declaration = match (keyword, value) {
                    ("param", value) => Declaration::Parameter(value.or_else(|| is_nullable.then(null))),
                    ("var", Some(value)) => Declaration::Variable(value),
                    (_, Some(value)) => {
                        template.outputs.push((name, value));
                        return Ok(());
                    }
                    (_, None) => return self.expected("`=`"),
                };
                template.symbols.insert(name, declaration);
            }
            keyword @ ("resource" | "module") => self.resource(start, keyword == "module", None, template)?,
            "func" => self.function(start, template)?,
            "import" => self.import(template)?,
            "using" => {
                template.using = Some(if self.take_word("none") { String::new() } else { self.string()?.str().into() });
                self.skip_until("\n")?;
            }
            keyword @ ("targetScope" | "metadata" | "type" | "extension" | "provider" | "extends" | "assert"
            | "test") => {
                template.extends |= keyword == "extends";
                self.skip_until("\n")?;
            }
            _ => {
                self.at = start;
                return self.expected("a declaration");
            }
        }
        Ok(())
    }

    /// Steps over brackets and strings, up to the sign or the end of the line. Returns the last sign that it passed.
    fn skip_until(&mut self, end: &str) -> Parsed<String> {
        let (mut open, mut last) = (0usize, ' ');
        loop {
            self.skip_blanks();
            let Some(next) = self.rest().chars().next() else { break };
            if open == 0 && matches!(next, '\r' | '\n') {
                // A union may go on over several lines.
                if matches!(last, '=' | '|') || self.take_below("|") {
                    self.skip_lines();
                    last = ' ';
                    continue;
                }
                break;
            }
            match next {
                _ if open == 0 && self.rest().starts_with(end) => break,
                '\'' => {
                    self.string()?;
                }
                ')' if open == 0 => break,
                _ => {
                    open = (open + usize::from("([{".contains(next))).saturating_sub(usize::from(")]}".contains(next)));
                    self.at += next.len_utf8();
                }
            }
            last = next;
        }
        Ok(last.into())
    }

    fn function(&mut self, start: usize, template: &mut Template) -> Parsed<()> {
        let name = self.name()?;
        self.expect("(")?;
        let names = self.parts(")", |scanner| {
            let name = scanner.name()?;
            scanner.skip_until(",").map(|_| name)
        })?;
        self.skip_until("=>")?;
        self.expect("=>")?;
        let body = self.expression()?;
        template.symbols.insert(name, Declaration::Variable(self.since(start, Form::Lambda(names, body))));
        Ok(())
    }

    fn import(&mut self, template: &mut Template) -> Parsed<()> {
        let imported = if self.take("{") {
            self.parts("}", |scanner| {
                let name =
                    if scanner.rest().starts_with('\'') { scanner.string()?.str().into() } else { scanner.name()? };
                Ok((if scanner.take_word("as") { scanner.name()? } else { name.clone() }, Some(name)))
            })?
        } else if self.take("*") {
            self.expect("as")?;
            vec![(self.name()?, None)]
        } else {
            return self.skip_until("\n").map(|_| ());
        };
        self.expect("from")?;
        let path = self.string()?;
        for (alias, name) in imported {
            template.symbols.insert(alias, Declaration::Import { path: path.str().into(), name });
        }
        Ok(())
    }

    /// `outer` is the symbol and the type of the resource that it is written in.
    fn resource(
        &mut self,
        start: usize,
        is_module: bool,
        outer: Option<(&str, &str)>,
        template: &mut Template,
    ) -> Parsed<()> {
        let depth = self.depth;
        self.descend()?;
        let name = self.name()?;
        let place = self.since(start, Form::NotModelled).place.at_key(&name);
        let written = self.string()?;
        let mut type_name = written.str().split('@').next().unwrap_or("").to_ascii_lowercase();
        if let Some((_, outer)) = outer.filter(|_| !type_name.contains('/')) {
            type_name = format!("{outer}/{type_name}");
        }
        let symbol = outer.map_or(name.clone(), |(outer, _)| format!("{outer}::{name}"));
        let is_existing = self.take_word("existing");
        self.expect("=")?;
        let repeat = if self.take_below("[") { self.loop_head()? } else { None };
        self.skip_lines();
        let condition = if self.take_word("if") { Some(self.expression()?) } else { None };
        self.expect("{")?;
        let entries = self.under(&name, |scanner| {
            scanner.parts("}", |scanner| scanner.property_or_resource((&symbol, &type_name), template))
        })?;
        if repeat.is_some() {
            self.expect("]")?;
        }
        let body = Expression::new(Form::Object(entries.into_iter().flatten().collect()), place.clone());
        let source = if is_module { Source::Module(written.str().into()) } else { Source::Type(type_name) };
        let outer = outer.map(|(symbol, _)| symbol.into());
        template.deploy(symbol, Resource { source, body, repeat, condition, outer, is_existing, place });
        self.depth = depth;
        Ok(())
    }

    fn property_or_resource(
        &mut self,
        outer: (&str, &str),
        template: &mut Template,
    ) -> Parsed<Option<(Option<Expression>, Expression)>> {
        self.skip_decorators()?;
        let start = self.at;
        if self.take_word("resource") && !self.take(":") {
            return self.resource(start, false, Some(outer), template).map(|()| None);
        }
        self.at = start;
        self.entry().map(Some)
    }
}
