//! A cloud's networks, and where a cluster sits in them. Resources name each other, so any document may state any part.

pub mod changes;
mod facts;
mod fit;
mod infrastructure;
mod names;
pub mod providers;
mod traffic;

pub use facts::*;
pub use fit::{Budget, Load};
pub use infrastructure::{Home, Infrastructure, LinkedNetwork};
pub use names::Name;
pub use providers::Cloud;
pub use traffic::{Callers, Firewall, StaticRoute};
