//! How kubeadm reads addresses.

use crate::formats::prelude::*;

pub const BY: Validator = Validator::lenient(Component::Kubeadm);
