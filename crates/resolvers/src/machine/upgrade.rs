//! Whether two commands for one release agree on all that bears on addresses.

use netvet_base::net::mention::mentions;
use netvet_base::source::{Key, Value};

/// As an upgrade's values may to those of the first install: with settings that neither hold nor switch any address.
pub fn only_adds_to(more: &Value<'_>, fewer: &Value<'_>) -> bool {
    let (keys, items) = (more.entries(), more.items());
    if !fewer.is_present() {
        let is_harmless = |(key, inner): &(Key<'_>, Value<'_>)| !is_switch(key) && only_adds_to(inner, fewer);
        let has_address = more.is_unknown() || mentions(more.str()).next().is_some();
        return !has_address && keys.iter().all(is_harmless) && items.iter().all(|item| only_adds_to(item, fewer));
    }
    let is_kept = |(key, inner): &(Key<'_>, Value<'_>)| {
        (fewer.key(key).is_present() || !is_switch(key)) && only_adds_to(inner, &fewer.key(key))
    };
    more.str() == fewer.str()
        && fewer.entries().iter().all(|(key, _)| more.key(key).is_present())
        && keys.iter().all(is_kept)
        && items.len() == fewer.items().len()
        && items.iter().zip(fewer.items()).all(|(item, other)| only_adds_to(item, &other))
}

fn is_switch(key: &str) -> bool {
    ["ipam", "ipv", "mode", "proxy", "tunnel"].iter().any(|part| key.to_ascii_lowercase().contains(part))
}
