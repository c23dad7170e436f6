//! The files that a script reads and writes.

use super::carriers;
use super::interpreter::{Exit, Shell};
use super::state::Jump;
use crate::machine::{Content, Distribution};
use crate::text;
use netvet_base::paths;
use netvet_base::paths::{Carrier, file_name};
use netvet_base::source::{Cause, Value, folder_of};
use std::rc::Rc;

impl<'t> Shell<'_, 't> {
    /// The repository's file that a path means. Nobody knows where the script runs, so the end of the path decides.
    pub fn find(&self, path: &str) -> Option<usize> {
        let known = path.rsplit('}').next().filter(|_| !path.contains("://"))?;
        let parts: Vec<&str> = known.split('/').filter(|part| !part.is_empty()).collect();
        let is_system = ["/etc/", "/usr/", "/var/"].iter().any(|folder| path.starts_with(folder));
        let above = |folder: &&'t str| folder.strip_suffix('/').map(folder_of);
        let folders = std::iter::successors(Some(self.repository.folder(self.file)), above);
        let is_cut_short = known.len() < path.len() && !known.starts_with('/');
        let shortest = if path.starts_with(['/', '~', '$']) && !is_system { parts.len() } else { 1 };
        let ends = (usize::from(is_cut_short)..shortest.min(parts.len())).map(|start| parts[start..].join("/"));
        ends.flat_map(|end| folders.clone().map(move |folder| paths::join(folder, &end)))
            .find_map(|path| self.repository.find(&path))
    }

    /// What the script itself has put at a path.
    pub fn written(&self, path: &str) -> Option<&Content<'t>> {
        let files = &self.state.machine.files;
        let by_name =
            || files.iter().find(|(written, _)| file_name(written) == file_name(path)).map(|(_, content)| content);
        files.get(path).or_else(|| if path.starts_with('/') { None } else { by_name() })
    }

    pub fn read(&mut self, path: &str) -> Content<'t> {
        match (self.written(path), self.find(path)) {
            (Some(content), _) => content.clone(),
            (None, Some(file)) => self.content_of(file),
            (None, None) => Content::Unknown(Cause::OutOfSight),
        }
    }

    pub fn content_of(&self, file: usize) -> Content<'t> {
        match installer_in(&self.repository.file(file).text) {
            Some(distribution) => Content::Installer(distribution),
            None => Content::Text(self.repository.text(file)),
        }
    }

    pub fn write(&mut self, path: &str, content: Content<'t>, appends: bool) {
        if path.starts_with("/dev/") || !self.spend(self.state.machine.files.len() / 8 + self.outcome.count() / 8) {
            return;
        }
        if let Some(distribution) = Distribution::configured_at(path) {
            return self.configure(distribution, path, &content, appends);
        }
        let content = match (self.state.machine.files.get(path).cloned(), content) {
            (Some(Content::Text(start)), Content::Text(end)) if appends => self.concatenated(&[start, end]),
            (Some(_), _) if appends => Content::Unknown(Cause::OutOfSight),
            (_, content) => content,
        };
        if appends {
            self.outcome.forget(path);
        }
        Rc::make_mut(&mut self.state.machine.files).insert(path.into(), content.clone());
        let Content::Text(text) = content else { return };
        match netvet_base::paths::carrier(path) {
            Some(Carrier::Unit) => self.apart(|shell| carriers::unit::follow(shell, &text, path)),
            Some(Carrier::Environment) => self.apart(|shell| carriers::environment::follow(shell, &text, path)),
            // A copy of a file that stands in the repository is read there.
            _ if self.is_whole_file(&text) => {}
            _ => self.apply(&text, path),
        }
    }

    /// Whether it is one of the repository's files, as it stands, that nothing here has taken for its own.
    pub fn is_whole_file(&self, text: &Value<'t>) -> bool {
        let place = text.slice(0..0).place();
        let is_free = !place.is_nowhere() && !self.outcome.used.contains(&place.object.file);
        is_free && self.repository.file(place.object.file).text == text.str()
    }

    /// Adds the objects in a text, which is applied or lies at `path`.
    pub fn apply(&mut self, text: &Value<'t>, path: &str) {
        if self.spend(text.str().len() / 32 + text.str().matches("---").count() * self.outcome.count() / 8) {
            self.outcome.used.insert(text.slice(0..0).place().object.file);
            self.outcome.add_text(text, path, self.repository);
        }
    }

    fn configure(&mut self, distribution: Distribution, path: &str, content: &Content<'t>, appends: bool) {
        if let Content::Text(text) = content {
            self.outcome.used.insert(text.slice(0..0).place().object.file);
            self.spend(text.str().len() / 32);
        }
        let name = path.rsplit_once("config.yaml").map_or("", |(_, name)| name);
        let (is_named, sets_ranges) =
            (self.state.machine.name.is_set(), |text: &Value<'t>| text.str().contains("-cidr"));
        self.state.machine.change_setups(|setup| {
            setup.distribution = distribution;
            let whole = match (setup.files.get(name), content) {
                (Some(Content::Text(start)), Content::Text(end)) if appends => {
                    Content::Text(text::joined(&[start.clone(), end.clone()], ""))
                }
                (Some(_), _) if appends => return setup.is_open = true,
                // A task for other hosts, whose condition could not be worked out.
                (Some(Content::Text(old)), Content::Text(new)) if is_named && sets_ranges(old) && !sets_ranges(new) => {
                    return;
                }
                _ => content.clone(),
            };
            setup.files.insert(name.into(), whole);
        });
    }

    /// Says that a file is changed in a way that is not followed, by an editor that is given these words.
    pub fn edit(&mut self, path: &str, words: &[Value<'t>]) {
        let changes_addresses = words.iter().any(|word| speaks_of_addresses(word.str()));
        if Distribution::configured_at(path).is_some() {
            self.state.machine.change_setups(|setup| {
                setup.is_open = true;
                setup.files.retain(|_, _| !changes_addresses);
            });
        } else if changes_addresses {
            self.outcome.forget(path);
            self.outcome.used.extend(self.find(path));
        }
    }

    /// Follows another script in this shell. One that is being followed already is passed over.
    pub fn include(&mut self, path: &str) -> Option<Exit<'t>> {
        let file = self.find(path).filter(|_| self.written(path).is_none());
        let key = file.map_or(path, |file| self.repository.path(file)).to_string();
        let Content::Text(script) = self.read(path) else { return None };
        if self.active.contains(&key) {
            return Some(Exit::default());
        }
        self.outcome.used.extend(file);
        self.active.push(key);
        let outer = self.file;
        self.file = file.unwrap_or(outer);
        let mark = self.jumps.len();
        let exit = self.run(&script);
        self.land(mark, Jump::Return, |_| {});
        self.file = outer;
        self.active.pop();
        Some(exit)
    }
}

fn speaks_of_addresses(text: &str) -> bool {
    let numbers = text.split('.').filter(|part| part.trim_end_matches('\\').ends_with(|c: char| c.is_ascii_digit()));
    numbers.count() > 2 || ["cidr", "subnet"].iter().any(|word| text.to_ascii_lowercase().contains(word))
}

/// People keep copies of the published scripts for machines that are offline.
pub fn installer_in(text: &str) -> Option<Distribution> {
    let has = |word: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    match has("setup_env()") {
        true if has("INSTALL_K3S_SKIP_DOWNLOAD") => Some(Distribution::K3s),
        true if has("INSTALL_RKE2_CHANNEL_URL") => Some(Distribution::Rke2),
        _ => None,
    }
}
