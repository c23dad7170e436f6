//! talhelper: each entry of `nodes` is a machine, made from the cluster's settings, its own, and three lists of patches.

use super::variables::Variables;
use super::{machine, patch};
use crate::hiding::hidden;
use netvet_base::budget::Budget;
use netvet_base::limits::{self, Exceeded};
use netvet_base::paths;
use netvet_base::source::{Cause, Type, Value};
use netvet_deploy::talos::{is_talconfig, is_talenv};
use netvet_deploy::{Deployment, Document, Item, Repository, Resolution};
use std::collections::HashMap;

/// The keys of the cluster's ranges, in a machine and in the configuration. A patch replaces these lists.
const RANGES: [(&str, &str); 2] = [("podSubnets", "clusterPodNets"), ("serviceSubnets", "clusterSvcNets")];

/// Returns the folders that hold a configuration.
pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<Vec<&'t str>, Exceeded> {
    let (mut folders, mut budget) = (Vec::new(), Budget::new(limits::TALOS_PATCH_BYTES));
    for file in repository.mentioning("ipAddress") {
        if resolution.is_claimed(file)
            || is_talenv(repository.path(file))
            || !repository.file(file).text.contains("clusterName")
        {
            continue;
        }
        let documents = repository.documents(file);
        let Some(config) = documents.iter().find(|document| document.value.as_written().is_some_and(is_talconfig))
        else {
            continue;
        };
        resolution.claim(file);
        let variables = Variables::beside(file, repository, resolution);
        let mut generator =
            Generator { repository, resolution, variables, file, patches: HashMap::new(), is_partial: false, budget };
        let mut deployed = generator.generate(config).map_err(|exceeded| exceeded.in_file(repository.path(file)))?;
        budget = generator.budget;
        deployed.extend(documents.iter().filter(|other| other.index != config.index).cloned().map(Item::from));
        resolution.deployments.push(Deployment::new("talhelper", file, deployed));
        folders.push(repository.folder(file));
    }
    Ok(folders)
}

struct Generator<'g, 't> {
    repository: &'g Repository<'t>,
    resolution: &'g mut Resolution<'t>,
    variables: Variables<'t>,
    file: usize,
    /// The documents of each file of patches, with their variables filled in.
    patches: HashMap<usize, Vec<Value<'t>>>,
    /// A patch is out of sight, and may set what the configuration leaves out.
    is_partial: bool,
    /// Bytes of patches applied so far.
    budget: Budget,
}

impl<'t> Generator<'_, 't> {
    /// The configuration itself, and then its machines.
    fn generate(&mut self, written: &Document<'t>) -> Result<Vec<Item<'t>>, Exceeded> {
        let mut config = self.variables.fill(&written.value);
        let mut machines = Vec::new();
        for node in config.key("nodes").items() {
            let mut machine = machine::of(self.documents_of(&node, &config)?, written);
            (machine.name, machine.host) = (node.key("hostname"), node.key("ipAddress"));
            machines.push(machine::item(machine, written));
        }
        if self.is_partial {
            for (_, key) in RANGES {
                if config.key(key).is_set() {
                    config.set(&[key], hidden(&config.key(key), &Cause::OutOfSight.at(config.place())));
                }
            }
            config.mark_partial(Cause::OutOfSight.at(config.place()));
        }
        machines.insert(0, Document { value: config, ..written.clone() }.into());
        Ok(machines)
    }

    fn documents_of(&mut self, node: &Value<'t>, config: &Value<'t>) -> Result<Vec<Value<'t>>, Exceeded> {
        let is_control_plane = node.key("controlPlane").is_on();
        let group = config.key(if is_control_plane { "controlPlane" } else { "worker" });
        let mut documents = vec![base(node, &group, config)];
        let inherited = if node.key("overridePatches").is_on() { Value::default() } else { group };
        for owner in [&inherited, node, config] {
            // The first two are the keys of talhelper 1.
            let mut patches = vec![owner.key("inlinePatch"), owner.key("configPatches")];
            for entry in owner.key("patches").items() {
                patches.extend(self.patch(&entry)?);
            }
            for patch in patches.iter().filter(|patch| matches!(patch.type_of(), Type::Map | Type::List)) {
                self.spend(documents.len())?;
                patch::apply(&mut documents, patch);
            }
        }
        // What no patch has changed is the configuration's to state.
        for (key, config_key) in RANGES {
            let is_unchanged = |document: &&mut Value<'t>| {
                document.get("cluster.network").key(key).id() == config.key(config_key).id()
            };
            if let Some(document) = documents.iter_mut().find(is_unchanged) {
                document.remove(&["cluster", "network", key]);
            }
        }
        Ok(documents)
    }

    /// An entry is the text of a patch, or `@` and its path.
    fn patch(&mut self, entry: &Value<'t>) -> Result<Vec<Value<'t>>, Exceeded> {
        let repository = self.repository;
        let Some(path) = entry.str().strip_prefix('@') else {
            self.spend(entry.str().len())?;
            let parsed = repository.documents_in(entry)?;
            self.is_partial |= !parsed.errors.is_empty();
            return Ok(parsed.documents.into_iter().map(|document| document.value).collect());
        };
        let Some(file) = repository.find(&paths::join(repository.folder(self.file), path.trim())) else {
            self.is_partial = true;
            return Ok(Vec::new());
        };
        self.spend(repository.file(file).text.len())?;
        self.resolution.claim(file);
        self.is_partial |= !repository.parsed(file).errors.is_empty();
        let filled = || repository.documents(file).iter().map(|patch| self.variables.fill(&patch.value)).collect();
        Ok(self.patches.entry(file).or_insert_with(filled).clone())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Exceeded> {
        if !self.budget.spend(bytes) {
            return Err(Exceeded("its machines take more than 256 MB of patches".into()));
        }
        Ok(())
    }
}

/// The part of the generated `v1alpha1` document that bears on addresses.
fn base<'t>(node: &Value<'t>, group: &Value<'t>, config: &Value<'t>) -> Value<'t> {
    let role = node.key("controlPlane");
    let role = match role.is_on() {
        _ if role.is_unknown() => Value::default(),
        true => Value::computed("controlplane", role.place()),
        false => Value::computed("worker", node.key("hostname").place()),
    };
    let interfaces = Some(node.key("networkInterfaces")).filter(Value::is_set);
    let mut base = Value::map::<&str>(config.place(), []);
    for (path, value) in [
        (&["machine", "type"][..], role),
        (&["machine", "network", "hostname"], node.key("hostname")),
        (&["machine", "network", "interfaces"], interfaces.unwrap_or_else(|| group.key("networkInterfaces"))),
        (&["cluster", "network", "podSubnets"], config.key("clusterPodNets")),
        (&["cluster", "network", "serviceSubnets"], config.key("clusterSvcNets")),
        (&["cluster", "network", "cni"], config.key("cniConfig")),
    ] {
        if value.is_set() {
            base.set(path, value);
        }
    }
    base
}
