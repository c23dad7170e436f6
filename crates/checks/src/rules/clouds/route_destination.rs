use crate::plan::cloud::{Infrastructure, LinkedNetwork, PodSupply, StaticRoute};
use crate::rules::prelude::*;
use netvet_base::net::Cidr;

pub static ROUTE_DESTINATION: Rule = Rule {
    id: "route-destination",
    severity: Severity::Error,
    summary: "A route leads away addresses that are the network's or the cluster's own, or into a peer that lacks them.",
    explanation: "AWS refuses a route to a part of the VPC through a peering or a gateway, and Google Cloud any route \
        to a part of a subnet. It is a warning where a route to another network lies in the service range, so that pods \
        cannot use it, and where a peering's far end has none of the addresses. So it is where the network at the far end of a VPN lies in the cluster's \
        ranges, or in the only network in sight. Wider routes are fine.",
    example: Example::Text {
        bad: "\
gcloud compute networks subnets create nodes --network shop --range 10.8.0.0/22
gcloud compute routes create office --network shop --destination-range 10.8.2.0/24 --next-hop-vpn-tunnel office
",
        repair: ("10.8.2", "10.9.2"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    check_sites(plan, findings);
    let infrastructure = &plan.infrastructure;
    for &route in &infrastructure.routes {
        let Some(position) = infrastructure.network_named(&route.network) else { continue };
        let (network, destination) = (&infrastructure.networks[position], route.destination);
        let is_home =
            infrastructure.home.as_ref().is_some_and(|home| home.network == position && home.siting.is_some());
        let services = plan.service_ranges().iter().find(|range| range.cidr.covers(destination));
        if let Some(own) = own_range(route, network) {
            let message = format!("the route's destination {destination} is inside {own}");
            point_at(findings.add(&ROUTE_DESTINATION, &route.place, message), own).rejected_by(network.cloud.refuser);
        } else if let Some(services) = services.filter(|_| is_home && route.leaves_network) {
            let message = format!("{destination} is routed elsewhere, but pods take it for a part of {services}");
            point_at(findings.add(&ROUTE_DESTINATION, &route.place, message), services).severity(Severity::Warning);
        } else if is_home && route.leaves_network && check_chosen_services(destination, &route.place, plan, findings) {
            continue;
        } else if let Some(block) = peer_missed(route, position, infrastructure) {
            let message = format!("the route's destination {destination} is no part of the peer's {block}");
            point_at(findings.add(&ROUTE_DESTINATION, &route.place, message), block).severity(Severity::Warning);
        }
    }
}

fn check_sites(plan: &Plan<'_>, findings: &mut Findings) {
    let infrastructure = &plan.infrastructure;
    // Of several networks, one may play the site. EKS's pods may live there.
    let blocks = if let [only] = &infrastructure.networks[..] { &only.blocks[..] } else { &[] };
    let managed = infrastructure.siting().filter(|siting| siting.service.is_some());
    let is_own = |range: &&Range| {
        managed.is_some_and(|siting| siting.pod_supply != PodSupply::SubnetOnDemand || range.role.is_services())
    };
    let is_reported = |site: &Range| infrastructure.routes.iter().any(|route| route.destination == site.cidr);
    for site in infrastructure.sites.iter().filter(|site| !is_reported(site)) {
        let mut own = plan.in_use.iter().filter(is_own).chain(blocks.iter().copied());
        if let Some(own) = own.find(|range| range.cidr.covers(site.cidr)) {
            let message = format!("{site} is inside {own}, so its traffic never reaches the tunnel");
            point_at(findings.add(&ROUTE_DESTINATION, &site.place, message), own).severity(Severity::Warning);
        } else {
            check_chosen_services(site.cidr, &site.place, plan, findings);
        }
    }
}

/// Returns whether it reports. A linked network that is in sight is reported itself.
fn check_chosen_services(destination: Cidr, place: &Place, plan: &Plan<'_>, findings: &mut Findings) -> bool {
    let infrastructure = &plan.infrastructure;
    let Some((chosen, left)) = infrastructure.chosen_services() else { return false };
    let mut linked = infrastructure.linked_to_home().flat_map(|(network, _)| network.routed());
    if !chosen.covers(destination) || linked.any(|block| block.cidr.overlaps(destination)) {
        return false;
    }
    let message =
        format!("{destination} is routed elsewhere, but pods take it for EKS's default service range {chosen}");
    let finding = findings.add(&ROUTE_DESTINATION, place, message).severity(Severity::Warning);
    finding.related(left, "no service range is set here").help("Set `service_ipv4_cidr` before the cluster is made.");
    true
}

fn own_range<'f>(route: &StaticRoute, network: &LinkedNetwork<'f>) -> Option<&'f Range> {
    let covers = |range: &&Range| range.cidr.covers(route.destination);
    if network.cloud.guards_subnet_routes {
        // Of the space for automatic subnets, only some is in use.
        network.subnet_ranges().filter(|range| range.default.is_none()).find(covers)
    } else {
        network.blocks.iter().copied().find(covers).filter(|_| route.leaves_network)
    }
}

fn peer_missed<'f>(route: &StaticRoute, near: usize, infrastructure: &Infrastructure<'f>) -> Option<&'f Range> {
    let ends = route.peering.as_ref()?.each_ref().map(|end| infrastructure.network_named(end));
    let far = match ends {
        [Some(a), Some(b)] if a == near => b,
        [Some(a), Some(b)] if b == near => a,
        _ => return None,
    };
    let peer = &infrastructure.networks[far];
    let is_missed = peer.complete
        && route.destination.family() == Family::V4
        && !peer.blocks.iter().any(|block| block.cidr.overlaps(route.destination));
    peer.blocks.first().copied().filter(|_| is_missed)
}
