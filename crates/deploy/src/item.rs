//! One thing that a deployment holds. Only an object is known by its text, so no file can pass for any of the others.

use crate::cloud::Resource;
use crate::document::Document;
use crate::helm::Release;
use crate::machine::{Command, Environment, Machines};
use crate::talos;
use netvet_base::source::{Place, Value};
use std::rc::Rc;

#[derive(Clone)]
pub struct Item<'t> {
    pub body: Body<'t>,
    /// Where its lowest layer is written: the file, and which of the file's documents.
    pub file: usize,
    pub index: usize,
    pub placement: Placement,
}

/// Deployments that hold clones of one object or release share one reading of it.
#[derive(Clone)]
pub enum Body<'t> {
    /// A Kubernetes object or a file of settings, as a user could have written it.
    Object(Value<'t>),
    Release(Rc<Release<'t>>),
    Resource(Resource<'t>),
    Command(Command<'t>),
    Environment(Environment<'t>),
    Machines(Machines<'t>),
    TalosMachine(talos::Machine<'t>),
    /// Text that was meant as an object, and does not parse.
    BrokenText(Value<'t>),
}

/// Where an item goes, as far as its deployment does not say.
#[derive(Clone, Default, PartialEq)]
pub struct Placement {
    /// The file on a machine that holds it.
    pub path: Option<String>,
    /// Items with the same text here are of one cluster.
    pub cluster: Option<String>,
    /// It is one of several, of which only one is applied.
    pub is_alternative: bool,
    /// Another deployment makes it, and this one builds on it.
    pub is_borrowed: bool,
}

/// What reports call an item, and what tells two of one kind apart. Any part may be empty.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Title<'i> {
    pub kind: &'i str,
    pub namespace: &'i str,
    pub name: &'i str,
}

impl Title<'_> {
    pub fn to_key(self) -> [String; 3] {
        [self.kind, self.namespace, self.name].map(String::from)
    }
}

impl<'t> From<Document<'t>> for Item<'t> {
    fn from(Document { value, file, index }: Document<'t>) -> Item<'t> {
        Item::in_document(Body::Object(value), file, index)
    }
}

impl<'t> Item<'t> {
    /// It stands in the document that its place lies in.
    pub fn new(body: Body<'t>) -> Item<'t> {
        let (file, index) = body.place().object.source();
        Item::in_document(body, file, index)
    }

    pub fn in_document(body: Body<'t>, file: usize, index: usize) -> Item<'t> {
        Item { body, file, index, placement: Placement::default() }
    }

    pub fn as_object(&self) -> Option<Document<'t>> {
        let Body::Object(value) = &self.body else { return None };
        Some(Document { value: value.clone(), file: self.file, index: self.index })
    }
}

impl<'t> Body<'t> {
    /// Where to point for the whole of it.
    pub fn place(&self) -> Place {
        match self {
            Body::Object(value) | Body::BrokenText(value) => value.place(),
            Body::Release(release) => release.place.clone(),
            Body::Resource(resource) => resource.place.clone(),
            Body::Command(command) => command.program.place(),
            Body::Environment(environment) => environment.variables.place(),
            Body::Machines(machines) => machines.place.clone(),
            Body::TalosMachine(machine) => machine.documents.place(),
        }
    }

    pub fn title(&self) -> Title<'_> {
        let (kind, namespace, name) = match self {
            Body::Object(value) => {
                (value.str_at("kind"), value.str_at("metadata.namespace"), value.str_at("metadata.name"))
            }
            Body::Release(release) => ("Release", release.namespace.str(), release.name.str()),
            Body::Resource(resource) => (resource.mode.noun(), "", resource.address.as_str()),
            Body::Command(command) => (command.name(), "", ""),
            Body::TalosMachine(machine) => ("Machine", "", machine.name.str()),
            Body::Environment(_) | Body::Machines(_) | Body::BrokenText(_) => return Title::default(),
        };
        Title { kind, namespace, name }
    }

    /// All that it holds of the user's text.
    pub fn values(&self) -> Vec<&Value<'t>> {
        match self {
            Body::Object(value) | Body::BrokenText(value) => vec![value],
            Body::Release(release) => vec![&release.name, &release.namespace, &release.version, &release.values],
            Body::Resource(resource) => vec![&resource.properties],
            Body::Command(command) => [&command.program].into_iter().chain(&command.arguments).collect(),
            Body::Environment(environment) => vec![&environment.variables],
            Body::Machines(machines) => {
                machines.listed.iter().flat_map(|machine| machine.addresses.iter().chain([&machine.name])).collect()
            }
            Body::TalosMachine(machine) => vec![&machine.documents, &machine.name, &machine.host],
        }
    }
}
