//! Amazon Web Services.

pub mod cloudformation;
pub mod eks;
pub mod vpc;
