//! A helmfile in one environment: its parts, its bases, its values, and the helmfiles that it lists.

use super::files::Files;
use crate::go_template::{self, prepared};
use crate::helm::{Release, merge_values};
use crate::missing;
use netvet_base::limits::{self, Exceeded};
use netvet_base::source::{Cause, Type, Value};
use netvet_base::text::part;
use netvet_deploy::{Missing, Repository};

pub const DEFAULT: &str = "default";

pub struct State<'t> {
    pub file: usize,
    pub environment: String,
    /// Its parts and its bases as one mapping.
    pub spec: Value<'t>,
    /// What templates see as `.`.
    pub data: Value<'t>,
    /// The context that it has and its parent lacks, and so the cluster that it is for.
    pub context: Option<String>,
    /// The file and its bases.
    pub parts: Vec<usize>,
    pub values_files: Vec<usize>,
    pub missing: Missing,
}

pub struct Loader<'l, 't> {
    repository: &'l Repository<'t>,
    state: State<'t>,
    /// The state's `values`, the environment's over them, and the parent's over all.
    defaults: Release<'t>,
    values: Release<'t>,
    overrides: Release<'t>,
}

impl<'l, 't> Loader<'l, 't> {
    /// The state of a file, and those of all that it leads to.
    pub fn states(repository: &'l Repository<'t>, root: usize, environment: &str) -> Result<Vec<State<'t>>, Exceeded> {
        let no_values = Release::new("", repository.text(root).place());
        let (mut states, mut waiting) = (Vec::new(), vec![(root, no_values, None, vec![root])]);
        while let Some((file, overrides, context, lineage)) = waiting.pop() {
            if states.len() > limits::HELMFILES {
                let (path, limit) = (repository.path(root), limits::HELMFILES);
                return Err(Exceeded(format!("{path}: it leads to over {limit} helmfiles")));
            }
            let mut state = Loader::load(repository, file, environment, overrides)?;
            let written = state.spec.str_at("helmDefaults.kubeContext");
            let of_root =
                states.first().map_or(written, |root: &State<'t>| root.spec.str_at("helmDefaults.kubeContext"));
            state.context = if written.is_empty() || written == of_root { context } else { Some(written.into()) };
            let environments = state.spec.key("environments");
            if environment != DEFAULT && environments.is_set() && !environments.key(environment).is_present() {
                // helmfile passes over one that has environments, and not this one.
                state.spec = Value::default();
            }
            let files = Files { repository, folder: repository.folder(file), are_optional: false };
            for entry in state.spec.key("helmfiles").items().iter().rev() {
                let path = if entry.type_of() == Type::Map { entry.key("path") } else { entry.clone() };
                let mut overrides = Release::new("", entry.place());
                for layer in entry.key("values").each() {
                    state.values_files.extend(files.layer(&layer, &state.data, &mut overrides));
                }
                let children = files.named_by(&path);
                if children.is_empty() {
                    state.missing.add(missing::named(path.str(), &Cause::OutOfSight.at(path.place())));
                }
                for child in children.into_iter().rev().filter(|child| !lineage.contains(child)) {
                    waiting.push((child, overrides.clone(), state.context.clone(), [&lineage[..], &[child]].concat()));
                }
            }
            states.push(state);
        }
        Ok(states)
    }

    fn load(
        repository: &'l Repository<'t>,
        file: usize,
        name: &str,
        overrides: Release<'t>,
    ) -> Result<State<'t>, Exceeded> {
        let (spec, data, context, parts, values_files, missing) = Default::default();
        let state = State { file, environment: name.into(), spec, data, context, parts, values_files, missing };
        let no_values = Release::new("", repository.text(file).place());
        let mut loader = Loader { repository, state, defaults: no_values.clone(), values: no_values, overrides };
        loader.state.data = loader.data(&loader.values);
        loader.state.spec = loader.read(file)?;
        Ok(loader.state)
    }

    /// Each part is filled in with the values of those before it, and its lists replace theirs.
    fn read(&mut self, file: usize) -> Result<Value<'t>, Exceeded> {
        let (is_base, mut spec) = (file != self.state.file, Value::default());
        self.state.parts.push(file);
        let text = self.repository.text(file);
        for piece in parts_of(text.str()) {
            for document in self.filled_in(file, &part(&text, piece))? {
                let mut whole = Value::default();
                let before = (self.defaults.clone(), self.values.clone(), self.state.data.clone());
                for base in document.key("bases").items().iter().filter(|_| !is_base) {
                    match self.files(&document).named_by(base)[..] {
                        [base] if base != file => append(&mut whole, &self.read(base)?),
                        _ => self.lacks(base),
                    }
                    // Bases do not see each other's values.
                    (self.defaults, self.state.data) = (before.0.clone(), before.2.clone());
                    self.values = before.1.clone();
                }
                if whole.is_partial() || self.lacks_a_base(&document) {
                    self.values.unseen_layer();
                    whole.mark_partial(Cause::OutOfSight.at(document.place()));
                }
                append(&mut whole, &document);
                self.take_values(&whole);
                merge_values(&mut spec, &whole);
            }
        }
        Ok(spec)
    }

    fn lacks_a_base(&self, document: &Value<'t>) -> bool {
        document.key("bases").items().iter().any(|base| self.files(document).named_by(base).len() != 1)
    }

    fn lacks(&mut self, reference: &Value<'t>) {
        self.state.missing.add(missing::named(reference.str(), &Cause::OutOfSight.at(reference.place())));
    }

    fn files(&self, settings: &Value<'t>) -> Files<'l, 't> {
        let are_optional = Files::is_lenient(&settings.key("missingFileHandler"));
        Files { repository: self.repository, folder: self.repository.folder(self.state.file), are_optional }
    }

    /// The mappings of a part, which may be a template.
    fn filled_in(&mut self, file: usize, piece: &Value<'t>) -> Result<Vec<Value<'t>>, Exceeded> {
        let text = &self.repository.file(file).text;
        // Before version 1, a `.yaml` file was a template too. Since then, only a release's strings are.
        let is_template =
            self.repository.path(file).ends_with(".gotmpl") || !text.contains(".Release.") || text.contains("{{`");
        let filled = match is_template && piece.str().contains("{{") {
            true => go_template::render(self.repository, piece, &self.state.data).map(|rendered| rendered.text),
            false => Some(piece.clone()),
        };
        let parsed = filled.map(|text| self.repository.documents_in(&text)).transpose()?;
        let Some(parsed) = parsed.filter(|parsed| parsed.errors.is_empty()) else {
            self.state.missing.add(missing::in_text(piece.str(), &Cause::NotModelled.at(piece.place())));
            self.values.unmodelled_layer();
            self.state.data = self.data(&self.values);
            return Ok(Vec::new());
        };
        Ok(parsed
            .documents
            .into_iter()
            .map(|document| document.value)
            .filter(|value| value.type_of() == Type::Map)
            .collect())
    }

    fn take_values(&mut self, part: &Value<'t>) {
        let environment = part.key("environments").key(&self.state.environment);
        let files = self.files(if environment.key("missingFileHandler").is_set() { &environment } else { part });
        let mut entries = environment.key("values").each();
        let mut values = self.values.clone();
        match environment.str_at("mergeStrategy") {
            "fallback" => entries.reverse(),
            "" | "override" => {}
            _ => entries.push(Value::opaque(Cause::NotModelled, "", environment.place())),
        }
        for entry in entries.into_iter().chain(environment.key("secrets").each()) {
            self.state.values_files.extend(files.layer(&entry, &self.data(&values), &mut values));
        }
        self.values = values;
        let data = self.data(&self.values);
        for entry in part.key("values").each() {
            self.state.values_files.extend(files.layer(&entry, &data, &mut self.defaults));
        }
        self.state.data = self.data(&self.values);
    }

    fn data(&self, of_environment: &Release<'t>) -> Value<'t> {
        let mut values = self.defaults.clone();
        values.layer_release(of_environment);
        values.layer_release(&self.overrides);
        // The command line may give further ones.
        values.leave_open();
        let (place, values) = (values.place.clone(), prepared(&values.all_values()));
        let open = |entries: Vec<(&str, Value<'t>)>| {
            let mut map = Value::map(place.clone(), entries);
            map.mark_partial(Cause::RunTime.at(place.clone()));
            map
        };
        let name = Value::computed(&self.state.environment, place.clone());
        let environment = open(vec![("Name", name), ("Values", values.clone())]);
        open(vec![("Environment", environment), ("StateValues", values.clone()), ("Values", values)])
    }
}

/// The stretches between lines of `---`.
fn parts_of(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        if line.trim_end_matches(['\r', '\n']) == "---" {
            parts.push(&text[start..at]);
            start = at + line.len();
        }
        at += line.len();
    }
    parts.push(&text[start..]);
    parts
}

/// As helmfile lays a part over its bases, and a release over its templates: lists grow, and mappings merge.
pub fn append<'t>(spec: &mut Value<'t>, over: &Value<'t>) {
    match (spec.type_of(), over.type_of()) {
        (_, Type::Null) if spec.is_present() => {}
        (Type::List, Type::List) => spec.items_mut().extend(over.items()),
        (Type::Map, Type::Map) => {
            for (key, value) in over.entries() {
                match &*key {
                    // A template replaces one of its name.
                    "templates" if value.type_of() == Type::Map => {
                        for (name, template) in value.entries() {
                            spec.set(&["templates", &name], template);
                        }
                    }
                    _ => append(spec.slot(key), &value),
                }
            }
            if let Some(why) = over.partial() {
                spec.mark_partial(why);
            }
        }
        _ => *spec = over.clone(),
    }
}
