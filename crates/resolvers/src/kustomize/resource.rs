//! An object in a build, and the names that it has had.

use netvet_base::source::{Type, Value};
use netvet_deploy::Document;
use std::rc::Rc;

/// Kustomize's list is older than kinds such as ServiceCIDR, and takes every custom kind for namespaced.
const CLUSTER_SCOPED: [&str; 17] = [
    "APIService",
    "CSIDriver",
    "CSINode",
    "CertificateSigningRequest",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "IngressClass",
    "MutatingWebhookConfiguration",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PriorityClass",
    "RuntimeClass",
    "StorageClass",
    "ValidatingWebhookConfiguration",
    "VolumeAttachment",
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Id {
    pub api_version: String,
    pub kind: String,
    /// `default` if none is written, and empty for a kind that has none.
    pub namespace: String,
    pub name: String,
}

impl Id {
    pub fn of(object: &Value<'_>) -> Id {
        let (api_version, kind) = (object.str_at("apiVersion"), object.str_at("kind"));
        let group = group_and_version(api_version).0;
        let namespace = match object.str_at("metadata.namespace") {
            _ if CLUSTER_SCOPED.contains(&kind) && (group.is_empty() || group.ends_with(".k8s.io")) => "",
            "" => "default",
            written => written,
        };
        let name = object.str_at("metadata.name").into();
        Id { api_version: api_version.into(), kind: kind.into(), namespace: namespace.into(), name }
    }
}

pub fn group_and_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

#[derive(Clone)]
pub struct Resource<'t> {
    pub document: Document<'t>,
    /// Every id that it has had, the present one last. A patch may use an earlier one.
    ids: Vec<Rc<Id>>,
}

impl<'t> Resource<'t> {
    pub fn new(document: Document<'t>) -> Resource<'t> {
        Resource { ids: vec![Rc::new(Id::of(&document.value))], document }
    }

    pub fn value(&self) -> &Value<'t> {
        &self.document.value
    }

    pub fn set_value(&mut self, value: Value<'t>) {
        let id = Id::of(&value);
        if id != *self.id() {
            self.ids.push(Rc::new(id));
        }
        self.document.value = value;
    }

    pub fn id(&self) -> Rc<Id> {
        self.ids[self.ids.len() - 1].clone()
    }

    pub fn first_id(&self) -> &Id {
        &self.ids[0]
    }

    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.ids.iter().map(Rc::as_ref)
    }

    /// Makes the present id an earlier one too.
    pub fn remember_id(&mut self) {
        self.ids.push(self.id());
    }

    /// The ids that a replacement's target sees: in the present one, a namespace that is left out is not `default`.
    pub fn ids_as_written(&self) -> impl Iterator<Item = (&Id, &str)> {
        let (earlier, present) = self.ids.split_at(self.ids.len() - 1);
        let written = (&*present[0], self.value().str_at("metadata.namespace"));
        earlier.iter().map(|id| (&**id, id.namespace.as_str())).chain([written])
    }

    pub fn has_had(&self, id: &Id) -> bool {
        self.ids().any(|earlier| earlier == id)
    }

    /// It serves the build, and is not deployed.
    pub fn is_local(&self) -> bool {
        let mark = self.value().get("metadata.annotations").key("config.kubernetes.io/local-config");
        mark.is_present() && mark.str() != "false"
    }
}

/// The documents that are not empty, with the items of each `List` in its place.
pub fn objects_in<'t>(documents: &[Document<'t>]) -> Vec<Document<'t>> {
    let mut objects = Vec::new();
    for document in documents.iter().filter(|document| document.value.is_set()) {
        let items = document.value.key("items");
        if document.value.str_at("kind").ends_with("List") && items.type_of() == Type::List {
            let items: Vec<_> = items.items().into_iter().map(|value| Document { value, ..*document }).collect();
            objects.extend(objects_in(&items));
        } else {
            objects.push(document.clone());
        }
    }
    objects
}
