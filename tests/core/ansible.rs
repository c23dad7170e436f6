//! Ansible beyond Kubespray: inventories, precedence, playbooks, templates and the published roles.

use crate::support::*;
use serde_json::json;

const HOSTS: &str = "[masters]\nm1 ansible_host=192.168.7.11\n[workers]\nw1 ansible_host=192.168.7.21\n[nas]\nn1 ansible_host=10.50.0.9\n";
const SITE: &str = "- hosts: masters:workers\n  roles: [k3s]\n";
const TASKS: &str = "- template: {src: config.j2, dest: /etc/rancher/k3s/config.yaml}\n";
const CONFIG: &str = "{% if 'masters' in group_names %}\ncluster-cidr: {{ pods }}\n{% else %}\nserver: https://{{ hostvars[groups.masters[0]].ansible_host }}:6443\n{% endif %}\n";
const OVERLAP: &str = "error range-overlap: 10.43.0.0/16";

/// A playbook with one role of its own, and these files in place of or beside its own.
fn project(files: &[(&str, &str)]) -> Vetted {
    let stock = [
        ("inventory/lab", HOSTS),
        ("site.yml", SITE),
        ("roles/k3s/tasks/main.yml", TASKS),
        ("roles/k3s/templates/config.j2", CONFIG),
    ];
    let kept = stock.into_iter().filter(|(name, _)| files.iter().all(|(other, _)| other != name));
    vet_files(&kept.chain(files.iter().copied()).collect::<Vec<_>>())
}

fn file_at_fault(vetted: &Vetted) -> &str {
    text(&vetted.findings().iter().find(|finding| finding["severity"] == "error").unwrap()["file"])
}

fn with_variables(variables: &str) -> Vetted {
    vet_files(&[("hosts.ini", HOSTS), ("group_vars/all.yml", variables)])
}

#[test]
fn each_layer_beats_those_below_it() {
    let play = |key: &str| format!("- hosts: masters\n  {key}\n  roles: [k3s]\n");
    let layers = [
        ("roles/k3s/defaults/main.yml", "pods: RANGE\n".to_string()),
        ("inventory/lab", format!("{HOSTS}[masters:vars]\npods=RANGE\n")),
        ("inventory/group_vars/all.yml", "pods: RANGE\n".into()),
        ("group_vars/all.yml", "pods: RANGE\n".into()),
        ("inventory/group_vars/masters/net.yml", "pods: RANGE\n".into()),
        ("group_vars/masters.yml", "pods: RANGE\n".into()),
        ("inventory/host_vars/m1.yml", "pods: RANGE\n".into()),
        ("site.yml", play("vars: {pods: RANGE}")),
        ("roles/k3s/vars/main.yml", "pods: RANGE\n".into()),
        ("roles/k3s/tasks/main.yml", format!("- set_fact: pods=RANGE\n{TASKS}")),
    ];
    for top in 0..layers.len() {
        let range = |index| if index == top { "10.43.0.0/16" } else { "10.43.0.0/17" };
        let texts: Vec<String> = (0..=top).map(|index| layers[index].1.replace("RANGE", range(index))).collect();
        let vetted =
            project(&layers.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str())).collect::<Vec<_>>());
        assert_eq!(file_at_fault(vetted.assert_alarms(&[OVERLAP])), layers[top].0);
    }
}

#[test]
fn only_the_clusters_hosts_are_nodes() {
    let with = |pods: &str| project(&[("group_vars/all.yml", &format!("pods: {pods}\n"))]);
    with("192.168.0.0/16").assert_alarms(&["error address-in-range: 192.168.7.11"]);
    with("10.50.0.0/16").assert_quiet_until("[nas]", "[workers]", "error address-in-range: 10.50.0.9");
}

#[test]
fn an_inventory_gives_its_nodes_with_no_installer_in_sight() {
    let with = |hosts: &str| {
        vet_files(&[("machines.txt", hosts), ("kubeadm.yaml", &kubeadm("10.244.0.0/16", "10.96.0.0/12"))])
    };
    with("[k8s]\n192.168.7.[11:13]\n[web]\n10.244.0.9\n").assert_quiet();
    assert!(with("[k8s]\n10.244.7.11\n").alarms()[0].ends_with("address-in-range: 10.244.7.11"));
    with("[k8s]\na ansible_host=192.0.2.1\nb ansible_host=192.0.2.1\n")
        .assert_alarms(&["error duplicate-node-address: 192.0.2.1"]);
    with("[k3s_test]\na ansible_host=192.0.2.1\n[k3s_control]\nb ansible_host=192.0.2.1\n").assert_quiet();
    with("[k8s]\na ansible_host=192.0.2.1 ansible_port=2201\nb ansible_host=192.0.2.1 ansible_port=2202\n")
        .assert_quiet();
}

#[test]
fn a_template_of_an_inventory_is_no_cluster() {
    for name in ["hosts.ini.j2", "hosts.ini"] {
        let template = json!({ "name": name, "input": "[kube_control_plane]\n${name} ip=${ip}\n", "required": false });
        assert_eq!(run("describe", json!({ "files": [template] }))["clusters"], json!([]));
    }
}

#[test]
fn jinja_keeps_the_place_of_what_it_passes_on() {
    let variables = "net: {pods: 10.43.0.0/16}\nall: [10.43.0.0/16]\nconfig: {cluster-cidr: '{{ net.pods }}'}\nboth: 10.43.0.0/16,fd00::/56\non: 'yes'\n";
    for template in [
        "cluster-cidr: \"{{ missing | default(net['pods']) }}\"",
        "cluster-cidr: {{ all | join(',') }}",
        "cluster-cidr: {{ all }}",
        "{{ config | combine({'disable': ['traefik']}) | to_nice_yaml }}",
        "{% for key, value in config.items() %}\n{{ key }}: {{ value }}\n{% endfor %}",
        "{% set first = both.split(',') | first -%}\n  cluster-cidr: {{ first if on | bool and other is not defined else 'x' }}",
        "{# note #}\n{% if all | length > 1 %}\nx: 1\n{% elif not missing | d(false) %}\ncluster-cidr: {{ '' ~ all[-1] }}\n{% endif %}",
    ] {
        let vetted = project(&[("group_vars/all.yml", variables), ("roles/k3s/templates/config.j2", template)]);
        assert_eq!(vetted.alarms(), [OVERLAP], "{template}");
        assert_eq!(file_at_fault(&vetted), "group_vars/all.yml");
    }
}

#[test]
fn what_cannot_be_worked_out_is_unknown() {
    let variables = "pods: 10.43.0.0/16\nself: '{{ self }}'\nsecret: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3031\n";
    for template in [
        "cluster-cidr: {{ ansible_eth0.network | default(pods) }}",
        "cluster-cidr: {{ pods | regex_replace('43', '44') }}",
        "cluster-cidr: {{ self }}\ntoken: {{ secret }}",
        "cluster-cidr: {{ pods }}\n{% if ansible_distribution == 'Debian' %}\nservice-cidr: 10.44.0.0/16\n{% endif %}\n",
        "{% set own = [pods] %}{% set _ = own.pop() %}\ncluster-cidr: {{ own | join(',') }}",
    ] {
        let vetted = project(&[("group_vars/all.yml", variables), ("roles/k3s/templates/config.j2", template)]);
        vetted.assert_quiet_for_lack_of(if template.contains("service-cidr") { "service-range" } else { "pod-range" });
    }
}

#[test]
fn tasks_run_commands_install_charts_and_apply_objects() {
    let variables = ("group_vars/all.yml", "pods: 10.96.0.0/16\npool: 192.168.7.20-192.168.7.30\nwanted: true\n");
    let pool = ("templates/pool.j2", &*metallb("lan", "'{{ pool }}'"));
    let values = "{ipam: {operator: {clusterPoolIPv4PodCIDRList: ['{{ pods }}']}}}";
    for (task, alarm) in [
        (
            "ansible.builtin.command: kubeadm init --pod-network-cidr={{ pods }} creates=/x".into(),
            "error range-overlap: 10.96.0.0/16",
        ),
        (
            format!(
                "block: [{{shell: kubeadm init}}, {{kubernetes.core.helm: {{chart_ref: cilium/cilium, values: {values}}}}}]"
            ),
            "error range-overlap: 10.96.0.0/16",
        ),
        (
            "k8s: {template: '{{ item }}'}\n    loop: [pool.j2]".into(),
            "error load-balancer-overlap: 192.168.7.20-192.168.7.30",
        ),
        (
            "k8s: {definition: \"{{ lookup('template', 'pool.j2') }}\"}".into(),
            "error load-balancer-overlap: 192.168.7.20-192.168.7.30",
        ),
    ] {
        let with = |condition: &str| {
            let site = format!("- hosts: masters[0]\n  tasks:\n  - {task}\n    when: {condition}\n");
            project(&[("site.yml", &site), variables, pool])
        };
        assert_eq!(with("wanted").alarms(), [alarm], "{task}");
        assert_eq!(with("not wanted").report["valid"], true, "{task}");
    }
}

#[test]
fn published_roles_are_known_by_their_variables() {
    for variables in [
        "k3s_server:\n  cluster-cidr: RANGE\n",
        "k3s_version: v1\nextra_server_args: >-\n  --disable traefik\n  --cluster-cidr={{ pods }}\npods: RANGE\n",
        "k3s_version: v1\nserver_config_yaml: |\n  cluster-cidr: RANGE\n",
        "rke2_cluster_cidr:\n  - RANGE\n",
        "rke2_server_options:\n  - 'cluster-cidr: RANGE'\n",
        "cluster_rke2_config:\n  cluster-cidr: RANGE\n",
        "kubernetes_pod_network: {cni: calico, cidr: RANGE}\n",
    ] {
        let with = |range| with_variables(&variables.replace("RANGE", range)).alarms();
        assert_eq!(with("192.168.0.0/16"), ["error address-in-range: 192.168.7.11"], "{variables}");
        assert_eq!(with("10.60.0.0/16"), [""; 0], "{variables}");
    }
}

#[test]
fn the_roles_virtual_ips_and_pools_are_checked() {
    let k3s = "k3s_version: v1\nkube_vip_tag_version: v1\napiserver_endpoint: VIP\nmetal_lb_ip_range: POOL\n";
    let rke2 = "rke2_ha_mode: true\nrke2_ha_mode_kubevip: true\nrke2_api_ip: VIP\nrke2_loadbalancer_ip_range: {range-global: POOL}\n";
    for variables in [k3s, rke2] {
        let with = |vip, pool| with_variables(&variables.replace("VIP", vip).replace("POOL", pool));
        with("192.168.7.10", "192.168.7.80-192.168.7.90").assert_quiet_until(
            "192.168.7.10",
            "192.168.7.11",
            "error virtual-ip: 192.168.7.11",
        );
        with("192.168.7.10", "192.168.7.20-192.168.7.90")
            .assert_alarms(&["error load-balancer-overlap: 192.168.7.20-192.168.7.90"]);
    }
}

#[test]
fn servers_of_one_inventory_are_one_cluster_and_two_inventories_two() {
    let hosts = |network: u8| format!("[master]\n10.{network}.0.[1:3]\n[node]\n10.{network}.0.9\n");
    let files = [
        ("inventories/prod.ini", hosts(1)),
        ("inventories/test.ini", hosts(2)),
        ("inventories/group_vars/all.yml", "k3s_server: {disable: [a]}\n".into()),
    ];
    let files: Vec<_> = files.iter().map(|(name, input)| json!({ "name": name, "input": input })).collect();
    assert_eq!(list(&run("describe", json!({ "files": files }))["clusters"]).len(), 2);
}

#[test]
fn roles_that_include_themselves_or_each_other_without_end_get_a_quick_answer() {
    let again = format!("- include_role: {{name: k3s}}\n- import_tasks: main.yml\n{TASKS}");
    project(&[("roles/k3s/tasks/main.yml", &again), ("group_vars/all.yml", "pods: 10.43.0.0/16\n")])
        .assert_alarms(&[OVERLAP]);
    let doubling: String =
        (0..40).map(|level| format!("v{level}: '{{{{ v{0} }}}}{{{{ v{0} }}}}'\n", level + 1)).collect();
    project(&[("group_vars/all.yml", &format!("{doubling}v40: a\npods: '{{{{ v0 }}}}'\n"))])
        .assert_alarms(&["warning unchecked-value: "]);
}

#[test]
fn a_list_in_an_ini_file_is_a_list() {
    vet_files(&[("hosts.ini", &format!("{HOSTS}[all:vars]\nrke2_cluster_cidr=['10.42.0.0/16']\n"))])
        .assert_quiet_until("10.42.", "10.43.", OVERLAP);
}

#[test]
fn vagrants_extra_variables_beat_all_others() {
    let vagrantfile = "PODS = \"10.43.0.0/16\"\nansible.extra_vars = {\n  pods: PODS,\n}\n";
    let vetted = project(&[("Vagrantfile", vagrantfile), ("roles/k3s/vars/main.yml", "pods: 10.1.0.0/16\n")]);
    assert_eq!(file_at_fault(vetted.assert_alarms(&[OVERLAP])), "Vagrantfile");
}

#[test]
fn items_that_cannot_be_known_leave_the_defaults_known() {
    let config = "cluster-cidr: 10.43.0.0/16\ntls-san:\n{% for name in ansible_all_ipv4_addresses %}\n  - {{ name }}\n{% endfor %}\n";
    project(&[("roles/k3s/templates/config.j2", config)]).assert_alarms(&[OVERLAP]);
}

#[test]
fn a_template_is_found_beside_the_playbooks_folder() {
    let play = "- hosts: masters\n  vars: {pods: 10.43.0.0/16}\n  tasks:\n    - template:\n        \
        src: '{{ playbook_dir | dirname }}/templates/config.j2'\n        dest: /etc/rancher/k3s/config.yaml\n";
    for top in ["", "ansible/"] {
        let [hosts, site, config] = ["hosts", "plays/site.yml", "templates/config.j2"].map(|name| [top, name].concat());
        vet_files(&[(&hosts, HOSTS), (&site, play), (&config, CONFIG)]).assert_alarms(&[OVERLAP]);
    }
}

#[test]
fn a_file_of_another_language_does_not_take_the_variables() {
    let variables = "kube_pods_subnet: 10.233.0.0/16\nkube_service_addresses: 10.233.0.0/18\n";
    let other = "hosts = {\n  a: [\n}\n";
    let files = [("lab/cluster.tfvars", other), ("lab/group_vars/k8s_cluster/net.yml", variables)];
    let alarms = vet_with(
        json!({ "files": files.map(|(name, input)| json!({ "name": name, "input": input, "required": false })) }),
    )
    .alarms();
    assert!(alarms.iter().any(|alarm| alarm.starts_with("error range-overlap")), "{alarms:?}");
}

#[test]
fn a_playbook_is_followed_however_far_off_the_cluster_is_named() {
    let install = "curl -sfL https://get.k3s.io | sh -s - --cluster-cidr 10.43.0.0/16";
    let (tasks, variable) = (format!("- shell: {install}\n"), format!("install: {install}\n"));
    let runs_variable = "tasks: [{shell: '{{ install }}'}]";
    let (inner, outer) = (("roles/b/tasks/main.yml", &*tasks), "roles/a/meta/main.yml");
    let ways: [(&str, &[(&str, &str)]); 7] = [
        ("roles: [a]", &[(outer, "dependencies: [b]\n"), inner]),
        ("roles: [a]", &[("roles/a/tasks/main.yml", "- include_role: {name: b}\n"), inner]),
        ("vars: {which: b}\n  roles: ['{{ which }}']", &[inner]),
        ("tasks: [{import_tasks: steps/a.yml}]", &[("steps/a.yml", "- include: b.yml\n"), ("steps/b.yml", &tasks)]),
        ("tasks: [{include_tasks: {file: \"steps/{{ step | d('b') }}.yml\"}}]", &[("steps/b.yml", &tasks)]),
        (&format!("vars_files: [more.yml]\n  {runs_variable}"), &[("more.yml", &variable)]),
        (runs_variable, &[("group_vars/lab.yml", &variable)]),
    ];
    for (play, files) in ways {
        let site = format!("- hosts: lab\n  {play}\n");
        let vetted = vet_files(&[&[("hosts.ini", "[lab]\na\n"), ("site.yml", &*site)], files].concat());
        assert_eq!(vetted.alarms(), [OVERLAP], "{play}");
    }
}

const INIT: &str = "{command: 'kubeadm init --pod-network-cidr={{ pods }}'}";
const KUBEADM_OVERLAP: &str = "error range-overlap: 10.96.0.0/16";

/// A play of these tasks, where `INIT` is the one that uses `pods`.
fn played(tasks: &str, files: &[(&str, &str)], right: &str, wrong: &str) -> Vetted {
    let site = format!("- hosts: masters\n  tasks: [{tasks}]\n");
    let stock = [("hosts.ini", HOSTS), ("site.yml", &site), ("group_vars/all.yml", "pods: WRONG\n")];
    let fill = |text: &str| text.replace("INIT", INIT).replace("RIGHT", right).replace("WRONG", wrong);
    let files: Vec<_> = stock.iter().chain(files).map(|(name, text)| (*name, fill(text))).collect();
    vet_files(&files.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>())
}

#[test]
fn includes_blocks_and_roles_rank_as_in_ansible() {
    let files = [
        ("init.yml", "- INIT\n"),
        ("vars/net.yml", "pods: RIGHT\n"),
        ("group_vars/metal.yml", "pods: RIGHT\n"),
        ("roles/up/tasks/main.yml", "- INIT\n"),
        ("roles/up/vars/main.yml", "pods: WRONG\n"),
        ("roles/up/vars/site.yml", "pods: RIGHT\n"),
        ("roles/settings/tasks/main.yml", "- debug: {}\n"),
        ("roles/settings/vars/main.yml", "pods: RIGHT\n"),
    ];
    for tasks in [
        "{set_fact: {pods: WRONG}}, {include_tasks: init.yml, vars: {pods: RIGHT}}",
        "{set_fact: {pods: RIGHT}}, {import_tasks: init.yml, vars: {pods: WRONG}}",
        "{block: [{import_role: {name: up}}], vars: {pods: RIGHT}}",
        "INIT, {import_role: {name: settings}}",
        "{include_role: {name: up, vars_from: site}}",
        "{include_vars: {dir: vars}}, INIT",
        "{include_vars: '{{ item }}', with_first_found: [none.yml, net.yml]}, INIT",
        "{group_by: {key: metal}}, INIT",
        "{set_fact: {pods: \"{{ ('' | default('WRONG', false)) or 'RIGHT' }}\"}}, INIT",
        "{set_fact: {pods: \"{{ ({'a': ['RIGHT']} | combine({'a': ['WRONG']}, list_merge='keep')).a[0] }}\"}}, INIT",
    ] {
        assert_eq!(played(tasks, &files, "10.96.0.0/16", "10.1.0.0/16").alarms(), [KUBEADM_OVERLAP], "{tasks}");
        assert_eq!(played(tasks, &files, "10.1.0.0/16", "10.96.0.0/16").alarms(), [""; 0], "{tasks}");
    }
}

#[test]
fn a_layer_that_may_be_there_hides_those_below_it() {
    let files = [("vars/Debian.yml", "pods: RIGHT\n"), ("group_vars/os_Debian.yml", "pods: RIGHT\n")];
    for task in [
        "{include_vars: site-settings.yml}",
        "{include_vars: '{{ ansible_os_family }}.yml'}",
        "{include_tasks: elsewhere.yml}",
        "{group_by: {key: 'os_{{ ansible_os_family }}'}}",
        "{block: [], rescue: [{set_fact: {pods: RIGHT}}]}",
    ] {
        played(&format!("{task}, INIT"), &files, "10.1.0.0/16", "10.96.0.0/16").assert_quiet_for_lack_of("pod-range");
    }
    let of_packages = [("vars/Debian.yml", "package: a\n")];
    played("{include_vars: '{{ ansible_os_family }}.yml'}, INIT", &of_packages, "", "10.96.0.0/16")
        .assert_alarms(&[KUBEADM_OVERLAP]);
}

#[test]
fn a_late_host_with_variables_of_its_own_is_followed() {
    let hosts: String =
        (1..40).map(|host| format!("m{host} ansible_host=192.168.9.{host} pods=10.1.0.0/16\n")).collect();
    let site = format!("- hosts: masters\n  tasks: [{INIT}]\n");
    vet_files(&[("hosts.ini", &format!("[masters]\n{hosts}m40 pods=10.96.0.0/16\n")), ("site.yml", &site)])
        .assert_alarms(&[KUBEADM_OVERLAP]);
}

#[test]
fn a_slip_in_the_name_of_a_hosts_address_is_reported() {
    let with =
        |key: &str| vet_files(&[("hosts.yml", &format!("k3s_master:\n  hosts:\n    a: {{{key}: 192.168.7.11}}\n"))]);
    with("ansible-host").assert_alarms(&["warning lost-key: ansible-host"]);
    with("ansible_host").assert_alarms(&[]);
}

#[test]
fn k3s_and_rke2_in_one_inventory_are_two_clusters() {
    let play = |name: &str, net: u8, port: u16| {
        let settings = format!("cluster-cidr: 10.{net}.0.0/16\\nservice-cidr: 10.{}.0.0/16", net + 1);
        let content = format!(
            "{{% if inventory_hostname != '{name}1' %}}server: https://{name}1:{port}\\n{{% endif %}}{settings}"
        );
        format!(
            "- hosts: {name}\n  tasks:\n  - copy: {{dest: /etc/rancher/{name}/config.yaml, content: \"{content}\"}}\n"
        )
    };
    let site = play("k3s", 52, 6443) + &play("rke2", 62, 9345);
    vet_files(&[("hosts.ini", "[k3s]\nk3s1\nk3s2\n[rke2]\nrke21\nrke22\n"), ("site.yml", &site)]).assert_quiet_until(
        "10.63.0.0/16",
        "10.62.0.0/17",
        "warning range-overlap: 10.62.0.0/17",
    );
}

#[test]
fn an_inventory_that_only_looks_like_kubesprays_gets_none_of_its_defaults() {
    let with = |more: &str| vet_files(&[("hosts.ini", &format!("[kube_node]\nn1 ansible_host=10.233.0.5\n{more}"))]);
    assert!(with("").alarms()[0].ends_with("address-in-range: 10.233.0.5"));
    with("[all:vars]\nSERVICE_CIDR=10.68.0.0/16\n").assert_alarms(&[]);
}

#[test]
fn a_string_where_the_rke2_role_takes_a_list_is_reported() {
    let site = "- hosts: masters\n  roles: [lablabs.rke2]\n";
    vet_files(&[
        ("hosts.ini", HOSTS),
        ("site.yml", site),
        ("group_vars/all.yml", "rke2_cluster_cidr: [10.52.0.0/16]\n"),
    ])
    .assert_quiet_until("[10.52.0.0/16]", "10.52.0.0/16", "warning invalid-value: 10.52.0.0/16");
}

#[test]
fn vagrants_extra_variables_are_not_for_an_inventory_that_it_does_not_use() {
    let vagrantfile =
        "ansible.groups = {\n  \"masters\" => [\"a\"],\n}\nansible.extra_vars = {\n  pods: \"10.1.0.0/16\",\n}\n";
    let vetted = project(&[("Vagrantfile", vagrantfile), ("group_vars/all.yml", "pods: 10.43.0.0/16\n")]);
    assert_eq!(file_at_fault(vetted.assert_alarms(&[OVERLAP])), "group_vars/all.yml");
}
