//! A chart with its layers of values.

use super::set;
use netvet_base::source::{Cause, Place, Type, Value};
use netvet_deploy::helm::{self, chart_name};
use netvet_deploy::{Body, Document, Item, Repository};
use std::rc::Rc;

/// Layers are added lowest first, and a later one wins.
#[derive(Clone)]
pub struct Release<'t> {
    /// As `chart_name` gives it.
    pub chart: String,
    pub name: Value<'t>,
    pub namespace: Value<'t>,
    /// Of the chart.
    pub version: Value<'t>,
    pub values: Value<'t>,
    /// Where the chart is named.
    pub place: Place,
    has_unseen_layer: bool,
}

impl<'t> Release<'t> {
    /// `reference` is the chart as any tool names it: `repo/chart`, a URL, an archive or a path.
    pub fn new(reference: &str, place: Place) -> Release<'t> {
        let (name, namespace, version, values) = Default::default();
        Release {
            chart: chart_name(reference).into(),
            name,
            namespace,
            version,
            values,
            place,
            has_unseen_layer: false,
        }
    }

    /// Adds a mapping of values.
    pub fn layer(&mut self, values: &Value<'t>) {
        match values.type_of() {
            Type::Map => {
                self.has_unseen_layer |= values.is_partial();
                merge_values(&mut self.values, values);
            }
            Type::Null => {}
            _ => self.unseen_layer(),
        }
    }

    /// Adds a string that holds YAML.
    pub fn layer_text(&mut self, repository: &Repository<'t>, text: &Value<'t>) {
        match repository.documents_in(text) {
            Ok(parsed) if parsed.errors.is_empty() => self.layer_documents(&parsed.documents),
            _ => self.unseen_layer(),
        }
    }

    /// Adds a values file, as `-f` does; `None` is one that is out of sight. The caller claims the file.
    pub fn layer_file(&mut self, repository: &Repository<'t>, file: Option<usize>) {
        match file.map(|file| repository.parsed(file)) {
            Some(parsed) if parsed.errors.is_empty() => self.layer_documents(&parsed.documents),
            _ => self.unseen_layer(),
        }
    }

    fn layer_documents(&mut self, documents: &[Document<'t>]) {
        for document in documents {
            self.layer(&document.value);
        }
    }

    /// Says that values come from somewhere out of sight, so what the others leave out is unknown.
    pub fn unseen_layer(&mut self) {
        self.has_unseen_layer = true;
    }

    /// Adds the argument of `--set`, such as `a.b[0]=x,c={y,z}`.
    pub fn set(&mut self, assignments: &Value<'t>) {
        self.has_unseen_layer |= !set::assign_all(&mut self.values, assignments, set::Typing::Guessed);
    }

    /// Adds the argument of `--set-string`.
    pub fn set_string(&mut self, assignments: &Value<'t>) {
        self.has_unseen_layer |= !set::assign_all(&mut self.values, assignments, set::Typing::String);
    }

    /// The same for tools that keep the path and the value apart. A string in braces is a list.
    pub fn set_path(&mut self, path: &str, value: &Value<'t>) {
        self.has_unseen_layer |= !set::assign(&mut self.values, path, set::whole_value(value));
    }

    /// Always a mapping, which is partial if a layer is out of sight.
    pub fn all_values(&self) -> Value<'t> {
        let mut values = self.values.clone();
        if !values.is_set() {
            values = Value::map::<&str>(self.place.clone(), []);
        }
        if self.has_unseen_layer {
            values.mark_partial(Cause::OutOfSight.at(values.place()));
        }
        values
    }

    pub fn into_item(self) -> Item<'t> {
        let values = self.all_values();
        let Release { chart, name, namespace, version, place, .. } = self;
        let name = if name.is_set() { name } else { Value::computed(&chart, place.clone()) };
        Item::new(Body::Release(Rc::new(helm::Release { chart, name, namespace, version, values, place })))
    }
}

/// Mappings merge, and all else replaces. A null stays, since it goes on to remove the chart's default.
pub fn merge_values<'t>(values: &mut Value<'t>, over: &Value<'t>) {
    if over.type_of() != Type::Map || (values.type_of() != Type::Map && !values.is_unknown()) {
        return *values = over.clone();
    }
    for (key, value) in over.entries() {
        merge_values(values.slot(key), &value);
    }
}
