//! Finding each patch and its targets, in `patches` and in the two older fields.

use super::part::Part;
use super::resource::{Id, Resource, objects_in};
use super::target::{Target, is_plain_name};
use super::{Build, Builder, json_patch, strategic_merge};
use netvet_base::limits::Exceeded;
use netvet_base::source::{Cause, Type, Value};
use netvet_deploy::Document;

impl<'t> Builder<'_, 't> {
    /// Applies the patches that one field of `spec` lists.
    pub(super) fn patch(
        &mut self,
        spec: &Value<'t>,
        field: &str,
        folder: &str,
        build: &mut Build<'t>,
    ) -> Result<(), Exceeded> {
        spec.key(field).items().iter().try_for_each(|entry| self.apply_patch(entry, field, folder, build))
    }

    pub(super) fn apply_patch(
        &mut self,
        entry: &Value<'t>,
        field: &str,
        folder: &str,
        build: &mut Build<'t>,
    ) -> Result<(), Exceeded> {
        let selector = entry.key("target");
        let target = Target::new(&selector);
        let Some(patches) = self.read_patch(entry, folder)? else {
            // It could have changed anything in what it selects.
            for part in &mut build.parts {
                let is_selected = match part {
                    Part::Object(resource) => target.selects_for_patch(resource),
                    Part::Release(_) => !selector.key("kind").is_set(),
                };
                if is_selected {
                    part.hide(&Cause::OutOfSight.at(entry.place()));
                }
            }
            return Ok(());
        };
        for patch in objects_in(&patches) {
            let named = Id::of(&patch.value);
            let selects = |resource: &Resource<'t>| {
                if selector.is_set() { target.selects_for_patch(resource) } else { resource.has_had(&named) }
            };
            let mut is_applied = false;
            for resource in build.resources_mut().filter(|resource| selects(resource)) {
                if field == "patches" && patch.value.type_of() == Type::List {
                    resource.remember_id();
                }
                resource.set_value(patched(resource.value(), &patch.value, entry));
                is_applied = true;
            }
            build.drop_deleted();

            // A selector may select nothing, but a patch that names its object must find it.
            if !is_applied && (build.has_unseen || !selector.is_set()) {
                let Some(stand_in) = stand_in(&patch.value, entry) else { continue };
                let document = Document { value: stand_in, ..patch };
                if build.has_unseen {
                    build.push(document);
                } else {
                    self.set_aside(document.into());
                }
            }
        }
        Ok(())
    }

    /// Applies a file's patches to every object of a build.
    pub fn patch_all(&mut self, file: usize, build: &mut Build<'t>) {
        self.used.insert(file);
        for patch in objects_in(self.repository.documents(file)) {
            for resource in build.resources_mut() {
                resource.set_value(patched(resource.value(), &patch.value, &Value::default()));
            }
        }
        build.drop_deleted();
    }

    /// The documents of a patch, unless it is out of sight or does not parse.
    fn read_patch(&mut self, entry: &Value<'t>, folder: &str) -> Result<Option<Vec<Document<'t>>>, Exceeded> {
        let inline = ["patch", "jsonOp"].map(|key| entry.key(key)).into_iter().find(Value::is_set);
        let path = if entry.type_of() == Type::String { entry.clone() } else { entry.key("path") };
        // An entry of `patchesStrategicMerge` is a path or the patch's text, and in Flux the patch itself.
        let is_path = inline.is_none() && path.is_set() && !path.str().contains(['\n', '{']);
        if is_path {
            let parsed = self.use_file(folder, path.str()).map(|file| self.repository.parsed(file));
            return Ok(parsed.filter(|parsed| parsed.errors.is_empty()).map(|parsed| parsed.documents.clone()));
        }
        let value = inline.unwrap_or_else(|| entry.clone());
        if value.type_of() != Type::String {
            let (file, index) = value.place().object.source();
            return Ok(Some(vec![Document { value, file, index }]));
        }
        let parsed = self.repository.documents_in(&value)?;
        Ok(parsed.errors.is_empty().then_some(parsed.documents))
    }
}

/// Absent if the patch deletes the object.
fn patched<'t>(object: &Value<'t>, patch: &Value<'t>, entry: &Value<'t>) -> Value<'t> {
    match patch.type_of() {
        Type::List => json_patch::apply(object, patch),
        Type::Map => strategic_merge::apply(object, patch, &entry.key("options")),
        _ => object.clone(),
    }
}

/// All that is known of an object that is out of sight: what the patch and its target say of it.
fn stand_in<'t>(patch: &Value<'t>, entry: &Value<'t>) -> Option<Value<'t>> {
    let selector = entry.key("target");
    let named = |key: &str, in_patch: &str| {
        let selected = selector.key(key);
        if selected.is_set() && is_plain_name(selected.str()) { selected } else { patch.get(in_patch) }
    };
    let kind = named("kind", "kind");
    let api_version = match (selector.str_at("group"), selector.str_at("version")) {
        _ if patch.key("apiVersion").is_set() => patch.key("apiVersion"),
        (_, "") => Value::computed(strategic_merge::built_in_version(kind.str())?, selector.place()),
        ("", _) => selector.key("version"),
        (group, version) => Value::computed(&format!("{group}/{version}"), selector.place()),
    };
    let names = [("name", named("name", "metadata.name")), ("namespace", named("namespace", "metadata.namespace"))];
    let metadata = Value::map(patch.place(), names);
    let mut object = Value::map(patch.place(), [("apiVersion", api_version), ("kind", kind), ("metadata", metadata)]);
    object = patched(&object, patch, entry);
    if !object.is_present() {
        return None;
    }
    object.mark_partial(Cause::OutOfSight.at(object.place()));
    Some(object)
}
