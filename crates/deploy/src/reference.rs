//! What only a provider knows, such as an id. It is unknown, but its text says what it belongs to.

/// The unknown scalar `${(module.vpc).private_subnets[1]}`. In one deployment, equal texts stand for equal values,
/// unless the address has `[*]` in it.
#[derive(Clone, Copy)]
pub struct Reference<'t> {
    /// Of a resource, a data source or a module call, as its document has it; or `var`.
    pub address: &'t str,
    /// Empty for the whole of it.
    pub attribute: &'t str,
    /// The steps after the attribute.
    pub rest: &'t str,
}

impl<'t> Reference<'t> {
    pub fn parse(text: &'t str) -> Option<Reference<'t>> {
        let inside = text.strip_prefix("${(")?.strip_suffix('}')?;
        // Keys have their brackets escaped, so a second pair is a second reference in a longer string.
        let (address, path) = inside.split_once(')').filter(|(_, path)| !path.contains(['(', '}']))?;
        let path = path.strip_prefix('.').unwrap_or(path);
        let (attribute, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        Some(Reference { address, attribute, rest })
    }

    /// The first step after the attribute, if it is a position.
    pub fn index(self) -> Option<usize> {
        self.rest.strip_prefix('[')?.split_once(']')?.0.parse().ok()
    }

    /// The first step after the attribute, if it is a key.
    pub fn key(self) -> Option<&'t str> {
        match self.rest.strip_prefix('.') {
            Some(name) => name.split(['.', '[']).next(),
            None => Some(self.rest.strip_prefix("[\"")?.split_once('"')?.0),
        }
    }
}

/// A key as a step of an address or a path.
pub fn key_step(key: &str) -> String {
    let mut step = String::from("[\"");
    for character in key.chars() {
        if character.is_control() || "\"\\(){}".contains(character) {
            step += &format!("\\u{:04x}", u32::from(character));
        } else {
            step.push(character);
        }
    }
    step + "\"]"
}
