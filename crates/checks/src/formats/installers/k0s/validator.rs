//! How k0s reads addresses.

use crate::formats::prelude::*;

pub const BY: Validator = Validator::go(Component::K0s);
