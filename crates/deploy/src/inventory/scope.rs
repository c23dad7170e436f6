//! One host's variables, and the little of Jinja that netvet evaluates: `{{ name }}` and `{{ name | ipwrap }}`.

use super::Inventory;
use netvet_base::limits;
use netvet_base::net::ipwrap;
use netvet_base::source::{Field, template};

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
            None if self.inventory.is_partial => None,
            None => default,
            Some(field) if field.is_templated() => None,
            Some(field) => Some(["true", "yes", "on", "1"].iter().any(|word| field.str().eq_ignore_ascii_case(word))),
        }
    }

    /// A variable's text, or that of the playbook's default for it.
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
        let default =
            if name == "inventory_hostname" { self.host } else { (self.inventory.playbook.default)(self, name)? };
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
