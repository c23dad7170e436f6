//! A document as a format sees it, and what a format is.

use super::reader::Reader;
use netvet_base::source::{Field, File, stray};
use netvet_deploy::inventory::Inventory;

/// Kinds whose `namespace`, if one is written, means nothing.
const CLUSTER_SCOPED: &[&str] = &[
    "BGPConfiguration",
    "CiliumLoadBalancerIPPool",
    "CiliumNode",
    "CiliumPodIPPool",
    "ClusterCIDR",
    "IPAddress",
    "IPPool",
    "Installation",
    "Node",
    "PersistentVolume",
    "ServiceCIDR",
];

pub struct Format {
    pub recognises: fn(&Doc<'_>) -> bool,
    pub read: fn(&Doc<'_>, &mut Reader<'_>),
}

/// A document, or an item of a list, with what says which format it is.
#[derive(Clone, Copy)]
pub struct Doc<'t> {
    pub root: Field<'t>,
    /// The two halves of `apiVersion`. The core group is empty.
    pub group: &'t str,
    pub version: &'t str,
    pub kind: &'t str,
    pub name: &'t str,
    /// The file's path.
    pub path: &'t str,
    /// Hosts and their variables, which take several files to write. `root` is then the first of those.
    pub inventory: Option<&'t Inventory<'t>>,
}

impl<'t> Doc<'t> {
    pub fn new(root: Field<'t>, path: &'t str) -> Doc<'t> {
        Doc::typed(root, root, path)
    }

    /// A document whose `apiVersion` and `kind` are those of `typed`.
    pub fn typed(root: Field<'t>, typed: Field<'t>, path: &'t str) -> Doc<'t> {
        let word = |key| typed.key(key).str().trim_matches(stray::is_stray);
        let api_version = word("apiVersion");
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        Doc { root, group, version, kind: word("kind"), name: root.get("metadata.name").str(), path, inventory: None }
    }

    /// The same document, taken to be of another type.
    pub fn of_type(&self, api_version: &'t str, kind: &'t str) -> Doc<'t> {
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        Doc { group, version, kind, ..*self }
    }

    /// An object that states no type has the one that the caller gives its file.
    pub fn with_type_of(self, input: &'t File) -> Doc<'t> {
        match &input.item_type {
            Some((api_version, kind)) if self.is_kindless_object() => self.of_type(api_version, kind),
            _ => self,
        }
    }

    pub fn is_kindless_object(&self) -> bool {
        self.is_untyped_with(&["metadata", "spec"])
    }

    pub fn of_inventory(inventory: &'t Inventory<'t>, path: &'t str) -> Doc<'t> {
        let root = inventory.root;
        Doc { root, group: "", version: "", kind: "Inventory", name: "", path, inventory: Some(inventory) }
    }

    pub fn is_list(&self) -> bool {
        self.kind.ends_with("List") && self.get("items").is_present()
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group && !self.version.is_empty()
    }

    /// A settings file, known only by its keys: it has no `kind` and one of these paths.
    pub fn is_untyped_with(&self, paths: &[&str]) -> bool {
        self.kind.is_empty() && self.has_any(paths)
    }

    pub fn is_config_map_with(&self, key: &str) -> bool {
        self.is("", "ConfigMap") && self.get("data").key(key).is_set()
    }

    pub fn has_any(&self, paths: &[&str]) -> bool {
        paths.iter().any(|path| self.get(path).is_present())
    }

    pub fn get(&self, path: &str) -> Field<'t> {
        self.root.get(path)
    }

    pub fn namespace(&self) -> &'t str {
        Some(self.get("metadata.namespace").str()).filter(|namespace| !namespace.is_empty()).unwrap_or("default")
    }

    pub fn is_cluster_scoped(&self) -> bool {
        CLUSTER_SCOPED.contains(&self.kind)
    }

    /// What pairs an object with its old version. Empty for a document with neither kind nor name.
    pub fn identity(&self) -> String {
        let namespace = if self.is_cluster_scoped() { "" } else { self.namespace() };
        if self.kind.is_empty() { String::new() } else { [self.kind, "/", namespace, "/", self.name].concat() }
    }
}

/// An item of a list as a document. The items of a `NodeList` and the like have no kind of their own.
pub fn item_doc<'t>(item: Field<'t>, path: &'t str) -> Option<Doc<'t>> {
    let doc = Doc::new(item, path);
    if !doc.kind.is_empty() {
        return Some(doc).filter(|doc| !doc.version.is_empty());
    }
    let of_list = Doc::typed(item, item.tree().root(), path);
    let kind = of_list.kind.strip_suffix("List").filter(|kind| !kind.is_empty())?;
    Some(Doc { kind, ..of_list })
}
