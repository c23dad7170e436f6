//! `postBuild`: the variables of a Kustomization, and putting them in its objects.

use super::envsubst::{self, Lookup};
use super::objects;
use netvet_base::limits::Exceeded;
use netvet_base::source::{Cause, Key, Place, Splice, Value};
use netvet_deploy::helm::Release;
use netvet_deploy::{Body, Repository};
use std::rc::Rc;

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";

pub struct Variables<'t> {
    /// The Kustomization's name.
    pub owner: Place,
    inline: Value<'t>,
    /// A later one wins.
    sources: Vec<Source<'t>>,
    /// No patch that is out of sight can have given the Kustomization further sources.
    pub is_final: bool,
}

struct Source<'t> {
    /// The ConfigMap or Secret, which is absent if it is out of sight.
    object: Value<'t>,
    is_optional: bool,
}

impl Source<'_> {
    fn is_in_sight(&self) -> bool {
        self.object.is_present() && !self.object.is_partial()
    }
}

impl<'t> Variables<'t> {
    /// `find` looks for an object by kind and name.
    pub fn of(
        kustomization: &Value<'t>,
        is_final: bool,
        find: &dyn Fn(&str, &str) -> Option<Value<'t>>,
    ) -> Variables<'t> {
        let inline = kustomization.get("spec.postBuild.substitute");
        let references = kustomization.get("spec.postBuild.substituteFrom").items();
        let source = |reference: &Value<'t>| Source {
            object: find(reference.str_at("kind"), reference.str_at("name")).unwrap_or_default(),
            is_optional: reference.key("optional").is_on(),
        };
        let owner = kustomization.get("metadata.name").place();
        Variables { owner, inline, sources: references.iter().map(source).collect(), is_final }
    }

    /// Then Flux substitutes nothing, and leaves each reference as it is.
    pub fn are_none(&self) -> bool {
        self.sources.is_empty() && self.inline.entries().is_empty()
    }

    pub fn are_in_sight(&self) -> bool {
        self.sources.iter().all(Source::is_in_sight)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.inline.key(name).is_present()
            || self.sources.iter().any(|source| objects::entry(&source.object, name).is_present())
    }

    /// Each name that is defined, with where it stands.
    pub fn names(&self) -> Vec<(String, Place)> {
        let maps = self.sources.iter().flat_map(|source| ["data", "stringData"].map(|key| source.object.key(key)));
        let entries = maps.chain([self.inline.clone()]).flat_map(|map| map.entries());
        let named = |(key, value): (Key<'t>, Value<'t>)| match &key {
            Key::Written(text) => (key.to_string(), text.place()),
            _ => (key.to_string(), value.slice(0..0).place()),
        };
        entries.map(named).collect()
    }

    /// The names of the sources that are in sight.
    pub fn places(&self) -> Vec<Place> {
        let names = self.sources.iter().map(|source| source.object.get("metadata.name"));
        names.filter(Value::is_set).map(|name| name.place()).collect()
    }

    fn lookup(&self, name: &str, has_default: bool) -> Lookup<'t> {
        let mut value = self.inline.key(name);
        for source in self.sources.iter().rev() {
            if !value.is_present() {
                value = objects::entry(&source.object, name);
            }
            if !value.is_present() && !source.is_in_sight() && !source.is_optional {
                return Lookup::Unknown(Cause::OutOfSight);
            }
        }
        match value.why_unknown() {
            Some(unknown) => Lookup::Unknown(unknown.cause),
            None if value.is_present() => Lookup::Set(value),
            None if self.are_in_sight() && (self.is_final || has_default) => Lookup::Unset,
            None => Lookup::Unknown(Cause::OutOfSight),
        }
    }

    pub fn substitute_in(&self, body: &mut Body<'t>, repository: &Repository<'t>) -> Result<(), Exceeded> {
        match body {
            Body::Object(object) => self.substitute(object, repository)?,
            Body::Release(release) => {
                let (mut filled, mut is_changed) = (Release::clone(release), false);
                for value in [&mut filled.name, &mut filled.namespace, &mut filled.version, &mut filled.values] {
                    let before = value.id();
                    self.substitute_scalars(value, repository)?;
                    is_changed |= value.id() != before;
                }
                // One that stays as it is stays shared.
                if is_changed {
                    *release = Rc::new(filled);
                }
            }
            _ => unreachable!("a build holds only objects and releases"),
        }
        Ok(())
    }

    pub fn substitute(&self, object: &mut Value<'t>, repository: &Repository<'t>) -> Result<(), Exceeded> {
        if has_opted_out(object) {
            return Ok(());
        }
        self.substitute_scalars(object, repository)
    }

    fn substitute_scalars(&self, value: &mut Value<'t>, repository: &Repository<'t>) -> Result<(), Exceeded> {
        let mut exceeded = None;
        let changed = value.with_scalars(&mut |scalar| {
            let text = scalar.before_defaults();
            if !text.str().contains("${") && !text.str().contains("$$") {
                return None;
            }
            let expanded = envsubst::expand(&text, &|name, has_default| self.lookup(name, has_default));
            retyped(text.str(), expanded, repository).map_err(|error| exceeded = Some(error)).ok()
        });
        if let Some(changed) = changed {
            *value = changed;
        }
        exceeded.map_or(Ok(()), Err)
    }
}

pub fn has_opted_out(object: &Value<'_>) -> bool {
    ["labels", "annotations"].iter().any(|field| object.key("metadata").key(field).key(OPT_OUT).str() == "disabled")
}

/// Flux substitutes in YAML that it writes itself, with quotes only where they are needed, and then reads that.
fn retyped<'t>(before: &str, after: Splice<'t>, repository: &Repository<'t>) -> Result<Value<'t>, Exceeded> {
    let starts_with_sign = |text: &str| text.starts_with(|first| "!\"#%&'*,>@[]`{|} ".contains(first));
    let has_syntax = |text: &str| {
        starts_with_sign(text)
            || text.split(' ').next() == Some("-")
            || text.contains(": ")
            || text.contains(" #")
            || text.ends_with([' ', ':'])
    };
    if before.contains('\n') || has_syntax(before) {
        return Ok(after.into_string());
    }
    if !has_syntax(after.as_str()) {
        return Ok(after.into_plain());
    }
    let text = after.into_string();
    let parsed = repository.documents_in(&text)?;
    Ok(match &parsed.documents[..] {
        [only] if parsed.errors.is_empty() => only.value.clone(),
        _ => Value::opaque(Cause::Invalid, text.str(), text.place()),
    })
}
