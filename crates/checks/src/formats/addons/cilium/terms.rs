//! What the readers of Cilium's settings and pools share.

use crate::formats::prelude::*;

pub const CLUSTER_POOL: &str = "cluster-pool";
pub const BY: Validator = Validator::netip(Component::Cilium);
