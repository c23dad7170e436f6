//! talhelper's variables: `talenv.yaml`, and `$NAME` or `${NAME}` in its configuration and patches.

use netvet_base::limits;
use netvet_base::source::{Splice, Value};
use netvet_deploy::{Repository, Resolution};
use std::collections::HashMap;

/// In the order in which talhelper loads them. The last value counts.
const FILES: [&str; 4] = ["talenv.yaml", "talenv.sops.yaml", "talenv.yml", "talenv.sops.yml"];

pub struct Variables<'t>(HashMap<String, Value<'t>>);

impl<'t> Variables<'t> {
    pub fn beside(file: usize, repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Variables<'t> {
        let mut variables = Variables(HashMap::new());
        for file in FILES.iter().filter_map(|name| repository.find(&[repository.folder(file), name].concat())) {
            resolution.claim(file);
            for (name, value) in repository.documents(file).iter().flat_map(|document| document.value.entries()) {
                // A value may use those before it.
                let value = variables.fill(&value);
                variables.0.insert(name.to_string(), value);
            }
        }
        variables
    }

    /// A name that no file defines may come from the environment, so it stays as it is written.
    pub fn fill(&self, value: &Value<'t>) -> Value<'t> {
        let filled = if self.0.is_empty() { None } else { value.with_scalars(&mut |scalar| self.fill_scalar(scalar)) };
        filled.unwrap_or_else(|| value.clone())
    }

    fn fill_scalar(&self, scalar: &Value<'t>) -> Option<Value<'t>> {
        let written = scalar.before_defaults();
        let (text, mut filled, mut copied) = (written.str(), Splice::default(), 0);
        for (start, _) in text.match_indices('$') {
            let Some((name, length)) = reference(&text[start..]).filter(|_| start >= copied) else { continue };
            let Some(value) = self.0.get(name).filter(|value| !value.str().is_empty()) else { continue };
            if filled.as_str().len() + value.str().len() > limits::TEMPLATE_BYTES {
                return None;
            }
            if start > copied {
                filled.push_part(&written, copied..start);
            }
            copied = start + length;
            if let Some(why) = value.why_unknown() {
                filled.set_opaque(why);
                filled.push_part(&written, start..copied);
            } else {
                filled.push(&value.clone().used_at(written.slice(start..copied).place()));
            }
        }
        if copied == 0 {
            return None;
        }
        if copied < text.len() {
            filled.push_part(&written, copied..text.len());
        }
        Some(if written.is_unquoted() { filled.into_plain() } else { filled.into_string() })
    }
}

/// The name in the `$NAME`, `${NAME}` or `${NAME:-default}` that the text starts with, and the length of all that.
fn reference(text: &str) -> Option<(&str, usize)> {
    let name_length = |text: &str| text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    let Some(inner) = text.strip_prefix("${") else {
        let length = 1 + name_length(&text[1..]);
        return Some((&text[1..length], length));
    };
    let (name, rest) = inner.split_at(name_length(inner));
    let end = rest.find(['}', '$']).filter(|&end| rest[end..].starts_with('}'))?;
    let gives_value = end == 0 || rest.trim_start_matches(':').starts_with(['-', '=']);
    gives_value.then_some((name, 2 + name.len() + end + 1))
}
