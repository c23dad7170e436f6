//! A VPC's routes and security groups, and who may reach EKS's public endpoint.

use super::provider::PROVIDER;
use crate::formats::clouds::prelude::*;
use crate::formats::clouds::traffic::{Ingress, public_callers, referred_range};

pub static KINDS: &[Kind] = &[
    Kind("aws_route", |it, cx| route(it, it.values, "route_table_id", "destination_cidr_block", cx)),
    Kind("aws_route_table", table),
    Kind("aws_security_group", group),
    Kind("aws_security_group_rule", |rule, cx| {
        if rule.get("type").str() == "ingress" {
            ingress(rule, rule.values, "security_group_id", cx);
        }
    }),
    Kind("aws_vpc_security_group_ingress_rule", |rule, cx| ingress(rule, rule.values, "security_group_id", cx)),
    Kind("AWS::EC2::Route", |it, cx| route(it, it.values, "RouteTableId", "DestinationCidrBlock", cx)),
    Kind("AWS::EC2::RouteTable", |table, cx| stands_for(table.name(), table, "VpcId", cx)),
    Kind("AWS::EC2::SecurityGroup", group),
    Kind("AWS::EC2::SecurityGroupIngress", |rule, cx| ingress(rule, rule.values, "GroupId", cx)),
];

/// CloudFormation speaks to the API, which clears host bits.
fn parser(resource: &Resource<'_>) -> Validator {
    if resource.kind.starts_with("AWS::") { Validator::go(Component::Aws) } else { PROVIDER }
}

fn first_of<'t>(parent: Field<'t>, keys: &[&str]) -> Option<Text<'t>> {
    keys.iter().find_map(|key| given(parent.key(key)))
}

/// What names `alias` means the VPC that stands under `key`.
fn stands_for(alias: Name, resource: &Resource<'_>, key: &str, cx: &mut Reader<'_>) {
    let wanted = resource.named_by(resource.text(key));
    cx.cloud(CloudFact::Lookup(Lookup { aliases: vec![alias], wanted, is_of_subnet: false }));
}

/// Lets a route find the ends of the peering that it leads into.
pub fn name_ends(peering: &Resource<'_>, keys: [&str; 2], cx: &mut Reader<'_>) {
    for (end, key) in ends_of(peering.address, peering).into_iter().zip(keys) {
        stands_for(end, peering, key, cx);
    }
}

fn ends_of(peering: &str, resource: &Resource<'_>) -> [Name; 2] {
    ["requester", "accepter"].map(|end| resource.name_for(&format!("{peering}.{end}")))
}

fn table(table: &Resource<'_>, cx: &mut Reader<'_>) {
    stands_for(table.name(), table, "vpc_id", cx);
    for listed in table.get("route").items() {
        route(table, listed, "vpc_id", "cidr_block", cx);
    }
}

fn route(resource: &Resource<'_>, route: Field<'_>, network_key: &str, key: &str, cx: &mut Reader<'_>) {
    let Some(text) = given(route.key(key)) else { return };
    let Some(destination) = referred_range(text, parser(resource), cx) else { return };
    let peering = first_of(route, &["vpc_peering_connection_id", "VpcPeeringConnectionId"]);
    // An id that is unknown may be null, and a gateway may be `local`.
    let is_there = |target: &Text<'_>| {
        target.reference().map_or(!target.is_unknown() && target.as_str() != "local", |it| &*it.address != "var")
    };
    let gateway = first_of(route, &["transit_gateway_id", "TransitGatewayId", "gateway_id", "GatewayId"]);
    if !resource.is_uncertain {
        cx.cloud(CloudFact::StaticRoute(StaticRoute {
            network: resource.named_by(resource.text(network_key)),
            destination,
            place: text.place(),
            leaves_network: peering.iter().chain(&gateway).any(is_there),
            peering: peering.and_then(Text::reference).map(|peering| ends_of(&peering.address, resource)),
        }));
    }
}

fn group(group: &Resource<'_>, cx: &mut Reader<'_>) {
    let key = if group.kind.starts_with("AWS::") { "VpcId" } else { "vpc_id" };
    stands_for(group.name(), group, key, cx);
    for rule in group.get("ingress").or(group.get("SecurityGroupIngress")).items() {
        ingress(group, rule, key, cx);
    }
}

fn ingress(resource: &Resource<'_>, rule: Field<'_>, network_key: &str, cx: &mut Reader<'_>) {
    const OTHER_SOURCES: [&str; 6] = [
        "security_groups",
        "source_security_group_id",
        "referenced_security_group_id",
        "prefix_list_ids",
        "prefix_list_id",
        "SourceSecurityGroupId",
    ];
    let has_others = OTHER_SOURCES.iter().any(|key| !all_given(rule.key(key)).is_empty()) || rule.key("self").is_on();
    let ingress = Ingress {
        network: Some(resource.named_by(resource.text(network_key))),
        label: known(first_of(rule, &["description", "Description"])).unwrap_or(resource.address),
        ports: Vec::from_iter(known(first_of(rule, &["from_port", "FromPort"]))),
        sources: ["cidr_blocks", "cidr_ipv4", "CidrIp"].iter().flat_map(|key| all_given(rule.key(key))).collect(),
        is_whole: !resource.is_uncertain && !has_others,
    };
    ingress.state(parser(resource), false, cx);
}

/// The list counts only while the public endpoint is on.
pub fn public_access(list: Field<'_>, switch: Field<'_>, is_on_by_default: bool, cx: &mut Reader<'_>) {
    if switch.is_on() || (switch.is_left_out() && is_on_by_default) {
        let by = Validator::go(Component::Eks);
        let read = |text| Some((referred_range(text, by, cx)?, text.place()));
        let ranges: Vec<_> = all_given(list).into_iter().filter_map(read).collect();
        public_callers(&ranges, by, cx);
    }
}
