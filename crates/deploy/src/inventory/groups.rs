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
    let is_plain = |word| has_word(word, NEUTRAL) || DUTIES.iter().any(|(names, _)| has_word(word, names));
    let telling = || groups.iter().filter(|group| names_kubernetes(group) || words(group).all(is_plain));
    DUTIES.iter().find(|(names, _)| telling().any(|group| has_word(group, names))).map(|&(_, duty)| duty)
}

impl Inventory<'_> {
    pub fn duty_of(&self, host: &Host<'_>) -> Option<Duty> {
        duty(&self.groups_of(host))
    }

    pub fn is_called_a_node(&self, host: &Host<'_>) -> bool {
        let groups = self.groups_of(host);
        let is_something_else = groups.iter().any(|group| has_word(group, NOT_NODES));
        let is_of_cluster = |group: &&str| names_kubernetes(group) && !has_word(group, SET_APART);
        duty(&groups).is_some() || (!is_something_else && groups.iter().any(is_of_cluster))
    }
}
