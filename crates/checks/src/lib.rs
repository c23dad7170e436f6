//! Judges documents, and knows no resolver.
//!
//! `formats` turn documents into facts, `plan` links the facts into clusters, `rules` compare them, and `report` gives
//! the findings their lines and columns.

pub mod formats;
pub mod node;
pub mod plan;
pub mod report;
pub mod rules;
