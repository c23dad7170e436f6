//! Leaves out of a list what its lookup does not name. The host's own masks spare `metadata`, which is most of a Node.

use netvet_engine::{Lookup, Objects};
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

/// The parts of a value to keep. With none, it is kept whole.
#[derive(Default)]
struct Mask(Vec<(&'static str, Mask)>);

impl Mask {
    fn of(lookup: &Lookup) -> Mask {
        let mut root = Mask::default();
        // The type tells a list of something else from the one that was asked for.
        for &field in ["apiVersion", "kind"].iter().chain(lookup.fields) {
            let leaf = field.split('.').fold(&mut root, Mask::part);
            if let ("metadata.annotations", Some(keys)) = (field, lookup.annotations) {
                leaf.0.extend(keys.iter().map(|&key| (key, Mask::default())));
            }
        }
        root
    }

    /// Adds the part, if it is new.
    fn part(&mut self, key: &'static str) -> &mut Mask {
        let at = self.0.iter().position(|(name, _)| *name == key).unwrap_or_else(|| {
            self.0.push((key, Mask::default()));
            self.0.len() - 1
        });
        &mut self.0[at].1
    }
}

/// The `items` of a list. `None` for any other shape, such as a `null` where a path goes on.
pub fn masked_items(list: &str, lookup: &Lookup) -> Option<Objects> {
    let mut reader = serde_json::Deserializer::from_str(list);
    let items = reader.deserialize_map(List(&Mask::of(lookup))).ok()?;
    reader.end().ok().and(items)
}

struct List<'m>(&'m Mask);

impl<'de> Visitor<'de> for List<'_> {
    type Value = Option<Objects>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with `items`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Option<Objects>, A::Error> {
        let mut items = None;
        while let Some(key) = entries.next_key::<&str>()? {
            if key == "items" {
                items = Some(entries.next_value_seed(Items(self.0))?);
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(items)
    }
}

struct Items<'m>(&'m Mask);

impl<'de> DeserializeSeed<'de> for Items<'_> {
    type Value = Objects;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Objects, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Items<'_> {
    type Value = Objects;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Objects, A::Error> {
        let (mut objects, mut json) = (Objects::default(), String::new());
        while items.next_element_seed(Masked { mask: self.0, json: &mut json })?.is_some() {
            objects.push(&json);
            json.clear();
        }
        Ok(objects)
    }
}

/// Appends to `json` what the mask keeps of one value.
struct Masked<'m> {
    mask: &'m Mask,
    json: &'m mut String,
}

impl<'de> DeserializeSeed<'de> for Masked<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if !self.mask.0.is_empty() {
            return deserializer.deserialize_map(self);
        }
        let whole: &RawValue = serde::Deserialize::deserialize(deserializer)?;
        self.json.push_str(whole.get());
        Ok(())
    }
}

impl<'de> Visitor<'de> for Masked<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.json.push('{');
        while let Some(key) = entries.next_key::<&str>()? {
            let Some((_, mask)) = self.mask.0.iter().find(|(name, _)| *name == key) else {
                entries.next_value::<IgnoredAny>()?;
                continue;
            };
            let separator = if self.json.ends_with('{') { "" } else { "," };
            self.json.extend([separator, "\"", key, "\":"]);
            entries.next_value_seed(Masked { mask, json: self.json })?;
        }
        self.json.push('}');
        Ok(())
    }
}
