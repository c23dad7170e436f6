//! What scripts and playbooks come to, other than objects and commands: lists of machines, and their environments.

use super::prelude::*;

/// One of a list of machines. Unless `is_distinct`, it may be another of them under a second name.
pub fn read_machine(name: Field<'_>, addresses: &[Field<'_>], is_distinct: bool, cx: &mut Reader<'_>) {
    let origin = if is_distinct { Origin::Host } else { Origin::Setting };
    let texts = addresses.iter().filter_map(|address| address.text()).filter(is_meant_as_address);
    let mut addresses = cx.addresses(texts.collect(), Validator::UNCHECKED);
    // A forwarded port, which says nothing of the machine behind it.
    addresses.retain(|address| !address.value.is_loopback() && !address.value.is_unspecified());
    // The kubelet may well choose another interface's address than the one to log in at.
    cx.plan.state(Fact::Node(Node { ordered: false, ..Node::new(name.str(), origin, name.place(), addresses) }));
}

/// Anything else is a name, or stands for one.
fn is_meant_as_address(text: &Text<'_>) -> bool {
    let is_dotted = text.split('.').count() > 3 && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    is_dotted || text.parse::<std::net::Ipv6Addr>().is_ok()
}

pub fn read_environment(variables: Field<'_>, is_of_runtime: bool, cx: &mut Reader<'_>) {
    let entries = variables.entries().into_iter();
    let variables: Vec<_> = entries.filter_map(|(name, value)| Some((name, value.text()?))).collect();
    let user = if is_of_runtime { ProxyUser::Runtime } else { ProxyUser::Machine };
    proxy::read_environment(&variables, user, cx);
}
