//! Makefiles: their directives, rules and recipes. Each recipe is a branch, since nobody knows which are run.

use super::make_variables::{Assignment, Variables};
use crate::machine::Content;
use crate::shell::Shell;
use crate::text;
use netvet_base::limits;
use netvet_base::source::{Cause, Value};

#[derive(Default)]
struct Makefile<'t> {
    variables: Variables<'t>,
    rules: Vec<Rule<'t>>,
    /// Each with the target that it holds for.
    of_targets: Vec<(String, Assignment<'t>)>,
    conditions: Vec<Condition>,
    includes: usize,
    runs_recipes_whole: bool,
}

struct Rule<'t> {
    targets: Vec<String>,
    prerequisites: Vec<String>,
    recipe: Vec<Value<'t>>,
}

/// An open `ifeq` or the like. `None` where it cannot be known.
struct Condition {
    holds: Option<bool>,
    has_held: Option<bool>,
}

pub fn follow<'t>(shell: &mut Shell<'_, 't>, text: &Value<'t>) {
    let mut makefile = Makefile::default();
    makefile.read(text, shell);
    let rules: Vec<&Rule<'t>> = makefile.rules.iter().filter(|rule| !rule.recipe.is_empty()).collect();
    shell.branch(rules.len(), |shell, index| {
        if !shell.spend((makefile.variables.count() + makefile.of_targets.len() * makefile.rules.len()) / 8) {
            return Default::default();
        }
        let variables = makefile.variables_of(rules[index]);
        for (name, value) in variables.exported() {
            shell.state.set(name, value);
        }
        shell.state.has_unseen_variables = variables.has_unseen();
        let command = |line: &Value<'t>| {
            let filled = variables.filled(line);
            text::part(&filled, filled.str().trim_start_matches(['\t', ' ', '@', '-', '+']))
        };
        let mut commands: Vec<Value<'t>> = rules[index].recipe.iter().map(command).collect();
        if makefile.runs_recipes_whole {
            commands = vec![text::joined(&commands, "\n")];
        }
        for command in commands {
            shell.in_new_shell(|shell| shell.run(&command));
        }
        Default::default()
    });
}

impl<'t> Makefile<'t> {
    fn read(&mut self, text: &Value<'t>, shell: &mut Shell<'_, 't>) {
        let (mut open_definitions, mut is_in_rule) = (0, false);
        for line in text::continued_lines(text.str()) {
            // Blanks before a comment are part of a value.
            let statement = line.split('#').next().unwrap_or(line).trim_start();
            let mut words = statement.split([' ', '\t', '(']).filter(|word| !word.is_empty());
            let keyword = words.find(|word| !matches!(*word, "export" | "override")).unwrap_or("");
            let rest = statement.split_once(keyword).map_or(statement, |(_, rest)| rest).trim();
            let rest = text::part(text, rest);
            match keyword {
                "endef" if open_definitions > 0 => open_definitions -= 1,
                "define" if open_definitions > 0 => open_definitions += 1,
                _ if open_definitions > 0 || !shell.spend(1) => {}
                _ if line.starts_with('\t') && is_in_rule => {
                    if self.is_read() != Some(false)
                        && let Some(rule) = self.rules.last_mut()
                    {
                        rule.recipe.push(text::part(text, line));
                    }
                }
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                    let holds = self.variables.holds(keyword, &rest);
                    self.conditions.push(Condition { holds, has_held: holds });
                }
                "else" => self.otherwise(&rest),
                "endif" => drop(self.conditions.pop()),
                "define" | "undefine" => {
                    open_definitions += usize::from(keyword == "define");
                    if self.is_read() != Some(false) {
                        let name = rest.str().split([' ', '=', ':', '+', '?']).next().unwrap_or(rest.str());
                        self.variables.forget(&text::part(&rest, name));
                    }
                }
                _ if statement.is_empty() || self.is_read() == Some(false) => {}
                "include" | "-include" | "sinclude" => self.include(&rest, keyword != "include", shell),
                _ => is_in_rule = self.statement(&text::part(text, statement)),
            }
        }
    }

    /// Whether Make reads the line in hand.
    fn is_read(&self) -> Option<bool> {
        let has = |wanted| self.conditions.iter().any(|condition| condition.holds == wanted);
        if has(Some(false)) { Some(false) } else { (!has(None)).then_some(true) }
    }

    fn otherwise(&mut self, rest: &Value<'t>) {
        let holds = match rest.str().split_once([' ', '\t']) {
            Some((keyword, tested)) => self.variables.holds(keyword, &text::part(rest, tested.trim())),
            None => Some(true),
        };
        let Some(condition) = self.conditions.last_mut() else { return };
        *condition = match (condition.has_held, holds) {
            (Some(true), _) | (_, Some(false)) => Condition { holds: Some(false), has_held: condition.has_held },
            (Some(false), _) => Condition { holds, has_held: holds },
            (None, _) => Condition { holds: None, has_held: holds },
        };
    }

    /// A file that may be missing is a user's own, so the Makefile's values stand, as they do for a fresh checkout.
    fn include(&mut self, paths: &Value<'t>, is_optional: bool, shell: &mut Shell<'_, 't>) {
        let paths = self.variables.filled(paths);
        for path in paths.str().split_whitespace() {
            self.includes += 1;
            let is_named = !text::part(&paths, path).is_unknown() && !path.contains('*');
            match shell.read(path) {
                _ if self.includes > limits::SCRIPT_NESTING => self.variables.forget_all(Cause::Limit, &paths),
                Content::Text(text) => {
                    shell.outcome.used.extend(shell.find(path));
                    self.read(&text, shell);
                }
                _ if is_optional && is_named => {}
                _ => self.variables.forget_all(Cause::OutOfSight, &paths),
            }
        }
    }

    /// An assignment, a rule, or a line that does what it expands to. Says whether a recipe may follow.
    fn statement(&mut self, line: &Value<'t>) -> bool {
        let is_certain = self.is_read() == Some(true);
        if ["$(eval", "${eval", ".RECIPEPREFIX"].iter().any(|word| line.str().contains(word)) {
            self.variables.forget_all(Cause::NotModelled, line);
        } else if let Some(assignment) = Assignment::parse(line, is_certain) {
            self.variables.assign(&assignment);
        } else if let Some((targets, rest)) = Assignment::split_at_sign(line.str(), ':') {
            return self.rule(&text::part(line, targets), &text::part(line, rest.trim_start_matches(':')), is_certain);
        } else if let Some(names) = line.str().strip_prefix("export") {
            self.variables.export(&text::part(line, names));
        } else if let Some(names) = line.str().strip_prefix("unexport") {
            names.split_whitespace().for_each(|name| self.variables.unexport(name));
        } else if !["$(info", "$(warning", "$(error", "$(shell", "vpath"]
            .iter()
            .any(|word| line.str().starts_with(word))
        {
            self.variables.forget_all(Cause::NotModelled, line);
        }
        false
    }

    fn rule(&mut self, targets: &Value<'t>, rest: &Value<'t>, is_certain: bool) -> bool {
        let words = |text: &Value<'t>| -> Vec<String> {
            self.variables.filled(text).str().split_whitespace().map(String::from).collect()
        };
        let (targets, (before, command)) = (words(targets), rest.str().split_once(';').unzip());
        if before.is_none_or(|before| before.contains('='))
            && let Some(assignment) = Assignment::parse(rest, is_certain)
        {
            let assignment = self.variables.filled_if_simple(assignment);
            self.of_targets.extend(targets.into_iter().map(|target| (target, assignment.clone())));
            return false;
        }
        let prerequisites = words(&text::part(rest, before.unwrap_or(rest.str())));
        self.runs_recipes_whole |= targets == [".ONESHELL"];
        if targets == [".EXPORT_ALL_VARIABLES"] {
            self.variables.export(&rest.slice(0..0));
        }
        let recipe = command.map(|command| text::part(rest, command)).into_iter().collect();
        self.rules.push(Rule { targets, prerequisites, recipe });
        true
    }

    /// A target's variables hold for its prerequisites too, so what they set there depends on the goal.
    fn variables_of(&self, rule: &Rule<'t>) -> Variables<'t> {
        let is_open = |name: &str| name.contains(['%', '$']);
        let is_needed = self.rules.iter().any(|other| {
            let needs_it = other.prerequisites.iter().any(|name| is_open(name) || rule.targets.contains(name));
            needs_it && other.targets != [".PHONY"]
        });
        let mut variables = self.variables.clone();
        let (certain, others): (Vec<_>, Vec<_>) =
            self.of_targets.iter().partition(|(target, _)| rule.targets == [target.as_str()]);
        for (target, assignment) in others {
            if is_needed || is_open(target) || rule.targets.iter().any(|name| name == target || is_open(name)) {
                variables.assign_perhaps(assignment);
            }
        }
        for (_, assignment) in certain {
            variables.assign_for_target(assignment);
        }
        variables
    }
}
