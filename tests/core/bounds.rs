//! Where a bound may hide a fault, the report warns. Within it, the fault is found.

use crate::support::*;

#[track_caller]
fn assert_admitted(vetted: &Vetted, file: &str, words: &str) {
    let admits = |finding: &&serde_json::Value| finding["file"] == file && text(&finding["message"]).contains(words);
    let severity = vetted.findings().iter().find(admits).map(|finding| text(&finding["severity"]));
    assert_eq!(severity, Some("warning"), "{:#}", vetted.report["findings"]);
}

#[test]
fn a_go_template_that_is_cut_short_is_named() {
    let with = |start: &str, end: &str| {
        let template = format!("{start}\n{}{end}\n", service("web", "clusterIP: 10.96.0.300"));
        vet_files(&[("web/Chart.yaml", "name: web"), ("web/templates/a.yaml", &template)])
    };
    with("{{ range until 9 }}{{ end }}", "").assert_alarms(&["error invalid-address: 10.96.0.300"]);
    for (start, end) in [
        ("{{ range until 9000 }}{{ range until 9000 }}{{ end }}{{ end }}".into(), String::new()),
        ("{{ range until 20000 }}".into(), "{{ end }}".into()),
        ("{{ if true }}".repeat(101), "{{ end }}".repeat(101)),
    ] {
        assert_admitted(&with(&start, &end), "web/templates/a.yaml", "too many steps or levels");
    }
}

#[test]
fn a_roles_template_is_filled_in_or_named() {
    let with = |lines: usize| {
        let template = format!("{}cluster-cidr: {{{{ pods }}}}\n", "# a long remark on k3s\n".repeat(lines));
        let play = "- hosts: masters\n  vars: {pods: 10.43.0.0/16}\n  tasks:\n  \
                    - template: {src: config.j2, dest: /etc/rancher/k3s/config.yaml}\n";
        vet_files(&[("hosts.ini", "[masters]\nm1\n"), ("site.yml", play), ("templates/config.j2", &template)])
    };
    with(10_000).assert_alarms(&["error range-overlap: 10.43.0.0/16"]);
    assert_admitted(&with(80_000), "templates/config.j2", "50,000 steps");
}

#[test]
fn a_machine_with_too_many_setups_is_named() {
    let with = |count: usize| {
        let arms: String = (1..count).map(|n| format!("{n}) k3s server --cluster-cidr 10.{n}.0.0/16 ;;\n")).collect();
        vet_files(&[("up.sh", &format!("case $(probe) in\n{arms}*) k3s server --cluster-cidr 10.0.0.0/33 ;;\nesac\n"))])
    };
    with(16).assert_alarms(&["error invalid-range: 10.0.0.0/33"]);
    assert_admitted(&with(17), "up.sh", "16 ways");
}

#[test]
fn a_script_that_is_cut_short_warns_if_it_gives_a_tool_an_address() {
    let deep = format!("{}true\n{}", "if true; then\n".repeat(41), "fi\n".repeat(41));
    let with = |last: &str| vet_files(&[("up.sh", &format!("{deep}{last}")), ("a.yaml", &service("a", ""))]);
    assert_admitted(&with("helm install a b --set service.clusterIP=10.96.0.300,b=10.0.0.1"), "up.sh", "not checked");
    with("helm lint .").assert_alarms(&[]);
    with("ping 10.0.0.1").assert_alarms(&[]);
}
