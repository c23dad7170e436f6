//! What the readers of the installer's files share.

use crate::formats::prelude::*;
use netvet_base::net::grammar::Quirk;

pub const OWNER: Component = Component::OpenShift;
pub const BY: Validator = Validator::go(OWNER).refusing(Quirk::HostBits);
/// The keys of the machine network: as it holds the cluster's own addresses, and as it holds every host.
pub const MACHINE_NETWORK: &str = "machineNetwork";
pub const HOST_NETWORK: &str = "machineNetwork of hosts";
/// The platforms on which the cluster has virtual addresses.
pub const VIP_PLATFORMS: &[&str] = &["baremetal", "openstack", "ovirt", "vsphere", "nutanix"];

/// The one entry under `platform`.
#[derive(Clone, Copy)]
pub struct Platform<'t> {
    pub name: &'t str,
    pub settings: Field<'t>,
}

impl Platform<'_> {
    /// Without the installer's own load balancer, machines may be on several networks.
    pub fn balances_itself(self) -> bool {
        VIP_PLATFORMS.contains(&self.name) && self.settings.get("loadBalancer.type").str() != "UserManaged"
    }
}

pub fn cluster_named(name: &str) -> Handle {
    Handle::Name { installer: "openshift", name: name.into() }
}
