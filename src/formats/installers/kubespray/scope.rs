//! One host's variables, and the little of Jinja that netvet evaluates: `{{ name }}` and `{{ name | ipwrap }}`.

use super::inventory::Inventory;
use crate::formats::prelude::*;
use crate::limits;
use crate::net::{grammar, ipwrap};
use crate::source::template;

pub struct Scope<'t> {
    pub inventory: &'t Inventory<'t>,
    pub host: &'t str,
    /// The mapping that counts most comes first.
    pub layers: Vec<Field<'t>>,
}

/// The variable that a tag names, and whether it goes through `ipwrap`.
pub fn reference(tag: &str) -> Option<(&str, bool)> {
    let (name, filter) = tag.split_once('|').map_or((tag, None), |(name, filter)| (name, Some(filter.trim())));
    let is_name = name.trim().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
    (is_name && matches!(filter, None | Some("ipwrap" | "ansible.utils.ipwrap")))
        .then(|| (name.trim(), filter.is_some()))
}

impl<'t> Scope<'t> {
    fn written(&self, path: &str) -> Option<Field<'t>> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let field = self.layers.iter().map(|layer| layer.key(name)).find(|field| field.is_present())?;
        Some(if rest.is_empty() { field } else { field.get(rest) }).filter(|field| field.is_set())
    }

    /// A variable that is set. One that only names another is followed to where its value is written.
    pub fn get(&self, name: &str) -> Option<Field<'t>> {
        let mut field = self.written(name)?;
        for _ in 0..limits::TEMPLATE_STEPS {
            let tag = field.str().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
            match tag.and_then(reference).filter(|(_, wraps)| !wraps).and_then(|(other, _)| self.written(other)) {
                Some(other) => field = other,
                None => break,
            }
        }
        Some(field)
    }

    /// Whether a variable is certainly not set.
    pub fn is_left_out(&self, name: &str) -> bool {
        !self.inventory.is_partial && self.written(name).is_none()
    }

    /// A switch as Ansible's `bool` filter reads it, or its default. `None` if it cannot be known.
    pub fn switch(&self, name: &str, default: Option<bool>) -> Option<bool> {
        match self.get(name) {
            None => default.filter(|_| !self.inventory.is_partial),
            Some(field) if field.is_templated() => None,
            Some(field) => Some(["true", "yes", "on", "1"].iter().any(|word| field.str().eq_ignore_ascii_case(word))),
        }
    }

    /// A variable's text, with Kubespray's own definition of those that overrides are built from.
    pub fn value(&self, name: &str) -> Option<String> {
        self.value_within(name, &mut { limits::TEMPLATE_STEPS })
    }

    pub fn evaluate(&self, text: &str) -> Option<String> {
        self.evaluate_within(text, &mut { limits::TEMPLATE_STEPS })
    }

    fn value_within(&self, name: &str, steps: &mut usize) -> Option<String> {
        *steps = steps.checked_sub(1)?;
        if let Some(field) = self.written(name) {
            return self.evaluate_within(field.text()?.as_str(), steps);
        }
        let by_stack = |v4, v6| Some(if self.switch("ipv4_stack", Some(true))? { v4 } else { v6 });
        let default = match name {
            "inventory_hostname" => self.host,
            "access_ip" => "{{ip}}",
            "access_ip6" => "{{ip6}}",
            "main_ip" => by_stack("{{ip}}", "{{ip6}}")?,
            "main_access_ip" => by_stack("{{access_ip}}", "{{access_ip6}}")?,
            "etcd_address" => "{{main_ip}}",
            "etcd_access_address" | "etcd_events_access_address" => "{{main_access_ip}}",
            "etcd_peer_url" => "https://{{etcd_access_address|ipwrap}}:2380",
            "etcd_client_url" => "https://{{etcd_access_address|ipwrap}}:2379",
            "etcd_events_peer_url" => "https://{{etcd_events_access_address|ipwrap}}:2382",
            "etcd_events_client_url" => "https://{{etcd_events_access_address|ipwrap}}:2383",
            "kube_apiserver_port" => "6443",
            "kube_apiserver_bind_address" => "::",
            "loadbalancer_apiserver.port" | "loadbalancer_apiserver_port" => "{{kube_apiserver_port}}",
            _ => return None,
        };
        self.evaluate_within(default, steps)
    }

    fn evaluate_within(&self, text: &str, steps: &mut usize) -> Option<String> {
        let (mut result, mut rest) = (String::new(), Some(text).filter(|text| text.len() <= limits::TEMPLATE_BYTES)?);
        while let Some((before, more)) = rest.split_once("{{") {
            let (tag, after) = more.split_once("}}")?;
            let (name, wraps) = reference(tag)?;
            let value = self.value_within(name, steps)?;
            result += before;
            result += &if wraps { ipwrap(&value) } else { value };
            rest = after;
        }
        Some(result + rest).filter(|result| result.len() <= limits::TEMPLATE_BYTES && !template::is_in(result))
    }

    /// A whole number, in any of the ways that a variable can hold one, and where it is written if it is.
    pub fn number(&self, name: &str, default: i64) -> (Option<i64>, Option<Field<'t>>) {
        match self.get(name) {
            Some(field) => (field.int().or(field.str().parse().ok()), Some(field)),
            None => ((!self.inventory.is_partial).then_some(default), None),
        }
    }
}

/// A variable that holds one address. YAML 1.1 reads some unquoted IPv6 addresses as numbers in base 60.
pub fn address(field: Field<'_>, cx: &mut Reader<'_>) -> Option<Located> {
    let text = cx.word(field, Validator::UNCHECKED).filter(|_| !is_base_60(field, cx))?;
    cx.address(text, Validator::UNCHECKED)
}

pub fn is_base_60(field: Field<'_>, cx: &mut Reader<'_>) -> bool {
    let text = field.str();
    let is_sexagesimal = |(index, group): (usize, &str)| match grammar::digits(group, 10) {
        Some(_) if index == 0 => !group.starts_with('0'),
        Some(value) => value < 60 && group.len() <= 2,
        None => false,
    };
    let is_number =
        field.is_unquoted() && text.split(':').count() == 8 && text.split(':').enumerate().all(is_sexagesimal);
    if is_number {
        let finding = cx.report(
            &UNQUOTED_IPV6,
            &field.place(),
            "Ansible reads this IPv6 address as one number in base 60".into(),
        );
        finding.replace(&format!("\"{text}\""), true);
    }
    is_number
}
