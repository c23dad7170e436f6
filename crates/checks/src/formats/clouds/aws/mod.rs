//! Amazon Web Services.

pub mod cloudformation;
pub mod eks;
pub mod eksctl;
mod instance_types;
pub mod nodes;
mod provider;
pub mod traffic;
pub mod vpc;
