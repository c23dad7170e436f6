//! One module a format: it recognises its documents, applies its owner's own rules, and states its facts.
//! Checks that other formats would want belong in `rules`.

mod addons;
mod components;
pub mod faults;
mod files;
mod installers;
mod kubernetes;
mod patches;
mod reader;
mod syntax;
mod update;

pub use files::{Reading, read};

use crate::source::{Field, stray};
use reader::Reader;

/// What every format's file needs.
mod prelude {
    pub(super) use super::faults::*;
    pub(super) use super::reader::{Judge, Key, Reader, Section};
    pub(super) use super::{Doc, Format};
    pub(super) use crate::compact::CollectVec;
    pub(super) use crate::finding::{Component, Severity};
    pub(super) use crate::net::{Cidr, Family};
    pub(super) use crate::plan::*;
    pub(super) use crate::source::{Field, Place, Text, Type};
}

pub struct Format {
    recognises: fn(&Doc<'_>) -> bool,
    read: fn(&Doc<'_>, &mut Reader<'_>),
}

/// The first that recognises a document reads it.
static FORMATS: &[Format] = &[
    kubernetes::node::FORMAT,
    kubernetes::service::FORMAT,
    kubernetes::service_cidr::FORMAT,
    kubernetes::cluster_cidr::FORMAT,
    kubernetes::ip_address::FORMAT,
    kubernetes::network_policy::FORMAT,
    kubernetes::endpoints::FORMAT,
    kubernetes::workload::FORMAT,
    kubernetes::volume::FORMAT,
    components::kubelet::FORMAT,
    components::kube_proxy::FORMAT,
    components::config_map::FORMAT,
    installers::kubeadm::FORMAT,
    installers::cluster_api::FORMAT,
    installers::kubeadm_control_plane::FORMAT,
    installers::kind::FORMAT,
    installers::k3s::FORMAT,
    installers::k0s::FORMAT,
    installers::talos::FORMAT,
    installers::kops::FORMAT,
    installers::openshift::FORMAT,
    installers::eksctl::FORMAT,
    addons::flannel::FORMAT,
    addons::calico::FORMAT,
    addons::cilium::FORMAT,
    addons::metallb::FORMAT,
    addons::helm::FORMAT,
];

/// A document, or an item of a list, with what says which format it is.
#[derive(Clone, Copy)]
pub struct Doc<'t> {
    root: Field<'t>,
    /// The two halves of `apiVersion`. The core group is empty.
    group: &'t str,
    version: &'t str,
    kind: &'t str,
    name: &'t str,
    /// The file's path.
    path: &'t str,
}

impl<'t> Doc<'t> {
    fn new(root: Field<'t>, path: &'t str) -> Doc<'t> {
        Doc::typed(root, root, path)
    }

    /// A document whose `apiVersion` and `kind` are those of `typed`.
    fn typed(root: Field<'t>, typed: Field<'t>, path: &'t str) -> Doc<'t> {
        let word = |key| typed.key(key).str().trim_matches(stray::is_stray);
        let api_version = word("apiVersion");
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        Doc { root, group, version, kind: word("kind"), name: root.get("metadata.name").str(), path }
    }

    fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group && !self.version.is_empty()
    }

    /// A settings file, known only by its keys: it has no `kind` and one of these space-separated paths.
    fn is_untyped_with(&self, paths: &str) -> bool {
        self.kind.is_empty() && self.has_any(paths)
    }

    fn is_config_map_with(&self, key: &str) -> bool {
        self.is("", "ConfigMap") && self.get("data").key(key).is_set()
    }

    fn has_any(&self, paths: &str) -> bool {
        paths.split(' ').any(|path| self.get(path).is_present())
    }

    fn get(&self, path: &str) -> Field<'t> {
        self.root.get(path)
    }

    fn namespace(&self) -> &'t str {
        Some(self.get("metadata.namespace").str()).filter(|namespace| !namespace.is_empty()).unwrap_or("default")
    }

    /// What pairs an object with its old version. Empty for a document with neither kind nor name.
    fn identity(&self) -> String {
        if self.kind.is_empty() { String::new() } else { [self.kind, "/", self.namespace(), "/", self.name].concat() }
    }

    fn format(&self) -> Option<&'static Format> {
        FORMATS.iter().find(|format| (format.recognises)(self))
    }
}
