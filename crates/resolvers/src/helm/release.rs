//! A chart with its layers of values.

use super::set::{self, Typing};
use crate::hiding::hidden;
use netvet_base::source::{Cause, Place, Type, Unknown, Value};
use netvet_base::text::part;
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
    /// Why what the layers leave out may be set all the same.
    open: Option<Unknown>,
    /// Why the chart's own values may have been replaced.
    pub(super) over_defaults: Option<Unknown>,
    /// Nothing in sight installs it, so whoever does has yet to fill in its blanks.
    pub(super) awaits_values: bool,
}

impl<'t> Release<'t> {
    /// `reference` is the chart as any tool names it: `repo/chart`, a URL, an archive or a path.
    pub fn new(reference: &str, place: Place) -> Release<'t> {
        let (name, namespace, version, values, open, over_defaults) = Default::default();
        Release {
            chart: chart_name(reference).into(),
            name,
            namespace,
            version,
            values,
            place,
            open,
            over_defaults,
            awaits_values: false,
        }
    }

    /// Adds a mapping of values.
    pub fn layer(&mut self, values: &Value<'t>) {
        match values.type_of() {
            Type::Map => {
                if let Some(why) = values.partial() {
                    self.hide(why);
                }
                merge_values(&mut self.values, values);
            }
            Type::Null if !values.is_partial() => {}
            _ => self.hide(values.why_unknown().unwrap_or_else(|| Cause::OutOfSight.at(values.place()))),
        }
    }

    /// Adds a string that holds YAML.
    pub fn layer_text(&mut self, repository: &Repository<'t>, text: &Value<'t>) {
        match repository.documents_in(text) {
            Ok(parsed) if parsed.errors.is_empty() => self.layer_documents(text, &parsed.documents),
            _ => self.unseen_layer(),
        }
    }

    /// Adds a values file, as `-f` does; `None` is one that is out of sight. The caller claims the file.
    pub fn layer_file(&mut self, repository: &Repository<'t>, file: Option<usize>) {
        match file.filter(|&file| repository.parsed(file).errors.is_empty()) {
            Some(file) => self.layer_documents(&repository.text(file), repository.documents(file)),
            None => self.unseen_layer(),
        }
    }

    fn layer_documents(&mut self, text: &Value<'t>, documents: &[Document<'t>]) {
        // A line of nothing but a template is no document.
        let is_written = |line: &str| !line.is_empty() && !line.starts_with('#') && line != "---";
        if documents.is_empty()
            && (text.str().lines().map(str::trim).any(is_written) || (text.str().is_empty() && text.is_unknown()))
        {
            self.unseen_layer();
        }
        for document in documents {
            self.layer(&document.value);
        }
    }

    /// Adds all the layers of another.
    pub fn layer_release(&mut self, over: &Release<'t>) {
        if let Some(why) = &over.over_defaults {
            self.hide(why.clone());
        }
        if over.values.is_set() {
            merge_values(&mut self.values, &over.values);
        }
    }

    /// Adds a layer that is out of sight. It may replace all that lies below it, and set anything else.
    pub fn unseen_layer(&mut self) {
        self.hide(Cause::OutOfSight.at(self.place.clone()));
    }

    /// Adds something that netvet does not model, and that may change any value.
    pub fn unmodelled_layer(&mut self) {
        self.hide(Cause::NotModelled.at(self.place.clone()));
    }

    fn hide(&mut self, why: Unknown) {
        self.values = hidden(&self.values, &why);
        self.open.get_or_insert(why.clone());
        self.over_defaults.get_or_insert(why);
    }

    /// Says that what is written counts, and that what is left out may be given somewhere else.
    pub fn leave_open(&mut self) {
        self.open.get_or_insert(Cause::OutOfSight.at(self.place.clone()));
    }

    /// Adds the `--set` options among those of a command line, in Helm's order. They beat every file.
    pub fn set_options(&mut self, repository: &Repository<'t>, options: &[(&str, Value<'t>)]) {
        for kind in ["--set-json", "--set", "--set-string", "--set-file", "--set-literal"] {
            for (_, text) in options.iter().filter(|(name, _)| name.replacen("--helm-", "--", 1) == kind) {
                let is_read = match kind {
                    "--set-json" => self.set_json(repository, text).is_some(),
                    "--set" => set::assign_all(&mut self.values, text, Typing::Guessed),
                    "--set-string" => set::assign_all(&mut self.values, text, Typing::String),
                    "--set-file" => set::assign_all(&mut self.values, text, Typing::File),
                    _ => (text.str().split_once('='))
                        .is_some_and(|(path, value)| set::assign(&mut self.values, path, part(text, value))),
                };
                if !is_read {
                    self.unseen_layer();
                }
            }
        }
    }

    /// A mapping, or `a.b=JSON,c=JSON`. `None` if it cannot be read.
    fn set_json(&mut self, repository: &Repository<'t>, text: &Value<'t>) -> Option<()> {
        let mut rest = text.str().trim();
        if rest.starts_with('{') {
            self.layer_text(repository, text);
            return Some(());
        }
        while !rest.is_empty() {
            let (path, after) = rest.split_once('=')?;
            let mut json = serde_json::Deserializer::from_str(after).into_iter::<serde::de::IgnoredAny>();
            json.next()?.ok()?;
            let (written, after) = after.split_at(json.byte_offset());
            let parsed = repository.documents_in(&part(text, written)).ok()?;
            set::assign(&mut self.values, path, parsed.documents.first()?.value.clone()).then_some(())?;
            rest = after.trim_start_matches([',', ' ']);
        }
        Some(())
    }

    /// Adds the argument of `--set`, such as `a.b[0]=x,c={y,z}`.
    pub fn set(&mut self, assignments: &Value<'t>) {
        if !set::assign_all(&mut self.values, assignments, Typing::Guessed) {
            self.unseen_layer();
        }
    }

    /// The same for tools that keep the path and the value apart. A string in braces is a list.
    pub fn set_path(&mut self, path: &str, value: &Value<'t>) {
        self.put(path, set::whole_value(value, Typing::Guessed));
    }

    /// The same as `--set-string` would.
    pub fn set_path_to_string(&mut self, path: &str, value: &Value<'t>) {
        self.put(path, set::whole_value(value, Typing::String));
    }

    /// Puts a value under a path of `--set`'s, just as it is.
    pub fn put(&mut self, path: &str, value: Value<'t>) {
        if !set::assign(&mut self.values, path, value) {
            self.unseen_layer();
        }
    }

    /// Always a mapping, which is partial if a layer is out of sight.
    pub fn all_values(&self) -> Value<'t> {
        let mut values = self.values.clone();
        if !values.is_set() {
            values = Value::map::<&str>(self.place.clone(), []);
        }
        if let Some(why) = &self.open {
            values.mark_partial(why.clone());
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
    if let Some(why) = over.partial() {
        values.mark_partial(why);
    }
}
