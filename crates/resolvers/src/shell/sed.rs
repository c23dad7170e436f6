//! `sed`, where it only puts one text in place of another, as scripts do to fill in a template.

use super::interpreter::Shell;
use crate::machine::Content;
use crate::text;
use netvet_base::limits;
use netvet_base::source::{Cause, Value};

struct Substitution<'t> {
    old: String,
    new: Value<'t>,
    /// Otherwise only the first on each line is replaced.
    is_global: bool,
}

impl<'t> Shell<'_, 't> {
    pub(super) fn sed(&mut self, arguments: &[Value<'t>], input: &Content<'t>) -> Content<'t> {
        let (options, mut scripts): (Vec<&Value<'t>>, Vec<_>) =
            arguments.iter().partition(|word| word.str().starts_with('-'));
        let has_file = scripts.len() > options.iter().filter(|option| option.str() == "-e").count().max(1);
        let path = if has_file { scripts.pop().map_or("", Value::str) } else { "" };
        let is_in_place = options.iter().any(|option| option.str().starts_with("-i"));
        let content = if has_file { self.read(path) } else { input.clone() };
        let is_plain = options.iter().all(|option| option.str() == "-e" || option.str().starts_with("-i"));
        if is_plain && has_file && scripts.iter().all(|script| adds_a_name(script.str())) {
            return Content::Unknown(Cause::NotModelled);
        }
        let substitutions: Option<Vec<_>> = scripts.into_iter().map(Substitution::parse).collect();
        match (content, substitutions) {
            (Content::Text(mut text), Some(substitutions)) if is_plain => {
                for substitution in substitutions {
                    if !self.spend(text.str().len() / 32 * (1 + substitution.new.str().len() / 32)) {
                        return Content::Unknown(Cause::NotModelled);
                    }
                    text = substitution.apply(&text);
                }
                if !is_in_place {
                    return Content::Text(text);
                }
                self.outcome.forget(path);
                self.write(path, Content::Text(text), false);
            }
            _ => self.edit(path, arguments),
        }
        Content::Unknown(Cause::NotModelled)
    }
}

/// `/tls-san/a - NAME` lengthens the list of the certificate's names, and changes no other setting.
fn adds_a_name(script: &str) -> bool {
    let Some((line, added)) = script.strip_prefix('/').and_then(|script| script.split_once("/a")) else { return false };
    line.trim_matches(['^', '$', ':']) == "tls-san"
        && added.trim_start_matches([' ', '\\']).starts_with("- ")
        && !added.contains("\\n")
}

impl<'t> Substitution<'t> {
    fn parse(script: &Value<'t>) -> Option<Substitution<'t>> {
        let rest = script.str().strip_prefix('s').filter(|rest| rest.len() <= limits::PATTERN_BYTES)?;
        let parts: Vec<&str> = rest.split(rest.chars().next()?).collect();
        let ["", old, new, flags @ ("" | "g")] = parts[..] else { return None };
        let old = old.replace("\\.", ".");
        let is_literal = !old.is_empty() && !old.contains(['\\', '*', '[', '^', '$']) && !new.contains(['\\', '&']);
        is_literal.then(|| Substitution { old, new: text::part(script, new), is_global: flags == "g" })
    }

    fn apply(&self, text: &Value<'t>) -> Value<'t> {
        let (mut pieces, mut copied) = (Vec::new(), 0);
        for (at, _) in text.str().match_indices(&self.old) {
            if self.is_global || pieces.is_empty() || text.str()[copied..at].contains('\n') {
                pieces.extend([text.slice(copied..at), self.new.clone()]);
                copied = at + self.old.len();
            }
        }
        pieces.push(text.slice(copied..text.str().len()));
        text::joined(&pieces, "")
    }
}
