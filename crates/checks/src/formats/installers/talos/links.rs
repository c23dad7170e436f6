//! A machine's own addresses, its routes and its virtual IPs, in `machine.network` and in the newer documents.

use super::machine::{BY, Machine, TYPED};
use crate::formats::prelude::*;
use netvet_base::net::{grammar, space};
use netvet_deploy::talos::LINK_KINDS;
use std::collections::HashSet;

/// What the links say of the machine.
#[derive(Default)]
struct Links<'t> {
    addresses: Vec<Located>,
    /// An address may come from DHCP or a template.
    has_others: bool,
    /// Of each link that a document names, the families in which it has an address that is written.
    addressed: HashSet<(&'t str, &'static str)>,
    /// Each with whether the network of its link is written.
    vips: Vec<(Located, bool)>,
}

pub fn read(machine: &Machine<'_>, path: &str, cx: &mut Reader<'_>) {
    let mut links = Links { has_others: !machine.is_whole, ..Links::default() };
    let devices = machine.config.get("machine.network.interfaces").items();
    let members = bonded(&devices);
    for device in devices {
        if device.get("ignore").is_on() {
            // Talos still has to decode it.
            for address in device.get("addresses").items() {
                cx.misread_ipv6(address, BY);
            }
        } else {
            links.device(device, members.contains(device.get("interface").str()), cx);
        }
    }
    let has_dhcp = machine.all("DHCPv4Config").next().is_some();
    for &document in &machine.documents {
        links.document(document, has_dhcp, cx);
    }
    for (kind, is_on_link) in [("Layer2VIPConfig", true), ("HCloudVIPConfig", false)] {
        for vip in machine.all(kind) {
            let Some(address) = cx.address_in(vip.get("name"), TYPED) else { continue };
            let has_network = links.addressed.contains(&(vip.get("link").str(), Family::of(address.value).name()));
            links.vips.push((address, is_on_link && has_network));
        }
    }
    for (vip, has_network) in std::mem::take(&mut links.vips) {
        // The networks of the machine's other links say nothing of a VIP's own.
        cx.plan.address(if has_network { AddressRole::Vip } else { AddressRole::RoutedVip }, Some(vip));
    }
    if machine.role() == "worker" {
        refuse_vips(machine, cx);
    }
    links.state(machine, path, cx);
}

/// The interfaces that are part of a bond or a bridge.
fn bonded<'t>(devices: &[Field<'t>]) -> HashSet<&'t str> {
    let lists = devices.iter().flat_map(|device| [device.get("bond.interfaces"), device.get("bridge.interfaces")]);
    lists.flat_map(Field::items).map(Field::str).collect()
}

fn refuse_vips(machine: &Machine<'_>, cx: &mut Reader<'_>) {
    for device in machine.config.get("machine.network.interfaces").items() {
        for link in [device].into_iter().chain(device.get("vlans").items()).filter(|link| link.get("vip").is_set()) {
            cx.reject(BY, &CONFLICTING_FIELDS, link.get("vip"), "only a control plane machine may have a virtual IP")
                .related(&machine.config.get("machine.type").place(), "this one is a worker");
        }
    }
}

impl<'t> Links<'t> {
    fn device(&mut self, device: Field<'t>, is_bonded: bool, cx: &mut Reader<'_>) {
        // These carry local aliases, such as a DNS cache's, and no traffic between nodes.
        let is_local = device.get("interface").str() == "lo" || device.get("dummy").is_on();
        self.link(device, is_local, BY, cx);
        for vlan in device.get("vlans").items() {
            // Of a VLAN, Talos checks only the addresses.
            self.link(vlan, is_local, Validator::UNCHECKED, cx);
        }
        for peer in device.get("wireguard.peers").items() {
            cx.listed_ranges(peer.get("allowedIPs"), Role::NodeFilter, BY);
        }
        let is_used = |field: &Field<'_>| !field.is_blank() && !field.is_off() && !is_empty_list(*field);
        let addressing = ["addresses", "cidr", "dhcp", "vip"].into_iter().map(|key| device.get(key)).find(is_used);
        if let Some(field) = addressing.filter(|field| is_bonded && !field.is_templated()) {
            cx.reject(BY, &CONFLICTING_FIELDS, field, "an interface in a bond or a bridge has no address of its own");
        }
    }

    fn link(&mut self, link: Field<'t>, is_local: bool, by: Validator, cx: &mut Reader<'_>) {
        let (mut written, old) = (cx.list(link.get("addresses"), BY), link.get("cidr"));
        written.retain(|address| address.is_set());
        if !old.is_blank() {
            if !written.is_empty() {
                cx.reject(BY, &CONFLICTING_FIELDS, old, "`cidr` may not be set beside `addresses`");
            }
            written.push(old);
        }
        let has_dhcp = link.get("dhcp").is_on();
        self.has_others |= has_dhcp;
        let networks = if has_dhcp { Vec::new() } else { gateway_networks(&written, link) };
        let mut families = Vec::new();
        for field in written {
            let address = cx.string(field, BY).and_then(|text| match text.contains('/') {
                true => cx.interface(text, BY).map(|(address, network)| (address, Some(network))),
                false => cx.address(text, BY).map(|address| (address, None)),
            });
            families.extend(address.as_ref().map(|(address, _)| Family::of(address.value)));
            if !is_local {
                self.add(address, cx);
            }
        }

        let vip = link.get("vip");
        let is_on_link = !vip.get("equinixMetal").is_set() && !vip.get("hcloud").is_set();
        if vip.is_set() && vip.get("ip").is_left_out() {
            cx.reject(by, &MISSING_FIELD, vip, "`ip` is required here");
        }
        if let Some(address) = cx.address_in(vip.get("ip"), by) {
            let has_network = !has_dhcp && families.contains(&Family::of(address.value));
            self.vips.push((address, is_on_link && has_network));
        }
        for route in link.get("routes").items() {
            if route.get("network").is_left_out() && route.get("gateway").is_left_out() {
                cx.reject(by, &MISSING_FIELD, route, "a route needs a `network` or a `gateway`");
            }
            cx.range_in(route.get("network"), Role::NodeFilter, by);
            let gateway = cx.address_in(route.get("gateway"), by);
            require::on_link(gateway, &networks, cx);
            cx.address_in(route.get("source"), by);
        }
    }

    fn document(&mut self, document: Field<'t>, has_dhcp: bool, cx: &mut Reader<'_>) {
        match document.get("kind").str() {
            "DHCPv4Config" | "DHCPv6Config" => self.has_others = true,
            "StaticHostConfig" => drop(cx.address_in(document.get("name"), TYPED)),
            "ResolverConfig" => {
                for server in document.get("nameservers").items() {
                    cx.address_in(server.get("address"), TYPED);
                }
            }
            kind if LINK_KINDS.contains(&kind) => self.link_document(document, kind, has_dhcp, cx),
            _ => {}
        }
    }

    fn link_document(&mut self, link: Field<'t>, kind: &str, has_dhcp: bool, cx: &mut Reader<'_>) {
        let name = link.get("name").str();
        for entry in cx.list(link.get("addresses"), TYPED) {
            require::field(entry, "address", TYPED, cx);
            let address = cx.word(entry.get("address"), TYPED).and_then(|text| cx.interface(text, TYPED));
            let address = address.filter(|(address, _)| is_specified(address, cx));
            if name != "lo" && kind != "DummyLinkConfig" {
                self.addressed.extend(address.as_ref().map(|(_, network)| (name, network.family().name())));
                self.add(address.map(|(address, network)| (address, Some(network))), cx);
            }
        }
        let written: Vec<_> = link.get("addresses").items().into_iter().map(|entry| entry.get("address")).collect();
        let networks = if has_dhcp { Vec::new() } else { gateway_networks(&written, link) };
        for route in link.get("routes").items() {
            let destination = cx.word(route.get("destination"), TYPED).and_then(|text| cx.interface(text, TYPED));
            if let Some((address, _)) = destination.filter(|(address, _)| address.value.is_unspecified()) {
                cx.refuse(TYPED, &INVALID_VALUE, &address.place, "a default route has no `destination`".into());
            }
            for key in ["gateway", "source"] {
                let address = cx.address_in(route.get(key), TYPED).filter(|address| is_specified(address, cx));
                if key == "gateway" {
                    require::on_link(address, &networks, cx);
                }
            }
        }
        for peer in link.get("peers").items() {
            cx.listed_ranges(peer.get("allowedIPs"), Role::NodeFilter, TYPED);
        }
    }

    fn add(&mut self, address: Option<(Located, Option<Cidr>)>, cx: &mut Reader<'_>) {
        let Some((address, network)) = address else { return self.has_others = true };
        if space::unusable_for_node(address.value).is_none() {
            let network = network.filter(|network| network.host_bits() > 0);
            cx.plan.range(network.map(|network| Range::new(Role::Link, network, address.place.clone())));
            self.addresses.push(address);
        }
    }

    /// Talos picks the node's address by the cluster's family, not by the order written.
    fn state(self, machine: &Machine<'_>, path: &str, cx: &mut Reader<'_>) {
        let hostname = machine.setting("machine.network.hostname", "HostnameConfig", "hostname");
        let mut state = |name: &str, origin, place, addresses| {
            let node = Node::new(name, origin, place, addresses);
            cx.plan.state(Fact::Node(Node { ordered: false, complete: !self.has_others, ..node }));
        };
        let Some(host) = machine.host else {
            // A patch with no hostname may be for any machine.
            let name = if hostname.is_blank() && machine.is_whole { path } else { hostname.str() };
            if let Some(first) = self.addresses.first() {
                let origin = if name.is_empty() { Origin::Setting } else { Origin::File };
                state(name, origin, first.place.clone(), self.addresses.clone());
            }
            return;
        };
        // One entry may stand for several machines, with commas between their addresses or names.
        let reached_at = host.text().map_or(Vec::new(), |text| text.parts(b','));
        for (index, text) in reached_at.iter().map(|text| text.trimmed()).enumerate() {
            let mut addresses = if index == 0 { self.addresses.clone() } else { Vec::new() };
            let value = grammar::lenient(&text).filter(|&value| space::unusable_for_node(value).is_none());
            let further = value.filter(|&value| addresses.iter().all(|known| known.value != value));
            addresses.extend(further.map(|value| Located { value, place: text.place() }));
            let name = if index == 0 { hostname.str().into() } else { format!("{} {}", hostname.str(), index + 1) };
            state(&name, Origin::Host, text.place(), addresses);
        }
    }
}

/// Where a link's gateways must be. A route with no gateway may lead to one elsewhere.
fn gateway_networks(addresses: &[Field<'_>], link: Field<'_>) -> Vec<Range> {
    let all_have_gateways = link.get("routes").items().iter().all(|route| route.get("gateway").is_set());
    if all_have_gateways { require::networks_of(addresses) } else { Vec::new() }
}

fn is_empty_list(field: Field<'_>) -> bool {
    field.type_of() == Type::List && field.items().is_empty()
}

fn is_specified(address: &Located, cx: &mut Reader<'_>) -> bool {
    if address.value.is_unspecified() {
        cx.refuse(TYPED, &UNUSABLE_ADDRESS, &address.place, format!("{} is no machine's address", address.value));
    }
    !address.value.is_unspecified()
}
