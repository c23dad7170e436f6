//! What becomes of values when something that netvet cannot see, or does not model, may change them.

use netvet_base::source::{Type, Unknown, Value, words};

/// The value with all that is in it unknown. Mappings keep their keys, since later layers merge with them.
pub fn hidden<'t>(value: &Value<'t>, why: &Unknown) -> Value<'t> {
    match value.type_of() {
        _ if !value.is_present() || value.is_unknown() => value.clone(),
        Type::Map => {
            let mut map = value.clone();
            for (_, inner) in map.entries_mut() {
                *inner = hidden(inner, why);
            }
            map.mark_partial(why.clone());
            map
        }
        _ => Value::opaque(why.cause.clone(), "…", value.place()),
    }
}

/// Whether a mapping sets a key that is on none of the lists.
pub fn has_unlisted_key(map: &Value<'_>, lists: &[&[&str]]) -> bool {
    map.entries().iter().any(|(key, value)| value.is_set() && !lists.iter().any(|list| list.contains(&&**key)))
}

/// Whether patches to a chart's output name anything that holds addresses.
pub fn may_patch_addresses(patches: &Value<'_>) -> bool {
    let mut may = false;
    patches.with_scalars(&mut |scalar| {
        let mut names = scalar.str().split(|c: char| !c.is_ascii_alphanumeric());
        may |= names.any(|name| matches!(name, "Service" | "Installation") || name.ends_with("Pool"))
            || words(scalar.str()).iter().any(|word| word == "cidr" || word == "ipam");
        None
    });
    may
}
