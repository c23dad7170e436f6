//! Terraform's provider for AWS.

use crate::formats::prelude::*;
use netvet_base::net::grammar::Quirk;

/// The API clears host bits, but the provider refuses them first.
pub const PROVIDER: Validator = Validator::go(Component::Terraform).refusing(Quirk::HostBits);
