//! From a root through every Kustomization that it leads to.

use super::kustomization::{folder_of, is_kustomization};
use super::objects::Objects;
use super::substitution::Variables;
use crate::gitops::{self, Census, Checkout, Destination, Root, Unit};
use crate::kustomize::{Build, Builder};
use crate::missing;
use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_base::source::{Cause, Value};
use netvet_deploy::{Document, Repository};
use std::collections::{HashSet, VecDeque};

pub struct Walk<'w, 'r, 't> {
    pub repository: &'w Repository<'t>,
    pub checkout: &'w Checkout<'w, 't>,
    pub builder: &'w mut Builder<'r, 't>,
    pub root: &'w Root,
    /// What a Kustomization may name that has not been met yet.
    pub elsewhere: &'w dyn Fn(&str, &str) -> Option<Value<'t>>,
    pub objects: Objects<'t>,
}

impl<'t> Walk<'_, '_, 't> {
    pub fn follow(mut self, seed: Build<'t>) -> Result<Vec<Unit<'t>>, Exceeded> {
        let mut units = vec![Unit::new(Value::default(), Destination::Local, seed)];
        self.objects.extend(units[0].objects());
        // Where a Kustomization applies the root again, its patches and variables are in the version that counts.
        let syncs: Vec<_> = children(&units[0]).filter(|child| self.applies_root(child)).collect();
        let mut held = Vec::new();
        for sync in &syncs {
            held.push(self.apply(sync, Destination::Local)?);
        }
        if !held.is_empty() {
            let again: HashSet<_> = held.iter().flat_map(|unit| &unit.items).map(|one| one.file).collect();
            units[0].items.retain(|item| !again.contains(&item.file));
        }
        units.extend(held);

        let mut seen: HashSet<_> = syncs.iter().map(|sync| key(sync, &Destination::Local)).collect();
        let mut pending: VecDeque<usize> = (0..units.len()).collect();
        let mut census = Census::new(self.repository.path(self.root.file), "Flux Kustomizations");
        while let Some(parent) = pending.pop_front() {
            let destination = units[parent].destination.clone();
            for child in self.substituted_children(&units[parent])? {
                if !seen.insert(key(&child, &destination)) {
                    continue;
                }
                let unit = self.apply(&child, destination.clone())?;
                census.count(&unit.destination)?;
                pending.push_back(units.len());
                units.push(unit);
            }
        }
        Ok(units)
    }

    fn applies_root(&self, kustomization: &Document<'t>) -> bool {
        let is_remote = kustomization.value.get("spec.kubeConfig").is_set();
        let root = self.repository.path(self.root.file);
        !is_remote && self.folder(kustomization).is_some_and(|folder| root.starts_with(&folder))
    }

    fn substituted_children(&self, unit: &Unit<'t>) -> Result<Vec<Document<'t>>, Exceeded> {
        let mut children: Vec<_> = children(unit).collect();
        let find = |kind: &str, name: &str| {
            let met = self.objects.find(kind, name, &unit.object).map(|document| document.value.clone());
            met.or_else(|| (self.elsewhere)(kind, name))
        };
        if !children.is_empty()
            && let variables = Variables::of(&unit.object, self.root.is_declared, &find)
            && !variables.are_none()
        {
            for child in &mut children {
                variables.substitute(&mut child.value, self.repository)?;
            }
        }
        Ok(children)
    }

    fn apply(&mut self, kustomization: &Document<'t>, parent: Destination) -> Result<Unit<'t>, Exceeded> {
        let (object, folder) = (&kustomization.value, self.folder(kustomization));
        let spec = object.key("spec");
        let mut build = match &folder {
            Some(folder) if spec.key("suspend").is_on() && !self.applies_root(kustomization) => {
                self.builder.switch_off(folder.clone());
                // What it applied before is still there.
                let missing =
                    missing::in_folder(self.repository, folder, &Cause::RunTime.at(spec.key("suspend").place()));
                return Ok(Unit { destination: destination(&spec, parent), missing, ..Unit::default() });
            }
            Some(folder) => self.builder.enter_folder(folder)?,
            None => {
                let name = [object.str_at("metadata.name"), spec.str_at("path")].join(" ");
                Build::out_of_sight(&name, spec.place(), self.is_stock(object))
            }
        };
        self.builder.apply(&spec, folder.as_deref().unwrap_or("//"), &mut build)?;
        let unit = Unit::new(object.clone(), destination(&spec, parent), build);
        self.objects.extend(unit.objects());
        Ok(unit)
    }

    fn folder(&self, Document { value, file, .. }: &Document<'t>) -> Option<String> {
        let (source, path) = (value.str_at("spec.sourceRef.name"), value.str_at("spec.path"));
        let copied_from = self.objects.find("ArtifactGenerator", source, value).and_then(|generator| {
            let artifacts = generator.value.get("spec.artifacts").items();
            let copies = artifacts.iter().find(|artifact| artifact.str_at("name") == source)?.key("copy").items();
            copies.iter().find_map(|copy| origin(copy, path))
        });
        match copied_from {
            Some(path) => self.checkout.folder(*file, source, &path),
            None if self.is_stock(value)
                && paths::join("", path).matches('/').count() < 2
                && source != "flux-system" =>
            {
                None
            }
            None => folder_of(self.checkout, *file, value),
        }
    }

    /// Its source is pinned to a version, as another project's is.
    fn is_stock(&self, kustomization: &Value<'t>) -> bool {
        let reference = kustomization.get("spec.sourceRef");
        let source = self.objects.find(reference.str_at("kind"), reference.str_at("name"), kustomization);
        let revisions = ["spec.ref.tag", "spec.ref.semver"];
        source.is_some_and(|source| revisions.iter().any(|path| gitops::is_release(source.value.str_at(path))))
    }
}

/// A patch that found no target leaves a partial object, which applies nothing.
fn children<'t>(unit: &Unit<'t>) -> impl Iterator<Item = Document<'t>> {
    let is_whole = |object: &Value<'_>| !object.is_partial() || object.get("spec.sourceRef").is_set();
    unit.objects().filter(move |document| is_kustomization(&document.value) && is_whole(&document.value))
}

fn key(kustomization: &Document<'_>, destination: &Destination) -> ([String; 3], String, Destination) {
    (gitops::identity(&kustomization.value), kustomization.value.str_at("spec.path").into(), destination.clone())
}

/// Cluster API keeps the way into cluster `edge` in the Secret `edge-kubeconfig`.
fn destination(spec: &Value<'_>, parent: Destination) -> Destination {
    let names = ["kubeConfig.secretRef.name", "kubeConfig.configMapRef.name"].map(|path| spec.get(path));
    match names.into_iter().find(Value::is_set) {
        Some(name) if name.is_unknown() => Destination::Selected(name.str().into()),
        Some(name) => Destination::Named(name.str().trim_end_matches("-kubeconfig").into()),
        None => parent,
    }
}

/// Where a path in a generated artifact comes from, if this entry of `copy` puts it there.
fn origin(copy: &Value<'_>, path: &str) -> Option<String> {
    let within = |key| copy.str_at(key).split_once('/').map_or("", |(_, path)| path);
    let (from, to) = (within("from").strip_suffix("**")?, paths::join_folder("", within("to")));
    Some(format!("{from}{}", paths::join_folder("", path).strip_prefix(&to)?))
}
