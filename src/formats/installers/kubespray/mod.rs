//! Kubespray. An inventory is a set of files: its hosts, and the `group_vars` and `host_vars` beside them.

mod endpoints;
mod hosts;
mod inventory;
mod patterns;
mod ranges;
mod scope;

use crate::compact::CollectVec;
use crate::formats::prelude::*;
use crate::formats::{Reading, update};
use crate::source::yaml::{self, Parser};
use crate::source::{File, Object, Tree, folder_of, ini, paste, scan};
use inventory::{Inventory, NODE_GROUPS};
use std::rc::Rc;

const OWNER: Component = Component::Kubespray;

/// Variables that mark a file of variables as Kubespray's.
const OWN_VARIABLES: &str = "kube_pods_subnet kube_service_addresses kube_pods_subnet_ipv6 kube_service_addresses_ipv6 \
    kube_network_plugin kube_network_node_prefix kube_apiserver_endpoint kube_apiserver_bind_address etcd_peer_url etcd_client_url \
    loadbalancer_apiserver supplementary_addresses_in_ssl_keys ipv6_stack";

/// Those that are worth catching a slip in, and Kubespray's own that resemble them.
const RANGE_VARIABLES: &[Section] = &[Section::open(
    "",
    &[
        "kube_pods_subnet",
        "kube_pods_subnet_ipv6",
        "kube_service_addresses",
        "kube_service_addresses_ipv6",
        "calico_pool_cidr",
        "calico_pool_cidr_ipv6",
        "kube_pods_subnets",
        "kube_service_subnets",
    ],
)];

/// A file of an inventory.
struct Part<'t> {
    file: usize,
    /// The inventory's folder.
    folder: &'t str,
    role: PartRole<'t>,
    trees: Vec<Tree<'t>>,
    old: Vec<Tree<'t>>,
}

#[derive(Clone, Copy, PartialEq)]
enum PartRole<'t> {
    Hosts,
    GroupVars(&'t str),
    HostVars(&'t str),
    /// Variables with no inventory in sight.
    Loose,
}

/// Reads every inventory, and says for each file whether it was taken for part of one.
pub fn read_all(files: &[File], paths: &[String], reading: &mut Reading) -> Vec<bool> {
    let mut taken = vec![false; files.len()];
    let mut parts = Vec::new();
    for (index, (file, path)) in files.iter().zip(paths).enumerate() {
        let Some((folder, role)) = role_of(path, &file.text) else { continue };
        let (trees, error) = parse(&file.text, file.literal);
        let is_ours = error.is_some() || trees.first().is_some_and(|tree| has_role(tree.root(), role));
        taken[index] = is_ours;
        match error {
            // Other people's Ansible roles have `group_vars` too.
            Some(error)
                if file.required
                    || (!error.is_templated && (role == PartRole::Hosts || has_own_variable(&file.text))) =>
            {
                reading.unreadable(&error, file, Object { file: index, ..Object::default() }, None);
                trees.iter().for_each(|tree| tree.set_partial(true));
            }
            _ => {}
        }
        if is_ours {
            let old = file.old.as_deref().map_or(Vec::new(), |old| parse(old, file.literal).0);
            parts.push(Part { file: index, folder, role, trees, old });
        }
    }

    for (position, part) in parts.iter().enumerate().filter(|(_, part)| !part.trees.is_empty()) {
        let beside = || parts.iter().filter(|other| other.folder == part.folder);
        let is_variables = |other: &&Part<'_>| matches!(other.role, PartRole::GroupVars(_) | PartRole::HostVars(_));
        let is_marked = |other: &Part<'_>| is_variables(&other) && has_own_variable(&files[other.file].text);
        let members: Vec<&Part<'_>> = match part.role {
            PartRole::Hosts => [part].into_iter().chain(beside().filter(is_variables)).collect_vec(),
            PartRole::Loose => vec![part],
            // With no hosts, the first file that is plainly Kubespray's stands for the folder.
            _ if !is_marked(part) || beside().any(|other| other.role == PartRole::Hosts) => continue,
            _ if parts[..position].iter().any(|other| other.folder == part.folder && is_marked(other)) => continue,
            _ => beside().filter(is_variables).collect_vec(),
        };
        read_inventory(&members, part, files, reading);
    }
    taken
}

fn read_inventory(parts: &[&Part<'_>], main: &Part<'_>, files: &[File], reading: &mut Reading) {
    for part in parts {
        for (document, tree) in part.trees.iter().enumerate() {
            tree.set_object(Rc::new(Object {
                file: part.file,
                document,
                statement: Some(reading.statements.len()),
                ..Object::default()
            }));
        }
    }
    let read = |is_old: bool, cx: &mut Reader<'_>| {
        let mut roots: Vec<(PartRole<'_>, Field<'_>)> = Vec::new();
        for part in parts {
            let trees = if is_old && !part.old.is_empty() { &part.old } else { &part.trees };
            // Documents pasted after the hosts are their variables.
            let role = |index| if index > 0 && part.role == PartRole::Hosts { PartRole::Loose } else { part.role };
            roots.extend(trees.iter().enumerate().map(|(index, tree)| (role(index), tree.root())));
        }
        // What a file that does not parse would have set is unknown.
        let is_partial = parts.iter().any(|part| part.trees.is_empty() && has_own_variable(&files[part.file].text));
        match Inventory::new(&roots, main.trees[0].root(), is_partial) {
            Ok(inventory) => state(&inventory, main.folder, cx),
            Err(limit) => cx.exceed(limit),
        }
    };
    reading.state(main.file, &files[main.file].text, None, &mut |cx| {
        read(false, cx);
        if parts.iter().any(|part| !part.old.is_empty()) {
            update::compare(cx, &mut |cx| read(true, cx));
        }
    });
    reading.checked += parts.len() - 1;
}

fn state(inventory: &Inventory<'_>, folder: &str, cx: &mut Reader<'_>) {
    cx.declare(Standing::Declares, folder.trim_end_matches('/').rsplit('/').next().unwrap_or(""));
    inventory.layers.iter().for_each(|&layer| _ = keys::check(layer, RANGE_VARIABLES, Validator::DROPPED, cx));
    // Kubespray asserts once, with the variables of its first node.
    let scope = inventory.scope(inventory.hosts.iter().find(|host| inventory.is_node(host)));
    let families = ranges::read(&scope, cx);
    hosts::read(inventory, &scope, &families, cx);
    endpoints::read(inventory, &scope, cx);
}

fn parse(text: &str, literal: bool) -> (Vec<Tree<'_>>, Option<yaml::SyntaxError>) {
    let Some(region) = paste::regions(text).into_iter().find(|region| !region.is_surrounding) else {
        return (Vec::new(), None);
    };
    if text[region.span.clone()].lines().any(|line| group_named(line).is_some_and(|bracket| bracket)) {
        return ini::parse(text, region.span).map_or_else(|error| (Vec::new(), Some(error)), |tree| (vec![tree], None));
    }
    yaml::read_all(Parser::new(text, region.span, literal))
}

/// Whether the line opens one of Kubespray's groups, and if so whether as an INI section.
fn group_named(line: &str) -> Option<bool> {
    let line = line.trim_start_matches([' ', '\u{feff}']);
    let (name, rest) = line.strip_prefix(['[', '"']).unwrap_or(line).split_once([':', ']', '"'])?;
    NODE_GROUPS.contains(&name).then(|| line.starts_with('[') && !rest.starts_with(','))
}

fn has_own_variable(text: &str) -> bool {
    let names = text
        .lines()
        .filter_map(|line| Some(line.trim_start_matches([' ', '"', '{', '\u{feff}']).split_once([':', '"'])?.0));
    names.into_iter().any(|name| name.contains('_') && OWN_VARIABLES.split(' ').any(|own| own == name))
}

/// A guess from the path and a glance at the text, which spares other files a second parse.
fn role_of<'t>(path: &'t str, text: &str) -> Option<(&'t str, PartRole<'t>)> {
    for (marker, role) in [("group_vars/", PartRole::GroupVars as fn(_) -> _), ("host_vars/", PartRole::HostVars)] {
        if let Some((folder, rest)) = scan::contains(path, marker)
            .then(|| path.rsplit_once(marker))
            .flatten()
            .filter(|(folder, _)| folder.is_empty() || folder.ends_with('/'))
        {
            let file = [".yml", ".yaml", ".json"].iter().find_map(|&extension| rest.strip_suffix(extension));
            let is_read = file.is_some() || !rest[folder_of(rest).len()..].contains('.') || marker == "host_vars/";
            return is_read
                .then(|| (folder, role(rest.split_once('/').map_or(file.unwrap_or(rest), |(name, _)| name))));
        }
    }
    let start = &text[..(0..=text.len().min(4096)).rfind(|&end| text.is_char_boundary(end))?];
    if scan::contains(start, "apiVersion")
        || !text.contains('_') && !text.contains("[kube-") && !text.contains("kube-node")
    {
        return None;
    }
    let has_groups = text.lines().any(|line| group_named(line).is_some())
        || (start.starts_with('{') && text.contains("\"kube_node\":"));
    let role = if has_groups { PartRole::Hosts } else { has_own_variable(text).then_some(PartRole::Loose)? };
    Some((folder_of(path), role))
}

fn has_role(root: Field<'_>, role: PartRole<'_>) -> bool {
    match role {
        PartRole::Hosts => root
            .entries()
            .iter()
            .any(|(_, group)| group.get("hosts").is_present() || group.get("children").is_present()),
        PartRole::Loose => OWN_VARIABLES.split(' ').any(|name| root.key(name).is_present()),
        _ => true,
    }
}
