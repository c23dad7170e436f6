//! The items that setting machines up gives, each once.

use super::content::Distribution;
use super::rancher::{self, Setup};
use super::state::Machine;
use super::upgrade::only_adds_to;
use netvet_base::finding::Findings;
use netvet_base::source::{Cause, Place, Unknown, Value};
use netvet_deploy::machine::{Command, Environment};
use netvet_deploy::rules::UNCHECKED_VALUE;
use netvet_deploy::{Body, Deployment, Item, Missing, Placement, Repository, Resolution, Title};
use std::collections::BTreeSet;

/// What an item is. A later one of the same identity replaces it.
#[derive(Clone, PartialEq)]
enum Identity {
    Object(String),
    /// A cluster with these ranges, however many commands or files make it.
    Cluster(String),
    /// What stands at a place, for a machine if each has its own.
    Written(usize, usize, String),
}

struct Entry<'t> {
    identity: Identity,
    /// The file on the machine that holds it.
    path: String,
    item: Item<'t>,
}

#[derive(Default)]
pub struct Outcome<'t> {
    entries: Vec<Entry<'t>>,
    /// With the name of each one's machine.
    setups: Vec<(String, Setup<'t>)>,
    /// The repository's files that count only as they are used here.
    pub used: BTreeSet<usize>,
    /// The CNIs that are installed from what is out of sight.
    cnis: BTreeSet<&'static str>,
    missing: Option<Unknown>,
}

/// The items that one branch gives.
pub struct Branch<'t>(Vec<Entry<'t>>);

impl<'t> Outcome<'t> {
    pub fn add(&mut self, item: Item<'t>) {
        self.add_from("", item);
    }

    fn add_from(&mut self, path: &str, item: Item<'t>) {
        let identity = identity(&item.body);
        self.put(Entry { identity, path: path.into(), item });
    }

    fn put(&mut self, entry: Entry<'t>) {
        match self.entries.iter_mut().find(|earlier| earlier.identity == entry.identity) {
            Some(earlier) => *earlier = entry,
            None => self.entries.push(entry),
        }
    }

    pub fn note_cni(&mut self, name: &'static str) {
        self.cnis.insert(name);
    }

    /// Whether a command starts one of the control plane's programs itself, and leaves it to no installer.
    pub fn starts_control_plane(&self) -> bool {
        let is_component =
            |command: &Command<'_>| matches!(command.name(), "kube-apiserver" | "kube-controller-manager");
        self.entries.iter().any(|entry| matches!(&entry.item.body, Body::Command(command) if is_component(command)))
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn add_command(&mut self, words: &[Value<'t>], machine: &Machine<'t>) {
        let identity = if words[0].str().ends_with("kubeadm") && words.iter().any(|word| word.str() == "init") {
            let values = words[1..].iter().filter_map(|word| word.str().rsplit('=').next());
            let ranges =
                values.filter(|value| value.contains('/') && value.starts_with(|c: char| c.is_ascii_hexdigit()));
            let has_file = words.iter().any(|word| word.str().starts_with("--config"));
            Identity::Cluster(format!("{has_file} {}", ranges.collect::<String>()))
        } else {
            written_at(&words[0].place(), machine.name.str())
        };
        let command = Command { program: words[0].clone(), arguments: words[1..].to_vec() };
        self.put(Entry { identity, path: String::new(), item: Item::new(Body::Command(command)) });
    }

    pub fn add_environment(&mut self, variables: Value<'t>, is_of_runtime: bool) {
        self.add(Item::new(Body::Environment(Environment { variables, is_of_runtime })));
    }

    /// Adds the objects in a text, which is applied or lies at `path`.
    pub fn add_text(&mut self, text: &Value<'t>, path: &str, repository: &Repository<'t>) {
        let is_object = text.str().contains("apiVersion");
        if !is_object && !path.ends_with(".yaml") && !path.ends_with(".yml") {
            return;
        }
        let Ok(parsed) = repository.documents_in(text) else {
            repository.note_bound(text.place(), "this text was not checked: it has too many values or levels");
            self.missing.get_or_insert(Cause::Limit.at(text.place()));
            return;
        };
        for document in parsed.documents {
            self.add_from(path, document.into());
        }
        for (_, error) in parsed.errors.into_iter().filter(|_| is_object) {
            let broken = text.slice(error.span);
            if let Some(why) = broken.why_unknown() {
                self.missing.get_or_insert(why);
            } else {
                self.add_from(path, Item::new(Body::BrokenText(broken)));
            }
        }
    }

    /// Takes back what the file at `path` gave. A relative path may be from any folder.
    pub fn forget(&mut self, path: &str) {
        let path = path.trim_start_matches("./");
        self.entries.retain(|entry| path.is_empty() || !entry.path.ends_with(path));
    }

    pub fn add_setup(&mut self, machine: &str, setup: Setup<'t>) {
        self.setups.push((machine.into(), setup));
    }

    pub fn add_machine(&mut self, machine: &Machine<'t>) {
        for setup in machine.setups.iter() {
            self.add_setup(machine.name.str(), setup.clone());
        }
    }

    /// A word that may be any flag is in no setting, so no format can say that it is unknown.
    pub fn note_unknown_flags(&self, findings: &mut Findings) {
        let launches = self.setups.iter().filter_map(|(_, setup)| setup.launch.as_ref());
        for launch in launches.filter(|launch| !launch.is_agent) {
            if let Some(unknown) = rancher::flags(&launch.arguments).unknown {
                let message = format!("this may add any flag, and was not checked: it {}", unknown.cause);
                findings.add(&UNCHECKED_VALUE, &unknown.place, message);
            }
        }
    }

    /// Sets the items so far aside, or ends a branch.
    pub fn take_branch(&mut self) -> Branch<'t> {
        Branch(std::mem::take(&mut self.entries))
    }

    /// Where branches give different items for one thing, each is checked, and none says anything of the cluster.
    pub fn merge(&mut self, before: Branch<'t>, branches: Vec<Branch<'t>>) {
        self.entries = before.0;
        let all: Vec<(usize, Entry<'t>)> = (0..)
            .zip(branches)
            .flat_map(|(index, branch)| branch.0.into_iter().map(move |entry| (index, entry)))
            .collect();
        // A file that a branch writes anew, or adds to, is no longer what it was.
        self.entries
            .retain(|earlier| earlier.path.is_empty() || all.iter().all(|(_, entry)| entry.path != earlier.path));
        let has_rival: Vec<bool> = all
            .iter()
            .map(|(branch, entry)| all.iter().any(|(other, rival)| branch != other && are_rivals(entry, rival)))
            .collect();
        for ((_, mut entry), has_rival) in all.into_iter().zip(has_rival) {
            if has_rival {
                self.missing.get_or_insert(Cause::RunTime.at(entry.item.body.place()));
                entry.identity = written_at(&entry.item.body.place(), "");
                entry.item.placement.is_alternative = true;
            }
            self.put(entry);
        }
    }

    /// The deployment, if anything came of it all. Its files are claimed.
    pub fn finish(
        self,
        tool: &'static str,
        file: usize,
        repository: &Repository<'t>,
        resolution: &mut Resolution<'t>,
    ) -> Option<Deployment<'t>> {
        let mut items = self.setup_files(file, repository);
        // A cluster runs one CNI, so several are a choice.
        let cnis: BTreeSet<&str> =
            self.entries.iter().filter_map(|entry| cni_of(&entry.item)).chain(self.cnis).collect();
        for Entry { mut item, .. } in self.entries {
            item.placement.is_alternative |= cnis.len() > 1 && cni_of(&item).is_some();
            items.push(item);
        }
        if items.is_empty() {
            return None;
        }
        for used in self.used {
            resolution.claim(used);
        }
        Some(Deployment {
            missing: self.missing.map(Missing::anything).unwrap_or_default(),
            ..Deployment::new(tool, file, items)
        })
    }

    fn setup_files(&self, file: usize, repository: &Repository<'t>) -> Vec<Item<'t>> {
        let all = self.setups.iter().map(|(machine, setup)| (machine, setup, setup.settings(repository)));
        let all: Vec<_> = all.filter(|(_, _, settings)| settings.is_set()).collect();
        // k3s and RKE2 never share a cluster.
        let [of_k3s, of_rke2] = [Distribution::K3s, Distribution::Rke2].map(|distribution| {
            let alike = all.iter().filter(|(_, setup, _)| setup.distribution == distribution);
            alike.map(|(_, _, settings)| rancher::ranges(settings)).find(|ranges| !ranges.is_empty())
        });
        let first_ranges = |setup: &Setup<'t>| if setup.distribution == Distribution::K3s { &of_k3s } else { &of_rke2 };
        // With nothing to go by, the defaults are a fair guess only where no other file sets the ranges.
        let is_declared_elsewhere = |setup: &Setup<'t>, settings: &Value<'t>| {
            let is_set_elsewhere =
                || repository.mentioning("cluster-cidr").iter().any(|other| !self.used.contains(other));
            let is_bare = setup.files.is_empty() && settings.entries().is_empty();
            rancher::ranges(settings).is_empty()
                && ((settings.is_partial() && first_ranges(setup).is_some()) || (is_bare && is_set_elsewhere()))
        };
        let configuration = |(machine, setup, settings): &(&String, &Setup<'t>, Value<'t>)| {
            let is_agent = setup.is_agent() || is_declared_elsewhere(setup, settings);
            let cluster = match first_ranges(setup) {
                _ if !setup.cluster.is_empty() => setup.cluster.clone(),
                Some(ranges) if is_agent || settings.key("server").is_set() => ranges.clone(),
                _ => rancher::ranges(settings),
            };
            let machine = if machine.is_empty() { repository.path(file) } else { machine };
            let path = format!("{machine}:/etc/rancher/{}/config.yaml", setup.distribution.name());
            let content = if is_agent { rancher::of_agent(settings) } else { settings.clone() };
            let placement = Placement {
                path: Some(path),
                cluster: Some(format!("{file} {} {cluster}", setup.distribution.name())),
                ..Placement::default()
            };
            Item { placement, ..Item::new(Body::Object(content)) }
        };
        all.iter().map(configuration).collect()
    }
}

fn identity(body: &Body<'_>) -> Identity {
    let Title { kind, namespace, name } = body.title();
    let is_name_unknown = match body {
        Body::Object(object) if kind == "ClusterConfiguration" => {
            let keys = ["clusterName", "networking.podSubnet", "networking.serviceSubnet"];
            return Identity::Cluster(keys.map(|key| object.str_at(key)).join(" "));
        }
        Body::Object(object) => object.get("metadata.name").is_unknown(),
        Body::Release(release) => release.name.is_unknown(),
        _ => false,
    };
    if name.is_empty() || is_name_unknown {
        return written_at(&body.place(), "");
    }
    Identity::Object([kind, namespace, name].join("/"))
}

/// The CNI that an item surely installs.
fn cni_of(item: &Item<'_>) -> Option<&'static str> {
    let Title { kind, name, .. } = item.body.title();
    match &item.body {
        _ if item.placement.is_alternative => None,
        Body::Release(release) => match release.chart.as_str() {
            "cilium" => Some("cilium"),
            "flannel" => Some("flannel"),
            "tigera-operator" => Some("calico"),
            _ => None,
        },
        Body::Object(_) => match (kind, name) {
            ("ConfigMap", "kube-flannel-cfg") => Some("flannel"),
            ("Installation", _) | ("DaemonSet", "calico-node") => Some("calico"),
            _ => None,
        },
        _ => None,
    }
}

fn written_at(place: &Place, machine: &str) -> Identity {
    Identity::Written(place.object.file, place.span.start, machine.into())
}

fn are_rivals(one: &Entry<'_>, other: &Entry<'_>) -> bool {
    if !matches!((&one.identity, &other.identity), (Identity::Object(ours), Identity::Object(theirs)) if ours == theirs)
    {
        return false;
    }
    let is_same_text = one.item.body.place().is_same(&other.item.body.place());
    let are_one_release = match (&one.item.body, &other.item.body) {
        (Body::Release(a), Body::Release(b)) => {
            only_adds_to(&a.values, &b.values) || only_adds_to(&b.values, &a.values)
        }
        _ => false,
    };
    !is_same_text && !are_one_release
}
