//! HCL's JSON syntax, as the blocks and arguments that the native one would give.

use super::hcl::{Argument, Block, Error};
use super::respelling;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::{Span, parser};
use netvet_base::source::{Object, Place};
use std::ops::Range;
use std::rc::Rc;

/// Only a provider's schema tells a block from a map. These are the blocks that netvet counts or evaluates.
const NESTED_BLOCKS: &[&str] = &[
    "additional_ip_ranges_config",
    "connection",
    "default_node_pool",
    "ip_allocation_policy",
    "lifecycle",
    "network",
    "network_interface",
    "network_profile",
    "node_pool",
    "part",
    "secondary_ip_range",
    "set",
    "set_list",
    "set_sensitive",
    "subnet",
    "vpc_config",
];

pub fn parse(text: &str, file: usize) -> Result<Block, Error> {
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = line_start + error.column().saturating_sub(1);
        return Err(Error::Syntax { at, message: "it does not parse as JSON".into() });
    }
    let respelt = respelling::of_json(text);
    // The parser takes no white space around an expression, and the first byte must stay the first.
    let start = respelt.len() - respelt.trim_start().len();
    let respelt = format!("{{{}{}", " ".repeat(start), respelt.trim().strip_prefix('{').ok_or(Error::NotModelled)?);
    let top = parser::parse_expr(&respelt).or(Err(Error::NotModelled))?;
    let converter = Converter { object: Rc::new(Object { file, ..Object::default() }) };
    converter.block(&top, Header { kind: "", labels: Vec::new(), path: Vec::new(), span: 0..0 }, "")
}

struct Converter {
    object: Rc<Object>,
}

#[derive(Clone)]
struct Header<'j> {
    kind: &'j str,
    labels: Vec<&'j str>,
    path: Vec<&'j str>,
    span: Range<usize>,
}

impl Converter {
    /// `outermost` is the kind of the top-level block that it is or lies in.
    fn block(&self, body: &Expression, header: Header<'_>, outermost: &str) -> Result<Block, Error> {
        let Header { kind, labels, path, span } = header;
        let mut block = Block {
            kind: kind.into(),
            labels: labels.into_iter().map(String::from).collect(),
            place: Place::under_keys(self.object.clone(), 0..0, &path).with_span(span, false),
            arguments: Vec::new(),
            blocks: Vec::new(),
        };
        for (name, span, value) in entries(body)? {
            let path = [&path[..], &[name]].concat();
            if let Some(labels) = labels_of(outermost, kind, name, value) {
                let header = Header { kind: name, labels: Vec::new(), path, span };
                self.add_blocks(value, header, labels, if kind.is_empty() { name } else { outermost }, &mut block)?;
            } else {
                let place = Place::under_keys(self.object.clone(), span, &path);
                let expression = expression_of(kind, name, value)?;
                block.arguments.push(Rc::new(Argument { name: name.into(), expression, place }));
            }
        }
        Ok(block)
    }

    /// Each label is one level of objects, and a list stands for several at any level.
    fn add_blocks(
        &self,
        value: &Expression,
        header: Header<'_>,
        labels: usize,
        outermost: &str,
        parent: &mut Block,
    ) -> Result<(), Error> {
        if let Expression::Array(items) = value {
            return items.iter().try_for_each(|item| self.add_blocks(item, header.clone(), labels, outermost, parent));
        }
        if header.labels.len() == labels {
            parent.blocks.push(Rc::new(self.block(value, header, outermost)?));
            return Ok(());
        }
        for (label, span, inner) in entries(value)? {
            let mut header = Header { span, ..header.clone() };
            header.labels.push(label);
            header.path.push(label);
            self.add_blocks(inner, header, labels, outermost, parent)?;
        }
        Ok(())
    }
}

/// A property's name, where that stands, and its value.
type Property<'j> = (&'j str, Range<usize>, &'j Expression);

/// Without the comments, which are properties called `//`.
fn entries(object: &Expression) -> Result<Vec<Property<'_>>, Error> {
    let mut entries = Vec::new();
    for (key, value) in object.as_object().ok_or(Error::NotModelled)?.iter() {
        let ObjectKey::Expression(key @ Expression::String(name)) = key else { return Err(Error::NotModelled) };
        if name.as_str() != "//" {
            entries.push((name.as_str(), key.span().unwrap_or_default(), value.expr()));
        }
    }
    Ok(entries)
}

/// How many labels a property's blocks take. `None` for an argument.
fn labels_of(outermost: &str, parent: &str, name: &str, value: &Expression) -> Option<usize> {
    let first = value.as_array().map_or(Some(value), |items| items.get(0))?;
    let has = |key| entries(first).is_ok_and(|entries| entries.iter().any(|(name, ..)| *name == key));
    match (outermost, name) {
        _ if !first.is_object() => None,
        ("", "inputs") => None,
        ("", "resource" | "data" | "ephemeral" | "action") => Some(2),
        ("", "include") => Some(usize::from(!has("path"))),
        ("", "variable" | "output" | "module" | "provider" | "check" | "dependency" | "generate" | "feature") => {
            Some(1)
        }
        ("", _) | ("terraform", "cloud") | ("module", "lifecycle") => Some(0),
        ("terraform", "backend" | "extra_arguments" | "before_hook" | "after_hook" | "error_hook") => Some(1),
        ("resource" | "data", "dynamic" | "provisioner") => Some(1),
        ("resource" | "data", _) if parent == "dynamic" => (name == "content").then_some(0),
        ("resource" | "data", _) => (NESTED_BLOCKS.contains(&name) || has("dynamic")).then_some(0),
        _ => None,
    }
}

/// A few strings hold a keyword or a type in place of a template.
fn expression_of(kind: &str, name: &str, value: &Expression) -> Result<Expression, Error> {
    match (kind, name, value.as_str()) {
        // The defaults of optional attributes would have no place.
        ("variable", "type", Some(text)) if text.contains("optional") => Ok(value.clone()),
        ("variable", "type", Some(text))
        | ("dynamic", "iterator", Some(text))
        | ("provisioner", "when", Some(text)) => parser::parse_expr(text.trim()).or(Err(Error::NotModelled)),
        // There, what looks like a template is plain text.
        ("variable", "default", _) if ["${", "%{"].iter().any(|marker| value.to_string().contains(marker)) => {
            Err(Error::NotModelled)
        }
        _ => Ok(value.clone()),
    }
}
