//! HCL as blocks and arguments with places. `hcl-edit` parses it, and bounds how deep it nests.

use super::respelling;
use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::parser;
use hcl_edit::structure::{Body, Structure};
use netvet_base::limits;
use netvet_base::source::{Object, Place};
use std::ops::Range;
use std::rc::Rc;

/// A block, or all of a file.
#[derive(Clone)]
pub struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    /// Its first line, up to the brace.
    pub place: Place,
    pub arguments: Vec<Rc<Argument>>,
    pub blocks: Vec<Rc<Block>>,
}

pub struct Argument {
    pub name: String,
    pub expression: Expression,
    /// Its name. The places in its expression share its path.
    pub place: Place,
}

pub enum Error {
    Syntax {
        at: usize,
        message: String,
    },
    /// The text may well be HCL, but is more than netvet attempts.
    Limit {
        at: usize,
    },
    NotModelled,
}

impl Block {
    pub fn argument(&self, name: &str) -> Option<&Rc<Argument>> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    /// The value of an argument that is a plain string.
    pub fn literal(&self, name: &str) -> Option<&str> {
        self.argument(name)?.expression.as_str()
    }

    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", String::as_str)
    }
}

pub fn parse(text: &str, file: usize) -> Result<Block, Error> {
    let object = Rc::new(Object { file, ..Object::default() });
    let (arguments, blocks) = contents(parse_body(text)?, &object, &[]);
    Ok(Block { kind: String::new(), labels: Vec::new(), place: Place::in_text(object, 0..0), arguments, blocks })
}

/// HCL lets an object repeat a key and the parser does not, so a repeat is parsed under another name of the same
/// length. `spelling` gives the true one, and a repeat that is worked out is unknown.
fn parse_body(text: &str) -> Result<Body, Error> {
    let mut text = respelling::of_hcl(text);
    let mut stand_ins = ('A'..='Z').cycle().take(limits::HCL_REPEATED_KEYS);
    loop {
        let error = match parser::parse_body(&text) {
            Ok(body) => return Ok(body),
            Err(error) => error,
        };
        let (at, message) = (error.location().offset(), error.message());
        let is_repeat = message.contains("redefined object key");
        let opening = text.as_bytes().iter().skip(at).take_while(|byte| b"\"${( ".contains(byte));
        let letter = at + opening.count();
        if is_repeat
            && text.as_bytes().get(letter).is_some_and(u8::is_ascii_alphanumeric)
            && let Some(stand_in) = stand_ins.next()
        {
            text.replace_range(letter..=letter, &stand_in.to_string());
        } else if is_repeat || message.contains("at most") {
            return Err(Error::Limit { at });
        } else {
            return Err(Error::Syntax { at, message: message.into() });
        }
    }
}

/// The text at `span`, if that is `parsed` with no escape in it.
pub fn spelling<'t>(text: &'t str, span: Range<usize>, parsed: &str) -> Option<&'t str> {
    text.get(span).filter(|written| written.len() == parsed.len())
}

fn contents(body: Body, object: &Rc<Object>, path: &[&str]) -> (Vec<Rc<Argument>>, Vec<Rc<Block>>) {
    let (mut arguments, mut blocks) = (Vec::new(), Vec::new());
    for structure in body {
        match structure {
            Structure::Attribute(attribute) => {
                let name = attribute.key.as_str();
                let span = attribute.key.span().unwrap_or_default();
                let place = Place::under_keys(object.clone(), span, &[path, &[name]].concat());
                arguments.push(Rc::new(Argument { name: name.into(), expression: attribute.value, place }));
            }
            Structure::Block(block) => {
                let labels: Vec<String> = block.labels.iter().map(|label| label.as_str().into()).collect();
                let kind = block.ident.as_str();
                let path: Vec<&str> =
                    path.iter().copied().chain([kind]).chain(labels.iter().map(String::as_str)).collect();
                let first = block.ident.span().unwrap_or_default();
                let last = block.labels.last().and_then(Span::span).unwrap_or(first.clone());
                let place = Place::under_keys(object.clone(), 0..0, &path).with_span(first.start..last.end, false);
                let (arguments, inner) = contents(block.body, object, &path);
                blocks.push(Rc::new(Block { kind: kind.into(), labels, place, arguments, blocks: inner }));
            }
        }
    }
    (arguments, blocks)
}
