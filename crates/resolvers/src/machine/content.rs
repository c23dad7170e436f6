//! What a machine's files and pipes hold, and the installers that are known among that.

use netvet_base::source::{Cause, Value};

/// What a file holds, or what goes through a pipe.
#[derive(Clone)]
pub enum Content<'t> {
    Unknown(Cause),
    Text(Value<'t>),
    /// The script that its makers publish.
    Installer(Distribution),
}

/// What a program that is not followed prints, and what a script is given to read.
impl Default for Content<'_> {
    fn default() -> Self {
        Content::Unknown(Cause::RunTime)
    }
}

impl Content<'_> {
    pub fn of_url(url: &str) -> Self {
        let has = |parts: [&str; 3]| parts.iter().any(|part| url.contains(part));
        if has(["get.k3s.io", "k3s-install.sh", "k3s/master/install.sh"]) {
            Content::Installer(Distribution::K3s)
        } else if has(["get.rke2.io", "rke2/install.sh", "rke2/master/install.sh"]) {
            Content::Installer(Distribution::Rke2)
        } else {
            Content::Unknown(Cause::OutOfSight)
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Distribution {
    #[default]
    K3s,
    Rke2,
}

impl Distribution {
    pub fn name(self) -> &'static str {
        match self {
            Distribution::K3s => "k3s",
            Distribution::Rke2 => "rke2",
        }
    }

    /// Whose configuration lies at this path, if anyone's does.
    pub fn configured_at(path: &str) -> Option<Distribution> {
        let is_configured = |distribution: &Distribution| {
            let rest = path.split_once(&format!("{}/config.yaml", distribution.name())).map(|(_, rest)| rest);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(".d/"))
        };
        [Distribution::K3s, Distribution::Rke2].into_iter().find(is_configured)
    }
}
