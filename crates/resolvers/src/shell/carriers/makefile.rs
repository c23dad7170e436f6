//! Makefiles: their variables and recipes. Each recipe is a branch, since nobody knows which are run.

use crate::machine::Content;
use crate::shell::Shell;
use crate::text;
use netvet_base::budget::Budget;
use netvet_base::limits;
use netvet_base::source::{Cause, Splice, Value, range_of};
use std::collections::BTreeMap;

#[derive(Default)]
struct Makefile<'t> {
    /// As written: they are filled in where they are used.
    variables: BTreeMap<String, Value<'t>>,
    recipes: Vec<Vec<Value<'t>>>,
    open_conditions: usize,
    includes: usize,
}

pub fn follow<'t>(shell: &mut Shell<'_, 't>, text: &Value<'t>) {
    let mut makefile = Makefile::default();
    makefile.read(text, shell);
    makefile.recipes.retain(|lines| !lines.is_empty());
    shell.branch(makefile.recipes.len(), |shell, index| {
        for line in &makefile.recipes[index] {
            let command = makefile.filled(line, &mut Budget::new(limits::TEMPLATE_STEPS));
            let command = text::part(&command, command.str().trim_start_matches(['\t', ' ', '@', '-', '+']));
            shell.apart(|shell| shell.run(&command));
        }
        Default::default()
    });
}

impl<'t> Makefile<'t> {
    fn read(&mut self, text: &Value<'t>, shell: &mut Shell<'_, 't>) {
        let mut is_in_definition = false;
        for line in text::continued_lines(text.str()) {
            let statement = line.split('#').next().unwrap_or(line).trim().trim_start_matches("export ");
            match statement.split_whitespace().next().unwrap_or("") {
                word @ ("define" | "endef") => is_in_definition = word == "define",
                _ if is_in_definition => {}
                _ if line.starts_with('\t') && !self.recipes.is_empty() => {
                    self.recipes.last_mut().into_iter().for_each(|recipe| recipe.push(text::part(text, line)));
                }
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => self.open_conditions += 1,
                "endif" => self.open_conditions = self.open_conditions.saturating_sub(1),
                "include" | "-include" => {
                    statement.split_whitespace().skip(1).for_each(|path| self.include(path, shell))
                }
                _ => match statement.split_once('=') {
                    Some((left, value)) if !left.trim_end_matches(':').contains(':') => {
                        self.assign(left, text::part(text, value.trim()))
                    }
                    _ if statement.contains(':') => self.recipes.push(Vec::new()),
                    _ => {}
                },
            }
        }
    }

    fn include(&mut self, path: &str, shell: &mut Shell<'_, 't>) {
        self.includes += 1;
        if self.includes <= limits::SCRIPT_NESTING
            && let Content::Text(text) = shell.read(path)
        {
            shell.outcome.used.extend(shell.find(path));
            self.read(&text, shell);
        }
    }

    fn assign(&mut self, left: &str, written: Value<'t>) {
        let name = left.trim_end_matches([':', '?', '+', '!']).trim();
        let value = match (left.chars().last(), self.variables.get(name)) {
            (Some('?'), Some(_)) => return,
            (Some('+'), Some(earlier)) if earlier.str().len() <= limits::TEMPLATE_BYTES => {
                let added = if self.open_conditions > 0 {
                    Value::placeholder(Cause::NotModelled, "", written.place())
                } else {
                    written
                };
                text::joined(&[earlier.clone(), added], " ")
            }
            (Some('!'), _) | (Some('+'), Some(_)) => Value::placeholder(Cause::RunTime, "", written.place()),
            (_, Some(_)) if self.open_conditions > 0 => Value::placeholder(Cause::NotModelled, "", written.place()),
            _ => written,
        };
        self.variables.insert(name.into(), value);
    }

    /// A function, or a variable that is not set, is unknown.
    fn filled(&self, written: &Value<'t>, budget: &mut Budget) -> Value<'t> {
        let (mut splice, mut rest) = (Splice::default(), written.str());
        while let Some((before, more)) = rest.split_once('$') {
            splice.push_part(written, range_of(written.str(), before));
            let (reference, after) = more.split_at(reference_length(more));
            let (name, used) = (reference.trim_matches(['(', ')', '{', '}']), text::part(written, reference));
            splice.push(&match self.variables.get(name) {
                _ if reference == "$" => used,
                Some(value) if value.str().len() <= limits::TEMPLATE_BYTES && budget.spend(1) => {
                    self.filled(value, budget).used_at(used.place())
                }
                Some(_) => Value::placeholder(Cause::Limit, name, used.place()),
                None if name.contains(' ') => Value::placeholder(Cause::NotModelled, name, used.place()),
                None => Value::placeholder(Cause::Undefined(name.into()), name, used.place()),
            });
            rest = after;
        }
        splice.push_part(written, range_of(written.str(), rest));
        splice.into_string()
    }
}

/// Of what follows a dollar sign: one character, or all up to the matching bracket.
fn reference_length(text: &str) -> usize {
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        depth += i32::from(matches!(character, '(' | '{')) - i32::from(matches!(character, ')' | '}'));
        if depth <= 0 {
            return at + character.len_utf8();
        }
    }
    text.len()
}
