//! Command lines, pasted, in a script or in a container, and the program that each one starts.

use crate::formats::addons::submariner;
use crate::formats::clouds::{az, gcloud};
use crate::formats::components::{Flags, api_server, controller_manager, etcd, kube_proxy, kubelet};
use crate::formats::installers::{k3s, kubeadm, microk8s};
use crate::formats::prelude::*;
use netvet_base::source::shell::Script;

/// In a script, unlike in prose, `kubeadm init` with no flag is a command too.
pub fn started<'w, 't>(words: &'w [Text<'t>]) -> Option<(&'static Program, &'w [Text<'t>])> {
    let (first, arguments) = words.split_first()?;
    if first.as_str() == MICROK8S.name && arguments.is_empty() {
        return Some((&MICROK8S, arguments));
    }
    recognise(words).or_else(|| Some((program(first).filter(|program| program.name == "kubeadm")?, arguments)))
}

pub struct Program {
    pub name: &'static str,
    read: fn(&Flags<'_>, &mut Reader<'_>),
}

static PROGRAMS: &[Program] = &[
    Program { name: "kube-apiserver", read: api_server::read_flags },
    Program { name: "kube-controller-manager", read: controller_manager::read_flags },
    Program { name: "kubelet", read: kubelet::read_flags },
    Program { name: "kube-proxy", read: kube_proxy::read_flags },
    Program { name: "az", read: az::read },
    Program { name: "gcloud", read: gcloud::read },
    Program { name: "subctl", read: submariner::read_flags },
    Program { name: "etcd", read: etcd::read_flags },
    Program { name: "kubeadm", read: kubeadm::read_flags },
    Program { name: "k3s", read: |flags, cx| k3s::read_flags(flags, Component::K3s, cx) },
    Program { name: "rke2", read: |flags, cx| k3s::read_flags(flags, Component::Rke2, cx) },
];

/// It has no flags of its own, so no pasted line or container starts it.
static MICROK8S: Program = Program { name: "microk8s", read: |flags, cx| microk8s::state_stock(&flags.place, cx) };

impl Program {
    pub fn run(&self, place: Place, arguments: &[Text<'_>], cx: &mut Reader<'_>) {
        if self.name == "kubeadm" && arguments.iter().any(|word| word.as_str() == "join") {
            return cx.plan.amount(Quantity::JoiningNodes, Some(1), place);
        }
        (self.read)(&Flags::from_words(arguments, place), cx);
    }
}

fn program(path: &str) -> Option<&'static Program> {
    let name = path.rsplit(['/', '=']).next()?;
    PROGRAMS.iter().find(|program| program.name == name)
}

/// A prompt may have spaces in it: `[root@cp1 ~]#`, `(venv) user@cp1:~$`, `user@mac lab %`.
fn behind_prompt<'w, 't>(words: &'w [Text<'t>]) -> &'w [Text<'t>] {
    const PROMPT_WORDS: usize = 3;
    let Some(end) = words.iter().take(PROMPT_WORDS).position(|word| word.ends_with(['$', '#', '%', '❯'])) else {
        return words;
    };
    let (prompt, command) = words.split_at(end + 1);
    if prompt.len() == 1 || prompt.iter().any(|word| word.contains('@')) { command } else { words }
}

/// The program that a command starts, and its arguments. A prompt, `sudo` and the like may come first.
pub fn recognise<'w, 't>(words: &'w [Text<'t>]) -> Option<(&'static Program, &'w [Text<'t>])> {
    let words = behind_prompt(words);
    let is_prefix = |word: &Text<'_>| {
        matches!(word.as_str(), "sudo" | "exec" | "env" | "-E")
            || word.ends_with(['$', '#'])
            || (word.contains('=') && !word.starts_with("ExecStart="))
    };
    let (first, arguments) = words[words.iter().position(|word| !is_prefix(word))?..].split_first()?;
    // `curl … | sh -s - server --cluster-cidr=…` is how k3s is installed.
    let is_installer = first.as_str() == "sh"
        && arguments.iter().any(|word| word.starts_with("--cluster-cidr") || word.starts_with("--service-cidr"));
    let program = program(if is_installer { "k3s" } else { first })?;
    // A name is all that `az` needs.
    let is_flag = |word: &str| word.starts_with("--") || (program.name == "az" && word == "-n");
    let has_settings = arguments.iter().any(|word| is_flag(word) && !matches!(word.as_str(), "--help" | "--version"));
    let is_other_command = match program.name {
        "kubeadm" => {
            arguments.first().is_some_and(|word| !matches!(word.as_str(), "init" | "join"))
                || arguments.iter().any(|word| word.as_str() == "phase")
        }
        "subctl" => arguments.first().is_none_or(|word| word.as_str() != "join"),
        "az" => !az::takes(arguments),
        "gcloud" => !gcloud::takes(arguments),
        _ => false,
    };
    (has_settings && !is_other_command).then_some((program, arguments))
}

/// Reads a container's `command` and `args`.
pub fn read_container(container: Field<'_>, cx: &mut Reader<'_>) {
    let (command, args) = (container.get("command"), container.get("args"));
    let words: Vec<Text<'_>> = command.items().into_iter().chain(args.items()).filter_map(Field::text).collect();
    let image = container.get("image").str();
    let image_name = image.rsplit('/').next().and_then(|name| name.split([':', '@']).next()).unwrap_or("");
    if image_name.contains("dns-node-cache") {
        let listening = Flags::from_words(&words, args.place()).parts("localip");
        let addresses = cx.addresses(listening, Validator::DROPPED);
        return cx.plan.addresses(AddressRole::NodeLocalDns, addresses);
    }
    // The list that holds the flags.
    let place = || if args.is_set() && command.items().len() < 2 { args.place() } else { command.place() };
    match &words[..] {
        [shell, option, script] if shell.ends_with("sh") && option.starts_with('-') && option.ends_with('c') => {
            if image_name.starts_with("kube-") || image_name == "etcd" {
                let script = Script::within(*script);
                for words in script.commands() {
                    if let Some((program, arguments)) = recognise(&words) {
                        program.run(place(), arguments, cx);
                    }
                }
            }
        }
        // Without a command, the image's entry point runs.
        [first, ..] if first.starts_with('-') => {
            if let Some(program) = program(image_name) {
                program.run(place(), &words, cx);
            }
        }
        [first, arguments @ ..] => {
            if let Some(program) = program(first)
                && !arguments.is_empty()
            {
                program.run(place(), arguments, cx);
            }
        }
        [] => {}
    }
    if image_name == "kube-apiserver" || image_name == "kube-controller-manager" {
        cx.plan.version(image, if image_name == "kube-apiserver" { Rank::Flag } else { Rank::Recorded });
    }
}
