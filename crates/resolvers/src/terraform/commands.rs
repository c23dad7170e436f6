//! The runs that scripts and pipelines start, with their `-var-file`, `-var` and `TF_VAR_`.

use super::constants;
use super::environments::{self, Assignment, Environment, Run};
use super::value::Value;
use crate::shell::{self, Invocation};
use crate::text;
use netvet_base::finding::Findings;
use netvet_base::source::template::Scanner;
use netvet_base::{limits, paths, source};
use netvet_deploy::Repository;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const PROGRAMS: &[&str] = &["terraform", "terragrunt", "tofu"];

/// What runs can name.
pub struct InSight<'s> {
    /// Those of modules and of units.
    pub folders: BTreeSet<&'s str>,
    pub variable_files: BTreeSet<&'s str>,
}

/// One command, whose paths may have unknown parts.
struct Command<'t> {
    folder: String,
    flags: Vec<Flag<'t>>,
    environment: Vec<(String, source::Value<'t>)>,
    /// Terragrunt runs it in every unit below the folder.
    is_for_all: bool,
    is_open: bool,
}

enum Flag<'t> {
    File(String),
    Variable(String, source::Value<'t>),
}

/// What the unknown parts of paths are taken to be, each under its spelling.
type Bindings = Vec<(String, String)>;

pub fn runs<'t>(repository: &Repository<'t>, in_sight: &InSight<'_>) -> Vec<Run<'t>> {
    let may_pass_values = |&file: &usize| {
        let text = &repository.file(file).text;
        repository.classification(file).aside.is_none()
            && !paths::is_terraform(repository.name(file))
            && PROGRAMS.iter().any(|program| text.contains(program))
    };
    let files: BTreeSet<usize> = ["-var", "TF_VAR_"].iter().flat_map(|sign| repository.mentioning(sign)).collect();
    let (mut runs, mut seen) = (Vec::new(), BTreeSet::new());
    for file in files.into_iter().filter(may_pass_values) {
        for command in shell::invocations(repository, file, PROGRAMS).iter().filter_map(Command::of) {
            // Nobody knows where a script is started, so the nearest folder from which its paths lead somewhere counts.
            let mut found = paths::folders_above(repository.path(file)).map(|start| command.readings(start, in_sight));
            for reading in found.find(|readings| !readings.is_empty()).unwrap_or_default() {
                if seen.insert((reading.folder.clone(), reading.files.clone(), command.known_values())) {
                    runs.push(command.run(reading, repository));
                }
            }
        }
    }
    runs
}

/// One way in which all of a command's paths are in sight.
#[derive(Clone)]
struct Reading {
    folder: String,
    files: Vec<String>,
    bindings: Bindings,
}

impl<'t> Command<'t> {
    fn of(Invocation { folder, words, environment }: &Invocation<'t>) -> Option<Command<'t>> {
        let variables = environment.iter().filter(|(_, value)| value.is_set());
        let variables =
            variables.filter_map(|(name, value)| Some((name.strip_prefix("TF_VAR_")?.into(), value.clone())));
        let (flags, environment) = (Vec::new(), variables.collect());
        let mut command =
            Command { folder: folder.str().into(), flags, environment, is_for_all: false, is_open: false };
        let (mut words, mut verb) = (words[1..].iter(), None);
        while let Some(word) = words.next() {
            let (flag, attached) = word.str().split_once('=').map_or((word.str(), None), |(a, b)| (a, Some(b)));
            let mut operand = || attached.map(|value| text::part(word, value)).or_else(|| words.next().cloned());
            match flag.trim_start_matches('-') {
                "var-file" => command.flags.push(Flag::File(operand()?.str().into())),
                "var" => {
                    let assignment = operand()?;
                    let (name, value) = assignment.str().split_once('=')?;
                    command.flags.push(Flag::Variable(name.into(), text::part(&assignment, value)));
                }
                "chdir" | "working-dir" | "terragrunt-working-dir" => match operand()?.str() {
                    path if command.folder.is_empty() || path.starts_with('$') => command.folder = path.into(),
                    path => command.folder += &format!("/{path}"),
                },
                "run-all" | "all" => command.is_for_all = true,
                _ if flag.starts_with('-') || flag == "run" => {}
                _ if verb.is_none() => verb = Some(word),
                _ => command.is_open |= word.is_unknown(),
            }
        }
        let makes_changes = verb.is_some_and(|verb| matches!(verb.str(), "plan" | "apply") || verb.is_unknown());
        let is_telling = command.files().next().is_some() || !command.known_values().is_empty();
        (makes_changes && is_telling).then_some(command)
    }

    fn files(&self) -> impl Iterator<Item = &str> {
        self.flags.iter().filter_map(|flag| if let Flag::File(path) = flag { Some(path.as_str()) } else { None })
    }

    fn known_values(&self) -> BTreeMap<String, String> {
        let of_flags = self.flags.iter().filter_map(|flag| match flag {
            Flag::Variable(name, value) => Some((name, value)),
            Flag::File(_) => None,
        });
        let all = self.environment.iter().map(|(name, value)| (name, value)).chain(of_flags);
        all.filter(|(_, value)| !value.is_unknown()).map(|(name, value)| (name.clone(), value.str().into())).collect()
    }

    fn readings(&self, start: &str, in_sight: &InSight<'_>) -> Vec<Reading> {
        let folder = paths::join_folder(start, without_unknown_start(&self.folder).unwrap_or(&self.folder));
        // Only a file can show which folder is meant.
        if self.files().next().is_none() && first_unknown(&folder).is_some() {
            return Vec::new();
        }
        let mut folders = Vec::new();
        if self.is_for_all {
            let below = in_sight.folders.range(folder.as_str()..).take_while(|unit| unit.starts_with(&folder));
            folders.extend(below.map(|&unit| (unit.to_owned(), Vec::new())));
        } else {
            fill(&folder, &Vec::new(), &in_sight.folders, &mut folders);
        }
        let reading = |(folder, bindings)| Reading { folder, files: Vec::new(), bindings };
        let mut readings: Vec<Reading> = folders.into_iter().map(reading).collect();
        for path in self.files() {
            readings = readings.iter().flat_map(|reading| reading.with_file(path, in_sight)).collect();
            if readings.len() > limits::TERRAFORM_RUNS_A_COMMAND {
                return Vec::new();
            }
        }
        readings
    }

    fn run(&self, reading: Reading, repository: &Repository<'t>) -> Run<'t> {
        let assigned = |name: &str, value: &source::Value<'_>| {
            let bound = reading.bindings.iter().find(|(spelling, _)| spelling == value.str());
            let assignment = match bound {
                Some((_, text)) => Assignment::Value(Value::string(text, &value.place())),
                None if value.is_unknown() => Assignment::Open,
                None => Assignment::Value(of_text(value)),
            };
            Environment { variables: [(name.into(), assignment)].into(), ..Environment::default() }
        };
        let mut files = reading.files.iter().filter_map(|path| repository.find(path));
        let layer = |flag: &Flag<'t>| match flag {
            Flag::File(_) => Some(environments::read(repository, files.next()?, &mut Findings::default())),
            Flag::Variable(name, value) => Some(assigned(name, value)),
        };
        Run {
            layers: self.flags.iter().filter_map(layer).collect(),
            weakest: self.environment.iter().map(|(name, value)| assigned(name, value)).collect(),
            folder: reading.folder,
            workspace: None,
            is_open: self.is_open,
        }
    }
}

impl Reading {
    fn with_file(&self, path: &str, in_sight: &InSight<'_>) -> Vec<Reading> {
        let mut found = Vec::new();
        let rest = without_unknown_start(path).filter(|rest| !rest.is_empty());
        for from in paths::folders_above(&self.folder).take(if rest.is_some() { usize::MAX } else { 1 }) {
            if found.is_empty() {
                fill(&paths::join(from, rest.unwrap_or(path)), &self.bindings, &in_sight.variable_files, &mut found);
            }
        }
        // A variable chooses among environments, and not among what they share.
        found.retain(|(file, bindings)| {
            let stem = paths::tfvars_stem(paths::file_name(file)).unwrap_or("");
            let is_chosen = bindings[self.bindings.len()..].iter().any(|(_, text)| text == stem);
            !is_chosen || !(paths::is_shared(stem) || environments::is_automatic_file(paths::file_name(file)))
        });
        let with = |(file, bindings)| Reading { files: [&self.files[..], &[file]].concat(), bindings, ..self.clone() };
        found.into_iter().map(with).collect()
    }
}

fn first_unknown(text: &str) -> Option<Range<usize>> {
    let start = text.find(['$', '{'])?;
    Some(start..Scanner::new(true).end(text.as_bytes(), start).unwrap_or(text.len()))
}

/// What follows a first folder that is unknown, such as the checkout's or the script's own.
fn without_unknown_start(path: &str) -> Option<&str> {
    let rest = &path[first_unknown(path).filter(|unknown| unknown.start == 0)?.end..];
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Finds the paths that a pattern may stand for. An unknown part has no slash, and is the same wherever it stands.
fn fill(pattern: &str, bindings: &Bindings, paths: &BTreeSet<&str>, found: &mut Vec<(String, Bindings)>) {
    let pattern = bindings.iter().fold(pattern.to_owned(), |pattern, (spelling, text)| pattern.replace(spelling, text));
    let Some(unknown) = first_unknown(&pattern) else {
        return found.extend(paths.contains(pattern.as_str()).then(|| (pattern, bindings.clone())));
    };
    let (before, after) = (&pattern[..unknown.start], pattern[unknown.end..].split('/').next().unwrap_or(""));
    let rests = paths.range(before..).map_while(|path| path.strip_prefix(before));
    let texts: BTreeSet<&str> = rests.filter_map(|rest| rest.split('/').next()?.strip_suffix(after)).collect();
    for text in texts.into_iter().filter(|text| !text.is_empty() && first_unknown(text).is_none()) {
        let bindings = [&bindings[..], &[(pattern[unknown.clone()].into(), text.into())]].concat();
        fill(&pattern, &bindings, paths, found);
    }
}

/// A list or a map is written in HCL, and a string as it is.
fn of_text(text: &source::Value<'_>) -> Value {
    let place = text.place();
    let is_verbatim = place.editable && place.span.len() == text.str().len();
    let string = if is_verbatim { Value::verbatim(text.str(), &place) } else { Value::string(text.str(), &place) };
    match constants::text_of(&string) {
        Some(text) if text.str().starts_with(['[', '{']) => constants::expression(text),
        _ => string,
    }
}
