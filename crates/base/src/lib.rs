//! What every layer stands on: text as trees with places, addresses, paths, sorting, findings and limits.

pub mod budget;
pub mod finding;
pub mod glob;
pub mod jinja;
pub mod limits;
pub mod net;
pub mod order;
pub mod paths;
pub mod selector;
pub mod source;
pub mod text;
