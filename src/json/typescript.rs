//! TypeScript declarations of records and keywords. Only the test that writes `pkg/types.d.ts` needs them.

use super::Json;

pub trait Declared {
    const IS_OPTIONAL: bool = false;

    /// Declares the type and all that it is made of, and returns how to refer to it.
    fn declare(all: &mut Declarations) -> String;
}

/// Each declaration once, by name.
#[derive(Default)]
pub struct Declarations(pub std::collections::BTreeMap<&'static str, String>);

pub struct FieldType {
    text: String,
    is_optional: bool,
}

impl Declarations {
    pub fn field<T: Declared>(&mut self, given: &[&str]) -> FieldType {
        FieldType {
            text: given.first().map_or_else(|| T::declare(self), |&text| text.into()),
            is_optional: T::IS_OPTIONAL,
        }
    }

    pub fn alias(&mut self, name: &'static str, definition: &str) -> String {
        self.0.insert(name, format!("export type {name} = {definition};\n"));
        name.into()
    }

    pub fn record(&mut self, name: &'static str, docs: &[&str], fields: &[(&str, &[&str], FieldType)]) -> String {
        let (mut bases, mut body) = (String::new(), String::new());
        for (key, docs, FieldType { text, is_optional }) in fields {
            if key.is_empty() {
                bases += &format!("{text} & ");
            } else {
                body += &format!("{}  {key}{}: {text};\n", comment(docs, "  "), if *is_optional { "?" } else { "" });
            }
        }
        self.0.insert(name, format!("{}export type {name} = {bases}{{\n{body}}};\n", comment(docs, "")));
        name.into()
    }
}

fn comment(lines: &[&str], indent: &str) -> String {
    if lines.is_empty() { String::new() } else { format!("{indent}/**{} */\n", lines.concat()) }
}

impl<T: Declared> Declared for Option<T> {
    const IS_OPTIONAL: bool = true;

    fn declare(all: &mut Declarations) -> String {
        T::declare(all)
    }
}

impl<T: Declared> Declared for Vec<T> {
    fn declare(all: &mut Declarations) -> String {
        T::declare(all) + "[]"
    }
}

macro_rules! primitives {
    ($($type:ty => $name:literal,)*) => {
        $(impl Declared for $type {
            fn declare(_: &mut Declarations) -> String {
                $name.into()
            }
        })*
    };
}

primitives! {
    bool => "boolean",
    u32 => "number",
    i64 => "number",
    usize => "number",
    String => "string",
    &'static str => "string",
    Json => "unknown",
}
