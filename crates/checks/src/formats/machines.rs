//! What scripts and playbooks come to, other than objects and commands: lists of machines, and their environments.

use super::outline;
use super::prelude::*;
use netvet_deploy::machine::API_VERSION;

pub static FORMATS: &[Format] = &[
    Format { recognises: |doc| is(doc, "Machines"), read: read_machines },
    Format { recognises: |doc| is(doc, "Environment"), read: read_environment },
    Format {
        recognises: |doc| is(doc, "BrokenText") && outline::reader_of(doc.get("text").str(), "").is_some(),
        read: |doc, cx| cx.embedded(doc.get("text"), &mut |_, _| {}),
    },
];

fn is(doc: &Doc<'_>, kind: &str) -> bool {
    doc.kind == kind && doc.get("apiVersion").str() == API_VERSION
}

fn read_machines(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let origin = if doc.get("distinct").is_on() { Origin::Host } else { Origin::Setting };
    for machine in doc.get("machines").items() {
        let texts = machine.get("addresses").items().into_iter().filter_map(Field::text).filter(is_meant_as_address);
        let mut addresses = cx.addresses(texts.collect(), Validator::UNCHECKED);
        // A forwarded port, which says nothing of the machine behind it.
        addresses.retain(|address| !address.value.is_loopback() && !address.value.is_unspecified());
        let name = machine.get("name");
        // The kubelet may well choose another interface's address than the one to log in at.
        cx.plan.state(Fact::Node(Node { ordered: false, ..Node::new(name.str(), origin, name.place(), addresses) }));
    }
}

/// Anything else is a name, or stands for one.
fn is_meant_as_address(text: &Text<'_>) -> bool {
    let is_dotted = text.split('.').count() > 3 && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    is_dotted || text.parse::<std::net::Ipv6Addr>().is_ok()
}

fn read_environment(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let entries = doc.get("variables").entries().into_iter();
    let variables: Vec<_> = entries.filter_map(|(name, value)| Some((name, value.text()?))).collect();
    let user = if doc.get("user").str() == "runtime" { ProxyUser::Runtime } else { ProxyUser::Machine };
    proxy::read_environment(&variables, user, cx);
}
