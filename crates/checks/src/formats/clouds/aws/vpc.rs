//! VPCs, their subnets and their peerings.

use super::provider::PROVIDER;
use super::traffic;
use crate::formats::clouds::prelude::*;
use providers::AWS;

pub static KINDS: &[Kind] = &[
    Kind("aws_vpc", vpc),
    Kind("aws_vpc_ipv4_cidr_block_association", further_block),
    Kind("aws_vpc_ipv6_cidr_block_association", further_block),
    Kind("aws_subnet", subnet),
    Kind("aws_vpc_peering_connection", peering),
    Kind("aws_ec2_transit_gateway_vpc_attachment", |spoke, cx| spoke.attach(["transit_gateway_id", "vpc_id"], cx)),
    Kind("data.aws_vpc", look_up),
    Kind("terraform-aws-modules/vpc/aws", module),
    Kind("cloudposse/vpc/aws", cloud_posse_vpc),
    Kind("cloudposse/dynamic-subnets/aws", cloud_posse_subnets),
];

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
    let mut blocks = vec![ranges.block(vpc.text("cidr_block"), cx)];
    blocks.extend(ipv6_block(vpc.text("ipv6_cidr_block"), ranges, cx).map(Some));
    state_vpc(ranges, vec![vpc.name(), vpc.called(vpc.text("tags.Name"))], blocks, cx);
}

fn ipv6_block(text: Option<Text<'_>>, ranges: CloudRanges<'_>, cx: &mut Reader<'_>) -> Option<Range> {
    let block = require::family(ranges.block(text.filter(|text| !text.is_unknown()), cx), Family::V6, ranges.by, cx)?;
    if ![44, 48, 52, 56, 60].contains(&block.cidr.prefix()) {
        cx.refuse(ranges.by, &RANGE_SIZE, &block.place, format!("{block} is not a /44, /48, /52, /56 or /60"));
        return None;
    }
    Some(block)
}

/// A subnet's ranges. AWS mostly chooses the IPv6 one, so an unknown one is worth no note.
pub fn with_ipv6(
    ipv4: Option<Range>,
    ipv6: Option<Text<'_>>,
    ranges: CloudRanges<'_>,
    cx: &mut Reader<'_>,
) -> Vec<Range> {
    let ipv6 = require::family(ranges.subnet(ipv6.filter(|text| !text.is_unknown()), cx), Family::V6, ranges.by, cx);
    ipv4.map_or(Vec::new(), |ipv4| [ipv4].into_iter().chain(ipv6).collect())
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
    let both = with_ipv6(range, subnet.text("ipv6_cidr_block"), ranges(subnet.address), cx);
    let lacks_ipv6 = ["ipv6_cidr_block", "ipv6_ipam_pool_id"].iter().all(|key| subnet.get(key).is_left_out());
    let stated = Subnet::new(&AWS, vec![subnet.name()], subnet.named_by(subnet.text("vpc_id")), both);
    let zone = known(subnet.text("availability_zone")).map(String::from);
    cx.cloud(CloudFact::Subnet(Subnet { zone, lacks_ipv6, is_uncertain: subnet.is_uncertain, ..stated }));
}

fn peering(peering: &Resource<'_>, cx: &mut Reader<'_>) {
    if !peering.is_uncertain {
        let ends = ["vpc_id", "peer_vpc_id"].map(|key| peering.named_by(peering.text(key)));
        cx.cloud(CloudFact::Peering(Peering { ends, place: peering.place() }));
        traffic::name_ends(peering, ["vpc_id", "peer_vpc_id"], cx);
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
        // Its default was then a placeholder.
        None if vpc.is_before([4, 0]) => None,
        None => Some(vpc_ranges.assumed(MODULE_DEFAULT, AWS.network, Component::TerraformModule, vpc.place())),
        written => vpc_ranges.block(written, cx),
    }];
    blocks.extend(vpc.texts("secondary_cidr_blocks").into_iter().map(|text| vpc_ranges.block(Some(text), cx)));
    state_vpc(vpc_ranges, vec![vpc.name(), vpc.called(vpc.text("name"))], blocks, cx);

    let zones = vpc.texts("azs");
    let has_no_ipv6 = vpc.get("enable_ipv6").is_left_out() || vpc.get("enable_ipv6").is_off();
    let mut prefixes = Vec::new();
    for kind in MODULE_SUBNETS {
        let listed = vpc.texts(&format!("{}_ipv6_prefixes", kind.trim_end_matches('s')));
        let lacks_ipv6 = has_no_ipv6 || listed.is_empty();
        prefixes.extend(listed);
        for (index, text) in vpc.texts(kind).into_iter().enumerate() {
            let range = ranges(&format!("{}.{kind}[{index}]", vpc.address)).subnet(Some(text), cx);
            let subnet = Subnet::new(&AWS, vec![vpc.output(kind, &index)], vpc.name(), Vec::from_iter(range));
            let zone = known(zones.iter().copied().cycle().nth(index)).map(String::from);
            cx.cloud(CloudFact::Subnet(Subnet { zone, lacks_ipv6, ..subnet }));
        }
    }
    if vpc.get("enable_ipv6").is_on() {
        check_ipv6_prefixes(&prefixes, cx);
    }
}

/// Each numbers one of the 256 parts of the VPC's IPv6 block.
fn check_ipv6_prefixes(prefixes: &[Text<'_>], cx: &mut Reader<'_>) {
    let mut taken: [Option<Text<'_>>; 256] = [None; 256];
    for &text in prefixes {
        let Some(position) = number(Some(text)) else { continue };
        match taken.get_mut(position as usize).map(|slot| slot.replace(text)) {
            None => {
                let message = format!("the VPC's IPv6 block has no part number {position}, since the last is 255");
                cx.refuse(PROVIDER, &RANGE_FUNCTION_FAILS, &text.place(), message);
            }
            Some(Some(earlier)) => {
                let message = format!("two subnets take part number {position} of the VPC's IPv6 block");
                cx.refuse(Validator::go(Component::Aws), &RANGE_OVERLAP, &text.place(), message)
                    .related(&earlier.place(), "the other");
            }
            Some(None) => {}
        }
    }
}
