//! Bicep's expressions. Those in ARM's JSON are a part of them: calls, literals and accesses.

use super::scanner::{Parsed, Scanner};
use super::syntax::{Expression, Form, Loop, Value};

/// Each with the function that it compiles to and its precedence. A sign comes before any that starts it.
const OPERATORS: [(&str, &str, u8); 16] = [
    ("??", "coalesce", 1),
    ("||", "or", 2),
    ("&&", "and", 3),
    ("==", "equals", 4),
    ("!=", "!=", 4),
    ("=~", "=~", 4),
    ("!~", "!~", 4),
    ("<=", "lessorequals", 5),
    (">=", "greaterorequals", 5),
    ("<", "less", 5),
    (">", "greater", 5),
    ("+", "add", 6),
    ("-", "sub", 6),
    ("*", "mul", 7),
    ("/", "div", 7),
    ("%", "mod", 7),
];

impl Scanner<'_> {
    pub fn expression(&mut self) -> Parsed {
        let depth = self.depth;
        self.descend()?;
        self.skip_lines();
        let start = self.at;
        let mut expression = self.operation(0)?;
        if self.take_below("?") {
            let chosen = self.expression()?;
            self.expect(":")?;
            let arguments = vec![expression, chosen, self.expression()?];
            expression = self.since(start, Form::Call("if".into(), arguments));
        }
        self.depth = depth;
        Ok(expression)
    }

    fn operation(&mut self, above: u8) -> Parsed {
        self.skip_lines();
        let start = self.at;
        let mut left = self.unary()?;
        while let Some(&(_, name, precedence)) =
            OPERATORS.iter().find(|(sign, _, precedence)| *precedence > above && self.take(sign))
        {
            self.descend()?;
            let arguments = vec![left, self.operation(precedence)?];
            left = self.since(start, Form::Call(name.into(), arguments));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        self.skip_blanks();
        let start = self.at;
        for (sign, name) in [("!", "not"), ("-", "-")] {
            if self.take(sign) {
                self.descend()?;
                let operand = self.unary()?;
                return Ok(self.since(start, Form::Call(name.into(), vec![operand])));
            }
        }
        let depth = self.depth;
        let mut expression = self.primary()?;
        while let Some(form) = self.suffix(&expression)? {
            self.descend()?;
            expression = self.since(start, form);
        }
        self.depth = depth;
        Ok(expression)
    }

    fn suffix(&mut self, of: &Expression) -> Parsed<Option<Form>> {
        // It only tells the compiler that the value is not null.
        if self.rest().starts_with('!') && !self.rest()[1..].starts_with(['=', '~']) {
            self.at += 1;
        }
        // Once a safe access finds nothing, the rest of its chain is skipped.
        let follows_safe = matches!(*of.form, Form::Access { is_safe: true, .. });
        let access = |key, is_safe: bool| Form::Access { of: of.clone(), key, is_safe: is_safe || follows_safe };
        Ok(Some(if self.take("::") {
            match (&*of.form, self.name()?) {
                (Form::Name(outer), inner) => Form::Name(format!("{outer}::{inner}")),
                _ => Form::NotModelled,
            }
        } else if self.take(".") {
            let is_safe = self.take("?");
            let key = self.key()?;
            match &*of.form {
                _ if !self.take("(") => access(key, is_safe),
                Form::Name(space) => Form::Call(format!("{space}.{}", key.str()), self.parts(")", Self::expression)?),
                _ => self.parts(")", Self::expression).map(|_| Form::NotModelled)?,
            }
        } else if self.take("[") {
            let (is_safe, is_from_end) = (self.take("?"), self.take("^"));
            let mut key = self.expression()?;
            if is_from_end {
                let length = Expression::call("length", vec![of.clone()], key.place.clone());
                key = Expression::call("sub", vec![length, key.clone()], key.place);
            }
            self.expect("]")?;
            access(key, is_safe)
        } else {
            return Ok(None);
        }))
    }

    fn primary(&mut self) -> Parsed {
        let start = self.at;
        if let Some(names) = self.lambda_names() {
            let body = self.expression()?;
            return Ok(self.since(start, Form::Lambda(names, body)));
        }
        let form = if self.rest().starts_with('\'') {
            return self.string();
        } else if self.take("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        } else if self.take("{") {
            Form::Object(self.parts("}", Self::entry)?)
        } else if self.take("[") {
            self.array()?
        } else {
            let name = self.word();
            if name.is_empty() {
                return self.expected("a value");
            } else if self.take("(") {
                Form::Call(name.into(), self.parts(")", Self::expression)?)
            } else if matches!(name, "true" | "false" | "null") || name.starts_with(|c: char| c.is_ascii_digit()) {
                Form::Literal(self.verbatim(start).into_plain())
            } else {
                Form::Name(name.into())
            }
        };
        Ok(self.since(start, form))
    }

    fn lambda_names(&mut self) -> Option<Vec<String>> {
        let before = self.at;
        let names = if self.take("(") { self.parts(")", Self::name) } else { self.name().map(|name| vec![name]) };
        let names = names.ok().filter(|_| self.take("=>"));
        if names.is_none() {
            self.at = before;
        }
        names
    }

    fn array(&mut self) -> Parsed<Form> {
        if let Some(repeat) = self.loop_head()? {
            let body = self.expression()?;
            return self.expect("]").map(|()| Form::Loop(repeat, body));
        }
        let item = |scanner: &mut Self| {
            let (start, is_spread) = (scanner.at, scanner.take("..."));
            let item = scanner.expression()?;
            Ok(if is_spread { scanner.since(start, Form::Spread(item)) } else { item })
        };
        Ok(Form::Array(self.parts("]", item)?))
    }

    /// `for (item, index) in list:`, after its bracket.
    pub fn loop_head(&mut self) -> Parsed<Option<Loop>> {
        self.skip_lines();
        if !self.take_word("for") {
            return Ok(None);
        }
        let names = if self.take("(") { self.parts(")", Self::name)? } else { vec![self.name()?] };
        let [item, index] = [0, 1].map(|position| names.get(position).cloned().unwrap_or_default());
        self.expect("in")?;
        let over = self.expression()?;
        self.expect(":")?;
        Ok(Some(Loop { item, index, over }))
    }

    pub fn entry(&mut self) -> Parsed<(Option<Expression>, Expression)> {
        if self.take("...") {
            return Ok((None, self.expression()?));
        }
        let key = if self.rest().starts_with('\'') { self.string()? } else { self.key()? };
        self.expect(":")?;
        let value = self.under(key.str(), Self::expression)?;
        Ok((Some(key), value))
    }

    fn key(&mut self) -> Parsed {
        self.skip_blanks();
        let start = self.at;
        self.name()?;
        Ok(self.since(start, Form::Literal(self.verbatim(start).into_string())))
    }

    pub fn string(&mut self) -> Parsed {
        self.skip_blanks();
        let start = self.at;
        if !self.is_in_json && self.take("'''") {
            let Some(length) = self.rest().find("'''") else { return self.expected("the end of the string") };
            let text = &self.rest()[..length];
            let text = text.strip_prefix("\r\n").or(text.strip_prefix('\n')).unwrap_or(text);
            self.at += length + 3;
            return Ok(self.since(start, Form::Literal(Value::computed(text, self.place_from(start)))));
        }
        self.expect("'")?;
        let mut parts = Vec::new();
        loop {
            let text = self.string_part('\'')?;
            parts.push(Expression::new(Form::Literal(text.clone()), text.place()));
            if self.take("'") {
                break;
            }
            self.expect("${")?;
            parts.push(self.expression()?);
            self.expect("}")?;
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.since(start, Form::Call("${}".into(), parts)) })
    }
}
