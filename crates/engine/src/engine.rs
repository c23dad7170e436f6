//! What a door chooses: the tools that are followed.

use netvet_checks::formats::ItemFormats;
use netvet_deploy::Resolver;

/// Runs the resolvers that it is given, then the checks.
#[derive(Clone, Copy)]
pub struct Engine {
    pub(crate) resolvers: &'static [Resolver],
    pub(crate) item_formats: ItemFormats,
}

impl Engine {
    pub const fn new(resolvers: &'static [Resolver]) -> Engine {
        Engine { resolvers, item_formats: ItemFormats::ALL }
    }

    /// For resolvers that deploy only objects, inventories and Talos' machines. It leaves out Terraform's formats.
    pub const fn for_documents(resolvers: &'static [Resolver]) -> Engine {
        Engine { resolvers, item_formats: ItemFormats::TALOS }
    }
}
