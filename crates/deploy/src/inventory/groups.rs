//! What the names of a host's groups say that it is. No role fixes them, but people agree on the words.

use super::{Host, Inventory};

const KUBERNETES: &[&str] = &["k8s", "k3s", "k0s", "rke", "rke2", "kube", "kubernetes", "kubeadm", "microk8s"];
/// The surest first: a group of `nodes` or `servers` often holds every machine.
const DUTIES: [(&[&str], Duty); 4] = [
    (
        &["master", "masters", "controlplane", "controlplanes", "plane", "planes", "controller", "controllers", "cp"],
        Duty::Server,
    ),
    (&["worker", "workers", "agent", "agents"], Duty::Agent),
    (&["server", "servers"], Duty::Server),
    (&["node", "nodes"], Duty::Agent),
];
/// Words that do not make a group of servers or nodes another system's.
const NEUTRAL: &[&str] =
    &["control", "cluster", "all", "first", "primary", "secondary", "additional", "other", "hosts"];
const NOT_NODES: &[&str] = &[
    "lb",
    "lbs",
    "loadbalancer",
    "loadbalancers",
    "balancer",
    "balancers",
    "haproxy",
    "proxy",
    "vip",
    "bastion",
    "nfs",
    "client",
    "clients",
    "proxmox",
    "pve",
    "hypervisors",
];
/// Beside a name of Kubernetes, these mean machines that are not the cluster's.
const SET_APART: &[&str] = &["test", "tests", "old", "spare"];

#[derive(Clone, Copy, PartialEq)]
pub enum Duty {
    Server,
    Agent,
}

fn has_word(group: &str, wanted: &[&str]) -> bool {
    words(group).any(|word| wanted.iter().any(|name| name.eq_ignore_ascii_case(word)))
}

fn words(group: &str) -> impl Iterator<Item = &str> {
    group.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.contains(|c: char| c.is_ascii_alphabetic()))
}

pub fn names_kubernetes(group: &str) -> bool {
    has_word(group, KUBERNETES) && !has_word(group, NOT_NODES)
}

pub fn duty(groups: &[&str]) -> Option<Duty> {
    surest(groups.iter().map(|group| Meaning::of(group)))
}

fn surest(meanings: impl Iterator<Item = Meaning>) -> Option<Duty> {
    meanings.filter_map(|meaning| meaning.duty).min().map(|position| DUTIES[position].1)
}

/// What one group's name says.
#[derive(Clone, Copy, Default)]
pub(super) struct Meaning {
    /// Its position in `DUTIES`.
    duty: Option<usize>,
    is_of_cluster: bool,
    is_something_else: bool,
}

impl Meaning {
    pub(super) fn of(group: &str) -> Meaning {
        let is_plain = |word| has_word(word, NEUTRAL) || DUTIES.iter().any(|(names, _)| has_word(word, names));
        let is_kubernetes = names_kubernetes(group);
        let is_telling = is_kubernetes || words(group).all(is_plain);
        Meaning {
            duty: DUTIES.iter().position(|(names, _)| is_telling && has_word(group, names)),
            is_of_cluster: is_kubernetes && !has_word(group, SET_APART),
            is_something_else: has_word(group, NOT_NODES),
        }
    }
}

impl Inventory<'_> {
    fn meanings(&self, host: &Host<'_>) -> impl Iterator<Item = Meaning> {
        host.groups.iter().flat_map(|&group| &self.groups[group].lineage).map(|&group| self.groups[group].meaning)
    }

    pub fn duty_of(&self, host: &Host<'_>) -> Option<Duty> {
        surest(self.meanings(host))
    }

    pub fn is_called_a_node(&self, host: &Host<'_>) -> bool {
        let is_something_else = self.meanings(host).any(|meaning| meaning.is_something_else);
        self.duty_of(host).is_some() || (!is_something_else && self.meanings(host).any(|meaning| meaning.is_of_cluster))
    }
}
