//! `agent-config.yaml`: the hosts, with their addresses in NMState's terms, and the one at which they meet.

use super::terms::{BY, HOST_NETWORK, MACHINE_NETWORK, cluster_named};
use crate::formats::prelude::*;
use netvet_base::net::space;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("", "AgentConfig"), read };

struct Host<'t> {
    role: Field<'t>,
    addresses: Vec<Located>,
    /// It has no address but these.
    is_static: bool,
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    cx.statement.refers_to.push(cluster_named(doc.name));
    keys::check(doc.root, &[Section::open("", &["rendezvousIP"])], BY, cx);
    let rendezvous = cx.address_in(doc.get("rendezvousIP"), BY);
    let mut hosts = Vec::new();
    for (index, entry) in doc.get("hosts").items().into_iter().enumerate() {
        let host = Host::read(entry, cx);
        // Of several addresses, any one may be the machine network's.
        if let [only] = &host.addresses[..]
            && host.is_static
            && rendezvous.as_ref().is_none_or(|rendezvous| rendezvous.value != only.value)
        {
            cx.plan.state(Fact::Contained(Contained::address(HOST_NETWORK, "host address", only, None)));
        }
        let name =
            entry.get("hostname").text().map_or_else(|| format!("host {}", index + 1), |name| name.as_str().into());
        let node = Node::new(&name, Origin::Host, entry.place(), host.addresses.clone());
        cx.plan.state(Fact::Node(Node { ordered: false, complete: host.is_static, ..node }));
        hosts.push(host);
    }
    if let Some(rendezvous) = rendezvous {
        check_rendezvous(rendezvous, &hosts, cx);
    }
}

fn check_rendezvous(rendezvous: Located, hosts: &[Host<'_>], cx: &mut Reader<'_>) {
    let Located { value, place } = &rendezvous;
    let is_worker = |host: &Host<'_>| host.role.str() == "worker";
    match hosts.iter().find(|host| host.addresses.iter().any(|address| address.value == *value)) {
        Some(host) if is_worker(host) => {
            cx.refuse(BY, &CONFLICTING_FIELDS, place, format!("{value} is a worker's, and not a control plane host's"))
                .related(&host.role.place(), "the host's role");
        }
        // The list need not name every host, so this is not certain.
        None if hosts.iter().all(|host| host.is_static) && !hosts.iter().all(is_worker) => {
            cx.refuse(Validator::DROPPED, &CONFLICTING_FIELDS, place, format!("no host has the address {value}"))
                .related(&hosts[0].addresses[0].place, "the first host's address")
                .help("The hosts wait for ever unless one of the control plane has it.");
            return;
        }
        None => cx.plan.address(AddressRole::Endpoint, Some(rendezvous.clone())),
        Some(_) => {}
    }
    cx.plan.state(Fact::Contained(Contained::address(MACHINE_NETWORK, "rendezvous address", &rendezvous, None)));
}

impl<'t> Host<'t> {
    fn read(entry: Field<'t>, cx: &mut Reader<'_>) -> Host<'t> {
        let (mut addresses, mut is_static) = (Vec::new(), true);
        let interfaces = entry.get("networkConfig.interfaces").items();
        for interface in
            interfaces.iter().filter(|interface| !matches!(interface.get("state").str(), "down" | "absent"))
        {
            for family in Family::BOTH {
                let stack = interface.get(family.pick("ipv4", "ipv6"));
                if stack.get("enabled").is_off() {
                    continue;
                }
                let written = stack.get("address").items();
                let read: Vec<_> = written.iter().filter_map(|&field| address(field, family, cx)).collect();
                is_static &=
                    read.len() == written.len() && !stack.get("dhcp").is_on() && !stack.get("autoconf").is_on();
                addresses.extend(read.into_iter().filter(|address| space::unusable_for_node(address.value).is_none()));
            }
        }
        Host { role: entry.get("role"), is_static: is_static && !addresses.is_empty(), addresses }
    }
}

fn address(entry: Field<'_>, family: Family, cx: &mut Reader<'_>) -> Option<Located> {
    let (address, length) = (cx.interface_address(entry.get("ip"), Validator::UNCHECKED)?, entry.get("prefix-length"));
    if Family::of(address.value) != family {
        cx.report(&WRONG_FAMILY, &address.place, format!("{} is not an {family} address", address.value));
        return None;
    }
    if length.int().is_some_and(|length| !(0..=family.bits().into()).contains(&length)) {
        cx.report(&INVALID_VALUE, &length.place(), format!("{family} prefix lengths end at {}", family.bits()));
    }
    Some(address)
}
