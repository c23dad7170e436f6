//! A kOps cluster, and how kOps reads its addresses.

use crate::formats::prelude::*;
use netvet_base::net::grammar::Quirk;

pub const OWNER: Component = Component::Kops;
pub const BY: Validator = Validator::go(OWNER).refusing(Quirk::HostBits);
/// For the few ranges in which kOps takes host bits.
pub const LOOSELY: Validator = Validator::go(OWNER);

pub struct Cluster<'t> {
    pub spec: Field<'t>,
    pub cni: Field<'t>,
    /// The mapping that holds the ranges. v1alpha3 moves them in beside the CNI.
    pub ranges: Field<'t>,
    /// Empty if it is not known.
    pub cloud: &'t str,
    pub family: Option<Family>,
}

impl Cluster<'_> {
    pub fn is_on_another_cloud_than(&self, cloud: &str) -> bool {
        !self.cloud.is_empty() && self.cloud != cloud
    }

    pub fn uses(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.cni.get(key).is_set())
    }
}
