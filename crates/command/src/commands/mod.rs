//! One file a command.

pub mod allocate;
pub mod baseline;
pub mod call;
pub mod check;
pub mod completions;
pub mod describe;
pub mod explain;
pub mod files;
pub mod fix;
pub mod free;
pub mod inventory;
pub mod suggest;
