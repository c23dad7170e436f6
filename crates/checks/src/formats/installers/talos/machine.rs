//! The documents of one machine, and how Talos reads their addresses.

use crate::formats::prelude::*;

pub const BY: Validator = Validator::go(Component::Talos);
/// The newer documents are typed, and take fewer spellings.
pub const TYPED: Validator = Validator::netip(Component::Talos);

/// The documents of one machine, or of one patch.
pub struct Machine<'t> {
    /// The `v1alpha1` document. Where there is none, this is absent, and so is all below it.
    pub config: Field<'t>,
    pub documents: Vec<Field<'t>>,
    /// It has its version and its endpoint. Anything less is a patch, and implies no default.
    pub is_whole: bool,
    /// Where a tool makes the machine from a list of hosts: the addresses in its entry.
    pub host: Option<Field<'t>>,
}

impl<'t> Machine<'t> {
    pub fn new(all: &[Field<'t>]) -> Option<Machine<'t>> {
        let (documents, configs): (Vec<_>, Vec<_>) =
            all.iter().copied().partition(|document| document.key("kind").is_set());
        let config = configs.first().copied().or_else(|| Some(documents.first()?.key("")))?;
        let mut machine = Machine { config, documents, is_whole: false, host: None };
        machine.is_whole = config.key("version").is_set() && machine.endpoint().is_set();
        Some(machine)
    }

    pub fn all<'m>(&'m self, kind: &'m str) -> impl Iterator<Item = Field<'t>> + 'm {
        self.documents.iter().copied().filter(move |document| document.key("kind").str() == kind)
    }

    /// A setting that has moved from `old_path` of the `v1alpha1` document to a document of its own.
    pub fn setting(&self, old_path: &str, kind: &str, path: &str) -> Field<'t> {
        let old = self.config.get(old_path);
        self.all(kind).last().map_or(old, |document| document.get(path).or(old))
    }

    pub fn endpoint(&self) -> Field<'t> {
        self.setting("cluster.controlPlane.endpoint", "KubeClusterConfig", "endpoint")
    }

    pub fn cluster_name(&self) -> &'t str {
        self.setting("cluster.clusterName", "KubeClusterConfig", "clusterName").str()
    }

    pub fn role(&self) -> &'t str {
        self.config.get("machine.type").str()
    }
}
