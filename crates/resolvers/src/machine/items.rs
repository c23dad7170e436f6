//! Items that are written nowhere as a whole.

use netvet_base::source::{Place, Value};
use netvet_deploy::machine::{Listed, Machines};
use netvet_deploy::{Body, Item};

/// The Kubernetes object that a published role would make of its variables. It counts as written at `place`.
pub fn object<'t, const N: usize>(
    api_version: &str,
    kind: &str,
    place: Place,
    entries: [(&str, Value<'t>); N],
) -> Item<'t> {
    let typed =
        [("apiVersion", api_version), ("kind", kind)].map(|(key, text)| (key, Value::computed(text, place.clone())));
    Item::new(Body::Object(Value::map(place, typed.into_iter().chain(entries))))
}

/// None, if the list is empty.
pub fn machines(listed: Vec<Listed<'_>>, are_distinct: bool) -> Option<Item<'_>> {
    let place = listed.first()?.name.place();
    Some(Item::new(Body::Machines(Machines { listed, are_distinct, place })))
}
