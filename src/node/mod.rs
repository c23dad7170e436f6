//! What happens to a node: its addresses, its initialisation by the cloud, and the pod ranges that it gets.

use crate::json::record;

pub mod addresses;
pub mod allocator;
pub mod cloud;
pub mod volume;

/// Why the modelled component would fail.
pub struct Refusal(pub String);

record! {
    /// `code` is for programs, and new ones may be added.
    impl Encode for struct Reason {
        pub code: &'static str,
        pub message: String,
    }
}
