//! What a door chooses: the tools that are followed.

use netvet_deploy::Resolver;

/// Runs the resolvers that it is given, then the checks.
#[derive(Clone, Copy)]
pub struct Engine {
    pub(crate) resolvers: &'static [Resolver],
}

impl Engine {
    pub const fn new(resolvers: &'static [Resolver]) -> Engine {
        Engine { resolvers }
    }
}
