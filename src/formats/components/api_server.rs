//! kube-apiserver's flags. The size of the service range, and its family, are checked against the plan.

use super::Flags;
use crate::formats::prelude::*;
use crate::net::space;

const BY: Validator = Validator::lenient(Component::ApiServer);

pub fn read_flags(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    if let Some(text) = flags.get("service-cluster-ip-range") {
        let mut services = cx.comma_ranges(text, Role::Services, BY);
        require::one_per_family(&mut services, BY, cx);
        cx.plan.state(Fact::List(RangeList { rank: Rank::Flag, ..services }));
    } else if flags.is_whole {
        cx.plan.default_list(Role::Services, &[Cidr::v4(10, 0, 0, 24)], Component::ApiServer, &flags.place);
    }
    let advertised =
        flags.get("advertise-address").and_then(|text| cx.address(text.trimmed(), Validator::go(Component::ApiServer)));
    advertise(advertised, cx);
    if flags.get("endpoint-reconciler-type").is_some_and(|kind| kind.as_str() == "none") {
        cx.plan.set_at(&flags.place, Rank::Flag, &[Setting::ReconcilesEndpoints(false)]);
    }
    node_ports(flags, BY, cx);
    for urls in flags.values("etcd-servers") {
        urls::check_list(urls, cx);
    }
}

pub fn node_ports(flags: &Flags<'_>, by: Validator, cx: &mut Reader<'_>) {
    if let Some(ports) =
        flags.get("service-node-port-range").filter(|&ports| cx.is_known(ports, by) && !is_port_range(&ports))
    {
        let message = format!("{ports} is not a rising range of ports up to 65535, such as 30000-32767");
        cx.refuse(by, &INVALID_PORT, &ports.place(), message);
    }
}

/// States the address that the API server advertises. An unspecified one stands for the host's own.
pub fn advertise(address: Option<Located>, cx: &mut Reader<'_>) {
    let Some(address) = address.filter(|address| !address.value.is_unspecified()) else { return };
    if let Some(kind) = space::unusable_for_node(address.value) {
        let by = if address.value.is_loopback() { Validator::DROPPED } else { Validator::UNCHECKED };
        let message = format!("{} is {kind}, so pods and other nodes cannot reach the API server at it", address.value);
        cx.refuse(by, &UNUSABLE_ADDRESS, &address.place, message);
    }
    cx.plan.address(AddressRole::Api, Some(address));
}

/// `low-high`, `low+offset` or one port.
fn is_port_range(text: &str) -> bool {
    let text = text.trim();
    let (low, rest) = text.split_once(['-', '+']).unwrap_or((text, text));
    let number = |text| crate::net::grammar::digits(text, 10).map(u64::from);
    let ends =
        number(low).zip(number(rest)).map(|(low, rest)| (low, if text.contains('+') { low + rest } else { rest }));
    ends.is_some_and(|(low, high)| low <= high && high <= 65535)
}
