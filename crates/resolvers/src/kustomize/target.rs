//! Which resources a patch or a replacement selects.

use super::resource::{Id, Resource, group_and_version};
use netvet_base::selector::{self, Requirement};
use netvet_base::source::Value;
use regex_lite::Regex;

/// A regular expression that must match a whole name. An empty one matches any.
struct Pattern {
    text: String,
    regex: Option<Regex>,
}

impl Pattern {
    fn new(text: &str) -> Pattern {
        let regex = if is_plain_name(text) { None } else { Regex::new(&format!("^(?:{text})$")).ok() };
        Pattern { text: text.into(), regex }
    }

    fn matches(&self, name: &str) -> bool {
        self.text.is_empty() || self.text == name || self.regex.as_ref().is_some_and(|regex| regex.is_match(name))
    }
}

/// It has no character that means something in a regular expression.
pub fn is_plain_name(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

pub struct Target {
    group: Pattern,
    version: Pattern,
    kind: Pattern,
    namespace: Pattern,
    name: Pattern,
    labels: Vec<Requirement>,
    annotations: Vec<Requirement>,
}

impl Target {
    pub fn new(selector: &Value<'_>) -> Target {
        let [group, version, kind, namespace, name] =
            ["group", "version", "kind", "namespace", "name"].map(|key| Pattern::new(selector.str_at(key)));
        let [labels, annotations] =
            ["labelSelector", "annotationSelector"].map(|key| selector::parse(selector.str_at(key)));
        Target { group, version, kind, namespace, name, labels, annotations }
    }

    /// A patch knows a resource by its first and its present name, and by none between.
    pub fn selects_for_patch(&self, resource: &Resource<'_>) -> bool {
        let (first, present) = (resource.first_id(), resource.id());
        self.matches_type(&present)
            && (self.name.matches(&first.name) || self.name.matches(&present.name))
            && (self.namespace.matches(&first.namespace) || self.namespace.matches(&present.namespace))
            && self.matches_metadata(resource)
    }

    pub fn selects_for_replacement(&self, resource: &Resource<'_>) -> bool {
        self.matches_any_id(resource) && self.matches_metadata(resource)
    }

    /// In a replacement's `reject`, the names and the selectors each suffice.
    pub fn rejects(&self, resource: &Resource<'_>) -> bool {
        let patterns = [&self.group, &self.version, &self.kind, &self.namespace, &self.name];
        let has_names = patterns.iter().any(|pattern| !pattern.text.is_empty());
        let has_selectors = !self.labels.is_empty() || !self.annotations.is_empty();
        (has_names && self.matches_any_id(resource)) || (has_selectors && self.matches_metadata(resource))
    }

    fn matches_any_id(&self, resource: &Resource<'_>) -> bool {
        resource.ids_as_written().any(|(id, namespace)| {
            self.matches_type(id) && self.name.matches(&id.name) && self.namespace.matches(namespace)
        })
    }

    fn matches_type(&self, id: &Id) -> bool {
        let (group, version) = group_and_version(&id.api_version);
        self.kind.matches(&id.kind) && self.group.matches(group) && self.version.matches(version)
    }

    fn matches_metadata(&self, resource: &Resource<'_>) -> bool {
        let metadata = resource.value().key("metadata");
        selector_holds(&self.labels, &metadata.key("labels"))
            && selector_holds(&self.annotations, &metadata.key("annotations"))
    }
}

fn selector_holds(selector: &[Requirement], labels: &Value<'_>) -> bool {
    selector.iter().all(|requirement| {
        let label = labels.key(&requirement.key);
        requirement.accepts(label.is_present().then(|| label.str()))
    })
}
