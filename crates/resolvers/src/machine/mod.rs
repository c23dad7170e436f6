//! What setting machines up comes to, whether a script or a playbook does it: files on each machine, a k3s or RKE2
//! that is started there, and items for the cluster.

mod content;
mod items;
mod outcome;
mod rancher;
mod state;
mod upgrade;

pub use content::{Content, Distribution};
pub use items::{machines, object};
pub use netvet_deploy::machine::Listed;
pub use outcome::Outcome;
pub use rancher::{Launch, Setup};
pub use state::Machine;
