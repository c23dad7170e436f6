//! netvet checks a Kubernetes cluster's network addressing before anything is created.

mod parsing;

use netvet_engine::Engine;

/// The engine with every resolver.
pub static ENGINE: Engine = Engine::new(netvet_resolvers::ALL).parsing_ahead(parsing::ahead_of);

/// `{"op", "args"}` in, and `{"result"}` or `{"error"}` out, both as JSON text.
pub fn call(request: &str) -> String {
    ENGINE.call(request)
}
