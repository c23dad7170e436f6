//! Installing a chart that lies in the repository: its dependencies' releases, and those of its templates that can hold
//! addresses.

use super::release::Release;
use super::tree::{Chart, Dependency, Loader};
use crate::go_template::{self, Run, Templates};
use crate::missing;
use netvet_base::limits::Exceeded;
use netvet_base::order::Order;
use netvet_base::source::{Cause, Value};
use netvet_deploy::{Document, Item, Missing, Repository, Resolution};
use std::cmp::Reverse;

/// With any kind of pool, the kinds whose templates are filled in.
const RENDERED_KINDS: [&str; 9] = [
    "Application",
    "ApplicationSet",
    "EnvoyProxy",
    "Gateway",
    "HelmRelease",
    "Installation",
    "Kustomization",
    "Service",
    "ServiceCIDR",
];

/// What installing a chart comes to.
#[derive(Default)]
pub struct Installed<'t> {
    pub items: Vec<Item<'t>>,
    /// The files that went into them, its `Chart.yaml` first.
    pub used: Vec<usize>,
    /// The folders of subcharts that the values turn off, and the files that Helm ignores.
    pub disabled: Vec<String>,
    pub missing: Missing,
}

impl Installed<'_> {
    pub fn claim(&self, repository: &Repository<'_>, resolution: &mut Resolution<'_>) {
        for &file in &self.used {
            resolution.claim(file);
        }
        for file in self.disabled.iter().flat_map(|folder| repository.under(folder)) {
            resolution.mark_unused(file);
        }
    }
}

/// `chart` is a `Chart.yaml`, and `release` has the values that are laid over the chart's own.
pub fn install<'t>(
    repository: &Repository<'t>,
    chart: usize,
    mut release: Release<'t>,
) -> Result<Installed<'t>, Exceeded> {
    let mut chart = Loader { repository, over_defaults: release.over_defaults.as_ref(), count: 0 }.load(chart)?;
    chart.settle(&release.values, release.over_defaults.is_some());
    release.values = chart.coalesced(&release.values);
    if !release.name.is_set() {
        release.name = chart.manifest.key("name");
    }
    let seen = go_template::prepared(&chart.for_templates(&release.all_values()));
    let mut installer = Installer { repository, members: Vec::new(), installed: Installed::default() };
    installer.gather(Member { chart: &chart, path: String::new(), name: chart.manifest.key("name"), release, seen });
    let objects = installer.render_templates()?;
    for (member, objects) in std::mem::take(&mut installer.members).into_iter().zip(objects) {
        installer.add(member, objects);
    }
    Ok(installer.installed)
}

/// The chart, or a subchart that is in sight and turned on.
struct Member<'c, 't> {
    chart: &'c Chart<'t>,
    /// Its folder as Helm names it, from the outermost chart's.
    path: String,
    /// Its alias, if it has one.
    name: Value<'t>,
    release: Release<'t>,
    /// Its templates' `.Values`.
    seen: Value<'t>,
}

struct Installer<'c, 't> {
    repository: &'c Repository<'t>,
    members: Vec<Member<'c, 't>>,
    installed: Installed<'t>,
}

impl<'c, 't> Installer<'c, 't> {
    fn gather(&mut self, mut member: Member<'c, 't>) {
        let chart = member.chart;
        self.installed.used.extend([chart.file].iter().chain(&chart.settings));
        self.installed.disabled.extend(chart.ignored.iter().map(|&file| self.repository.path(file).into()));
        for dependency in &chart.dependencies {
            self.gather_dependency(dependency, &member);
        }
        for dependency in &chart.dependencies {
            member.release.values.remove(&[dependency.key()]);
        }
        self.members.push(member);
    }

    fn gather_dependency(&mut self, dependency: &'c Dependency<'t>, parent: &Member<'c, 't>) {
        let (name, key) = (dependency.entry.key("name"), dependency.key());
        let mut release = parent.release.clone();
        (release.chart, release.place, release.version) =
            (name.str().into(), name.place(), dependency.entry.key("version"));
        release.values = Value::default();
        release.layer(&parent.release.values.key(key));
        // One that is turned off is not to be installed by itself.
        self.installed.used.extend(dependency.chart.iter().flat_map(Chart::manifests));
        match (dependency.is_enabled, &dependency.chart) {
            (Some(true), Some(chart)) => {
                let (path, name) = (format!("{}charts/{key}/", parent.path), Value::computed(key, name.place()));
                self.gather(Member { chart, path, name, release, seen: parent.seen.key(key) });
            }
            (Some(true), None) => {
                // Helm names a subchart's objects after both.
                if release.name.str() != key {
                    release.name = Value::computed(&format!("{}-{key}", release.name.str()), name.place());
                }
                self.installed.items.push(release.into_item());
            }
            (Some(false), _) => self.installed.disabled.push(dependency.folder.clone()),
            (None, _) => {
                let why = Cause::OutOfSight.at(dependency.entry.place());
                self.installed.missing.add(missing::in_folder(self.repository, &dependency.folder, &why));
                self.installed.missing.add(missing::in_release(name.str(), &release.values, &why));
                self.installed.disabled.push(dependency.folder.clone());
            }
        }
    }

    /// The objects of each member. Helm takes the deepest files first, and those of one depth backwards by name. So
    /// the first by name has the last word on a named template, and sees what the others did to the values.
    fn render_templates(&mut self) -> Result<Vec<Vec<Item<'t>>>, Exceeded> {
        let repository = self.repository;
        let mut files = Vec::new();
        for (index, Member { chart, path, .. }) in self.members.iter().enumerate() {
            let in_helm = |file| format!("{path}{}", &repository.path(file)[repository.folder(chart.file).len()..]);
            files.extend(chart.templates.iter().map(|&file| (in_helm(file), index, file)));
        }
        files.order_by_key(|(path, ..)| Reverse((path.matches('/').count(), path.clone())));
        let text = |file: usize| repository.file(file).text.as_str();
        let is_helper = |file: usize| repository.name(file).starts_with('_');
        let helpers_hold_objects =
            files.iter().any(|&(.., file)| is_helper(file) && can_hold_addresses(text(file), false));
        let is_wanted = |index: usize, file: usize| {
            let is_published = self.members[index].is_published();
            let is_made_by_helpers = helpers_hold_objects && !is_published && kinds(text(file)).next().is_none();
            !is_helper(file)
                && text(file).contains("{{")
                && (is_made_by_helpers || can_hold_addresses(text(file), is_published))
        };
        let wanted: Vec<bool> = files.iter().map(|&(_, index, file)| is_wanted(index, file)).collect();
        let last_wanted = wanted.iter().rposition(|&is_wanted| is_wanted);

        let mut templates = Templates::default();
        for &(.., file) in files.iter().filter(|&&(.., file)| last_wanted.is_some() && text(file).contains("define")) {
            templates.define(&repository.text(file));
        }
        let (mut run, mut objects) = (Run::new(&templates), vec![Vec::new(); self.members.len()]);
        for (position, &(_, index, file)) in files.iter().enumerate().filter(|(_, (.., file))| !is_helper(*file)) {
            if !text(file).contains("{{") {
                objects[index].extend(repository.documents(file).iter().cloned().map(Item::from));
                self.installed.used.push(file);
            } else if wanted[position] {
                objects[index].extend(self.render(&mut run, index, file)?);
            } else if Some(position) < last_wanted && templates.may_change_maps(text(file)) {
                run.render(&repository.text(file), &self.members[index].data());
            }
        }
        Ok(objects)
    }

    fn render(&mut self, run: &mut Run<'_, 't>, member: usize, file: usize) -> Result<Vec<Item<'t>>, Exceeded> {
        let source = self.repository.text(file);
        let unfollowed = Cause::NotModelled.at(source.place());
        self.installed.used.push(file);
        run.awaits_values = self.members[member].release.awaits_values;
        let Some(rendered) = run.render_to_check(self.repository, &source, &self.members[member].data()) else {
            self.installed.missing.add(missing::in_template(source.str(), &unfollowed));
            return Ok(Vec::new());
        };
        let parsed = self.repository.documents_in(&rendered.text)?;
        if let Some(why) = rendered.missing.or((!parsed.errors.is_empty()).then_some(unfollowed)) {
            self.installed.missing.add(missing::in_template(source.str(), &why));
        }
        let numbered = parsed.documents.into_iter().enumerate();
        Ok(numbered.map(|(index, document)| Document { file, index, ..document }.into()).collect())
    }

    fn add(&mut self, member: Member<'c, 't>, mut objects: Vec<Item<'t>>) {
        let (is_published, Member { chart, mut release, .. }) = (member.is_published(), member);
        let has_services = objects.iter().any(|item| item.body.title().kind == "Service");
        objects.order_by_key(|item| self.repository.path(item.file));
        self.installed.items.extend(objects);
        if is_published || !has_services {
            let name = chart.manifest.str_at("name");
            release.chart = if is_published { name.into() } else { format!("./{name}") };
            release.version = chart.manifest.key("version");
            self.installed.items.push(release.into_item());
        }
    }
}

impl<'t> Member<'_, 't> {
    /// A copy of a published chart is known by its values. A wrapper may share that chart's name, and nothing else.
    fn is_published(&self) -> bool {
        let Chart { manifest, dependencies, .. } = self.chart;
        ["home", "sources"].iter().any(|key| manifest.key(key).is_set())
            && dependencies.iter().all(|dependency| dependency.entry.str_at("name") != manifest.str_at("name"))
    }

    /// What a template sees as `.`. All that is not listed here is unknown.
    fn data(&self) -> Value<'t> {
        let Release { name, namespace, place, .. } = &self.release;
        let map = |entries: Vec<(&str, Value<'t>)>| {
            let mut map = Value::map(place.clone(), entries);
            map.mark_partial(Cause::RunTime.at(place.clone()));
            map
        };
        let (word, manifest) = (|text| Value::computed(text, place.clone()), &self.chart.manifest);
        let namespace = if namespace.is_set() { namespace.clone() } else { word("default") };
        let versions = [("Version", "version"), ("AppVersion", "appVersion")]
            .map(|(key, written)| (key, word(manifest.str_at(written))));
        map(vec![
            ("Values", self.seen.clone()),
            ("Release", map(vec![("Name", name.clone()), ("Namespace", namespace), ("Service", word("Helm"))])),
            ("Chart", map([("Name", self.name.clone())].into_iter().chain(versions).collect())),
        ])
    }
}

fn kinds(template: &str) -> impl Iterator<Item = &str> {
    template.lines().filter_map(|line| Some(line.strip_prefix("kind:")?.trim().trim_matches(['"', '\''])))
}

/// A published chart's Services are left out, since its values already say what they hold.
fn can_hold_addresses(template: &str, is_published: bool) -> bool {
    kinds(template).any(|kind| match kind {
        "Service" | "ConfigMap" if is_published => false,
        "ConfigMap" => missing::POOL_MAPS.iter().any(|mark| template.contains(mark)),
        kind => kind.ends_with("Pool") || RENDERED_KINDS.contains(&kind),
    })
}
