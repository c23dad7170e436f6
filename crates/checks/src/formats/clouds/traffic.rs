//! Routes, firewall rules and lists of who may reach the API, in the same terms for every cloud.
//!
//! Most hold values that nothing else depends on, so an unknown one is passed by with no note.

use super::prelude::*;
use netvet_base::net::grammar::{self, Quirk};
use netvet_base::net::space;
use netvet_base::source::words;

/// Webhooks' usual ports, with Istio's.
const WEBHOOK_PORTS: [&str; 3] = ["8443", "9443", "15017"];
/// etcd, the overlays, and RKE2's supervisor.
const NODE_PORTS: [&str; 7] = ["2379", "2380", "2379-2380", "4789", "6081", "8472", "9345"];

/// Text that does not start as an address does is a tag, such as `Internet`, or a placeholder.
fn is_numeric(text: Text<'_>) -> bool {
    let start = text.split(['.', ':']).next().unwrap_or("");
    !text.is_unknown() && (text.contains(':') || (text.contains('.') && start.parse::<u16>().is_ok()))
}

/// A range that is only referred to. Host bits are reported only if they are refused.
pub fn referred_range(text: Text<'_>, by: Validator, cx: &mut Reader<'_>) -> Option<Cidr> {
    match grammar::range(&text) {
        _ if !is_numeric(text) => None,
        Ok(parsed) if parsed.quirks.has(Quirk::HostBits) && !by.refuses.has(Quirk::HostBits) => Some(parsed.cidr),
        _ => cx.range(text, Role::NodeFilter, by).map(|range| range.cidr),
    }
}

/// The same, where one address will do.
pub fn referred_range_or_address(text: Text<'_>, by: Validator, cx: &mut Reader<'_>) -> Option<Cidr> {
    match grammar::lenient(&text) {
        Some(address) => Cidr::new(address, Family::of(address).bits()),
        None => referred_range(text, by, cx),
    }
}

pub fn state_route(network: Name, (destination, place): (Cidr, Place), leaves_network: bool, cx: &mut Reader<'_>) {
    cx.cloud(CloudFact::StaticRoute(StaticRoute { network, destination, place, leaves_network, peering: None }));
}

/// A rule that lets traffic in.
pub struct Ingress<'t> {
    pub network: Option<Name>,
    /// Its name or description.
    pub label: &'t str,
    pub ports: Vec<&'t str>,
    pub sources: Vec<Text<'t>>,
    /// It certainly exists, and lets in no others, as by their tags.
    pub is_whole: bool,
}

impl Ingress<'_> {
    /// A name such as `pods-to-db` says where traffic comes from, and `allow-nodes` may as well say where it goes.
    fn callers(&self) -> Option<Callers> {
        let words = words(self.label);
        let named = |word: &String| match word.trim_end_matches('s') {
            "master" | "control" | "controlplane" | "plane" | "cp" | "apiserver" => Some(Callers::ControlPlane),
            "node" | "worker" => Some(Callers::Nodes),
            "pod" => Some(Callers::Pods),
            _ => None,
        };
        let position = |wanted: &str| words.iter().position(|word| word == wanted);
        let has_port = |ports: &[&str]| self.ports.iter().any(|port| ports.contains(port));
        match (position("from"), position("to")) {
            (Some(from), _) => words[from + 1..].iter().take_while(|word| *word != "to").find_map(named),
            (None, Some(to)) => words[..to].iter().rev().find_map(named),
            _ if has_port(&NODE_PORTS) => Some(Callers::Nodes),
            _ if has_port(&WEBHOOK_PORTS) => Some(Callers::ControlPlane),
            _ => words.iter().any(|word| word.starts_with("webhook")).then_some(Callers::ControlPlane),
        }
    }

    pub fn state(self, by: Validator, takes_addresses: bool, cx: &mut Reader<'_>) {
        let read = if takes_addresses { referred_range_or_address } else { referred_range };
        let mut sources: Vec<(Cidr, Place)> =
            self.sources.iter().filter_map(|&text| Some((read(text, by, cx)?, text.place()))).collect();
        let Some(callers) = self.callers() else { return };
        if !self.is_whole || sources.len() < self.sources.len() {
            // It may let in anyone, and so make up for another rule.
            sources = vec![(Cidr::v4(0, 0, 0, 0), Place::nowhere())];
        }
        cx.cloud(CloudFact::Firewall(Firewall { network: self.network, callers, sources }));
    }
}

/// The ranges that may reach a public endpoint, which no private address ever does. `by` objects to those.
pub fn public_callers(ranges: &[(Cidr, Place)], by: Validator, cx: &mut Reader<'_>) {
    let mut private = ranges.iter().filter(|(range, _)| space::PRIVATE.iter().any(|space| space.covers(*range)));
    if let Some((range, place)) = private.next() {
        let message = format!("{range} is private, and only public addresses reach the API's public endpoint");
        let finding = cx.refuse(by, &SPECIAL_RANGE, place, message);
        finding.help("List the public address that this network's traffic leaves by.");
        for (_, place) in private.take(netvet_base::finding::RELATED_PLACES) {
            finding.related(place, "also private");
        }
    }
}
