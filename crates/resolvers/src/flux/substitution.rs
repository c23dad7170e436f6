//! `postBuild`: the variables of a Kustomization, and putting them in its objects.

use super::envsubst::{self, Lookup};
use super::objects;
use netvet_base::limits::Exceeded;
use netvet_base::source::{Cause, Splice, Value};
use netvet_deploy::helm::Release;
use netvet_deploy::{Body, Repository};
use std::rc::Rc;

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";

pub struct Variables<'t> {
    inline: Value<'t>,
    /// ConfigMaps and Secrets. A later one wins.
    sources: Vec<Value<'t>>,
    has_unseen_source: bool,
    /// No patch that is out of sight can have given the Kustomization further sources.
    is_final: bool,
}

impl<'t> Variables<'t> {
    /// `None` if it substitutes nothing. `find` looks for an object by kind and name.
    pub fn of(
        kustomization: &Value<'t>,
        is_final: bool,
        find: &dyn Fn(&str, &str) -> Option<Value<'t>>,
    ) -> Option<Variables<'t>> {
        let inline = kustomization.get("spec.postBuild.substitute");
        let references = kustomization.get("spec.postBuild.substituteFrom").items();
        let sources: Vec<_> =
            references.iter().filter_map(|one| find(one.str_at("kind"), one.str_at("name"))).collect();
        let has_unseen_source = sources.len() < references.len() || sources.iter().any(Value::is_partial);
        let is_used = !references.is_empty() || !inline.entries().is_empty();
        is_used.then_some(Variables { inline, sources, has_unseen_source, is_final })
    }

    fn lookup(&self, name: &str, has_default: bool) -> Lookup<'t> {
        let from_sources = self.sources.iter().rev().map(|source| objects::entry(source, name));
        match std::iter::once(self.inline.key(name)).chain(from_sources).find(Value::is_present) {
            Some(value) => value.why_unknown().map_or(Lookup::Set(value), |unknown| Lookup::Unknown(unknown.cause)),
            None if !self.has_unseen_source && (self.is_final || has_default) => Lookup::Unset,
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
        let metadata = object.key("metadata");
        if ["labels", "annotations"].iter().any(|field| metadata.key(field).key(OPT_OUT).str() == "disabled") {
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
