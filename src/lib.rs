//! netvet checks a Kubernetes cluster's network addressing before anything is created.

use netvet_engine::Engine;

/// The engine with every resolver.
pub static ENGINE: Engine = Engine::new(netvet_resolvers::ALL);

/// `{"op", "args"}` in, and `{"result"}` or `{"error"}` out, both as JSON text.
pub fn call(request: &str) -> String {
    ENGINE.call(request)
}
