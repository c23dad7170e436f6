//! HCL that is written in a string, as a generated file or a variable's value on the command line is. Only literals
//! are read.

use super::inputs::Inputs;
use super::value::{Data, Mapping, Sequence, Text, Value};
use super::{hcl, respelling, scalars};
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::{Span, parser};
use netvet_base::source::Cause;

/// The text of a string, even if pieces of it are unknown.
pub fn text_of(value: &Value) -> Option<&Text> {
    if let Data::String(text) | Data::Sketch(text) = &value.data { Some(text) } else { None }
}

/// What a `.tfvars` with this text sets.
pub fn variables(text: &Text) -> Inputs {
    match hcl::parse(text.str(), 0) {
        Ok(body) if body.blocks.is_empty() => {
            let known = body.arguments.iter().map(|each| (each.name.clone(), literal(&each.expression, text)));
            Inputs { known: known.collect(), is_partial: false }
        }
        _ => Inputs::unknown(),
    }
}

pub fn expression(text: &Text) -> Value {
    match parser::parse_expr(respelling::of_hcl(text.str()).trim_end()) {
        Ok(expression) => literal(&expression, text),
        Err(_) => Value::unknown(Cause::NotModelled, &text.place()),
    }
}

/// `expression` was parsed from `text`.
pub fn literal(expression: &Expression, text: &Text) -> Value {
    let span = expression.span().unwrap_or_default();
    let written = text.slice(span.clone());
    let place = written.place();
    let data = match expression {
        Expression::Array(items) => {
            return Value::sequence(Sequence::Tuple, items.iter().map(|item| literal(item, text)).collect(), &place);
        }
        Expression::Object(object) => {
            let entries = object.iter().map(|(key, value)| {
                let key = match key {
                    ObjectKey::Ident(name) => Value::string(text.str().get(name.span()?)?, &place),
                    ObjectKey::Expression(key) => literal(key, text).stringified().ok()?,
                };
                Some((key, literal(value.expr(), text)))
            });
            match entries.collect() {
                Some(entries) => return Value::mapping(Mapping::Object, entries, &place),
                None => Data::Unknown(Cause::NotModelled),
            }
        }
        _ if written.is_unknown() => Data::Unknown(Cause::OutOfSight),
        Expression::String(parsed) if parsed.is_empty() => return Value::string("", &place),
        Expression::String(parsed) if parsed.len() + 2 == span.len() => {
            return Value::of_text(text.slice(span.start + 1..span.end - 1));
        }
        Expression::Null(_) => Data::Null,
        Expression::Bool(flag) => Data::Bool(*flag.value()),
        Expression::Number(_) => {
            scalars::parse_number(written.str()).map_or(Data::Unknown(Cause::NotModelled), Data::Number)
        }
        _ => Data::Unknown(Cause::NotModelled),
    };
    Value::new(data, &place)
}
