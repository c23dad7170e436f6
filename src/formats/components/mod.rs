//! The settings of Kubernetes' own programs, wherever they are written.

pub mod api_server;
pub mod command;
pub mod config_map;
pub mod controller_manager;
mod flags;
pub mod kube_proxy;
pub mod kubelet;

pub use flags::{Flags, not_a_number};
