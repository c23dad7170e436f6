//! What happens to a node: its addresses, its initialisation by the cloud, and the pod ranges that it gets.

use serde::Serialize;

pub mod addresses;
pub mod allocator;
pub mod cloud;
mod object;
pub mod room;
pub mod volume;

/// Why the modelled component would fail.
pub struct Refusal(pub String);

/// `code` is for programs, and new ones may be added.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reason {
    pub code: &'static str,
    pub message: String,
}
