//! Ansible's keywords: each is followed, or makes unknown what it could change.

use crate::support::*;

const INIT: &str = "command: 'kubeadm init --pod-network-cidr {{ pods }}'";
const OF_PLAY: &[&str] = &["error invalid-range: 10.1.0.0/33"];
const OF_FACT: &[&str] = &["error invalid-range: 10.2.0.0/33"];

fn play(keywords: &str, tasks: &str) -> Vetted {
    let site = format!("- {{hosts: masters, vars: {{pods: 10.1.0.0/33}}, tasks: [{tasks}], {keywords}}}\n");
    let site = site.replace("INIT", INIT).replace("SET", "set_fact: {pods: 10.2.0.0/33}");
    vet_files(&[("hosts.ini", "[masters]\nm1\n"), ("site.yml", &site)])
}

#[test]
fn a_keyword_of_no_bearing_changes_nothing() {
    play("become: true, serial: 1", "{SET, no_log: true}, {INIT, become_user: root, timeout: 5}")
        .assert_alarms(OF_FACT);
}

#[test]
fn a_keyword_that_is_not_modelled_makes_variables_unknown() {
    for (keywords, tasks) in [
        ("novel: 1", "{INIT}"),
        ("", "{INIT, novel: 1}"),
        ("", "{block: [{SET}], novel: 1}, {INIT}"),
        ("", "{SET, failed_when: odd, ignore_errors: true}, {INIT}"),
        ("", "{SET, loop: [1], loop_control: {break_when: odd}}, {INIT}"),
        ("order: shuffle", "{INIT, run_once: true}"),
        ("handlers: [{name: h, SET}]", "{command: a, notify: h}, {meta: flush_handlers}, {INIT}"),
    ] {
        play(keywords, tasks).assert_quiet_for_an_unknown();
    }
    play("handlers: [{name: h, SET}]", "{command: a, notify: h}, {INIT}").assert_alarms(OF_PLAY);
}

#[test]
fn a_task_in_check_mode_runs_no_command() {
    play("check_mode: true", "{INIT}, {command: 'kubeadm init --service-cidr 10.3.0.0/33', check_mode: false}")
        .assert_alarms(&["error invalid-range: 10.3.0.0/33"]);
}

#[test]
fn module_defaults_lie_below_a_tasks_arguments() {
    let defaults = "module_defaults: {set_fact: {pods: 10.3.0.0/33}}";
    play(defaults, "{set_fact: {other: 1}}, {INIT}").assert_alarms(&["error invalid-range: 10.3.0.0/33"]);
    play(defaults, "{SET}, {INIT}").assert_alarms(OF_FACT);
}

#[test]
fn a_block_that_runs_once_takes_the_first_hosts_variables() {
    let with = |keyword: &str| {
        let site = format!("- {{hosts: masters, tasks: [{{block: [{{{INIT}}}], {keyword}}}]}}\n");
        vet_files(&[("hosts.ini", "[masters]\nm1 pods=10.1.0.0/16\nm2 pods=10.2.0.0/33\n"), ("site.yml", &site)])
    };
    with("run_once: true").assert_alarms(&[]);
    with("run_once: false").assert_alarms(OF_FACT);
}
