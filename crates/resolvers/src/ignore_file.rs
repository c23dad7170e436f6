//! `.helmignore` and `.fleetignore`: patterns as Git has them.

use netvet_base::glob::Glob;
use netvet_base::paths::{self, folders_above};
use netvet_deploy::Repository;

pub struct IgnoreFile<'t> {
    pub file: usize,
    folder: &'t str,
    rules: Vec<Rule>,
}

struct Rule {
    glob: Glob,
    /// It is held against a path from the file's folder, and not against a name at any depth.
    is_anchored: bool,
    is_for_folders: bool,
    is_exception: bool,
}

impl<'t> IgnoreFile<'t> {
    pub fn find(repository: &Repository<'t>, folder: &str, name: &str) -> Option<IgnoreFile<'t>> {
        let file = repository.find(&format!("{folder}{name}"))?;
        let lines = repository.file(file).text.lines().map(str::trim);
        let rules = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(Rule::of).collect();
        Some(IgnoreFile { file, folder: repository.folder(file), rules })
    }

    pub fn ignores(&self, path: &str) -> bool {
        let Some(path) = path.strip_prefix(self.folder) else { return false };
        let is_listed =
            |path: &str| self.rules.iter().rfind(|rule| rule.matches(path)).is_some_and(|rule| !rule.is_exception);
        is_listed(path) || folders_above(path).any(|folder| !folder.is_empty() && is_listed(folder))
    }
}

impl Rule {
    fn of(line: &str) -> Rule {
        let pattern = line.trim_start_matches('!').trim_end_matches('/');
        Rule {
            glob: Glob::of_paths(pattern.trim_start_matches('/')),
            is_anchored: pattern.contains('/'),
            is_for_folders: line.ends_with('/'),
            is_exception: line.starts_with('!'),
        }
    }

    /// A folder's path ends in a slash.
    fn matches(&self, path: &str) -> bool {
        let bare = path.trim_end_matches('/');
        (path.ends_with('/') || !self.is_for_folders)
            && self.glob.matches(if self.is_anchored { bare } else { paths::file_name(bare) })
    }
}
