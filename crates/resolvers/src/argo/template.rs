//! Putting an ApplicationSet's parameters in its strings: as `{{name}}`, or with Go templates.

use crate::go_template;
use netvet_base::limits::Exceeded;
use netvet_base::source::{Cause, Splice, Type, Value};
use netvet_deploy::Repository;

#[derive(Clone, Copy)]
pub struct Filler<'f, 't> {
    pub repository: &'f Repository<'t>,
    pub is_go: bool,
}

impl<'t> Filler<'_, 't> {
    pub fn application(
        self,
        template: &Value<'t>,
        patch: &Value<'t>,
        parameters: &Value<'t>,
    ) -> Result<Value<'t>, Exceeded> {
        let mut application = self.fill(template, parameters);
        if patch.is_set() {
            for document in self.repository.documents_in(&self.fill(patch, parameters))?.documents {
                if document.value.type_of() == Type::Map {
                    application.merge(&document.value);
                }
            }
        }
        Ok(application)
    }

    /// Each string of a value, filled in. What cannot be filled in stays a template.
    pub fn fill(self, value: &Value<'t>, parameters: &Value<'t>) -> Value<'t> {
        value.with_scalars(&mut |text| self.filled(text, parameters)).unwrap_or_else(|| value.clone())
    }

    /// The same for strings that further parameters may fill in later.
    pub fn fill_known(self, value: &Value<'t>, parameters: &Value<'t>) -> Value<'t> {
        let mut parameters = parameters.clone();
        parameters.mark_partial(Cause::RunTime.at(parameters.place()));
        let mut fill = |text: &Value<'t>| self.filled(text, &parameters).filter(|filled| !filled.is_unknown());
        value.with_scalars(&mut fill).unwrap_or_else(|| value.clone())
    }

    fn filled(self, text: &Value<'t>, parameters: &Value<'t>) -> Option<Value<'t>> {
        match text.str().contains("{{") {
            true if self.is_go => {
                Some(go_template::render(self.repository, text, &go_template::prepared(parameters))?.text)
            }
            true => Some(with_flat_parameters(text, parameters)),
            false => None,
        }
    }
}

fn with_flat_parameters<'t>(text: &Value<'t>, parameters: &Value<'t>) -> Value<'t> {
    let (whole, mut out, mut copied, mut at) = (text.str(), Splice::default(), 0, 0);
    while let Some((before, rest)) = whole[at..].split_once("{{")
        && let Some((name, _)) = rest.split_once("}}")
    {
        let tag = at + before.len()..at + before.len() + name.len() + 4;
        at = tag.end;
        let value = flat(parameters, name.trim());
        if !matches!(value.type_of(), Type::Null | Type::Map | Type::List) {
            if copied < tag.start {
                out.push_part(text, copied..tag.start);
            }
            out.push(&value.used_at(text.slice(tag).place()));
            copied = at;
        }
    }
    if copied < whole.len() {
        out.push_part(text, copied..whole.len());
    }
    out.into_string()
}

/// `cluster.address`, `path`, `path.basename` or `path[1]`.
fn flat<'t>(parameters: &Value<'t>, name: &str) -> Value<'t> {
    if let Some((path, index)) = name.strip_suffix(']').and_then(|name| name.split_once('[')) {
        let segments = parameters.get(path).key("segments").items();
        return index.parse().ok().and_then(|index: usize| segments.get(index).cloned()).unwrap_or_default();
    }
    let value = if parameters.key(name).is_present() { parameters.key(name) } else { parameters.get(name) };
    if value.type_of() == Type::Map { value.key("path") } else { value }
}
