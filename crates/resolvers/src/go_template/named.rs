//! The templates that `define` gives names to.

use super::syntax::{self, Block, Expression, Keyword, Node};
use netvet_base::source::Value;
use std::collections::HashMap;
use std::rc::Rc;

/// The functions that change a mapping.
pub const CHANGERS: [&str; 7] =
    ["set", "unset", "merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite", "setValueAtPath"];

#[derive(Default)]
pub struct Templates<'t> {
    named: HashMap<String, Rc<(Value<'t>, Vec<Node>)>>,
    have_changers: bool,
}

impl<'t> Templates<'t> {
    /// Takes in what a file defines, in place of any earlier template of that name.
    pub fn define(&mut self, source: &Value<'t>) {
        let is_blank = |node: &Node| matches!(node, Node::Text(span) if source.str()[span.clone()].trim().is_empty());
        for node in syntax::parse(source.str()).unwrap_or_default() {
            if let Node::Block(Block { keyword: Keyword::Define, tag, body, span, .. }) = node
                && let Expression::String(name) = tag.expression
                && !(body.iter().all(is_blank) && self.named.contains_key(&source.str()[name.clone()]))
            {
                self.have_changers |= calls_any(&source.str()[span], &CHANGERS);
                self.named.insert(source.str()[name].into(), Rc::new((source.clone(), body)));
            }
        }
    }

    /// The text that defines it, and its body.
    pub(super) fn get(&self, name: &str) -> Option<Rc<(Value<'t>, Vec<Node>)>> {
        self.named.get(name).cloned()
    }

    /// Whether a text may change a mapping, itself or through a named template.
    pub fn may_change_maps(&self, text: &str) -> bool {
        calls_any(text, &CHANGERS) || (self.have_changers && calls_any(text, &["include", "template", "tpl"]))
    }
}

/// Whether a tag holds one of these words.
pub fn calls_any(text: &str, names: &[&str]) -> bool {
    let tags = text.split("{{").skip(1).filter(|tag| !tag.trim_start_matches(['-', ' ']).starts_with("/*"));
    let insides = tags.map(|tag| tag.split("}}").next().unwrap_or(""));
    insides
        .flat_map(|tag| tag.split(|c: char| c.is_whitespace() || "(|=-".contains(c)))
        .any(|word| names.contains(&word))
}
