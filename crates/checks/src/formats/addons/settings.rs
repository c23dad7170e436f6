//! The named values of a chart, a container or an operator's resource, at whatever depth.

use crate::formats::prelude::*;

/// A name and its value.
pub type Named<'t> = (&'t str, Field<'t>);

/// Keys, and the `name` and `value` of an environment's items. What is switched off is left out.
pub fn named_in(root: Field<'_>) -> Vec<Named<'_>> {
    let (mut found, mut waiting) = (Vec::new(), vec![root]);
    while let Some(field) = waiting.pop() {
        let inner = match field.type_of() {
            Type::List => field.items().into_iter().map(variable).collect(),
            Type::Map if !field.key("enabled").is_off() => field.entries(),
            _ => continue,
        };
        waiting.extend(inner.iter().rev().map(|&(_, value)| value));
        found.extend(inner);
    }
    found
}

/// Any other item of a list has no name.
fn variable(item: Field<'_>) -> Named<'_> {
    let value = item.key("value").or(item.key("valueFrom"));
    if value.is_set() { (item.key("name").str(), value) } else { ("", item) }
}

/// A key's letters in lower case, so that `TRUSTED_PROXIES_1` and `trustedProxies` are alike.
pub fn letters(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase()).collect()
}
