//! The ids that `az` prints, which end in the names that it was given.

use super::tools::options;
use crate::machine::Content;
use crate::text;
use netvet_base::source::{Cause, Value};

/// What `az network vnet [subnet] show` or `create` prints for `--query id -o tsv`.
pub fn printed_id<'t>(arguments: &[Value<'t>]) -> Option<Content<'t>> {
    let options = options(arguments);
    let option =
        |names: &[&str]| options.iter().rfind(|(name, _)| names.contains(name)).map(|(_, value)| value.clone());
    if option(&["--query"])?.str() != "id" || option(&["-o", "--output", "--out"])?.str() != "tsv" {
        return None;
    }
    let name = option(&["-n", "--name"])?;
    let written = |text| Value::computed(text, name.place());
    let mut pieces = vec![Value::placeholder(Cause::RunTime, "", name.place()), written("/virtualNetworks/")];
    match arguments.iter().map(Value::str).take_while(|word| !word.starts_with('-')).collect::<Vec<_>>()[..] {
        ["network", "vnet", "show"] => {}
        ["network", "vnet", "subnet", "show" | "create"] => {
            pieces.extend([option(&["--vnet-name"])?, written("/subnets/")])
        }
        _ => return None,
    }
    pieces.push(name);
    Some(Content::Text(text::joined(&pieces, "")))
}
