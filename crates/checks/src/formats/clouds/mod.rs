//! Clouds' networks and managed clusters, as Terraform, the clouds' own commands and Cluster API's providers write them.
//!
//! Each service has one file that knows its rules, and is told the settings in the same terms by every reader.

mod aws;
mod azure;
mod cluster_api;
mod command;
mod google;
mod hetzner;
mod links;
mod machines;
mod oracle;
mod prelude;
mod resource;
mod settings;
mod talos;
mod traffic;
mod unknown_module;

pub use aws::eksctl;
pub use aws::nodes::read_cni_values as read_vpc_cni_values;
pub use azure::az;
pub use google::gcloud;

use super::doc::Format;
use netvet_deploy::cloud::{Mode, Resource};
use resource::Kind;

pub static FORMATS: &[Format] = &[cluster_api::FORMAT, aws::nodes::ENI_CONFIG];

/// What reads the resource, if it bears on addresses.
pub fn kind_of(resource: &Resource<'_>) -> Option<&'static Kind> {
    if resource.mode == Mode::UnknownModule {
        return Some(&unknown_module::KIND);
    }
    KINDS.iter().copied().flatten().find(|kind| kind.is_that_of(resource))
}

static KINDS: &[&[Kind]] = &[
    aws::vpc::KINDS,
    aws::eks::KINDS,
    aws::nodes::KINDS,
    aws::traffic::KINDS,
    aws::cloudformation::KINDS,
    google::network::KINDS,
    google::clusters::KINDS,
    google::traffic::KINDS,
    azure::network::KINDS,
    azure::clusters::KINDS,
    azure::arm::KINDS,
    azure::traffic::KINDS,
    hetzner::network::KINDS,
    hetzner::clusters::KINDS,
    oracle::KINDS,
    links::KINDS,
    machines::KINDS,
    talos::KINDS,
];
