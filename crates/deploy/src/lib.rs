//! All that passes between the resolvers and the checks: the files of a request, and the deployments made of them.

pub mod cloud;
mod deployment;
mod document;
pub mod helm;
pub mod inventory;
mod item;
pub mod machine;
mod missing;
mod repository;
mod resolution;
pub mod rules;
pub mod talos;

pub use deployment::Deployment;
pub use document::Document;
pub use item::{Body, Item, Placement, Title};
pub use missing::Missing;
pub use repository::{Parsed, Repository, Supply};
pub use resolution::{Resolution, Resolver};
