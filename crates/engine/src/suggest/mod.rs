//! `suggest`: ranges for a new cluster, with room to double where the address space allows.

mod installers;
mod managed;
mod space;

use super::Error;
use super::networks::Networks;
use super::options::Options;
use super::sources::{SourceFile, Sources};
use crate::Engine;
use netvet_base::finding::joined;
use netvet_base::net::{Cidr, Family};
use netvet_base::source::File;
use netvet_checks::node::Refusal;
use serde::{Deserialize, Serialize};
use space::{Space, Taken};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SuggestArgs {
    nodes: u32,
    /// The default is 110.
    pods_per_node: Option<u32>,
    /// The default is 2,000.
    services: Option<u32>,
    /// The primary family first. The default is IPv4 alone.
    families: Option<Vec<Family>>,
    #[cfg_attr(feature = "typescript", ts(optional, type = "Reserved[] | string"))]
    avoid: Option<Networks>,
    /// A repository, all of whose ranges are avoided.
    files: Option<Vec<SourceFile>>,
    /// How to read `files`. Its `reserved` networks are avoided too.
    options: Option<Options>,
    /// The default is kubeadm.
    target: Option<Target>,
}

/// What a plan is written for.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Kubeadm,
    K3s,
    Talos,
    Kind,
    Eks,
    Gke,
    Aks,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SuggestResult {
    pub pods: Vec<String>,
    pub services: Vec<String>,
    /// In the order of `pods`. Empty where nodes get no blocks, as on EKS.
    pub node_mask_sizes: Vec<i64>,
    #[serde(rename = "clusterDNS")]
    pub cluster_dns: String,
    /// The plan as a kubeadm configuration. Empty for a cloud.
    pub kubeadm: String,
    /// The plan in its target's own format, and a name for that file.
    pub config: String,
    pub file_name: &'static str,
    /// A cloud's network, and then its subnets.
    pub networks: Vec<SuggestedNetwork>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SuggestedNetwork {
    pub name: &'static str,
    pub cidr: String,
}

struct Needs {
    nodes: u32,
    pods_per_node: u32,
    services: u32,
    families: Vec<Family>,
}

#[derive(Default)]
struct Layout {
    pods: Vec<Cidr>,
    services: Vec<Cidr>,
    masks: Vec<u8>,
    networks: Vec<(&'static str, Cidr)>,
}

impl Layout {
    fn dns(&self) -> String {
        joined(self.services[0].nth(10), "")
    }
}

pub fn suggest(engine: Engine, mut args: SuggestArgs) -> Result<SuggestResult, Error> {
    let (files, options) =
        Sources::of_files(args.files.take().unwrap_or_default(), args.options.take()).into_files()?;
    suggest_among(engine, args, &files, options)
}

/// The same, for files that are text already.
pub fn suggest_among(
    engine: Engine,
    args: SuggestArgs,
    files: &[File],
    options: Options,
) -> Result<SuggestResult, Error> {
    let needs = Needs {
        nodes: args.nodes,
        pods_per_node: args.pods_per_node.unwrap_or(110),
        services: args.services.unwrap_or(2000),
        families: args.families.unwrap_or(vec![Family::V4]),
    };
    if [needs.nodes, needs.pods_per_node, needs.services].contains(&0)
        || !(matches!(needs.families[..], [_]) || matches!(needs.families[..], [a, b] if a != b))
    {
        return Err(Error::bad_arguments("counts start at 1, and `families` is IPv4, IPv6 or one of each"));
    }
    let taken = Taken::of(engine, files, options, args.avoid.unwrap_or_default())?;
    let target = args.target.unwrap_or(Target::Kubeadm);
    let Recipe { plan, write, file_name } = target.recipe();
    let layout = plan(&needs, taken.with_mentions()).or_else(|_| plan(&needs, taken.in_use()))?;

    let texts = |ranges: &[Cidr]| ranges.iter().map(Cidr::to_string).collect();
    Ok(SuggestResult {
        pods: texts(&layout.pods),
        services: texts(&layout.services),
        node_mask_sizes: layout.masks.iter().map(|&mask| mask.into()).collect(),
        cluster_dns: layout.dns(),
        kubeadm: if layout.networks.is_empty() { installers::kubeadm(&needs, &layout) } else { String::new() },
        config: write(&needs, &layout),
        file_name,
        networks: layout
            .networks
            .iter()
            .map(|&(name, cidr)| SuggestedNetwork { name, cidr: cidr.to_string() })
            .collect(),
    })
}

struct Recipe {
    plan: fn(&Needs, Space) -> Result<Layout, Refusal>,
    write: fn(&Needs, &Layout) -> String,
    file_name: &'static str,
}

impl Target {
    fn recipe(self) -> Recipe {
        match self {
            Target::Kubeadm => Recipe { plan: installers::plan, write: installers::kubeadm, file_name: "kubeadm.yaml" },
            Target::K3s => Recipe { plan: installers::plan, write: installers::k3s, file_name: "k3s/config.yaml" },
            Target::Talos => {
                Recipe { plan: installers::plan, write: installers::talos, file_name: "talos/network.yaml" }
            }
            Target::Kind => Recipe { plan: installers::plan_kind, write: installers::kind, file_name: "kind.yaml" },
            Target::Eks => Recipe { plan: managed::plan_eks, write: managed::eks, file_name: "eks.tf" },
            Target::Gke => Recipe { plan: managed::plan_gke, write: managed::gke, file_name: "gke.tf" },
            Target::Aks => Recipe { plan: managed::plan_aks, write: managed::aks, file_name: "aks.tf" },
        }
    }
}

/// The fewest bits that number so many things.
fn bits_for(count: impl Into<u64>) -> u8 {
    count.into().next_power_of_two().trailing_zeros() as u8
}
