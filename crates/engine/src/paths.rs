//! `paths`: which files and folders are worth opening. The core opens none itself, so every door asks here.

use super::input::without_byte_order_mark;
use super::{Error, relevance};
use netvet_base::paths;
use netvet_base::source::folder_of;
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
    /// A file whose text was pasted over it, and may be in another language than its name says.
    pasted: Option<NamedFile>,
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
    fn text(&self) -> &str {
        without_byte_order_mark(&self.start)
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
    /// Those of `unrelated` that are not even text.
    binary: Vec<String>,
    /// The name to read `pasted` under, if its own will not do.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    read_as: Option<String>,
}

pub fn paths(PathsArgs { found, named, large, pasted }: PathsArgs) -> Result<PathsResult, Error> {
    let open: Vec<String> = found.into_iter().flatten().filter(|path| paths::is_worth_opening(path)).collect();
    // Inventories share variables through links, and each needs its own view of them.
    let by_name = open.iter().filter(|path| paths::is_among_variables(path)).cloned().collect();
    let despite_gitignore = open.iter().filter(|path| paths::is_read_despite_gitignore(path)).cloned().collect();
    let beside = named.iter().flatten().flat_map(|file| relevance::folders_beside(&file.name, file.text())).collect();
    let unrelated = large.iter().flatten().filter_map(|file| relevance::of_start(&file.name, file.text()).err());
    let binary = large.iter().flatten().filter_map(|file| relevance::require_text(&file.name, file.text()).err());
    let read_as = pasted
        .and_then(|file| Some([folder_of(&file.name), paths::name_after_paste(&file.name, file.text())?].concat()));
    Ok(PathsResult {
        read_as,
        open,
        by_name,
        despite_gitignore,
        beside,
        unrelated: unrelated.map(|left_out| left_out.file).collect(),
        binary: binary.map(|left_out| left_out.file).collect(),
    })
}
