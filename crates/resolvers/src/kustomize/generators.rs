//! `configMapGenerator` and `secretGenerator`. A generated name gets no hash, so references to it still match.

use super::metadata::add_pairs;
use super::resource::Id;
use super::{Build, Builder};
use netvet_base::paths;
use netvet_base::source::words;
use netvet_base::source::{Cause, Value, range_of};
use netvet_deploy::Document;

impl<'t> Builder<'_, 't> {
    pub(super) fn generate(&mut self, spec: &Value<'t>, folder: &str, build: &mut Build<'t>) {
        for (field, kind, data_key) in
            [("configMapGenerator", "ConfigMap", "data"), ("secretGenerator", "Secret", "stringData")]
        {
            for entry in spec.key(field).items() {
                let mut object = empty_object(kind, &entry);
                let id = Id::of(&object);
                let behavior = entry.str_at("behavior");
                let earlier = match behavior {
                    "merge" | "replace" => build.resources_mut().find(|resource| resource.has_had(&id)),
                    _ => None,
                };
                match &earlier {
                    Some(earlier) => object = earlier.value().clone(),
                    None if behavior == "merge" => object.mark_partial(Cause::OutOfSight.at(entry.place())),
                    None => {}
                }
                if behavior == "replace" {
                    object.remove(&[data_key]);
                }
                self.add_data(&entry, folder, data_key, &mut object);
                for options in [spec.key("generatorOptions"), entry.key("options")] {
                    add_pairs(&mut object, "labels", &options.key("labels"));
                    add_pairs(&mut object, "annotations", &options.key("annotations"));
                }
                if let Some(earlier) = earlier {
                    earlier.set_value(object);
                } else {
                    let (file, index) = entry.place().object.source();
                    build.push(Document { value: object, file, index });
                }
            }
        }
    }

    fn add_data(&mut self, entry: &Value<'t>, folder: &str, data_key: &str, object: &mut Value<'t>) {
        for path in [entry.key("envs").items(), entry.key("env").each()].concat() {
            let Some(file) = self.use_file(folder, path.str()) else {
                object.mark_partial(Cause::OutOfSight.at(path.place()));
                continue;
            };
            let text = self.repository.text(file);
            let lines = text.str().lines().map(str::trim_start);
            for (key, value) in lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('=')) {
                object.set(&[data_key, key], text.slice(range_of(text.str(), value)));
            }
        }
        for literal in entry.key("literals").items() {
            if let Some((key, value)) = literal.str().split_once('=') {
                object.set(&[data_key, key], literal.slice(range_of(literal.str(), unquoted(value))));
            }
        }
        for source in entry.key("files").items() {
            let name = source.str().rsplit('/').next().unwrap_or("");
            let (key, path) = source.str().split_once('=').unwrap_or((name, source.str()));
            // Helm values mean nothing as a ConfigMap, so they stay for the release that reads them.
            let file = if words(key).iter().chain(&words(name)).any(|word| word == "values") {
                self.repository.find(&paths::join(folder, path))
            } else {
                self.use_file(folder, path)
            };
            let text = file.map_or_else(
                || Value::opaque(Cause::OutOfSight, path, source.place()),
                |file| self.repository.text(file),
            );
            object.set(&[data_key, key], text);
        }
    }
}

fn empty_object<'t>(kind: &str, entry: &Value<'t>) -> Value<'t> {
    let place = entry.place();
    let word = |text| Value::computed(text, place.clone());
    let metadata = Value::map(place.clone(), ["name", "namespace"].map(|key| (key, entry.key(key))));
    Value::map(place.clone(), [("apiVersion", word("v1")), ("kind", word(kind)), ("metadata", metadata)])
}

fn unquoted(text: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}
