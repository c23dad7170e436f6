//! Go templates, as Helm, helmfile and ApplicationSets use them. What they put out keeps its places.

mod functions;
mod maps;
mod named;
mod numbers;
mod output;
mod run;
mod strings;
mod syntax;

pub use maps::prepared;
pub use named::Templates;
pub use run::{Rendered, Run};

use netvet_base::source::Value;
use netvet_deploy::Repository;

/// Fills in a template that stands by itself, as `Run::render_to_check` does.
pub fn render<'t>(repository: &Repository<'t>, source: &Value<'t>, data: &Value<'t>) -> Option<Rendered<'t>> {
    Run::new(&Templates::default()).render_to_check(repository, source, data)
}
