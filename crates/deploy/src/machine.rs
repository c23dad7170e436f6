//! The documents in which formats meet what is no Kubernetes object: a command, a file at its path, a list of machines.

use crate::Document;
use netvet_base::source::{Place, Value};

pub const API_VERSION: &str = "netvet/resolved";
/// A command's kind is its program.
pub const COMMAND_API_VERSION: &str = "netvet/command";

/// An object that is written nowhere, and counts as written at `place`.
pub fn object<'t, const N: usize>(
    api_version: &str,
    kind: &str,
    place: Place,
    entries: [(&str, Value<'t>); N],
) -> Document<'t> {
    let typed =
        [("apiVersion", api_version), ("kind", kind)].map(|(key, text)| (key, Value::computed(text, place.clone())));
    let (file, index) = place.object.source();
    Document { value: Value::map(place, typed.into_iter().chain(entries)), file, index }
}

pub fn command<'t>(words: &[Value<'t>]) -> Document<'t> {
    let place = words[0].place();
    let program = words[0].str().rsplit('/').next().unwrap_or("");
    object(COMMAND_API_VERSION, program, place.clone(), [("words", Value::list(place, words.iter().cloned()))])
}

/// Files with the same `cluster` are of one cluster.
pub fn file<'t>(path: &str, content: Value<'t>, cluster: &str) -> Document<'t> {
    let place = content.place();
    let [path, cluster] = [path, cluster].map(|text| Value::computed(text, place.clone()));
    object(API_VERSION, "File", place, [("path", path), ("content", content), ("cluster", cluster)])
}

/// One of several documents of which only one is applied.
pub fn alternative(document: Document<'_>) -> Document<'_> {
    let value = object(API_VERSION, "Alternative", document.value.place(), [("content", document.value.clone())]).value;
    Document { value, ..document }
}

/// What `file` and `alternative` say of the document that they hold.
#[derive(Default)]
pub struct Placement<'v> {
    pub path: Option<&'v str>,
    pub cluster: Option<&'v str>,
    pub is_alternative: bool,
}

impl<'v> Placement<'v> {
    pub fn of<'t>(value: &'v Value<'t>) -> (Value<'t>, Placement<'v>) {
        let placement = match (value.str_at("apiVersion"), value.str_at("kind")) {
            (API_VERSION, "File") => Placement {
                path: Some(value.str_at("path")),
                cluster: Some(value.str_at("cluster")),
                is_alternative: false,
            },
            (API_VERSION, "Alternative") => Placement { is_alternative: true, ..Placement::default() },
            _ => return (value.clone(), Placement::default()),
        };
        (value.key("content"), placement)
    }
}

/// Text that was meant as a document, and does not parse.
pub fn broken(text: Value<'_>) -> Document<'_> {
    object(API_VERSION, "BrokenText", text.place(), [("text", text)])
}

pub fn environment(variables: Value<'_>, is_of_runtime: bool) -> Document<'_> {
    let user = Value::computed(if is_of_runtime { "runtime" } else { "machine" }, variables.place());
    object(API_VERSION, "Environment", variables.place(), [("variables", variables), ("user", user)])
}

/// A machine in a list. Its addresses may be names.
pub struct Listed<'t> {
    pub name: Value<'t>,
    pub addresses: Vec<Value<'t>>,
}

/// Unless `are_distinct`, two of them may be one machine under two names.
pub fn machines<'t>(listed: Vec<Listed<'t>>, are_distinct: bool) -> Option<Document<'t>> {
    let place = listed.first()?.name.place();
    let entry = |Listed { name, addresses }| {
        Value::map(name.place(), [("addresses", Value::list(name.place(), addresses)), ("name", name)])
    };
    let machines = Value::list(place.clone(), listed.into_iter().map(entry));
    let distinct = Value::computed_plain(&are_distinct.to_string(), place.clone());
    Some(object(API_VERSION, "Machines", place, [("machines", machines), ("distinct", distinct)]))
}
