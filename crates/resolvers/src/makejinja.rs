//! makejinja, as widely forked cluster templates set it up: `#{ value }#` and `#% statement %#`.
//!
//! To YAML these are comments, so such a file parses and means something else. Its output is committed beside it.

use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_deploy::{Repository, Resolution};

const DELIMITERS: [(&str, &str); 2] = [("#{ ", " }#"), ("#% ", " %#")];

/// Takes the whole folder of templates, since those of its files that have no tag are copied to the output too.
pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let is_template = |&file: &usize| repository.name(file).ends_with(".j2");
    for file in repository.searchable().filter(is_template) {
        let (path, text) = (repository.path(file), &repository.file(file).text);
        let has_tags = || DELIMITERS.iter().any(|(open, close)| text.contains(open) && text.contains(close));
        if !resolution.is_claimed(file) && has_tags() {
            let folder = paths::templates_folder(path).unwrap_or(path);
            for template in repository.under(folder).filter(is_template) {
                resolution.claim(template);
            }
        }
    }
    Ok(())
}
