//! `replacements`. A copied value keeps its source's place, and the target is the place that uses it.

use super::field_path::{self, Step, copy_of};
use super::resource::{Id, group_and_version};
use super::target::Target;
use super::{Build, Builder};
use netvet_base::source::{Cause, Place, Splice, Type, Value, range_of};
use netvet_deploy::Repository;
use std::ops::Range;

const DEFAULT_PATH: &str = "metadata.name";

impl<'t> Builder<'_, 't> {
    pub(super) fn replace(&mut self, entries: &Value<'t>, folder: &str, build: &mut Build<'t>) {
        for entry in entries.items() {
            let replacements = match self.use_file(folder, entry.str_at("path")) {
                Some(file) => {
                    self.repository.documents(file).iter().flat_map(|document| document.value.each()).collect()
                }
                None if entry.key("path").is_set() => {
                    build.hide(&Cause::OutOfSight.at(entry.place()));
                    continue;
                }
                None => vec![entry],
            };
            for replacement in replacements {
                // What the target holds is a placeholder, even if the source is out of sight.
                let value = source_value(&replacement, build).unwrap_or_else(|| {
                    Value::opaque(Cause::OutOfSight, replacement.str_at("source.fieldPath"), replacement.place())
                });
                for target in replacement.key("targets").items() {
                    let copier = Copier { repository: self.repository, value: &value, target: &target };
                    copier.put_in(build);
                }
            }
        }
    }
}

fn source_value<'t>(replacement: &Value<'t>, build: &Build<'t>) -> Option<Value<'t>> {
    if replacement.key("sourceValue").is_set() {
        return Some(replacement.key("sourceValue"));
    }
    let source = replacement.key("source");
    let mut named = build.resources().filter(|resource| resource.ids().any(|id| names(&source, id)));
    let (Some(resource), None) = (named.next(), named.next()) else { return None };
    let path = if source.str_at("fieldPath").is_empty() { DEFAULT_PATH } else { source.str_at("fieldPath") };
    let value = copy_of(&field_path::find(resource.value(), &field_path::parse(path)));
    match source.str_at("options.delimiter") {
        _ if !value.is_set() => None,
        _ if value.is_unknown() => Some(value),
        "" => Some(value),
        delimiter => {
            let part = value.str().split(delimiter).nth(usize::try_from(index(&source)).ok()?)?;
            Some(value.slice(range_of(value.str(), part)))
        }
    }
}

/// Unlike a target, a source has no regular expressions.
fn names(source: &Value<'_>, id: &Id) -> bool {
    let (group, version) = group_and_version(&id.api_version);
    let fields = [
        ("kind", id.kind.as_str()),
        ("name", &id.name),
        ("namespace", &id.namespace),
        ("group", group),
        ("version", version),
    ];
    fields.iter().all(|&(key, actual)| source.str_at(key).is_empty() || source.str_at(key) == actual)
}

fn index(selector: &Value<'_>) -> isize {
    selector.str_at("options.index").parse().unwrap_or(0)
}

/// One value on its way to one entry of `targets`.
struct Copier<'c, 't> {
    repository: &'c Repository<'t>,
    value: &'c Value<'t>,
    target: &'c Value<'t>,
}

impl<'t> Copier<'_, 't> {
    fn put_in(&self, build: &mut Build<'t>) {
        let select = Target::new(&self.target.key("select"));
        let rejects: Vec<Target> = self.target.key("reject").items().iter().map(Target::new).collect();
        let mut paths: Vec<_> = self
            .target
            .key("fieldPaths")
            .items()
            .iter()
            .map(|path| (field_path::parse(path.str()), path.place()))
            .collect();
        if paths.is_empty() {
            paths.push((field_path::parse(DEFAULT_PATH), self.target.place()));
        }
        for resource in build.resources_mut() {
            if !select.selects_for_replacement(resource) || rejects.iter().any(|reject| reject.rejects(resource)) {
                continue;
            }
            for (path, place) in &paths {
                // A partial document may well have the field.
                let creates = self.target.get("options.create").is_on() || resource.value().is_partial();
                let mut change = |old: &Value<'t>, rest: &[Step]| match rest {
                    [] => Some(self.in_place_of(old, place)),
                    _ => Some(
                        self.inside(old, rest, place)
                            .unwrap_or_else(|| Value::opaque(Cause::NotModelled, old.str(), old.place())),
                    ),
                };
                if let Some(value) = field_path::rewrite(resource.value(), path, creates.then_some(place), &mut change)
                {
                    resource.set_value(value);
                }
            }
        }
    }

    /// `path` is where the replacement names the field, which stands for one that it creates.
    fn in_place_of(&self, old: &Value<'t>, path: &Place) -> Value<'t> {
        let new = self.value.clone().used_at(if old.is_present() { old.place() } else { path.clone() });
        let delimiter = self.target.get("options.delimiter");
        if matches!(new.type_of(), Type::Map | Type::List) || (!old.is_set() && delimiter.str().is_empty()) {
            return new;
        }
        let text = old.str();
        let splice = match usize::try_from(index(self.target)).map(|index| text.split(delimiter.str()).nth(index)) {
            _ if delimiter.str().is_empty() => joined([&new]),
            Ok(Some(part)) => spliced(old, vec![(range_of(text, part), new)]),
            Ok(None) => joined([old, &delimiter, &new]),
            Err(_) => joined([&new, &delimiter, old]),
        };
        // A scalar keeps its type.
        if matches!(old.type_of(), Type::Number | Type::Bool) { splice.into_plain() } else { splice.into_string() }
    }

    /// A string that holds YAML or JSON, with values inside it replaced. `None` unless each is a stretch of its text.
    fn inside(&self, string: &Value<'t>, steps: &[Step], path: &Place) -> Option<Value<'t>> {
        let parsed = self.repository.documents_in(string).ok()?;
        let (text, mut edits) = (string.str(), Vec::new());
        let mut record = |old: &Value<'t>, rest: &[Step]| {
            let new = self.in_place_of(old, path);
            let is_stretch = text.as_bytes().as_ptr_range().contains(&old.str().as_ptr());
            let is_scalar = !matches!(new.type_of(), Type::Map | Type::List);
            edits.push((is_stretch && is_scalar && rest.is_empty()).then(|| (range_of(text, old.str()), new)));
            Some(old.clone())
        };
        field_path::rewrite(&parsed.documents.first()?.value, steps, None, &mut record)?;
        let edits: Vec<_> = edits.into_iter().collect::<Option<_>>()?;
        // An alias can lead to one stretch twice.
        edits.is_sorted_by(|a, b| a.0.end <= b.0.start).then(|| spliced(string, edits).into_string())
    }
}

fn joined<'t, const N: usize>(scalars: [&Value<'t>; N]) -> Splice<'t> {
    let mut splice = Splice::default();
    for scalar in scalars {
        splice.push(scalar);
    }
    splice
}

/// The scalar with some stretches of its text, which are in order, replaced.
fn spliced<'t>(scalar: &Value<'t>, edits: Vec<(Range<usize>, Value<'t>)>) -> Splice<'t> {
    let (mut splice, mut done) = (Splice::default(), 0);
    let keep = |splice: &mut Splice<'t>, part: Range<usize>| {
        if !part.is_empty() {
            splice.push_part(scalar, part);
        }
    };
    for (stretch, new) in edits {
        keep(&mut splice, done..stretch.start);
        splice.push(&new);
        done = stretch.end;
    }
    keep(&mut splice, done..scalar.str().len());
    splice
}
