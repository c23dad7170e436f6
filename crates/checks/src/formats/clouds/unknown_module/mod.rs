//! A call of a module that is out of sight, read by its arguments' names. All that follows from it is a guess.

mod clusters;
mod networks;

use super::azure::network::by_id;
use super::azure::traffic;
use super::prelude::*;
use netvet_deploy::cloud::Meaning;

pub static KIND: Kind = Kind("*", read);

fn read(call: &Resource<'_>, cx: &mut Reader<'_>) {
    cx.statement.is_guessed = true;
    networks::network(call, cx);
    networks::subnet(call, cx);
    clusters::read(call, cx);
    for (_, routes) in arguments(call.values, Meaning::Routes) {
        traffic::destinations(routes, "address_prefix", cx);
    }
    if !call.is_uncertain {
        links(call, cx);
    }
}

fn links(call: &Resource<'_>, cx: &mut Reader<'_>) {
    const NEAR_ENDS: [&str; 7] = [
        "local_network",
        "requester_vpc_id",
        "requestor_vpc_id",
        "source_virtual_network_name",
        "this_vpc_id",
        "virtual_network_name",
        "vpc_id",
    ];
    // A module that makes a network links that one.
    let near = call.any_text(&NEAR_ENDS).map_or_else(|| call.name(), |near| call.named_by(Some(near)));
    for far in texts(call.values, Meaning::Peer) {
        cx.cloud(CloudFact::Peering(Peering { ends: [near.clone(), by_id(call, Some(far))], place: call.place() }));
    }
    for hub in texts(call.values, Meaning::Hub) {
        cx.cloud(CloudFact::Spoke(Peering { ends: [call.named_by(Some(hub)), near.clone()], place: call.place() }));
    }
}

fn arguments<'t>(values: Field<'t>, meaning: Meaning) -> Vec<(&'t str, Field<'t>)> {
    values.entries().into_iter().filter(|(name, _)| Meaning::of(name) == Some(meaning)).collect()
}

fn texts<'t>(values: Field<'t>, meaning: Meaning) -> Vec<Text<'t>> {
    arguments(values, meaning).into_iter().flat_map(|(_, field)| all_given(field)).collect()
}

/// Anything else may be an id, a size, or a part that the module completes.
fn is_range(text: &Text<'_>) -> bool {
    !text.is_unknown()
        && text.contains('/')
        && text.contains(['.', ':'])
        && text.chars().all(|character| character.is_ascii_hexdigit() || "./:".contains(character))
}
