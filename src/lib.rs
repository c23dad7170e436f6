//! netvet checks a Kubernetes cluster's network addressing before anything is created.
//!
//! Data flows one way: `source` turns text into trees, `resolve` works out what tools would deploy, `formats` turn
//! documents into facts, `plan` links the facts into clusters, `rules` compare them and `report` gives the findings
//! lines and columns. [`api`] is the way in.

pub mod api;
mod catalogue;
mod finding;
mod formats;
mod limits;
mod net;
mod node;
mod plan;
mod report;
mod resolve;
mod rules;
mod source;

pub use api::call;
