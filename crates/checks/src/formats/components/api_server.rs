//! kube-apiserver's flags. The size of the service range, and its family, are checked against the plan.

use super::flags::Flags;
use crate::formats::prelude::*;
use netvet_base::finding::Minor;
use netvet_base::net::space;

const BY: Validator = Validator::lenient(Component::ApiServer);

/// From this release it exits if it could not write its address into the endpoints of its Service.
const CHECKS_ADVERTISED_FROM: Minor = 37;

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
    let is_reconciled = flags.get("endpoint-reconciler-type").is_none_or(|kind| kind.as_str() != "none");
    state_advertised(advertised, is_reconciled, cx);
    if !is_reconciled {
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
    state_advertised(address, true, cx);
}

fn state_advertised(address: Option<Located>, is_reconciled: bool, cx: &mut Reader<'_>) {
    let Some(address) = address.filter(|address| !address.value.is_unspecified()) else { return };
    if let Some(kind) = space::unusable_for_node(address.value) {
        let by = if address.value.is_loopback() { Validator::DROPPED } else { Validator::UNCHECKED };
        let message = format!("{} is {kind}, so pods and other nodes cannot reach the API server at it", address.value);
        let is_refused = is_reconciled && space::unusable_for_endpoint(address.value).is_some();
        let refused_from = if is_refused { CHECKS_ADVERTISED_FROM } else { Minor::MAX };
        cx.refuse(by, &UNUSABLE_ADDRESS, &address.place, message.clone()).versions(0..refused_from);
        if is_refused {
            cx.refuse(BY, &UNUSABLE_ADDRESS, &address.place, message).versions(refused_from..Minor::MAX);
        }
    }
    cx.plan.address(AddressRole::Api, Some(address));
}

/// `low-high`, `low+offset` or one port.
fn is_port_range(text: &str) -> bool {
    let text = text.trim();
    let (low, rest) = text.split_once(['-', '+']).unwrap_or((text, text));
    let number = |text| netvet_base::net::grammar::digits(text, 10).map(u64::from);
    let ends =
        number(low).zip(number(rest)).map(|(low, rest)| (low, if text.contains('+') { low + rest } else { rest }));
    ends.is_some_and(|(low, high)| low <= high && high <= 65535)
}
