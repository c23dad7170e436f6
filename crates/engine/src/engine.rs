//! What a door chooses: the tools that are followed.

use netvet_base::source::File;
use netvet_checks::formats::ItemFormats;
use netvet_deploy::{Resolver, Supply};

/// Runs some work on files, and supplies it with those that other threads have parsed meanwhile.
pub type ParseAhead = fn(&[File], &mut dyn FnMut(Supply<'_>));

fn parse_nothing(_: &[File], work: &mut dyn FnMut(Supply<'_>)) {
    work(&|_| None);
}

/// Runs the resolvers that it is given, then the checks.
#[derive(Clone, Copy)]
pub struct Engine {
    pub(crate) resolvers: &'static [Resolver],
    pub(crate) item_formats: ItemFormats,
    pub(crate) parse_ahead: ParseAhead,
}

impl Engine {
    pub const fn new(resolvers: &'static [Resolver]) -> Engine {
        Engine { resolvers, item_formats: ItemFormats::ALL, parse_ahead: parse_nothing }
    }

    /// For resolvers that deploy only objects, inventories and Talos' machines. It leaves out Terraform's formats.
    pub const fn for_documents(resolvers: &'static [Resolver]) -> Engine {
        Engine { resolvers, item_formats: ItemFormats::TALOS, parse_ahead: parse_nothing }
    }

    /// For a door that has threads.
    pub const fn parsing_ahead(self, parse_ahead: ParseAhead) -> Engine {
        Engine { parse_ahead, ..self }
    }
}
