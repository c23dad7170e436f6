//! Keeps track of the folder in hand, and notes the commands that are watched for.

use super::interpreter::Shell;
use super::watch::Invocation;
use crate::text;
use netvet_base::paths::file_name;
use netvet_base::source::Value;

/// No script can name these variables. They hold the folder in hand and the one before, from where the script starts.
pub(super) const FOLDER: &str = ".";
const EARLIER_FOLDER: &str = "..";

impl<'t> Shell<'_, 't> {
    pub(super) fn note_invocation(&mut self, words: &[Value<'t>]) {
        if self.watch.programs.contains(&file_name(words[0].str())) && self.spend(self.state.variables.len()) {
            let exported = self.state.variables.iter().filter(|(name, _)| !self.state.unexported.contains(*name));
            let environment = exported.map(|(name, value)| (name.to_string(), value.clone())).collect();
            self.watch.seen.push(Invocation { folder: self.state.get(FOLDER), words: words.to_vec(), environment });
        }
    }

    /// `cd`, `pushd` or `popd`. With no path, or `-`, it goes back.
    pub(super) fn change_folder(&mut self, path: Option<&Value<'t>>) {
        let here = self.state.get(FOLDER);
        if self.watch.programs.is_empty() || !self.spend(here.str().len() / 8) {
            return;
        }
        let there = match path.filter(|path| path.str() != "-") {
            None => self.state.get(EARLIER_FOLDER),
            Some(path) if path.str().starts_with(['/', '$']) || !here.is_set() => path.clone(),
            Some(path) => text::joined(&[here.clone(), path.clone()], "/"),
        };
        self.state.set(EARLIER_FOLDER, here);
        self.state.set(FOLDER, there);
    }
}
