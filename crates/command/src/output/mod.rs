//! Results in words, for people and for CI systems.

pub mod account;
pub mod annotation;
pub mod changes;
mod cloud;
pub mod cluster;
pub mod escape;
pub mod findings;
pub mod github;
pub mod gitlab;
pub mod page;
pub mod patch;
mod quote;
pub mod sarif;
pub mod style;
pub mod summary;
pub mod table;
pub mod words;
