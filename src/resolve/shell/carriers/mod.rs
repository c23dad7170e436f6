//! The kinds of file that hold commands. Each hands its commands, with its own variables filled in, to the shell.

pub mod cloud_init;
pub mod environment;
mod makefile;
mod ruby;
mod taskfile;
pub mod unit;
pub mod vagrantfile;

use super::Shell;
use super::files::file_name;
use crate::resolve::{Repository, paths};

#[derive(Clone, Copy, PartialEq)]
pub enum Carrier {
    Script,
    Unit,
    Environment,
    CloudInit,
    Taskfile,
    Makefile,
    Vagrantfile,
}

/// What a path says that its file is.
pub fn of_path(path: &str) -> Option<Carrier> {
    let name = paths::without_template_extension(file_name(path));
    let folder = path.rsplit('/').nth(1).unwrap_or("");
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    Some(match extension {
        "sh" | "bash" => Carrier::Script,
        "service" => Carrier::Unit,
        "conf" if folder.ends_with(".service.d") => Carrier::Unit,
        "env" | "envrc" => Carrier::Environment,
        "" if matches!(folder, "default" | "sysconfig") || path.ends_with("etc/environment") => Carrier::Environment,
        "" if matches!(stem, "user-data" | "userdata" | "cloud-init" | "cloud-config") => Carrier::CloudInit,
        "yml" | "yaml" if stem.to_ascii_lowercase().starts_with("taskfile") || path.contains(".taskfiles/") => {
            Carrier::Taskfile
        }
        "mk" => Carrier::Makefile,
        "" if matches!(stem, "Makefile" | "makefile" | "GNUmakefile") => Carrier::Makefile,
        "" if stem.eq_ignore_ascii_case("Vagrantfile") => Carrier::Vagrantfile,
        _ => return None,
    })
}

/// The same, where a file's first line says more than its path.
pub fn of_file(repository: &Repository<'_>, file: usize) -> Option<Carrier> {
    let text = repository.file(file).text.trim_start_matches('\u{feff}');
    let first = text.get(..text.len().min(80)).unwrap_or("").trim_start().lines().next().unwrap_or("").trim_end();
    match of_path(repository.path(file)) {
        _ if first == "#cloud-config" || first == "## template: jinja" => Some(Carrier::CloudInit),
        Some(Carrier::CloudInit) | None if first.starts_with("#!") => first.contains("sh").then_some(Carrier::Script),
        None if matches!(first, "[Unit]" | "[Service]") => Some(Carrier::Unit),
        by_path => by_path,
    }
}

impl Carrier {
    pub fn tool(self) -> &'static str {
        match self {
            Carrier::Script | Carrier::Environment => "a script",
            Carrier::Unit => "systemd",
            Carrier::CloudInit => "cloud-init",
            Carrier::Taskfile => "Task",
            Carrier::Makefile => "Make",
            Carrier::Vagrantfile => "Vagrant",
        }
    }

    pub fn is_never_yaml(self) -> bool {
        !matches!(self, Carrier::CloudInit | Carrier::Taskfile | Carrier::Environment)
    }

    pub fn follow(self, shell: &mut Shell<'_, '_>, file: usize) {
        let (text, path) = (shell.repository.text(file), shell.repository.path(file));
        match self {
            Carrier::Script => drop(shell.run(&text)),
            Carrier::Unit => unit::follow(shell, &text, path),
            Carrier::Environment => environment::follow(shell, &text, path),
            Carrier::CloudInit => cloud_init::follow(shell, file),
            Carrier::Taskfile => taskfile::follow(shell, file),
            Carrier::Makefile => makefile::follow(shell, &text),
            Carrier::Vagrantfile => vagrantfile::follow(shell, &text),
        }
    }
}
