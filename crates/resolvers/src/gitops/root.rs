//! Where a walk can start.

use crate::helm::{self, Release};
use crate::kustomize::{self, Build, Builder, Includers};
use netvet_base::limits::Exceeded;
use netvet_deploy::Repository;
use std::collections::BTreeSet;

#[derive(Clone, PartialEq, Eq)]
pub struct Root {
    /// A manifest, a kustomization or a `Chart.yaml`.
    pub file: usize,
    /// The folder that is applied, if it is more than that file.
    pub folder: Option<String>,
    /// The tool itself says that a cluster starts here, so all that patches its objects is in sight.
    pub is_declared: bool,
}

impl Root {
    pub fn at(file: usize) -> Root {
        Root { file, folder: None, is_declared: false }
    }

    pub(super) fn build<'t>(
        &self,
        builder: &mut Builder<'_, 't>,
        repository: &Repository<'t>,
    ) -> Result<Build<'t>, Exceeded> {
        let folder = repository.folder(self.file);
        match &self.folder {
            Some(folder) => builder.enter_folder(folder),
            None if kustomize::file_in(repository, folder) == Some(self.file) => builder.enter(self.file),
            None if helm::chart_in(repository, folder) == Some(self.file) => {
                builder.install(Release::new(folder, repository.text(self.file).place()), Some(folder))
            }
            None => Ok(builder.enter_manifest(self.file)),
        }
    }
}

/// The files that hold a tool's objects, with the kustomizations and charts that lead to them.
pub struct Holders {
    pub(super) all: BTreeSet<usize>,
    /// Those that nothing names. Each may be a root.
    pub outermost: Vec<usize>,
}

impl Holders {
    pub fn above(repository: &Repository<'_>, files: &[usize]) -> Holders {
        let includers = Includers::find(repository);
        let all = includers.above(files);
        Holders { outermost: all.iter().copied().filter(|&file| includers.is_outermost(file)).collect(), all }
    }
}
