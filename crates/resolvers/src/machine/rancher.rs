//! k3s and RKE2 take their settings from a file, its drop-ins, the environment and flags. This makes one file of them.

use super::content::{Content, Distribution};
use crate::text;
use netvet_base::source::{Cause, Place, Type, Unknown, Value};
use netvet_deploy::Repository;
use std::collections::BTreeMap;

const RANGE_KEYS: [&str; 2] = ["cluster-cidr", "service-cidr"];
/// All that an agent reads of what bears on addresses.
const AGENT_KEYS: [&str; 6] = ["server", "node-ip", "node-external-ip", "node-name", "kubelet-arg", "kube-proxy-arg"];

/// A command that starts it, or installs a service that does.
#[derive(Clone)]
pub struct Launch<'t> {
    pub place: Place,
    pub is_agent: bool,
    pub arguments: Vec<Value<'t>>,
    /// From `K3S_URL`.
    pub server: Value<'t>,
}

#[derive(Clone, Default)]
pub struct Setup<'t> {
    pub distribution: Distribution,
    /// By path, which is the order in which they count. Each is text, or a mapping.
    pub files: BTreeMap<String, Content<'t>>,
    pub launch: Option<Launch<'t>>,
    /// Something out of sight adds to it.
    pub is_open: bool,
    /// What tells its cluster from others that are set up with it, such as the address that machines register at.
    pub cluster: String,
}

impl<'t> Setup<'t> {
    /// A second command that says less takes nothing away: it is there for another case, such as an upgrade.
    pub fn start(&mut self, distribution: Distribution, launch: Launch<'t>, is_one_machine: bool) {
        let weight = |launch: &Launch<'t>| {
            let (has_flags, sets_ranges) =
                (!launch.arguments.is_empty(), launch.arguments.iter().any(|word| word.str().contains("-cidr")));
            (is_one_machine && sets_ranges, is_one_machine && has_flags && !launch.is_agent, has_flags)
        };
        self.distribution = distribution;
        if self.launch.as_ref().is_none_or(|earlier| weight(earlier) <= weight(&launch)) {
            self.launch = Some(launch);
        }
    }

    /// Whether it settles the ranges, by naming them or by leaving nothing out of sight.
    pub fn is_telling(&self, repository: &Repository<'t>) -> bool {
        let settings = self.settings(repository);
        !ranges(&settings).is_empty() || (!settings.is_partial() && !settings.entries().is_empty())
    }

    pub fn is_agent(&self) -> bool {
        self.launch.as_ref().is_some_and(|launch| launch.is_agent)
    }

    /// All its settings, as a configuration file would hold them. Absent if nothing of them is in sight.
    pub fn settings(&self, repository: &Repository<'t>) -> Value<'t> {
        let (mut settings, mut is_open) = (Value::default(), self.is_open);
        for content in self.files.values() {
            match mapping(content, repository) {
                Some(layer) => settings.merge(&layer),
                // A file that is out of sight may replace what those before it say.
                None => {
                    is_open = true;
                    settings = settings.with_scalars(&mut hidden).unwrap_or(settings);
                }
            }
        }
        if let Some(launch) = &self.launch {
            if !settings.is_set() {
                settings = Value::map::<&str>(launch.place.clone(), []);
            }
            if launch.server.is_set() {
                settings.set(&["server"], launch.server.clone());
            }
            let Flags { values, unknown } = flags(&launch.arguments);
            is_open |= unknown.is_some() || values.contains_key("config") || values.contains_key("c");
            for (name, mut values) in values {
                let value = if values.len() == 1 { values.remove(0) } else { Value::list(values[0].place(), values) };
                settings.set(&[name], value);
            }
        }
        if is_open && settings.is_set() {
            settings.mark_partial(Cause::OutOfSight.at(settings.place()));
        }
        settings
    }
}

/// The ranges that the settings name, as text to compare. Empty if they name none.
pub fn ranges(settings: &Value<'_>) -> String {
    RANGE_KEYS.iter().flat_map(|key| settings.key(key).each()).map(|range| format!("{} ", range.str())).collect()
}

/// The settings that are the machine's alone. They say that the cluster is declared elsewhere.
pub fn of_agent<'t>(settings: &Value<'t>) -> Value<'t> {
    let mut agent = Value::map(settings.place(), AGENT_KEYS.map(|key| (key, settings.key(key))));
    if !agent.key("server").is_set() {
        agent.set(&["server"], Value::placeholder(Cause::OutOfSight, "server", settings.place()));
    }
    agent
}

fn hidden<'t>(scalar: &Value<'t>) -> Option<Value<'t>> {
    scalar.is_set().then(|| Value::placeholder(Cause::OutOfSight, "", scalar.place()))
}

fn mapping<'t>(content: &Content<'t>, repository: &Repository<'t>) -> Option<Value<'t>> {
    let Content::Text(value) = content else { return None };
    if value.type_of() == Type::Map {
        return Some(value.clone());
    }
    let parsed = repository.documents_in(value).ok().filter(|parsed| parsed.errors.is_empty())?;
    match parsed.documents.into_iter().map(|document| document.value).find(Value::is_set) {
        Some(root) => Some(root).filter(|root| root.type_of() == Type::Map),
        None => (!value.is_unknown()).then(Value::default),
    }
}

pub struct Flags<'w, 't> {
    /// Each replaces the file's value, and one that is repeated makes a list.
    values: BTreeMap<&'w str, Vec<Value<'t>>>,
    /// A word that could be any flag.
    pub unknown: Option<Unknown>,
}

pub fn flags<'w, 't>(words: &'w [Value<'t>]) -> Flags<'w, 't> {
    let mut flags: BTreeMap<&str, Vec<Value<'t>>> = BTreeMap::new();
    let (mut words, mut unknown) = (words.iter().peekable(), None);
    while let Some(word) = words.next() {
        let flag = word.str().trim_start_matches('-');
        if flag.len() == word.str().len() {
            unknown = unknown.or_else(|| word.why_unknown());
            continue;
        }
        let (name, value) = match flag.split_once('=') {
            Some((name, value)) => (name, Some(text::part(word, value))),
            None if is_switch(flag) => (flag, None),
            None => (flag, words.next_if(|next| !next.str().starts_with('-')).cloned()),
        };
        let name = match name {
            "i" => "node-ip",
            "s" => "server",
            _ => name,
        };
        flags.entry(name).or_default().push(value.unwrap_or_else(|| Value::computed_plain("true", word.place())));
    }
    Flags { values: flags, unknown }
}

fn is_switch(flag: &str) -> bool {
    flag.starts_with("disable-") || matches!(flag, "cluster-init" | "docker" | "secrets-encryption")
}
