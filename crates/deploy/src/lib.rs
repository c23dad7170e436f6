//! All that passes between the resolvers and the checks: the files of a request, and the deployments made of them.

mod deployment;
pub mod helm;
pub mod inventory;
pub mod machine;
mod repository;
mod resolution;
pub mod rules;
pub mod talos;

pub use deployment::{Deployment, Document};
pub use repository::{Parsed, Repository};
pub use resolution::{Resolution, Resolver};
