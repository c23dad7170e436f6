//! Gathering a kustomization's resources, and running its steps in Kustomize's order.

use super::part::{self, Part};
use super::resource::{Resource, objects_in};
use super::{TOOL, file_in, kustomization, metadata};
use crate::missing;
use netvet_base::budget::Budget;
use netvet_base::limits::{self, Exceeded};
use netvet_base::paths;
use netvet_base::source::{Cause, Place, Unknown, Value};
use netvet_deploy::rules::INCLUDE_CYCLE;
use netvet_deploy::{Deployment, Document, Item, Missing, Repository, Resolution};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// They change no address. Any transformer that is neither here nor modelled may change every one.
const HARMLESS_TRANSFORMERS: [&str; 9] = [
    "AnnotationsTransformer",
    "HashTransformer",
    "ImageTagTransformer",
    "LabelTransformer",
    "NamespaceTransformer",
    "PrefixSuffixTransformer",
    "PrefixTransformer",
    "ReplicaCountTransformer",
    "SuffixTransformer",
];

/// Documents on their way through kustomizations.
#[derive(Clone, Default)]
pub struct Build<'t> {
    pub(super) parts: Vec<Part<'t>>,
    /// It holds documents that are out of sight, so a patch may have a target that is not among these.
    pub(super) has_unseen: bool,
    pub missing: Missing,
}

impl<'t> Build<'t> {
    pub fn of(documents: &[Document<'t>]) -> Build<'t> {
        Build::of_items(documents.iter().cloned().map(Item::from))
    }

    pub(super) fn of_items(items: impl IntoIterator<Item = Item<'t>>) -> Build<'t> {
        Build { parts: items.into_iter().flat_map(Part::all_of).collect(), ..Build::default() }
    }

    pub(super) fn resources(&self) -> impl Iterator<Item = &Resource<'t>> {
        self.parts.iter().filter_map(|part| if let Part::Object(resource) = part { Some(resource) } else { None })
    }

    pub(super) fn resources_mut(&mut self) -> impl Iterator<Item = &mut Resource<'t>> {
        self.parts.iter_mut().filter_map(|part| if let Part::Object(resource) = part { Some(resource) } else { None })
    }

    pub(super) fn push(&mut self, document: Document<'t>) {
        self.parts.push(Part::Object(Resource::new(document)));
    }

    /// Drops the objects that patches have deleted.
    pub(super) fn drop_deleted(&mut self) {
        self.parts.retain(|part| !matches!(part, Part::Object(resource) if !resource.value().is_present()));
    }

    pub fn append(&mut self, other: Build<'t>) {
        self.parts.extend(other.parts);
        self.has_unseen |= other.has_unseen;
        self.missing.add(other.missing);
    }

    /// Adds a later source's objects, each in place of any that is the same object.
    pub fn overlay(&mut self, later: Build<'t>) {
        let replaced: HashSet<_> = later.resources().map(Resource::id).collect();
        self.parts.retain(|part| !matches!(part, Part::Object(resource) if replaced.contains(&resource.id())));
        self.append(later);
    }

    /// A build of which only a name can be seen. Stock manifests hold none of the user's addresses.
    pub fn out_of_sight(name: &str, named_at: Place, is_stock: bool) -> Build<'t> {
        let missing = if is_stock { Missing::default() } else { missing::named(name, &Cause::OutOfSight.at(named_at)) };
        Build { has_unseen: true, missing, ..Build::default() }
    }

    /// Makes unknown all that a step could change which is out of sight, or not modelled.
    pub(super) fn hide(&mut self, why: &Unknown) {
        for part in &mut self.parts {
            part.hide(why);
        }
    }

    pub fn into_items(self) -> Vec<Item<'t>> {
        self.parts.into_iter().filter_map(Part::into_item).collect()
    }

    pub fn into_deployment(self, tool: &'static str, file: usize) -> Deployment<'t> {
        Deployment { missing: self.missing.clone(), ..Deployment::new(tool, file, self.into_items()) }
    }

    /// Notes that what a path or a URL names is out of sight.
    fn lacks(&mut self, reference: &Value<'t>) {
        self.append(Build::out_of_sight(reference.str(), reference.place(), is_published_release(reference.str())));
    }

    /// Kustomize refuses an object that arrives twice. Here it counts once.
    fn drop_repeats(&mut self) {
        let (mut objects, mut releases) = (HashSet::new(), HashSet::new());
        self.parts.retain(|part| match part {
            Part::Object(resource) => objects.insert((resource.document.file, resource.document.index, resource.id())),
            Part::Release(item) => releases.insert((item.file, item.index, item.body.title().to_key())),
        });
    }
}

/// Builds each kustomization once. `finish` must follow the last build.
pub struct Builder<'r, 't> {
    pub(super) repository: &'r Repository<'t>,
    built: HashMap<usize, Build<'t>>,
    /// The kustomizations that are being built, outermost first.
    open: Vec<usize>,
    included: HashSet<usize>,
    pub(super) used: BTreeSet<usize>,
    pub(super) entered: Vec<usize>,
    /// Files, and folders with their final slash.
    pub(super) switched_off: BTreeSet<String>,
    /// Documents that no build deploys, by where they are written. They are checked for their own faults.
    aside: BTreeMap<(usize, usize), Vec<Item<'t>>>,
    /// The reference that closes each cycle.
    cycles: Vec<(Place, String)>,
    budget: Budget,
    /// How many kustomizations the outermost has had applied so far.
    layers: usize,
}

impl<'r, 't> Builder<'r, 't> {
    pub fn new(repository: &'r Repository<'t>) -> Builder<'r, 't> {
        Builder {
            repository,
            built: HashMap::new(),
            open: Vec::new(),
            included: HashSet::new(),
            used: BTreeSet::new(),
            entered: Vec::new(),
            switched_off: BTreeSet::new(),
            aside: BTreeMap::new(),
            cycles: Vec::new(),
            budget: Budget::new(limits::KUSTOMIZE_WORK),
            layers: 0,
        }
    }

    /// Builds the kustomization that `file_in` found. A document that no step changes stays the very same value.
    pub fn build_file(&mut self, file: usize) -> Result<Build<'t>, Exceeded> {
        if let Some(build) = self.built.get(&file) {
            return Ok(build.clone());
        }
        let mut build = Build::default();
        self.apply_file(file, &mut build)?;
        self.built.insert(file, build.clone());
        Ok(build)
    }

    /// Applies a kustomization, or a value like one: Flux's `Kustomization.spec`, or Argo CD's `kustomize`.
    /// Its paths start from `folder`.
    pub fn apply(&mut self, spec: &Value<'t>, folder: &str, build: &mut Build<'t>) -> Result<(), Exceeded> {
        for reference in [spec.key("resources").items(), spec.key("bases").items()].concat() {
            self.include(&reference, folder, build)?;
        }
        build.drop_repeats();
        // Nearly all of these plugins decrypt Secrets.
        build.has_unseen |= !spec.key("generators").items().is_empty();
        self.inflate(spec, folder, build)?;
        self.generate(spec, folder, build);
        for reference in spec.key("components").items() {
            match file_in(self.repository, &paths::join_folder(folder, reference.str())) {
                Some(file) if self.may_include(file, &reference) => self.apply_file(file, build)?,
                _ => build.lacks(&reference),
            }
        }
        self.patch(spec, "patchesStrategicMerge", folder, build)?;
        self.patch(spec, "patches", folder, build)?;
        metadata::transform(spec, &mut build.parts);
        self.patch(spec, "patchesJson6902", folder, build)?;
        self.replace(&spec.key("replacements"), folder, build);
        self.run_transformers(&spec.key("transformers"), folder, build)?;
        self.count_work(build)
    }

    /// Claims the files that the builds have used, and reports what they found.
    pub fn finish(self, resolution: &mut Resolution<'t>) {
        for &file in &self.used {
            resolution.claim(file);
            resolution.mark_built(file);
        }
        for path in &self.switched_off {
            let is_meant = |&file: &usize| path.ends_with('/') || self.repository.path(file) == path;
            for file in self.repository.under(path).filter(is_meant) {
                if !resolution.is_claimed(file) {
                    resolution.mark_unused(file);
                }
            }
        }
        for ((file, _), items) in self.aside {
            resolution.deployments.push(Deployment::new(TOOL, file, items));
        }
        for (place, message) in self.cycles {
            resolution.findings.add(&INCLUDE_CYCLE, &place, message);
        }
    }

    pub fn is_used(&self, file: usize) -> bool {
        self.used.contains(&file)
    }

    pub(super) fn is_included(&self, file: usize) -> bool {
        self.included.contains(&file)
    }

    /// The file that a relative path names. From now on it counts only as it is deployed.
    pub fn use_file(&mut self, folder: &str, relative: &str) -> Option<usize> {
        let path = paths::join(folder, relative);
        let file = if path.is_empty() { None } else { self.repository.find(&path) }?;
        self.used.insert(file);
        Some(file)
    }

    pub(super) fn set_aside(&mut self, mut item: Item<'t>) {
        part::mark_partial(&mut item);
        self.aside.entry((item.file, item.index)).or_default().push(item);
    }

    /// A component that nothing uses is applied to a base that is out of sight.
    pub(super) fn set_aside_component(&mut self, file: usize) -> Result<(), Exceeded> {
        let mut build = Build { has_unseen: true, ..Build::default() };
        self.apply_file(file, &mut build)?;
        for item in build.into_items() {
            self.set_aside(item);
        }
        Ok(())
    }

    /// Nobody applies what lies beside a component by itself, so what no kustomization lists there is only a fragment.
    pub(super) fn set_aside_leftovers_beside(&mut self, component: usize, resolution: &Resolution<'t>) {
        let (repository, folder) = (self.repository, self.repository.folder(component));
        for file in repository.under(folder).filter(|&file| repository.folder(file) == folder) {
            let holds_objects =
                || repository.name(file).ends_with("ml") && repository.file(file).text.contains("apiVersion");
            if !resolution.is_claimed(file) && holds_objects() && self.used.insert(file) {
                for document in objects_in(repository.documents(file)) {
                    self.set_aside(document.into());
                }
            }
        }
    }

    /// Any file that a kustomization which does not parse names may be a patch.
    pub(super) fn set_aside_files_named_in(&mut self, broken: usize) {
        let repository = self.repository;
        let words = repository.file(broken).text.split(|c: char| c.is_whitespace() || "[]{},\"'".contains(c));
        for file in words.filter_map(|word| repository.find(&paths::join(repository.folder(broken), word))) {
            if file != broken && self.used.insert(file) {
                for document in objects_in(repository.documents(file)) {
                    self.set_aside(document.into());
                }
            }
        }
    }

    fn apply_file(&mut self, file: usize, build: &mut Build<'t>) -> Result<(), Exceeded> {
        if self.open.len() >= limits::KUSTOMIZE_DEPTH {
            return Err(self.exceeded(&format!("kustomizations are nested over {} deep", limits::KUSTOMIZE_DEPTH)));
        }
        self.layers = if self.open.is_empty() { 1 } else { self.layers + 1 };
        if self.layers > limits::KUSTOMIZE_LAYERS_A_BUILD {
            return Err(self.exceeded(&format!("it applies over {} kustomizations", limits::KUSTOMIZE_LAYERS_A_BUILD)));
        }
        self.used.insert(file);
        self.open.push(file);
        self.switch_off_comments(file);
        let spec = kustomization(self.repository, file).unwrap_or_default();
        self.apply(&spec, self.repository.folder(file), build)?;
        self.open.pop();
        Ok(())
    }

    fn include(&mut self, reference: &Value<'t>, folder: &str, build: &mut Build<'t>) -> Result<(), Exceeded> {
        if let Some(file) = self.use_file(folder, reference.str()) {
            build.append(Build::of(self.repository.documents(file)));
            if !self.repository.parsed(file).errors.is_empty() {
                build.has_unseen = true;
                build
                    .missing
                    .add(missing::in_template(&self.repository.file(file).text, &Cause::Invalid.at(reference.place())));
            }
        } else {
            match file_in(self.repository, &paths::join_folder(folder, reference.str())) {
                Some(file) if reference.is_set() && self.may_include(file, reference) => {
                    build.append(self.build_file(file)?)
                }
                _ => build.lacks(reference),
            }
        }
        if build.parts.len() > limits::KUSTOMIZE_DOCUMENTS {
            return Err(self.exceeded(&format!("it gathers over {} documents", limits::KUSTOMIZE_DOCUMENTS)));
        }
        Ok(())
    }

    /// It may not if it closes a cycle.
    fn may_include(&mut self, file: usize, reference: &Value<'t>) -> bool {
        let Some(start) = self.open.iter().position(|&open| open == file) else {
            self.included.insert(file);
            return true;
        };
        let place = reference.place();
        if !self.cycles.iter().any(|(known, _)| known.is_same(&place)) {
            let cycle: Vec<&str> =
                self.open[start..].iter().chain([&file]).map(|&file| self.repository.path(file)).collect();
            self.cycles.push((place, format!("a kustomization includes itself: {}", cycle.join(" → "))));
        }
        false
    }

    /// Runs the built-in transformers that can change an address, where files configure them.
    fn run_transformers(
        &mut self,
        references: &Value<'t>,
        folder: &str,
        build: &mut Build<'t>,
    ) -> Result<(), Exceeded> {
        for reference in references.items() {
            let mut settings = Build::default();
            if reference.str().contains('\n') {
                settings = Build::of(&self.repository.documents_in(&reference)?.documents);
            } else {
                self.include(&reference, folder, &mut settings)?;
            }
            if settings.has_unseen {
                build.hide(&Cause::OutOfSight.at(reference.place()));
            }
            for value in settings.resources().map(Resource::value) {
                match value.str_at("kind") {
                    "PatchTransformer" => self.apply_patch(value, "patches", folder, build)?,
                    "PatchJson6902Transformer" => self.apply_patch(value, "patchesJson6902", folder, build)?,
                    "PatchStrategicMergeTransformer" => self.patch(value, "paths", folder, build)?,
                    "ReplacementTransformer" => self.replace(&value.key("replacements"), folder, build),
                    kind if HARMLESS_TRANSFORMERS.contains(&kind) => {}
                    _ => build.hide(&Cause::NotModelled.at(value.place())),
                }
            }
        }
        Ok(())
    }

    /// A component's result depends on its user, so it cannot be kept, and components can multiply each other.
    pub fn count_work(&mut self, build: &Build<'t>) -> Result<(), Exceeded> {
        if !self.budget.spend(build.parts.len().max(limits::KUSTOMIZE_WORK / limits::KUSTOMIZE_LAYERS)) {
            let (layers, documents) = (limits::KUSTOMIZE_LAYERS, limits::KUSTOMIZE_WORK);
            return Err(self.exceeded(&format!(
                "the builds apply over {layers} kustomizations, or pass on over {documents} documents"
            )));
        }
        Ok(())
    }

    fn exceeded(&self, what: &str) -> Exceeded {
        let outermost = self.open.first().map_or("a kustomization", |&file| self.repository.path(file));
        Exceeded(format!("{outermost}: {what}"))
    }
}

/// A URL with a version in it: a project's stock manifests, which hold none of the user's addresses.
fn is_published_release(reference: &str) -> bool {
    let address = reference.split_once("://").map_or(reference, |(_, rest)| rest);
    let Some((host, path)) = address.split_once('/') else { return false };
    let is_remote = address != reference || host.starts_with("git@") || host == "github.com";
    let is_version = |word: &str| {
        let mut numbers = word.trim_start_matches('v').split('.');
        numbers.by_ref().take(2).filter(|number| number.parse::<u32>().is_ok()).count() == 2
    };
    is_remote && path.split(['/', '=', '-', '_', '&', '?', '@']).any(is_version)
}
