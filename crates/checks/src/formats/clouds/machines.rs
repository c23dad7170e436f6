//! Virtual machines. Their names tell whether a network is for a cluster that another tool installs.

use super::prelude::*;
use netvet_base::source::words;

pub static KINDS: &[Kind] =
    &[Kind("aws_instance", read), Kind("azurerm_linux_virtual_machine", read), Kind("google_compute_instance", read)];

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
