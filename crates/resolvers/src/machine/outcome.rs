//! The documents that setting machines up gives, each once.

use super::{Machine, Setup, rancher};
use netvet_base::source::{Place, Value};
use netvet_deploy::{Deployment, Document, Repository, Resolution};
use netvet_deploy::{helm, machine as documents};
use std::collections::BTreeSet;

/// What a document is. A later one of the same identity replaces it.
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
    document: Document<'t>,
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
    is_incomplete: bool,
}

/// The documents that one branch gives.
pub struct Branch<'t>(Vec<Entry<'t>>);

impl<'t> Outcome<'t> {
    pub fn add(&mut self, document: Document<'t>) {
        self.add_from("", document);
    }

    fn add_from(&mut self, path: &str, document: Document<'t>) {
        let identity = identity(&document.value);
        self.put(Entry { identity, path: path.into(), document });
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
        self.put(Entry { identity, path: String::new(), document: documents::command(words) });
    }

    pub fn add_environment(&mut self, variables: Value<'t>, is_of_runtime: bool) {
        self.add(documents::environment(variables, is_of_runtime));
    }

    /// Adds the objects in a text, which is applied or lies at `path`.
    pub fn add_text(&mut self, text: &Value<'t>, path: &str, repository: &Repository<'t>) {
        let is_object = text.str().contains("apiVersion");
        if !is_object && !path.ends_with(".yaml") && !path.ends_with(".yml") {
            return;
        }
        let Ok(parsed) = repository.documents_in(text) else { return self.is_incomplete = true };
        for document in parsed.documents {
            self.add_from(path, document);
        }
        for (_, error) in parsed.errors.into_iter().filter(|_| is_object) {
            let broken = text.slice(error.span);
            if broken.is_unknown() {
                self.is_incomplete = true;
            } else {
                self.add_from(path, documents::broken(broken));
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

    /// Sets the documents so far aside, or ends a branch.
    pub fn take_branch(&mut self) -> Branch<'t> {
        Branch(std::mem::take(&mut self.entries))
    }

    /// Where branches give different documents for one thing, each is checked, and none says anything of the cluster.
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
            .map(|(own, entry)| all.iter().any(|(other, rival)| own != other && are_rivals(entry, rival)))
            .collect();
        for ((_, mut entry), has_rival) in all.into_iter().zip(has_rival) {
            if has_rival {
                self.is_incomplete = true;
                entry.identity = written_at(&entry.document.value.place(), "");
                entry.document = documents::alternative(entry.document);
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
        let mut documents = self.setup_documents(file, repository);
        // A cluster runs one CNI, so several are a choice.
        let cnis: BTreeSet<&str> =
            self.entries.iter().filter_map(|entry| cni_of(&entry.document.value)).chain(self.cnis).collect();
        for Entry { document, .. } in self.entries {
            let is_alternative = cnis.len() > 1 && cni_of(&document.value).is_some();
            documents.push(if is_alternative { documents::alternative(document) } else { document });
        }
        if documents.is_empty() {
            return None;
        }
        for used in self.used {
            resolution.claim(used);
        }
        Some(Deployment { is_incomplete: self.is_incomplete, ..Deployment::new(tool, file, documents) })
    }

    fn setup_documents(&self, file: usize, repository: &Repository<'t>) -> Vec<Document<'t>> {
        let all = self.setups.iter().map(|(machine, setup)| (machine, setup, setup.settings(repository)));
        let all: Vec<_> = all.filter(|(_, _, settings)| settings.is_set()).collect();
        let first_ranges = all.iter().map(|(_, _, settings)| rancher::ranges(settings)).find(|own| !own.is_empty());
        // With nothing to go by, the defaults are a fair guess only where no other file sets the ranges.
        let is_declared_elsewhere = |setup: &Setup<'t>, settings: &Value<'t>| {
            let is_set_elsewhere =
                || repository.mentioning("cluster-cidr").iter().any(|other| !self.used.contains(other));
            let is_bare = setup.files.is_empty() && settings.entries().is_empty();
            rancher::ranges(settings).is_empty()
                && ((settings.is_partial() && first_ranges.is_some()) || (is_bare && is_set_elsewhere()))
        };
        let document = |(machine, setup, settings): &(&String, &Setup<'t>, Value<'t>)| {
            let is_agent = setup.is_agent() || is_declared_elsewhere(setup, settings);
            let cluster = match &first_ranges {
                _ if !setup.cluster.is_empty() => setup.cluster.clone(),
                Some(ranges) if is_agent || settings.key("server").is_set() => ranges.clone(),
                _ => rancher::ranges(settings),
            };
            let machine = if machine.is_empty() { repository.path(file) } else { machine };
            let path = format!("{machine}:/etc/rancher/{}/config.yaml", setup.distribution.name());
            let content = if is_agent { rancher::of_agent(settings) } else { settings.clone() };
            documents::file(&path, content, &format!("{file} {cluster}"))
        };
        all.iter().map(document).collect()
    }
}

fn identity(value: &Value<'_>) -> Identity {
    let (kind, name) = (value.str_at("kind"), value.get("metadata.name"));
    match kind {
        "ClusterConfiguration" => {
            let keys = ["clusterName", "networking.podSubnet", "networking.serviceSubnet"];
            Identity::Cluster(keys.map(|key| value.str_at(key)).join(" "))
        }
        _ if name.str().is_empty() || name.is_unknown() => written_at(&value.place(), ""),
        _ => Identity::Object([kind, value.str_at("metadata.namespace"), name.str()].join("/")),
    }
}

fn cni_of(value: &Value<'_>) -> Option<&'static str> {
    match (value.str_at("kind"), value.str_at("chart"), value.str_at("metadata.name")) {
        (helm::KIND, "cilium", _) => Some("cilium"),
        (helm::KIND, "flannel", _) | ("ConfigMap", _, "kube-flannel-cfg") => Some("flannel"),
        (helm::KIND, "tigera-operator", _) | ("Installation", ..) | ("DaemonSet", _, "calico-node") => Some("calico"),
        _ => None,
    }
}

fn written_at(place: &Place, machine: &str) -> Identity {
    Identity::Written(place.object.file, place.span.start, machine.into())
}

fn are_rivals(one: &Entry<'_>, other: &Entry<'_>) -> bool {
    let is_same_text = one.document.value.place().is_same(&other.document.value.place());
    match (&one.identity, &other.identity) {
        (Identity::Object(name), Identity::Object(other)) => name == other && !is_same_text,
        _ => false,
    }
}
