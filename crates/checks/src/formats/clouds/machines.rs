//! Virtual machines. Their names tell whether a network is for a cluster that another tool installs.

use super::prelude::*;
use netvet_base::net::grammar;
use netvet_base::source::words;

pub static KINDS: &[Kind] = &[
    Kind("aws_instance", read),
    Kind("azurerm_linux_virtual_machine", read),
    Kind("google_compute_instance", read),
    Kind("proxmox_virtual_environment_vm", read_proxmox),
    Kind("proxmox_vm_qemu", read_proxmox),
];

const NODE_WORDS: [&str; 9] =
    ["control", "controlplane", "cp", "kube", "kubeadm", "kubernetes", "master", "rke", "talos"];
/// A digit would part these into two words.
const NUMERONYMS: [&str; 3] = ["k0s", "k3s", "k8s"];

pub fn read(machine: &Resource<'_>, cx: &mut Reader<'_>) {
    let name = format!("{} {}", machine.address, machine.get("name").str());
    let is_of_node = |word: &String| NODE_WORDS.iter().any(|sign| [word, word.trim_end_matches('s')].contains(sign));
    cx.statement.is_called_a_node =
        NUMERONYMS.iter().any(|sign| name.contains(sign)) || words(&name).iter().any(is_of_node);
}

/// The first interface's address, which one provider takes in a block and the other as `ip=ADDRESS,gw=GATEWAY`.
fn read_proxmox(machine: &Resource<'_>, cx: &mut Reader<'_>) {
    read(machine, cx);
    let mut settings = machine.text("ipconfig0").into_iter().flat_map(|text| text.parts(b','));
    let in_line = settings.find_map(|setting| Some(setting.part(setting.as_str().strip_prefix("ip=")?)));
    let text = machine.text("initialization.ip_config.ipv4.address").or(in_line);
    let Some(text) = text.filter(|_| !machine.is_uncertain) else { return };
    // `dhcp` is no address, and the prefix length may be unknown where the address is not.
    let written = text.parts(b'/').into_iter().next().filter(|address| !address.is_unknown());
    let Some((value, written)) = written.and_then(|address| Some((grammar::lenient(&address)?, address))) else {
        return;
    };
    let at = Located { value, place: written.place() };
    if cx.statement.is_called_a_node {
        let name = machine.text("name").filter(|name| !name.is_unknown()).map_or(machine.address, Text::as_str);
        cx.plan.state(Fact::Node(Node { ordered: false, ..Node::new(name, Origin::Host, machine.place(), vec![at]) }));
    } else {
        put_on_bridge(machine, at, cx);
    }
}

/// Whatever the machines are for, no two on one bridge and VLAN may share an address.
fn put_on_bridge(machine: &Resource<'_>, address: Located, cx: &mut Reader<'_>) {
    let keys = ["network.bridge", "network.tag", "network_device.bridge", "network_device.vlan_id"];
    let segment = keys.map(|key| machine.text(key));
    let is_named = segment.iter().flatten().all(|text| !text.is_unknown() || text.reference().is_some());
    if is_named && !machine.get("template").is_on() && !machine.get("started").is_off() {
        let network = machine.name_for(&segment.map(|text| text.map_or("", Text::as_str)).join(" "));
        let (owner, label) = (machine.name(), machine.address.into());
        cx.cloud(CloudFact::Interface(Interface { cloud: &providers::ANY, network, owner, label, address }));
    }
}
