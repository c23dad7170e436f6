//! Strategic-merge patches, as Kustomize applies them. It differs from the API server where the comments say.

use netvet_base::source::{Type, Value};
use std::collections::{HashMap, HashSet};

/// The kinds that netvet reads and Kustomize has a schema for. In any other kind, a patch replaces each list whole.
const BUILT_IN: [(&str, &str); 12] = [
    ("v1", "ConfigMap"),
    ("v1", "Node"),
    ("v1", "Pod"),
    ("v1", "PodTemplate"),
    ("v1", "ReplicationController"),
    ("v1", "Service"),
    ("apps/v1", "DaemonSet"),
    ("apps/v1", "Deployment"),
    ("apps/v1", "ReplicaSet"),
    ("apps/v1", "StatefulSet"),
    ("batch/v1", "CronJob"),
    ("batch/v1", "Job"),
];

pub fn built_in_version(kind: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|(_, known)| *known == kind).map(|(api_version, _)| *api_version)
}

/// The patched object, which is absent if the patch deletes it.
pub fn apply<'t>(object: &Value<'t>, patch: &Value<'t>, options: &Value<'t>) -> Value<'t> {
    let kind = object.str_at("kind");
    let schema = Schema { kind, is_built_in: built_in_version(kind) == Some(object.str_at("apiVersion")) };
    let mut merged = schema.merge("", object, patch);
    let kept: [(&[&str], bool); 4] = [
        (&["apiVersion"], true),
        (&["kind"], !options.key("allowKindChange").is_on()),
        (&["metadata", "name"], !options.key("allowNameChange").is_on()),
        (&["metadata", "namespace"], true),
    ];
    for (path, is_kept) in kept {
        if is_kept && merged.is_present() {
            match object.get(&path.join(".")) {
                earlier if earlier.is_present() => merged.set(path, earlier),
                _ => merged.remove(path),
            }
        }
    }
    if let Some(why) = object.partial()
        && merged.is_present()
    {
        merged.mark_partial(why);
    }
    merged
}

/// What tells the items of a list apart.
#[derive(Clone, Copy)]
enum MergeKey {
    Itself,
    Field(&'static str),
    /// This field together with `protocol`.
    Port(&'static str),
}

impl MergeKey {
    fn of(self, item: &Value<'_>) -> (String, String) {
        match self {
            MergeKey::Itself => (item.str().into(), String::new()),
            MergeKey::Field(field) => (item.str_at(field).into(), String::new()),
            MergeKey::Port(field) => (item.str_at(field).into(), item.str_at("protocol").into()),
        }
    }
}

struct Schema<'k> {
    kind: &'k str,
    is_built_in: bool,
}

impl Schema<'_> {
    fn merge_key(&self, field: &str) -> Option<MergeKey> {
        Some(match (self.kind, field) {
            _ if !self.is_built_in => return None,
            ("Node", "podCIDRs") => MergeKey::Itself,
            ("Node", "addresses") => MergeKey::Field("type"),
            ("Service", "ports") => MergeKey::Port("port"),
            (_, "ports") => MergeKey::Port("containerPort"),
            (_, "containers" | "initContainers" | "env" | "volumes") => MergeKey::Field("name"),
            (_, "hostAliases" | "podIPs") => MergeKey::Field("ip"),
            _ => return None,
        })
    }

    /// The value of `field` after the patch, which may be absent. What the patch leaves out is still visited,
    /// since Kustomize drops repeated keys from every list that it can merge.
    fn merge<'t>(&self, field: &str, old: &Value<'t>, patch: &Value<'t>) -> Value<'t> {
        let shape = if patch.is_present() { patch.type_of() } else { old.type_of() };
        match (shape, self.merge_key(field)) {
            _ if !patch.is_present() && (!self.is_built_in || shape == Type::Null) => old.clone(),
            (Type::Null, _) => Value::default(),
            (Type::Map, _) => self.merge_maps(old, patch),
            (Type::List, Some(key)) => self.merge_lists(key, old, patch),
            _ if !patch.is_present() => old.clone(),
            // The new value gets the old one's quotes.
            (Type::Number | Type::Bool, _) if old.type_of() == Type::String && !old.is_unquoted() => {
                patch.slice(0..patch.str().len())
            }
            _ => patch.clone(),
        }
    }

    fn merge_maps<'t>(&self, old: &Value<'t>, patch: &Value<'t>) -> Value<'t> {
        let absent = Value::default();
        let old = match patch.str_at("$patch") {
            "delete" => return absent,
            "replace" => &absent,
            _ => old,
        };
        let is_new = old.type_of() != Type::Map && !old.is_unknown();
        let mut merged = if is_new { patch.clone() } else { old.clone() };
        let untouched = old.entries().into_iter().filter(|(key, _)| !patch.key(key).is_present());
        for (key, change) in untouched.map(|(key, _)| (key, Value::default())).chain(patch.entries()) {
            // A patch that replaces a list which the map lacks loses its items.
            let is_lost = !is_new && !old.key(&key).is_present() && self.merge_key(&key).is_some() && replaces(&change);
            let value = match &*key {
                "$patch" => Value::default(),
                _ if is_lost => Value::list(change.place(), change.items().into_iter().filter(is_directive)),
                _ => self.merge(&key, &old.key(&key), &change),
            };
            if !value.is_present() {
                merged.remove(&[&key]);
            } else if value.id() != merged.key(&key).id() {
                *merged.slot(key) = value;
            }
        }
        merged
    }

    /// The patch's items come first.
    fn merge_lists<'t>(&self, key: MergeKey, old: &Value<'t>, patch: &Value<'t>) -> Value<'t> {
        let (directives, changes): (Vec<_>, Vec<_>) = patch.items().into_iter().partition(is_directive);
        let (old_items, changes) = match directives.first().map(|directive| directive.str_at("$patch")) {
            Some("delete") => return Value::default(),
            Some("replace") => (changes, Vec::new()),
            // A new list is merged with itself.
            _ if !old.is_set() => (changes.clone(), changes),
            _ => (old.items(), changes),
        };
        let mut by_key: HashMap<_, Vec<&Value<'t>>> = HashMap::new();
        for item in &old_items {
            by_key.entry(key.of(item)).or_default().push(item);
        }

        let (mut items, mut seen, absent) = (Vec::new(), HashSet::new(), Value::default());
        let changed = changes.iter().map(|change| (key.of(change), change));
        for (name, change) in changed.chain(old_items.iter().map(|item| (key.of(item), &absent))) {
            let same = by_key.get(&name).map_or(&[][..], Vec::as_slice);
            if !seen.insert(name) {
                continue;
            }
            items.push(match (same, change.str_at("$patch")) {
                (_, "delete") => continue,
                ([], _) => self.merge("", &absent, change),
                // Of items with one key the last stays, and the patch is lost. So is one that replaces an item.
                ([_, .., last], _) | ([last], "replace") => (*last).clone(),
                ([only], _) => self.merge("", only, change),
            });
        }

        let mut merged = if patch.is_present() { patch.clone() } else { old.clone() };
        if !merged.items().iter().map(Value::id).eq(items.iter().map(Value::id)) {
            *merged.items_mut() = items;
        }
        merged
    }
}

fn is_directive(item: &Value<'_>) -> bool {
    item.key("$patch").is_set() && item.entries().len() == 1
}

fn replaces(list: &Value<'_>) -> bool {
    list.items().iter().any(|item| is_directive(item) && item.str_at("$patch") == "replace")
}
