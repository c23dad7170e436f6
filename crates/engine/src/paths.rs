//! `paths`: which files and folders are worth opening. The core opens none itself, so every door asks here.

use super::Error;
use super::input::without_byte_order_mark;
use netvet_base::paths;
use netvet_base::source::folder_of;
use netvet_deploy::inventory::text::is_inventory;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct PathsArgs {
    /// What a folder holds, with forward slashes. A path that ends in one is a folder.
    found: Option<Vec<String>>,
    /// Files that the user named.
    named: Option<Vec<NamedFile>>,
    /// Found files that would be costly to read whole.
    large: Option<Vec<NamedFile>>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct NamedFile {
    name: String,
    /// Its text, or the first few kilobytes of it.
    start: String,
}

impl NamedFile {
    fn is_inventory(&self) -> bool {
        is_inventory(&self.name, without_byte_order_mark(&self.start))
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PathsResult {
    /// Those of `found` to read or to enter.
    open: Vec<String>,
    /// Those of `open` whose path gives them their meaning, so a link among them is not a repeat of its target.
    by_name: Vec<String>,
    /// Those of `open` to read even if `.gitignore` names them: their tool reads them, and what it makes depends on them.
    despite_gitignore: Vec<String>,
    /// Folders to search too, if they exist: a named file means little without them.
    beside: Vec<String>,
    /// Those of `large` that start like nothing that netvet reads.
    unrelated: Vec<String>,
}

pub fn paths(PathsArgs { found, named, large }: PathsArgs) -> Result<PathsResult, Error> {
    let open: Vec<String> = found.into_iter().flatten().filter(|path| paths::is_worth_opening(path)).collect();
    // Inventories share variables through links, and each needs its own view of them.
    let by_name = open.iter().filter(|path| paths::is_among_variables(path)).cloned().collect();
    // The stock `.gitignore` for Terraform names these, whether or not they are committed.
    let is_variables = |path: &&String| paths::tfvars_stem(path).is_some();
    let despite_gitignore = open.iter().filter(is_variables).cloned().collect();
    let inventories = named.iter().flatten().filter(|file| file.is_inventory());
    let beside =
        inventories.flat_map(|file| paths::VARIABLE_FOLDERS.map(|name| [folder_of(&file.name), name].concat()));
    let unrelated = large.into_iter().flatten().filter(|file| !is_promising(file)).map(|file| file.name).collect();
    Ok(PathsResult { open, by_name, despite_gitignore, beside: beside.collect(), unrelated })
}

/// Whether it starts as a dump of objects, a Terraform plan or an inventory does.
fn is_promising(file: &NamedFile) -> bool {
    const SIGNS: [&str; 6] = ["apiVersion", "kind:", "\"kind\"", "\"metadata\"", "terraform_version", "format_version"];
    SIGNS.iter().any(|sign| file.start.contains(sign)) || paths::is_among_variables(&file.name) || file.is_inventory()
}
