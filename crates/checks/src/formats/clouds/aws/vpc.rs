//! VPCs, their subnets and their peerings.

use crate::formats::clouds::prelude::*;
use netvet_base::net::grammar::Quirk;
use providers::AWS;

pub static KINDS: &[Kind] = &[
    Kind("aws_vpc", vpc),
    Kind("aws_vpc_ipv4_cidr_block_association", further_block),
    Kind("aws_subnet", subnet),
    Kind("aws_vpc_peering_connection", peering),
    Kind("terraform-aws-modules/vpc/aws", module),
];

/// The API clears host bits, but the provider refuses them first.
pub const PROVIDER: Validator = Validator::go(Component::Terraform).refusing(Quirk::HostBits);

const MODULE_DEFAULT: Cidr = Cidr::v4(10, 0, 0, 16);
/// Each is both an input, of ranges, and an output, of ids.
const MODULE_SUBNETS: &[&str] = &[
    "public_subnets",
    "private_subnets",
    "intra_subnets",
    "database_subnets",
    "elasticache_subnets",
    "redshift_subnets",
    "outpost_subnets",
];

fn ranges(label: &str) -> CloudRanges<'_> {
    CloudRanges { by: PROVIDER, ..CloudRanges::new(&AWS, label) }
}

fn vpc(vpc: &Resource<'_>, cx: &mut Reader<'_>) {
    let ranges = ranges(vpc.address);
    let block = ranges.block(vpc.text("cidr_block"), cx);
    state_vpc(ranges, vec![vpc.name()], vec![block], cx);
}

/// A subnet often takes its `vpc_id` from here, in order to wait for the block. The resolver follows that.
fn further_block(association: &Resource<'_>, cx: &mut Reader<'_>) {
    let block = ranges(association.address).block(association.text("cidr_block"), cx);
    let (network, block) =
        (association.named_by(association.text("vpc_id")), block.filter(|_| !association.is_uncertain));
    cx.cloud(CloudFact::FurtherBlock(FurtherBlock { cloud: &AWS, network, block }));
}

fn subnet(subnet: &Resource<'_>, cx: &mut Reader<'_>) {
    let range = ranges(subnet.address).subnet(subnet.text("cidr_block"), cx);
    let stated = Subnet::new(&AWS, vec![subnet.name()], subnet.named_by(subnet.text("vpc_id")), Vec::from_iter(range));
    let zone = known(subnet.text("availability_zone")).map(String::from);
    cx.cloud(CloudFact::Subnet(Subnet { zone, is_uncertain: subnet.is_uncertain, ..stated }));
}

fn peering(peering: &Resource<'_>, cx: &mut Reader<'_>) {
    if !peering.is_uncertain {
        let ends = ["vpc_id", "peer_vpc_id"].map(|key| peering.named_by(peering.text(key)));
        cx.cloud(CloudFact::Peering(Peering { ends, place: peering.place() }));
    }
}

fn module(vpc: &Resource<'_>, cx: &mut Reader<'_>) {
    if vpc.get("create_vpc").is_off() {
        return;
    }
    let vpc_ranges = ranges(vpc.address);
    let is_from_pool = vpc.text("use_ipam_pool").is_some() && !vpc.get("use_ipam_pool").is_off();
    let mut blocks = vec![match vpc.text("cidr") {
        _ if is_from_pool => None,
        None => Some(vpc_ranges.assumed(MODULE_DEFAULT, AWS.network, Component::TerraformModule, vpc.place())),
        written => vpc_ranges.block(written, cx),
    }];
    blocks.extend(vpc.texts("secondary_cidr_blocks").into_iter().map(|text| vpc_ranges.block(Some(text), cx)));
    state_vpc(vpc_ranges, vec![vpc.name()], blocks, cx);

    let zones = vpc.texts("azs");
    for kind in MODULE_SUBNETS {
        for (index, text) in vpc.texts(kind).into_iter().enumerate() {
            let range = ranges(&format!("{}.{kind}[{index}]", vpc.address)).subnet(Some(text), cx);
            let subnet = Subnet::new(&AWS, vec![vpc.output(kind, &index)], vpc.name(), Vec::from_iter(range));
            let zone = known(zones.iter().copied().cycle().nth(index)).map(String::from);
            cx.cloud(CloudFact::Subnet(Subnet { zone, ..subnet }));
        }
    }
}
