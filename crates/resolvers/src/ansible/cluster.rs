//! The cluster that an inventory's playbooks and variables make, and its nodes.

use super::play::Run;
use super::variables::{Host, Layers};
use crate::machine::{self, Listed, Machine, Outcome, Setup};
use netvet_base::finding::{Findings, Severity};
use netvet_base::limits;
use netvet_deploy::inventory::groups::{self, Duty};
use netvet_deploy::rules::{INVALID_VALUE, UNCHECKED_VALUE};
use netvet_deploy::{Item, Repository};
use std::collections::BTreeSet;
use std::rc::Rc;

/// Groups that only Kubespray's inventories are sure to have.
pub const KUBESPRAY_GROUPS: &[&str] = &["kube_control_plane", "kube-master", "kube_node", "kube-node"];
pub const KUBESPRAY_VARIABLES: &[&str] = &["kube_pods_subnet", "kube_service_addresses", "kube_network_plugin"];

/// Groups and ranges that Kubespray does not know, in an inventory that has none of its variables.
const OF_OTHER_PLAYBOOKS: &[&str] =
    &["kube_master", "CLUSTER_CIDR", "SERVICE_CIDR", "POD_CIDR", "cluster_cidr", "pod_cidr", "pod_network_cidr"];

/// What the run comes to, and whether the inventory is thereby known not to be Kubespray's.
pub fn conclude<'t>(mut run: Run<'_, 't>, findings: &mut Findings) -> (Outcome<'t>, bool) {
    let listed = (0..run.variables.inventory.hosts.len()).map(Host::Listed);
    let hosts = if listed.len() == 0 { vec![Host::Unlisted(Vec::new())] } else { listed.collect() };
    for host in hosts {
        let inventory = &run.variables.inventory;
        let is_node = !matches!(host, Host::Listed(index) if !inventory.is_called_a_node(&inventory.hosts[index]));
        if is_node && !run.recognised.contains_key(&host) && run.has_room_for_host(run.recognised.len()) {
            run.variables.layers = Layers::default();
            let count = run.recognised.len();
            run.on(host, |run| run.recognise(None));
            run.shell.spend((run.recognised.len() - count) * limits::STEPS_A_PLAYED_HOST);
        }
    }
    // Older releases of the role may take a string, and a play seldom says which it has.
    for (name, value) in run.recognised.values().flat_map(|recognised| &recognised.not_lists) {
        let message = format!("`{name}` takes a list, so the role writes {} letter by letter", value.str());
        findings.add(&INVALID_VALUE, &value.place(), message).severity(Severity::Warning);
    }
    add_recognised(&mut run);

    let is_installed = run.machines.values().any(|machine| machine.is_node) || run.shell.outcome.starts_control_plane();
    let inventory = &run.variables.inventory;
    if is_installed && run.has_further_hosts {
        let message = "some hosts were not checked: following them all takes more than 500,000 steps".into();
        findings.add(&UNCHECKED_VALUE, &inventory.root.place(), message).severity(Severity::Warning);
    }
    let has_duty = |duty| inventory.hosts.iter().any(|host| inventory.duty_of(host) == Some(duty));
    let has_both_duties = has_duty(Duty::Server) && has_duty(Duty::Agent);
    let is_named =
        inventory.hosts.iter().any(|host| inventory.groups_of(host).into_iter().any(groups::names_kubernetes));
    let has_groups_of_kubespray = inventory.mentions(KUBESPRAY_GROUPS)
        || (inventory.mentions(&["k8s_cluster", "k8s-cluster"]) && !has_duty(Duty::Server));
    let may_be_kubespray = has_groups_of_kubespray && !inventory.mentions(OF_OTHER_PLAYBOOKS);
    let is_ours = is_installed || (!may_be_kubespray && (is_named || has_both_duties));
    if is_ours && let Some(item) = nodes(&mut run, is_installed || is_named) {
        run.shell.outcome.add(item);
    }
    for machine in run.machines.values() {
        run.shell.outcome.add_machine(machine);
        run.shell.state.machine.has_lost_setups |= machine.has_lost_setups;
    }
    (run.shell.into_outcome(findings), is_ours)
}

/// A role that is in the repository speaks for itself, so its variables count only where its tasks say too little.
fn add_recognised(run: &mut Run<'_, '_>) {
    let repository = run.shell.repository;
    let is_told = |machine: &Machine<'_>| machine.is_node && machine.setups.is_empty();
    let has_other_installer = run.machines.values().any(is_told);
    let starts_control_plane = run.shell.outcome.starts_control_plane();
    let used = run.shell.outcome.used.clone();
    let is_in_a_template = |variable: &str| {
        used.iter().any(|&file| {
            netvet_base::paths::templates_folder(repository.path(file)).is_some()
                && repository.file(file).text.contains(variable)
        })
    };
    for (host, recognised) in std::mem::take(&mut run.recognised).into_iter().filter(|_| !has_other_installer) {
        let Some(machine) = run.machines.get_mut(&host) else { continue };
        machine.is_node = true;
        if let Some(setup) = recognised.setup {
            choose_setup(machine, setup, repository);
        }
        for (_, item) in recognised.items.into_iter().filter(|(variable, _)| !is_in_a_template(variable)) {
            run.shell.outcome.add(item);
        }
        if !starts_control_plane {
            recognised.control_plane.into_iter().for_each(|item| run.shell.outcome.add(item));
        }
    }
}

fn choose_setup<'t>(machine: &mut Machine<'t>, of_variables: Setup<'t>, repository: &Repository<'t>) {
    if machine.setups.iter().any(|setup| setup.is_telling(repository)) {
        machine.change_setups(|setup| setup.cluster.clone_from(&of_variables.cluster));
    } else {
        machine.setups = Rc::new(vec![of_variables]);
    }
}

fn nodes<'t>(run: &mut Run<'_, 't>, are_surely_nodes: bool) -> Option<Item<'t>> {
    let (mut listed, mut logins, mut are_distinct) = (Vec::new(), BTreeSet::new(), are_surely_nodes);
    run.variables.layers = Layers::default();
    for index in 0..run.variables.inventory.hosts.len() {
        let (inventory, host) = (&run.variables.inventory, Host::Listed(index));
        if !run.machines.get(&host).is_some_and(|machine| machine.is_node)
            && !inventory.is_called_a_node(&inventory.hosts[index])
        {
            continue;
        }
        let name = inventory.hosts[index].name();
        run.variables.host = host;
        let [old, new, port] =
            ["ansible_ssh_host", "ansible_host", "ansible_port"].map(|name| run.jinja(|jinja| jinja.variable(name)));
        let address = old.or(new).unwrap_or_default();
        // Machines behind one forwarding address differ in their ports.
        let (text, port) = (address.str().to_string(), port.unwrap_or_default().str().to_string());
        let is_shared = logins
            .range((text.clone(), String::new())..)
            .next()
            .is_some_and(|(other, other_port)| *other == text && *other_port != port);
        are_distinct &= !is_shared;
        logins.insert((text, port));
        listed.push(Listed { name, addresses: vec![address] });
    }
    machine::machines(listed, are_distinct)
}
