//! Talos machine configuration: the `v1alpha1` document, its patches, and the newer documents beside it.

mod cluster;
mod components;
mod filters;
mod links;
mod machine;
pub mod talhelper;

pub use cluster::{DEFAULT_PODS, state_defaults};

use crate::formats::prelude::*;
use machine::{BY, Machine};
use netvet_base::source::Cause;
use netvet_deploy::talos;

pub const FORMAT: Format = Format {
    recognises: |doc| talos::is_about_addresses(doc.root),
    read: |doc, cx| read_in_file(&[doc.root], doc.path, cx),
};

const KEYS: &[Section] = &[
    Section::open("cluster", &["network"]),
    Section::closed("cluster.network", &["podSubnets", "serviceSubnets", "dnsDomain", "cni"]),
    Section::open("machine.network", &["interfaces", "nameservers"]),
    Section::open("machine.kubelet", &["clusterDNS", "nodeIP"]),
    Section::closed("machine.kubelet.nodeIP", &["validSubnets"]),
];

/// Each newer document, and the setting of the `v1alpha1` document that may not stand beside it.
const SUPERSEDED: &[(&str, &str)] = &[
    ("KubeNetworkConfig", "cluster.network"),
    ("KubeClusterConfig", "cluster.controlPlane.endpoint"),
    ("KubeAPIServerConfig", "cluster.controlPlane.localAPIServerPort"),
    ("KubeletConfig", "machine.kubelet"),
    ("KubeNodeConfig", "machine.kubelet.nodeIP"),
    ("ResolverConfig", "machine.network.nameservers"),
];

/// A machine that a tool deploys. `documents` and `host` are its values as fields.
pub fn read_deployed(
    deployed: &talos::Machine<'_>,
    documents: Field<'_>,
    host: Field<'_>,
    path: &str,
    cx: &mut Reader<'_>,
) {
    let Some(mut machine) = Machine::new(&documents.items()) else { return };
    machine.host = deployed.host.is_present().then_some(host);
    if deployed.takes_defaults {
        state_defaults(machine.config, cx);
    }
    read_machine(&machine, path, cx);
    if deployed.declares {
        cx.declare(Part::DeclaresPerNode, machine.cluster_name());
        cx.statement.refers_to.insert(0, Handle::Beside { installer: cluster::INSTALLER });
        cluster::state_profile(documents, cx);
    }
}

/// Reads a `v1alpha1` document or a patch of one, and the newer documents beside it, as one machine's.
pub fn read_documents(documents: &[Field<'_>], cx: &mut Reader<'_>) {
    read_in_file(documents, "", cx);
}

fn read_in_file(documents: &[Field<'_>], path: &str, cx: &mut Reader<'_>) {
    if let Some(machine) = Machine::new(documents) {
        read_machine(&machine, path, cx);
    }
}

fn read_machine(machine: &Machine<'_>, path: &str, cx: &mut Reader<'_>) {
    let before = machine.config.partial();
    if !machine.is_whole {
        machine.config.tree().replace_partial(Some(Cause::OutOfSight.at(machine.config.place())));
    }
    if machine.is_whole {
        cx.declare(Part::DeclaresPerNode, machine.cluster_name());
        cluster::state_profile(machine.config, cx);
        superseded_settings(machine, cx);
    }
    let no_key_is_lost = keys::check(machine.config, KEYS, BY, cx);
    cluster::read(machine, no_key_is_lost, cx);
    links::read(machine, path, cx);
    filters::read(machine, cx);
    components::read(machine, cx);
    machine.config.tree().replace_partial(before);
}

fn superseded_settings(machine: &Machine<'_>, cx: &mut Reader<'_>) {
    for (kind, path) in SUPERSEDED {
        let old = machine.config.get(path);
        if let Some(document) = machine.all(kind).next().filter(|_| old.is_set()) {
            cx.reject(BY, &CONFLICTING_FIELDS, old, &format!("`{path}` may not be set beside a {kind}"))
                .related(&document.key("kind").place(), "the document that replaces it");
        }
    }
}
