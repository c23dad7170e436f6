//! Cluster API's provider for AWS.

use super::network::ClusterNetwork;
use crate::formats::clouds::aws::eks;
use crate::formats::clouds::prelude::*;
use netvet_base::net::space;

const OWNER: Component = Component::ClusterApiAws;
const BY: Validator = Validator::go(OWNER);
const DEFAULT_VPC: Cidr = Cidr::v4(10, 0, 0, 16);
/// Where the webhook wants the block for EKS's pods, which is stricter than AWS.
const POD_SPACES: [Cidr; 2] = [space::SHARED, Cidr::v4(198, 19, 0, 16)];

pub fn cluster(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let network = network(doc, None, cx);
    // Left to itself, the provider cuts the whole VPC into subnets.
    let takes_whole_network = network.subnets.is_empty();
    cx.cloud(CloudFact::Siting(Siting { takes_whole_network, ..network.siting() }));
}

pub fn managed(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    cx.plan.version(doc.get("spec.version").str(), Rank::Declared);
    let for_pods = given(doc.get("spec.secondaryCidrBlock")).map(|text| pod_block(text, cx));
    let subnets = network(doc, for_pods, cx).subnets;
    let spread = Some((subnets.clone(), doc.get("spec.network.subnets").place()));
    let siting = eks::siting(ClusterNetwork::name(), subnets, &doc.get("spec").place(), cx);
    cx.cloud(CloudFact::Siting(Siting { spread, ..siting }));
}

fn pod_block(text: Text<'_>, cx: &mut Reader<'_>) -> Option<Range> {
    let block = CloudRanges { by: BY, ..CloudRanges::new(&providers::AWS, "") }.block(Some(text), cx)?;
    if POD_SPACES.iter().any(|space| space.covers(block.cidr)) {
        return Some(block);
    }
    let message = format!("secondary block {} is not inside 100.64.0.0/10 or 198.19.0.0/16", block.cidr);
    cx.refuse(BY, &NOT_CONTAINED, &block.place, message);
    None
}

fn network(doc: &Doc<'_>, for_pods: Option<Option<Range>>, cx: &mut Reader<'_>) -> ClusterNetwork {
    let spec = doc.get("spec.network").or(doc.get("spec.networkSpec"));
    let (vpc, subnets) = (spec.get("vpc"), spec.get("subnets").items());
    let mut network = ClusterNetwork::new(&providers::AWS, OWNER);
    let is_existing = !vpc.get("id").is_left_out()
        || doc.get("metadata.annotations").key("cluster.x-k8s.io/managed-by").is_present()
        || subnets.iter().any(|subnet| subnet.get("id").str().starts_with("subnet-"));
    if vpc.get("ipamPool").is_set() && vpc.get("cidrBlock").is_set() {
        cx.reject(
            BY,
            &CONFLICTING_FIELDS,
            vpc.get("cidrBlock"),
            "a VPC has a `cidrBlock` or an `ipamPool`, and not both",
        );
    }
    let default = (!is_existing && !vpc.get("ipamPool").is_set()).then_some(DEFAULT_VPC);
    let mut blocks = network.blocks(vpc.get("cidrBlock"), default, cx);
    for further in vpc.get("secondaryCidrBlocks").items() {
        blocks.extend(network.blocks(further.get("ipv4CidrBlock"), None, cx));
    }
    // The block for pods may be listed among the others too.
    let is_new = |block: &Option<Range>| {
        blocks.iter().flatten().all(|other| block.as_ref().is_none_or(|block| block.cidr != other.cidr))
    };
    blocks.extend(for_pods.filter(is_new));
    if is_existing {
        blocks.push(None);
    }
    network.state(blocks, cx);
    for entry in subnets {
        let subnet = network.subnet(entry.get("cidrBlock"), None, cx);
        let zone = known(given(entry.get("availabilityZone"))).map(String::from);
        cx.cloud(CloudFact::Subnet(Subnet { zone, ..subnet }));
    }
    network
}
