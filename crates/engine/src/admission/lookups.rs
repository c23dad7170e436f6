//! `lookups`: what an engine must list in the live cluster before it can judge a request. The core lists nothing itself.

use super::AdmissionRequest;
use crate::Error;
use crate::options::{Choices, Options};
use netvet_base::source::Field;
use netvet_base::source::yaml::{self, Parser};
use netvet_checks::node::cloud::PROVIDED_NODE_IP;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct LookupsArgs {
    #[cfg_attr(feature = "typescript", ts(type = "KubernetesObject"))]
    pub request: AdmissionRequest,
    pub options: Option<Options>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LookupsResult {
    pub lookups: Vec<Lookup>,
}

/// The objects of one kind, in every namespace, or one object.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Lookup {
    /// The plural name, and the key of the answer in `live`.
    pub resource: &'static str,
    pub kind: &'static str,
    /// List the first that the cluster serves. If it serves none, the answer is empty.
    pub api_versions: &'static [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<ObjectName>,
    /// The paths that netvet reads. Any other may be left out.
    pub fields: &'static [&'static str],
    /// The keys of `metadata.annotations` that netvet reads, which a path could not name for their dots.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<&'static [&'static str]>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ObjectName {
    pub namespace: &'static str,
    pub name: &'static str,
}

const fn specs_of(resource: &'static str, kind: &'static str, api_versions: &'static [&'static str]) -> Lookup {
    let fields = &["metadata.name", "metadata.namespace", "spec"];
    Lookup { resource, kind, api_versions, only: None, fields, annotations: None }
}

const KUBEADM_CONFIG: Lookup = Lookup {
    only: Some(ObjectName { namespace: "kube-system", name: "kubeadm-config" }),
    fields: &["metadata.name", "metadata.namespace", "data.ClusterConfiguration"],
    ..specs_of("configmaps", "ConfigMap", &["v1"])
};
const LABELLED_NODES: Lookup = Lookup {
    fields: &[
        "metadata.labels",
        "metadata.name",
        "metadata.annotations",
        "spec.podCIDR",
        "spec.podCIDRs",
        "status.addresses",
        "status.nodeInfo.kubeletVersion",
    ],
    annotations: Some(&[PROVIDED_NODE_IP, "k3s.io/node-args", "rke2.io/node-args"]),
    ..specs_of("nodes", "Node", &["v1"])
};
/// Labels are much of a Node's text, and bear only on a pool that selects nodes by them.
pub const NODES: Lookup = Lookup { fields: LABELLED_NODES.fields.split_at(1).1, ..LABELLED_NODES };
const CLUSTERS: Lookup = Lookup {
    fields: &["metadata.name", "metadata.namespace", "spec.clusterNetwork", "spec.controlPlaneRef"],
    ..specs_of("clusters", "Cluster", &["cluster.x-k8s.io/v1beta2", "cluster.x-k8s.io/v1beta1"])
};
pub const SERVICE_CIDRS: Lookup =
    specs_of("servicecidrs", "ServiceCIDR", &["networking.k8s.io/v1", "networking.k8s.io/v1beta1"]);
const CLUSTER_CIDRS: Lookup = specs_of("clustercidrs", "ClusterCIDR", &["networking.x-k8s.io/v1"]);
const METALLB_POOLS: Lookup = specs_of("ipaddresspools", "IPAddressPool", &["metallb.io/v1beta1"]);
const CALICO_POOLS: Lookup = specs_of("ippools", "IPPool", &["crd.projectcalico.org/v1", "projectcalico.org/v3"]);
const CILIUM: &[&str] = &["cilium.io/v2", "cilium.io/v2alpha1"];
const CILIUM_BALANCER_POOLS: Lookup = specs_of("ciliumloadbalancerippools", "CiliumLoadBalancerIPPool", CILIUM);
const CILIUM_POD_POOLS: Lookup = specs_of("ciliumpodippools", "CiliumPodIPPool", CILIUM);

const FOR_SERVICE: &[Lookup] = &[KUBEADM_CONFIG, SERVICE_CIDRS];
const FOR_LOAD_BALANCER: &[Lookup] =
    &[KUBEADM_CONFIG, SERVICE_CIDRS, METALLB_POOLS, CALICO_POOLS, CILIUM_BALANCER_POOLS, NODES];
/// Each of these takes addresses that a Node or any other may hold already.
const CLAIMS: &[Lookup] =
    &[SERVICE_CIDRS, CLUSTER_CIDRS, METALLB_POOLS, CALICO_POOLS, CILIUM_BALANCER_POOLS, CILIUM_POD_POOLS];
const BEARING_ON_LABELS: &[Lookup] = &[CLUSTER_CIDRS, CALICO_POOLS, CILIUM_POD_POOLS, NODES];

pub fn lookups(LookupsArgs { request, options }: LookupsArgs) -> Result<LookupsResult, Error> {
    let choices = options.unwrap_or_default().check()?;
    let lookups = request.into_change()?.map_or(Vec::new(), |change| for_object(&change.object, &choices));
    Ok(LookupsResult { lookups })
}

pub fn for_object(json: &str, choices: &Choices) -> Vec<Lookup> {
    // An object that cannot be read needs no context to be refused.
    let (trees, _) = yaml::read_all(Parser::new(json, 0..json.len(), true));
    let Some(object) = trees.first().map(|tree| tree.root()) else { return Vec::new() };
    let is_any_of = |kinds: &[Lookup]| kinds.iter().any(|kind| kind.is_kind_of(object));
    if object.get("apiVersion").str() == "v1" && object.get("kind").str() == "Service" {
        if object.get("spec.type").str() == "LoadBalancer" { FOR_LOAD_BALANCER } else { FOR_SERVICE }.into()
    } else if is_any_of(BEARING_ON_LABELS) {
        [&[KUBEADM_CONFIG], CLAIMS, &[LABELLED_NODES]].concat()
    } else if is_any_of(CLAIMS) {
        [&[KUBEADM_CONFIG], CLAIMS, &[NODES]].concat()
    } else if CLUSTERS.is_kind_of(object) && !choices.links.is_empty() {
        vec![CLUSTERS]
    } else {
        Vec::new()
    }
}

impl Lookup {
    fn is_kind_of(&self, object: Field<'_>) -> bool {
        let group = group_of(object.get("apiVersion").str());
        object.get("kind").str() == self.kind && self.api_versions.iter().any(|&version| group_of(version) == group)
    }
}

fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}
