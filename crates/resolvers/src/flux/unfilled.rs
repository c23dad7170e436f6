//! Variables that stand for addresses, and that Flux will not fill in.

use super::substitution::{Variables, has_opted_out};
use netvet_base::finding::{Draft, Findings, Severity};
use netvet_base::paths::Standing;
use netvet_base::source::{Cause, Place, Type, Value, words};
use netvet_deploy::rules::UNFILLED_VARIABLE;
use netvet_deploy::{Body, Repository};
use std::rc::Rc;

/// Parts of the keys, in lower case, that give a Service its load balancer's address.
const PIN_KEYS: [&str; 3] = ["lb-ipam-ips", "lbipam.cilium.io/ips", "loadbalancerip"];
/// The same for other addresses that a cluster or a Service cannot do without.
const NEEDED_KEYS: [&str; 5] = ["clusterip", "externalips", "nativeroutingcidr", "peeraddress", "podcidr"];
const POOL_KEYS: [&str; 4] = ["addresses", "cidr", "start", "stop"];
const ADDRESS_WORDS: [&str; 10] =
    ["addr", "address", "addresses", "cidr", "cidrs", "ip", "ips", "subnet", "subnets", "vip"];

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Pin,
    NeededAddress,
    Address,
    Other,
}

pub struct Checker<'c, 't> {
    pub repository: &'c Repository<'t>,
    pub variables: &'c Variables<'t>,
    pub findings: &'c mut Findings,
}

impl<'t> Checker<'_, 't> {
    /// What it reports is taken out, or becomes unknown, so that one cause gives one finding.
    pub fn check(&mut self, body: &mut Body<'t>) {
        match body {
            // Its `${NAME}` are its own parameters.
            Body::Object(object) if self.variables.are_none() && object.str_at("kind").ends_with("Template") => {}
            Body::Object(object) if !has_opted_out(object) && object.str_at("kind") != "CustomResourceDefinition" => {
                if let Some(changed) = self.visit(object, Holds::Other, object.str_at("kind").ends_with("Pool")) {
                    *object = changed;
                }
            }
            Body::Release(release) => {
                if let Some(changed) = self.visit(&release.values, Holds::Other, false) {
                    Rc::make_mut(release).values = changed;
                }
            }
            _ => {}
        }
    }

    fn visit(&mut self, value: &Value<'t>, holds: Holds, is_pool: bool) -> Option<Value<'t>> {
        if (holds != Holds::Other || value.str().contains("${"))
            && let Some(Fault { name, is_in_sight, is_certain, finding }) = self.fault(value, holds)
        {
            if is_certain && matches!(holds, Holds::Pin | Holds::NeededAddress) {
                finding.severity(Severity::Error);
            }
            return match holds {
                Holds::Pin if is_in_sight => Some(Value::computed_plain("null", value.place())),
                Holds::NeededAddress if is_certain => {
                    Some(Value::opaque(Cause::Undefined(name.as_str().into()), &name, value.place()))
                }
                _ => None,
            };
        }
        let mut changed: Option<Value<'t>> = None;
        let is_unused = value.key("enabled").is_off();
        for (index, (key, inner)) in value.entries().iter().enumerate().filter(|_| !is_unused) {
            let is_gateways = &**key == "value" && value.str_at("type") == "IPAddress";
            let holds = if is_gateways { Holds::NeededAddress } else { Holds::of(key, is_pool) };
            if let Some(new) = self.visit(inner, holds, is_pool) {
                changed.get_or_insert_with(|| value.clone()).entries_mut()[index].1 = new;
            }
        }
        for (index, item) in value.items().iter().enumerate() {
            if let Some(new) = self.visit(item, holds, is_pool) {
                changed.get_or_insert_with(|| value.clone()).items_mut()[index] = new;
            }
        }
        changed
    }

    fn fault(&mut self, value: &Value<'t>, holds: Holds) -> Option<Fault<'_>> {
        // The kubelet fills in `$(NAME)` in a container's settings.
        let is_kubelets = holds == Holds::Address && value.str().starts_with("$(");
        if let Some(name) = misspelt_reference(value).filter(|name| self.variables.defines(name) && !is_kubelets) {
            let message = format!("Flux fills in only `${{{name}}}`, and leaves this as it is");
            let finding = self.findings.add(&UNFILLED_VARIABLE, &value.place(), message);
            return Some(Fault { name, is_in_sight: true, is_certain: true, finding });
        }
        let text = value.before_defaults();
        // In a command, it may be the shell's variable that was meant.
        let bears_on_addresses =
            |name: &str| holds != Holds::Other || (names_address(name) && !text.str().contains(' '));
        let is_lacking = |name: &str| bears_on_addresses(name) && !self.variables.defines(name);
        let (name, place) = references(&text).into_iter().find(|(name, _)| is_lacking(name))?;
        if self.variables.are_none() {
            return self.never_filled(name, &place, holds);
        }
        let is_defined_elsewhere = self.is_defined_elsewhere(name);
        let meant = self.variables.names().into_iter().find(|(other, _)| is_near(name, other) && !self.is_used(other));
        let (is_whole, is_final) = (self.variables.are_in_sight(), self.variables.is_final);
        // A patch that is out of sight may add the source that has it.
        if meant.is_none() && !(is_whole && (is_final || !is_defined_elsewhere)) {
            return None;
        }
        let message = match is_whole {
            true => format!("no source of its Kustomization defines `{name}`, so Flux puts nothing here"),
            false => format!("no source in sight defines `{name}`, and one has a name much like it"),
        };
        let finding = self.findings.add(&UNFILLED_VARIABLE, &place, message);
        if let Some((other, place)) = &meant {
            finding.related(place, "nothing uses this one").help(&format!("Write `${{{other}}}`, or define `{name}`."));
        } else {
            for place in self.variables.places() {
                finding.related(&place, "a source of its variables");
            }
            finding.help(&format!("Define `{name}`, or write `${{{name}:=}}` if it may be empty."));
        }
        // One cluster may leave empty on purpose what another sets.
        Some(Fault {
            name: name.into(),
            is_in_sight: is_whole,
            is_certain: is_whole && is_final && !is_defined_elsewhere,
            finding,
        })
    }

    /// An application may fill in its own settings, but nothing fills in a Service's or a pool's.
    fn never_filled(&mut self, name: &str, place: &Place, holds: Holds) -> Option<Fault<'_>> {
        if !self.variables.is_final || !matches!(holds, Holds::Pin | Holds::NeededAddress) {
            return None;
        }
        let message = format!("its Kustomization has no `postBuild`, so Flux leaves `${{{name}}}` as it is");
        let finding = self.findings.add(&UNFILLED_VARIABLE, place, message);
        finding
            .related(&self.variables.owner, "the Kustomization")
            .help("Name its source under `postBuild.substituteFrom`.");
        Some(Fault { name: name.into(), is_in_sight: true, is_certain: true, finding })
    }

    fn is_defined_elsewhere(&self, name: &str) -> bool {
        let defines = |line: &str| {
            let rest = line.trim_start_matches([' ', '-', '"']).strip_prefix(name);
            rest.is_some_and(|rest| rest.starts_with([':', '=', '"']) && !rest.contains("${"))
        };
        let is_archived = |file: usize| {
            self.repository
                .classification(file)
                .aside
                .as_ref()
                .is_some_and(|aside| aside.standing == Standing::Archived)
        };
        let mut files = self.repository.mentioning(name).into_iter().filter(|&file| !is_archived(file));
        files.any(|file| self.repository.file(file).text.lines().any(defines))
    }

    fn is_used(&self, name: &str) -> bool {
        ["}", ":", "="].iter().any(|end| !self.repository.mentioning(&format!("${{{name}{end}")).is_empty())
    }
}

struct Fault<'f> {
    name: String,
    /// Every source of the variables is.
    is_in_sight: bool,
    is_certain: bool,
    finding: &'f mut Draft,
}

impl Holds {
    fn of(key: &str, is_pool: bool) -> Holds {
        let lower = key.to_ascii_lowercase();
        if PIN_KEYS.iter().any(|part| lower.contains(part)) {
            Holds::Pin
        } else if (is_pool && POOL_KEYS.contains(&key)) || NEEDED_KEYS.iter().any(|part| lower.contains(part)) {
            Holds::NeededAddress
        } else if names_address(key) || key == "k8sServiceHost" {
            Holds::Address
        } else {
            Holds::Other
        }
    }
}

fn names_address(name: &str) -> bool {
    // Most names end otherwise, and need not be split.
    let letters = name.trim_end_matches(|c: char| !c.is_alphabetic()).as_bytes();
    let ends_in =
        |word: &str| letters[letters.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word.as_bytes());
    ADDRESS_WORDS.iter().any(|word| ends_in(word) && words(name).last().is_some_and(|last| last == word))
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The name in `{NAME}`, which YAML may take for a mapping, in `$NAME`, `$(NAME)` or `{$NAME}`; or a bare name in capitals.
fn misspelt_reference(value: &Value<'_>) -> Option<String> {
    let name = match &value.entries()[..] {
        [(key, inner)] if !inner.is_set() => key.trim_start_matches('$').to_string(),
        _ if value.type_of() != Type::String || value.str().contains("${") => return None,
        _ => value.str().trim_matches(['{', '}', '(', ')', '$', ' ']).to_string(),
    };
    let is_plain_word = name == value.str() && name.contains(|c: char| c.is_ascii_lowercase());
    (is_name(&name) && !is_plain_word).then_some(name)
}

/// Each `${NAME}` of one line. One that has a default anywhere may mean any of them to be empty.
fn references<'v>(value: &'v Value<'_>) -> Vec<(&'v str, Place)> {
    let text = value.str();
    if ["\n", ":=", ":-", "$$"].iter().any(|mark| text.contains(mark)) {
        return Vec::new();
    }
    let reference = |(start, _): (usize, &str)| {
        let name = text[start + 2..].split_once('}').map(|(name, _)| name).filter(|name| is_name(name))?;
        Some((name, value.slice(start..start + name.len() + 3).place()))
    };
    text.match_indices("${").filter_map(reference).collect()
}

/// They differ only in case and separators, in the ending of one word, or by one slip of the hand in a long word.
fn is_near(a: &str, b: &str) -> bool {
    let bare = |name: &str| name.replace('_', "").to_ascii_uppercase();
    let (these, those): (Vec<_>, Vec<_>) = (a.split('_').collect(), b.split('_').collect());
    let differing: Vec<_> = these.iter().zip(&those).filter(|(a, b)| a != b).collect();
    let are_alike = |a: &str, b: &str| {
        let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
        let end = a.bytes().skip(start).rev().zip(b.bytes().skip(start).rev()).take_while(|(a, b)| a == b).count();
        let (Some(a), Some(b)) = (a.get(start..a.len() - end), b.get(start..b.len() - end)) else { return false };
        let is_shortened = start >= 4 && end == 0 && (a.is_empty() || b.is_empty());
        let is_slip = a.len() + b.len() == 1 || (a.len() == 2 && a.bytes().rev().eq(b.bytes()));
        !format!("{a}{b}").contains(|c: char| c.is_ascii_digit()) && (is_shortened || (is_slip && start + end >= 3))
    };
    bare(a) == bare(b) || (these.len() == those.len() && matches!(differing[..], [(a, b)] if are_alike(a, b)))
}
