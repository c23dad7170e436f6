//! How Calico reads addresses.

use crate::formats::prelude::*;

pub const BY: Validator = Validator::go(Component::Calico);
