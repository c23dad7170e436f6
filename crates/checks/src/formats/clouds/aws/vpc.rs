//! VPCs, their subnets and their peerings.

use crate::formats::clouds::prelude::*;
use netvet_base::net::grammar::Quirk;
use providers::AWS;

pub static KINDS: &[Kind] = &[
    Kind("aws_vpc", vpc),
    Kind("aws_vpc_ipv4_cidr_block_association", further_block),
    Kind("aws_subnet", subnet),
    Kind("aws_vpc_peering_connection", peering),
    Kind("aws_ec2_transit_gateway_vpc_attachment", |spoke, cx| spoke.attach(["transit_gateway_id", "vpc_id"], cx)),
    Kind("data.aws_vpc", look_up),
    Kind("terraform-aws-modules/vpc/aws", module),
    Kind("cloudposse/vpc/aws", cloud_posse_vpc),
    Kind("cloudposse/dynamic-subnets/aws", cloud_posse_subnets),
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
    state_vpc(ranges, vec![vpc.name(), vpc.called(vpc.text("tags.Name"))], vec![block], cx);
}

fn look_up(vpc: &Resource<'_>, cx: &mut Reader<'_>) {
    let filter = vpc.get("filter").items().into_iter().find(|filter| filter.get("name").str() == "tag:Name");
    let values = filter.map(|filter| all_given(filter.get("values"))).filter(|values| values.len() == 1);
    let name = vpc.any_text(&["id", "tags.Name"]).or(values.map(|values| values[0]));
    vpc.look_up(vpc.called(name), false, cx);
}

/// Release 1 renamed its input. Further blocks may come from a pool.
fn cloud_posse_vpc(vpc: &Resource<'_>, cx: &mut Reader<'_>) {
    if vpc.get("enabled").is_off() {
        return;
    }
    let ranges = ranges(vpc.address);
    let further = vpc.get("ipv4_additional_cidr_block_associations");
    let mut texts = vec![vpc.any_text(&["ipv4_primary_cidr_block", "cidr_block"])];
    texts.extend(further.entries().into_iter().map(|(_, block)| given(block.get("ipv4_cidr_block"))));
    texts.extend(further.is_templated().then_some(None));
    texts.extend(vpc.texts("additional_cidr_blocks").into_iter().map(Some));
    let blocks = texts.into_iter().map(|text| ranges.block(text, cx)).collect();
    state_vpc(ranges, vec![vpc.name()], blocks, cx);
}

/// How it cuts its subnets depends on the region's zones, so only their VPC is known.
fn cloud_posse_subnets(subnets: &Resource<'_>, cx: &mut Reader<'_>) {
    let wanted = subnets.named_by(subnets.text("vpc_id"));
    cx.cloud(CloudFact::Lookup(Lookup { aliases: vec![subnets.name()], wanted, is_of_subnet: false }));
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
    state_vpc(vpc_ranges, vec![vpc.name(), vpc.called(vpc.text("name"))], blocks, cx);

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
