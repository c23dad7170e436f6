//! The kinds of file that hold commands. Each hands its commands, with its own variables filled in, to the shell.

pub mod cloud_init;
pub mod environment;
mod make_variables;
mod makefile;
pub mod pipeline;
mod ruby;
mod taskfile;
pub mod unit;
pub mod vagrantfile;

use super::Shell;
use netvet_base::paths::{self, Carrier};
use netvet_deploy::Repository;

/// The same, where a file's first line says more than its path.
pub fn of_file(repository: &Repository<'_>, file: usize) -> Option<Carrier> {
    let text = &repository.file(file).text;
    let first = text.get(..text.len().min(80)).unwrap_or("").trim_start().lines().next().unwrap_or("").trim_end();
    match paths::carrier(repository.path(file)) {
        _ if first == "#cloud-config" || first == "## template: jinja" => Some(Carrier::CloudInit),
        Some(Carrier::CloudInit) | None if first.starts_with("#!") => first.contains("sh").then_some(Carrier::Script),
        None if matches!(first, "[Unit]" | "[Service]") => Some(Carrier::Unit),
        None if paths::is_yaml(repository.path(file)) && taskfile::is_one(text) => Some(Carrier::Taskfile),
        by_path => by_path,
    }
}

pub fn tool(carrier: Carrier) -> &'static str {
    match carrier {
        Carrier::Script | Carrier::Environment => "a script",
        Carrier::Unit => "systemd",
        Carrier::CloudInit => "cloud-init",
        Carrier::Taskfile => "Task",
        Carrier::Makefile => "Make",
        Carrier::Vagrantfile => "Vagrant",
    }
}

pub fn is_never_yaml(carrier: Carrier) -> bool {
    !matches!(carrier, Carrier::CloudInit | Carrier::Taskfile | Carrier::Environment)
}

pub fn follow(carrier: Carrier, shell: &mut Shell<'_, '_>, file: usize) {
    let (text, path) = (shell.repository.text(file), shell.repository.path(file));
    match carrier {
        Carrier::Script => drop(shell.run(&text)),
        Carrier::Unit => unit::follow(shell, &text, path),
        Carrier::Environment => environment::follow(shell, &text, path),
        Carrier::CloudInit => cloud_init::follow(shell, file),
        Carrier::Taskfile => taskfile::follow(shell, file),
        Carrier::Makefile => makefile::follow(shell, &text),
        Carrier::Vagrantfile => vagrantfile::follow(shell, &text),
    }
}
