//! The network over which bare-metal hosts are booted.

use super::terms::{BY, MACHINE_NETWORK, OWNER};
use crate::formats::prelude::*;
use netvet_base::net::Interval;

const NETWORK: &str = "provisioningNetworkCIDR";
const DEFAULT: Cidr = Cidr::v4(172, 22, 0, 24);

pub fn check(settings: Field<'_>, machines: &RangeList, cx: &mut Reader<'_>) {
    let mode = settings.get("provisioningNetwork");
    let servers: Vec<Located> = ["bootstrapProvisioningIP", "clusterProvisioningIP"]
        .iter()
        .filter_map(|key| cx.address_in(settings.get(key), BY))
        .collect();
    let contain = |network, address: &Located, cx: &mut Reader<'_>| {
        cx.plan.state(Fact::Contained(Contained::address(network, "provisioning address", address, Some(OWNER))));
    };
    if mode.is_unknown() {
        return;
    }
    if mode.str() == "Disabled" {
        for server in &servers {
            contain(MACHINE_NETWORK, server, cx);
        }
        return;
    }
    // The agent installer, whose hosts need no BMC, boots nothing over the network.
    let has_bmc = settings.get("hosts").items().iter().any(|host| host.get("bmc").is_set());
    let network = cx.range_or(Key::new(OWNER, settings, NETWORK), Role::Reserved, DEFAULT, BY);
    let Some(network) = network.filter(|network| has_bmc || network.default.is_none()) else { return };
    for machines in &machines.ranges {
        require::apart(&network, machines, BY, cx);
    }
    if mode.str() != "Unmanaged"
        && let Some(message) = size_fault(&network, 0, 64)
    {
        cx.refuse(BY, &RANGE_SIZE, &network.place, message);
    }

    let ends = dhcp_range(settings.get("provisioningDHCPRange"), cx);
    for address in servers.iter().chain(&ends) {
        contain(NETWORK, address, cx);
    }
    if let [first, last] = &ends[..]
        && let Some(leased) = Interval::new(first.value, last.value)
    {
        for server in servers.iter().filter(|server| leased.contains(server.value)) {
            cx.refuse(BY, &CONFLICTING_FIELDS, &server.place, format!("{} is inside the DHCP range", server.value))
                .related(&first.place, "the DHCP range");
        }
    }
    let (place, noun) = (network.place.clone(), "provisioning network");
    cx.plan.state(Fact::Network(Network { key: NETWORK.into(), noun, ranges: vec![network], complete: true, place }));
}

fn dhcp_range(field: Field<'_>, cx: &mut Reader<'_>) -> Vec<Located> {
    let Some(text) = cx.word(field, BY) else { return Vec::new() };
    let ends = text.parts(b',');
    if ends.len() != 2 {
        cx.refuse(BY, &INVALID_VALUE, &text.place(), format!("{text} is not two addresses with a comma between them"));
        return Vec::new();
    }
    cx.addresses(ends, BY)
}
