//! What scripts and playbooks come to, other than objects and commands: lists of machines, and their environments.

use super::prelude::*;
use netvet_base::finding::Findings;
use netvet_deploy::inventory::Inventory;

/// One of a list of machines. Unless `is_distinct`, it may be another of them under a second name.
pub fn read_machine(name: Field<'_>, addresses: &[Field<'_>], is_distinct: bool, cx: &mut Reader<'_>) {
    let origin = if is_distinct { Origin::Host } else { Origin::Setting };
    for text in addresses.iter().filter_map(|address| address.text()).filter(is_partly_an_address) {
        cx.is_known(text, Validator::UNCHECKED);
    }
    let texts = addresses.iter().filter_map(|address| address.text()).filter(is_meant_as_address);
    let mut addresses = cx.addresses(texts.collect(), Validator::UNCHECKED);
    // A forwarded port, which says nothing of the machine behind it.
    addresses.retain(|address| !address.value.is_loopback() && !address.value.is_unspecified());
    // The kubelet may well choose another interface's address than the one to log in at.
    cx.plan.state(Fact::Node(Node { ordered: false, ..Node::new(name.str(), origin, name.place(), addresses) }));
}

/// As `10.0.0.#{n}` is, whose end a loop counts up.
fn is_partly_an_address(text: &Text<'_>) -> bool {
    text.is_unknown() && text.split('.').take_while(|part| part.parse::<u8>().is_ok()).count() > 1
}

/// Ansible takes any name for a variable, so a slip in that of a host's address leaves the host without one.
pub fn check_address_keys(inventory: &Inventory<'_>, findings: &mut Findings) {
    let is_slip =
        |name: &str| name != "ansible_host" && name.to_ascii_lowercase().replace(['-', '_'], "") == "ansiblehost";
    for layer in inventory.layers.iter().filter(|layer| !layer.key("ansible_host").is_present()) {
        for (name, value) in layer.entries().into_iter().filter(|(name, _)| is_slip(name)) {
            if let Some((key, address)) = value.key_text().zip(value.text().filter(is_meant_as_address)) {
                let message = format!("Ansible does not read `{name}`, so the address {} is lost", address.as_str());
                findings.add(&LOST_KEY, &key.place(), message).help("Did you mean `ansible_host`?");
            }
        }
    }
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
