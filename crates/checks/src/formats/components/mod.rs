//! The settings of Kubernetes' own programs, wherever they are written.

pub mod api_server;

pub mod controller_manager;
pub mod etcd;
mod flags;
pub mod kube_proxy;
pub mod kubelet;

pub use flags::{Flags, not_a_number};

use super::doc::Format;

pub static FORMATS: &[Format] = &[kubelet::FORMAT, kube_proxy::FORMAT];
