//! What a build holds: objects, and the releases of charts whose objects are out of sight.

use super::resource::{Resource, objects_in};
use crate::hiding::hidden;
use netvet_base::source::{Cause, Unknown};
use netvet_deploy::{Body, Item};
use std::rc::Rc;

#[derive(Clone)]
pub enum Part<'t> {
    Object(Resource<'t>),
    /// No patch or replacement can select it.
    Release(Item<'t>),
}

impl<'t> Part<'t> {
    /// Several, if the item is a `List`.
    pub fn all_of(item: Item<'t>) -> Vec<Part<'t>> {
        match item.as_object() {
            Some(document) => objects_in(&[document]).into_iter().map(Resource::new).map(Part::Object).collect(),
            None => vec![Part::Release(item)],
        }
    }

    /// What tells the object from others stays known, and so does where a tool's object leads.
    pub fn hide(&mut self, why: &Unknown) {
        match self {
            Part::Object(resource) => {
                let object = &mut resource.document.value;
                let leads_on = matches!(object.str_at("kind"), "Application" | "ApplicationSet" | "Kustomization");
                for path in [&["spec"][..], &["data"], &["metadata", "annotations"]] {
                    let value = object.get(&path.join("."));
                    if value.is_set() && !leads_on {
                        object.set(path, hidden(&value, why));
                    }
                }
                object.mark_partial(why.clone());
            }
            Part::Release(Item { body: Body::Release(release), .. }) => {
                let release = Rc::make_mut(release);
                release.values = hidden(&release.values, why);
            }
            Part::Release(_) => unreachable!("a build holds only objects and releases"),
        }
    }

    /// None, if it only serves the build.
    pub fn into_item(self) -> Option<Item<'t>> {
        match self {
            Part::Object(resource) => (!resource.is_local()).then(|| resource.document.into()),
            Part::Release(item) => Some(item),
        }
    }
}

/// Says that what an object or a release leaves out is unknown.
pub fn mark_partial(item: &mut Item<'_>) {
    let why = Cause::OutOfSight.at(item.body.place());
    match &mut item.body {
        Body::Object(object) => object.mark_partial(why),
        Body::Release(release) => Rc::make_mut(release).values.mark_partial(why),
        _ => unreachable!("a build holds only objects and releases"),
    }
}
