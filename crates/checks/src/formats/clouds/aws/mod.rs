//! Amazon Web Services.

pub mod eks;
pub mod vpc;
