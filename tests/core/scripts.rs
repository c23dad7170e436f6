//! Scripts and the files that carry commands, followed without being run.

use crate::support::*;
use serde_json::json;

const OVERLAP: &str = "error range-overlap: 10.96.0.0/16";
const INIT: &str = "kubeadm init --pod-network-cidr=$PODS\n";

/// A script that was found in a folder.
fn script(text: &str) -> Vetted {
    vet_with(json!({ "files": [{ "name": "up.sh", "input": text, "required": false }] }))
}

fn described(files: &[(&str, &str)]) -> serde_json::Value {
    let files: Vec<_> = files.iter().map(|(name, input)| json!({ "name": name, "input": input })).collect();
    run("describe", json!({ "files": files }))
}

#[test]
fn a_finding_points_at_the_assignment_and_names_the_use() {
    let vetted = script(&format!("#!/bin/sh\nPODS='10.96.0.0/16'\nsudo -E {INIT}"));
    let finding = &vetted.assert_alarms(&[OVERLAP]).findings()[0];
    assert_eq!(finding["span"]["start"]["line"], 2);
    assert!(list(&finding["related"]).iter().any(|related| vetted.underlined(related) == "$PODS"));
    script(&format!("PODS=10.244.0.0/16\n{INIT}")).assert_quiet();
    script(INIT).assert_quiet_for_an_unknown();
}

#[test]
fn every_simple_way_to_set_a_variable_is_followed() {
    for setting in [
        "export PODS=\"10.96.0.0/16\" # pods",
        "PODS=${POD_CIDR:-10.96.0.0/16}",
        ": \"${PODS:=10.96.0.0/16}\"",
        "PODS=${1:-\"10.96.0.0/16\"}",
        "ALL=(10.1.0.0/16\n 10.96.0.0/16); PODS=${ALL[1]}",
        "BOTH=10.96.0.0/16,fd00::/48; PODS=${BOTH%,*}",
        "pods() { PODS=$1; }\npods 10.96.0.0/16",
        "if [ -z \"$PODS\" ]; then PODS=10.96.0.0/16; fi",
        "CNI=a\ncase $CNI in\n a|b) PODS=10.96.0.0/16;;\n *) PODS=10.1.0.0/16;;\nesac",
        "CNI=a\nif [[ $CNI == b ]]; then PODS=10.1.0.0/16; else PODS=10.96.0.0/16; fi",
        "PODS=10.96.0.0/16\nwhile getopts p: o; do case $o in p) PODS=$OPTARG;; esac; done",
        "PODS=10.96.0.0/16\n( PODS=10.1.0.0/16 )\nPODS=10.2.0.0/16 true",
    ] {
        let text = format!("{setting}\n{INIT}");
        assert_eq!(script(&text).alarms(), [OVERLAP], "{setting}");
        assert_eq!(script(&text.replace('\n', "\r\n")).alarms(), [OVERLAP], "{setting}");
    }
}

#[test]
fn a_value_that_depends_on_what_happens_is_unknown() {
    for setting in [
        "if [ \"$1\" = a ]; then PODS=10.96.0.0/16; else PODS=10.96.1.0/24; fi",
        "PODS=10.96.0.0/16\n[ -f /x ] && PODS=10.1.0.0/16",
        "case $(hostname) in a) PODS=10.96.0.0/16;; b) PODS=10.96.1.0/24;; esac",
        "PODS=10.96.0.0/16\nread -r PODS",
        "PODS=$(echo 10.96.0.0/16 | tr 9 8)",
        "source ./secrets.env\nPODS=${PODS:-10.96.0.0/16}",
        "{% if a %}\nPODS=10.1.0.0/16\n{% else %}\nPODS=10.96.0.0/16\n{% endif %}",
    ] {
        script(&format!("{setting}\n{INIT}")).assert_quiet_for_lack_of("pod-range");
    }
}

#[test]
fn what_is_only_printed_or_only_a_phase_makes_no_cluster() {
    let text = "echo kubeadm init --pod-network-cidr=10.96.0.0/16\nkubeadm init phase upload-certs --upload-certs\n";
    assert_eq!(described(&[("up.sh", text)])["clusters"], json!([]));
}

#[test]
fn sourced_and_called_scripts_count_once_and_are_fixed_where_they_are_written() {
    let up = "source \"$(dirname \"$0\")/../lab.env\"\nbash steps/init.sh $PODS\n";
    let init = "kubeadm init --pod-network-cidr $1\n";
    let files = [("lab.env", "PODS=10.96.0.0/16\n"), ("bin/up.sh", up), ("bin/steps/init.sh", init)];
    assert_eq!(vet_files(&files).assert_alarms(&[OVERLAP]).findings()[0]["file"], "lab.env");
    assert_eq!(list(&described(&files)["clusters"]).len(), 1);

    let text = format!("PODS=\"10.96.0.0/16\"\n{INIT}");
    let fixed = run("fix", json!({ "name": "up.sh", "input": text, "unsafe": true }));
    assert_eq!(fixed["files"][0]["text"], text.replace("10.96.", "10.112."));
}

#[test]
fn here_documents_are_filled_in_unless_their_word_is_quoted() {
    let config = kubeadm("$PODS", "10.96.0.0/16");
    let with = |opener: &str| script(&format!("export PODS=10.96.0.0/16\n{opener}\n{config}EOF\n"));
    for opener in
        ["cat > init.yaml <<EOF", "cat <<-EOF | sudo tee /etc/init.conf >/dev/null", "cat <<'EOF' | envsubst > a"]
    {
        assert_eq!(with(opener).alarms(), [OVERLAP], "{opener}");
    }
    with("cat > init.yaml <<'EOF'").assert_quiet_for_an_unknown();
    script("kubeadm init\ncat > /etc/x.conf <<EOF\na {\n  b: [\n}\nEOF\n").assert_quiet();
    let broken = format!("cat > init.yaml <<EOF\n{} stray: 1\nEOF\n", kubeadm("10.1.0.0/16", "10.2.0.0/16"));
    script(&broken).assert_alarms(&["error syntax-error: s"]);
}

#[test]
fn k3s_takes_its_settings_from_the_file_the_environment_and_the_flags() {
    let overlap = ["error range-overlap: 10.43.0.0/16"];
    for text in [
        "curl -sfL https://get.k3s.io | INSTALL_K3S_EXEC=\"server --cluster-cidr 10.43.0.0/16\" sh -",
        "export INSTALL_K3S_EXEC='--cluster-cidr=10.43.0.0/16'\nwget -O i.sh https://get.k3s.io\n./i.sh",
        "echo 'cluster-cidr: 10.43.0.0/16' >> /etc/rancher/k3s/config.yaml\ncurl https://get.k3s.io | sh -s - --disable traefik",
        "curl https://get.rke2.io | sh -\ntee /etc/rancher/rke2/config.yaml <<E\ncluster-cidr: 10.43.0.0/16\nE",
        "ssh -i key root@a \"curl https://get.k3s.io | sh -s - server --cluster-cidr=10.43.0.0/16\"",
        "k3sup install --ip 192.0.2.1 --k3s-extra-args '--cluster-cidr 10.43.0.0/16'",
    ] {
        assert_eq!(script(text).alarms(), overlap, "{text}");
    }
    let file = "echo 'service-cidr: 10.50.0.0/16' > /etc/rancher/k3s/config.yaml\n";
    script(&format!("{file}curl https://get.k3s.io | sh -s - --cluster-cidr=10.43.0.0/16")).assert_quiet();
    script("curl https://get.k3s.io | sh -s - --cluster-cidr=10.43.0.0/16 $MORE")
        .assert_quiet_for_lack_of("service-range");
    script("curl https://get.k3s.io | sh -s - --cluster-cidr=10.43.0.0/16 $MORE").assert_quiet_for_an_unknown();
}

#[test]
fn machines_that_join_are_counted_and_declare_nothing() {
    let up = "k3sup install --ip 192.0.2.1 --k3s-extra-args '--cluster-cidr=10.9.0.0/23'\n\
              for ip in 192.0.2.2 192.0.2.3; do k3sup join --ip $ip --server-ip 192.0.2.1; done\n";
    assert_eq!(list(&described(&[("up.sh", up)])["clusters"]).len(), 1);
    assert!(script(up).alarms()[0].ends_with("10.9.0.0/23"));
    script(&up.replace("/23", "/22")).assert_quiet();

    let joins = "kubeadm init --pod-network-cidr=10.9.0.0/24\nkubeadm join 192.0.2.1:6443 --token a.b\n";
    assert!(script(joins).alarms()[0].ends_with("10.9.0.0/24"));
    assert!(vet(joins).alarms()[0].ends_with("10.9.0.0/24"));
    script(&joins.replace("/24", "/16")).assert_quiet();
}

#[test]
fn helm_layers_its_files_and_then_its_sets() {
    let values = ("cilium/values.yaml", "ipam:\n  operator:\n    clusterPoolIPv4PodCIDRList: [10.96.0.0/16]\n");
    let with = |options: &str| {
        let up = format!("kubeadm init\nhelm upgrade --install -n kube-system cilium cilium/cilium {options}\n");
        vet_files(&[("up.sh", &up), values])
    };
    with("-f cilium/values.yaml").assert_alarms(&[OVERLAP]);
    with("--set ipam.operator.clusterPoolIPv4PodCIDRList={10.1.0.0/16} --values=cilium/values.yaml").assert_quiet();
}

#[test]
fn alternatives_in_branches_are_checked_alone() {
    let apply = |range: &str| format!("kubectl apply -f - <<EOF\n{}EOF\n", metallb("lan", range));
    let with = |second: &str| {
        let init = "kubeadm init --apiserver-advertise-address=192.0.2.5";
        script(&format!("{init}\nif [ -f a ]; then\n{}else\n{}fi\n", apply("192.0.2.0/24"), apply(second)))
    };
    with("192.0.2.0/25").assert_quiet();
    with("192.0.2.9-192.0.2.1").assert_alarms(&["error invalid-range: 192.0.2.9-192.0.2.1"]);
}

#[test]
fn the_published_flannel_manifest_expects_its_own_range() {
    let with = |pods: &str| {
        let url = "https://github.com/flannel-io/flannel/releases/latest/download/kube-flannel.yml";
        script(&format!("kubeadm init --pod-network-cidr={pods}\nkubectl apply -f {url}\n"))
    };
    assert_eq!(with("10.32.0.0/16").alarms().len(), 1);
    with("10.244.0.0/16").assert_quiet();
}

#[test]
fn commands_are_found_in_units_cloud_init_taskfiles_and_makefiles() {
    let unit = "[Service]\nEnvironmentFile=-/etc/systemd/system/k3s.env\nExecStart=/usr/bin/k3s server \\\n  '--cluster-cidr=${PODS}' --service-cidr 10.96.0.0/16\n";
    let cloud = "#cloud-config\nwrite_files:\n- path: /opt/up.sh\n  content: |\n    kubeadm init --pod-network-cidr=${1:-x}\nruncmd:\n- [bash, /opt/up.sh, RANGE]\n";
    let task = "version: '3'\nvars:\n  PODS: '{{.PODS | default \"RANGE\"}}'\ntasks:\n  up:\n    cmds:\n      - cmd: kubeadm init --pod-network-cidr={{.PODS}}\n";
    let make =
        "PODS ?= RANGE\nFLAGS = --pod-network-cidr=$(PODS)\n\nup: check\n\t@sudo kubeadm init \\\n\t  $(FLAGS)\n";
    for (name, text) in [("k3s.service", unit), ("node.yaml", cloud), ("Taskfile.yml", task), ("Makefile", make)] {
        for (range, expected) in [("10.96.0.0/16", &[OVERLAP][..]), ("10.1.0.0/16", &[])] {
            let vetted = vet_files(&[(name, &text.replace("RANGE", range)), ("k3s.env", &format!("PODS={range}\n"))]);
            assert_eq!(vetted.alarms(), expected, "{name}");
        }
    }
}

#[test]
fn an_environment_file_gives_the_kubelet_its_flags() {
    let with = |address: &str| {
        vet_files(&[("etc/default/kubelet", &format!("KUBELET_EXTRA_ARGS=--v=2 --node-ip={address}\n"))])
    };
    assert!(with("192.0.2.300").alarms()[0].ends_with(": 192.0.2.300"));
    with("192.0.2.30").assert_quiet();
}

#[test]
fn a_vagrantfile_gives_its_machines_and_its_scripts_their_variables() {
    let vagrantfile = "conf = YAML.load_file \"#{root}/lab.yaml\"\nNET = \"192.168.56.\"\nVagrant.configure(\"2\") do |c|\n  \
        c.vm.define \"head\" do |m|\n    m.vm.network \"private_network\", ip: \"192.168.56.10\"\n    \
        m.vm.provision \"shell\",\n      env: {\n        \"PODS\" => conf[\"net\"][\"pods\"]\n      },\n      path: \"init.sh\"\n  end\n  \
        c.vm.define :tail do |m|\n    m.vm.network :private_network, :ip => NET + \"11\"\n  end\nend\n";
    let with = |vagrantfile: &str, pods: &str| {
        vet_files(&[("Vagrantfile", vagrantfile), ("init.sh", INIT), ("lab.yaml", &format!("net:\n  pods: {pods}\n"))])
    };
    with(vagrantfile, "10.1.0.0/16").assert_quiet();
    with(vagrantfile, "192.168.0.0/16").assert_alarms(&["error address-in-range: 192.168.56.10"]);
    with(&vagrantfile.replace("\"11\"", "\"10\""), "10.1.0.0/16")
        .assert_alarms(&["error duplicate-node-address: 192.168.56."]);
}

#[test]
fn a_machine_that_a_vagrantfile_and_an_inventory_both_list_is_one_machine() {
    let machine =
        |name, ip| format!("c.vm.define \"{name}\" do |m|\n  m.vm.network :private_network, ip: \"{ip}\"\nend\n");
    let vagrantfile = format!("# k8s\n{}{}", machine("vm1", "192.168.56.10"), machine("vm2", "192.168.56.11"));
    let with_worker = |address: &str| {
        let hosts =
            format!("[k8s_masters]\nhead ansible_host=192.168.56.10\n[k8s_workers]\ntail ansible_host={address}\n");
        let room_for_two = kubeadm("10.1.0.0/23", "10.96.0.0/12");
        vet_files(&[("Vagrantfile", &vagrantfile), ("hosts.ini", &hosts), ("c.yaml", &room_for_two)])
    };
    with_worker("192.168.56.11").assert_quiet();
    assert!(with_worker("192.168.56.10").alarms().contains(&"error duplicate-node-address: 192.168.56.10".into()));
    assert!(with_worker("192.168.56.12").alarms().iter().any(|alarm| alarm.ends_with(": 10.1.0.0/23")));
}

#[test]
fn a_counter_of_a_ruby_loop_is_unknown() {
    let vagrantfile = |step: &str| {
        let network = "m.vm.network :private_network, ip: \"10.96.0.#{n}\"";
        format!("# k8s\nn = 10\nc.vm.define \"head\" do |m|\n  {network}\n  {step}\nend\n")
    };
    let with =
        |step| vet_files(&[("Vagrantfile", &vagrantfile(step)), ("c.yaml", &kubeadm("10.1.0.0/16", "10.96.0.0/12"))]);
    with("n += 1").assert_quiet_for_an_unknown();
    with("n += 1").assert_quiet_until("n += 1", "", "warning address-in-range: 10");
}

#[test]
fn scripts_that_never_end_or_grow_without_bound_get_a_quick_answer() {
    vet_files(&[
        ("a.sh", ". ./b.sh\nf() { f; }\nf\nX=$X\n"),
        ("b.sh", &format!(". ./a.sh\nPODS=10.96.0.0/16\n{INIT}")),
    ])
    .assert_alarms(&[OVERLAP]);
    let calls: String = (0..30).map(|level| format!("f{level}() {{ f{0}; f{0}; }}\n", level + 1)).collect();
    for text in [format!("{calls}f0\n"), "$(".repeat(10_000), "E='eval $E'; eval $E".into()] {
        assert!(
            script(&text)
                .findings()
                .iter()
                .any(|finding| finding["rule"] == "unchecked-value" && finding["file"] == "up.sh")
        );
    }
    script(&format!("X=a\n{}kubeadm init $X", "X=$X$X\n".repeat(60))).assert_quiet_for_lack_of("pod-range");
}

#[test]
fn a_template_that_sed_fills_in_is_read_as_it_turns_out() {
    let template = kubeadm("@PODS@", "10.96.0.0/16");
    let with =
        |script: &str| vet_files(&[("up.sh", script), ("init.yaml.tpl", &template.replace("@PODS@", "'@PODS@'"))]);
    with("PODS=10.96.0.0/16\nsed -e \"s|@PODS@|$PODS|g\" init.yaml.tpl > /tmp/init.yaml\n").assert_alarms(&[OVERLAP]);
    with("sed 's#@PODS@#10.1.0.0/16#' init.yaml.tpl > /tmp/init.yaml\n").assert_quiet();
}

#[test]
fn a_file_that_only_pulls_images_makes_no_cluster() {
    let file = "cat > /tmp/k.yaml <<E\napiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nE\n";
    let count = |commands: &str| list(&described(&[("up.sh", &format!("{file}{commands}"))])["clusters"]).len();
    assert_eq!(count("kubeadm config images pull --config /tmp/k.yaml\n"), 0);
    assert_eq!(count("kubeadm config images pull --config /tmp/k.yaml\nkubeadm init --config /tmp/k.yaml\n"), 1);
}

#[test]
fn damaged_scripts_and_playbooks_get_a_sound_report() {
    let mut random = fastrand::Rng::with_seed(12);
    for seed in [
        include_str!("machines/script.txt"),
        include_str!("machines/carriers.txt"),
        include_str!("machines/playbook.txt"),
    ] {
        let original: Vec<char> = seed.chars().collect();
        for _ in 0..120 {
            let mut text = original.clone();
            for _ in 0..random.usize(1..6) {
                let (at, from) = (random.usize(..text.len()), random.usize(..original.len() - 4));
                let end = text.len().min(at + random.usize(..4));
                text.splice(at..end, original[from..from + random.usize(..4)].iter().copied());
            }
            crate::invariants::reads_named_files(&text.into_iter().collect::<String>());
        }
    }
}

#[test]
fn pasted_commands_past_the_limit_are_said_to_be_unchecked() {
    let vetted = vet(&format!("kubeadm init --pod-network-cidr=10.1.0.0/16\n{}", "a b\n".repeat(50_000)));
    assert!(vetted.findings().iter().any(|finding| text(&finding["message"]).contains("100,000 words")));
}

/// The text leaves `RIGHT` in `PODS`, and never `WRONG`.
#[track_caller]
fn assert_gives_right(name: &str, text: &str) {
    let with = |right, wrong| vet_files(&[(name, &text.replace("RIGHT", right).replace("WRONG", wrong))]);
    assert_eq!(with("10.96.0.0/16", "10.1.0.0/16").alarms(), [OVERLAP], "{text}");
    assert_eq!(with("10.1.0.0/16", "10.96.0.0/16").alarms(), [""; 0], "{text}");
}

#[test]
fn scopes_and_jumps_are_followed() {
    for setting in [
        "PODS=RIGHT; f() { local PODS=WRONG; }; f",
        "f() { PODS=RIGHT; return; PODS=WRONG; }; X=1 f",
        "g() { PODS=WRONG; }; f() { local PODS; g; }; PODS=RIGHT; f",
        "for PODS in RIGHT WRONG; do break; done",
        "for a in 1 2; do for b in 1 2; do PODS=RIGHT; continue 2; done; PODS=WRONG; done",
        "PODS=WRONG; printf -v PODS '%s' RIGHT",
        "PODS=WRONG; unset PODS; PODS=${PODS:-RIGHT}",
        "set -- WRONG RIGHT; shift; PODS=$1",
        "PODS=RIGHT; PODS=WRONG &",
        "[ -f .env ] && . .env; PODS=${PODS:-RIGHT}",
        "[ -n \"$PODS\" ] || PODS=RIGHT",
        "TOKEN=; [ -z \"$TOKEN\" ] && exit 1; PODS=RIGHT",
    ] {
        assert_gives_right("up.sh", &format!("{setting}\n{INIT}"));
    }
    assert_gives_right("up.sh", "PODS=WRONG\nsh -c 'kubeadm init --pod-network-cidr=${PODS:-RIGHT}'\n");
    assert_gives_right("up.sh", "[ $(id -u) = 0 ] || AS_ROOT=sudo\n$AS_ROOT kubeadm init --pod-network-cidr=RIGHT\n");
}

#[test]
fn what_is_not_followed_hides_all_that_it_could_set() {
    for statement in [
        "source ./site.env",
        "eval \"$(settings)\"",
        "export $(xargs < site.env)",
        "declare -n alias=PODS; alias=10.1.0.0/16",
        "f() { PODS=10.1.0.0/16; }; \"$1\"",
        "f() { eval 'PODS=10.1.0.0/16'; }; \"$1\"",
        "f() { [ -f x ] && return; PODS=10.1.0.0/16; }; f",
        "NEXT=$PODS; while more; do PODS=$NEXT; NEXT=10.1.0.0/16; done",
        "trap 'PODS=10.1.0.0/16' DEBUG",
    ] {
        script(&format!("PODS=10.96.0.0/16\n{statement}\n{INIT}")).assert_quiet_for_lack_of("pod-range");
    }
}

#[test]
fn a_function_may_run_its_arguments_when_it_has_none() {
    script("run() { \"$@\" -- \"$x\"; \"\" --a; }\nrun\nrun kubeadm init --pod-network-cidr=10.96.0.0/16\n")
        .assert_alarms(&[OVERLAP]);
}

#[test]
fn a_long_loop_is_followed_to_its_end() {
    let ranges = "10.1.0.0/16 ".repeat(300);
    script(&format!("for PODS in {ranges} 10.96.0.0/16; do :; done\n{INIT}")).assert_alarms(&[OVERLAP]);
}

#[test]
fn a_limit_warns_only_where_it_may_hide_a_fault() {
    let endless = "E='eval $E'; eval $E\n";
    assert!(script(&format!("{endless}{INIT}")).alarms().contains(&"warning unchecked-value: ".into()));
    assert!(script(endless).alarms().iter().all(|alarm| !alarm.contains("unchecked-value")));
}

#[test]
fn make_ranks_and_fills_in_its_variables() {
    let recipe = "init:\n\tkubeadm init --pod-network-cidr=$(PODS)\n";
    for setting in [
        "BASE := RIGHT\nPODS := $(BASE)\nBASE := WRONG",
        "BASE = WRONG\nPODS = $(BASE)\nBASE = RIGHT",
        "override PODS = RIGHT\nPODS = WRONG",
        "PODS = WRONG\ninit: PODS = RIGHT",
        "PODS = RIGHT\nother: PODS = WRONG",
        "ENV ?= a\nifeq ($(ENV),b)\nPODS = WRONG\nelse\nPODS = RIGHT\nendif",
        "-include .env\nifndef PODS\nPODS = RIGHT\nendif",
    ] {
        assert_gives_right("Makefile", &format!("{setting}\n{recipe}"));
    }
    for directive in ["include site.mk", "$(eval $(MORE))", "define PODS\na\nendef", "all: PODS = a\nall: init"] {
        vet_files(&[("Makefile", &format!("PODS = 10.96.0.0/16\n{directive}\n{recipe}"))])
            .assert_quiet_for_lack_of("pod-range");
    }
}

#[test]
fn an_included_taskfile_of_any_name_has_the_variables_of_its_includer() {
    let root = "version: '3'\ndotenv: [.env]\nincludes: {cni: ./tasks/cni.yml}\nvars: {PODS: 10.1.0.0/16}\n";
    let included = "version: '3'\ntasks:\n  up:\n    cmds:\n    - kubeadm init --pod-network-cidr=10.1.0.0/16\n";
    let included = included.replace("10.1.0.0/16", "{{.PODS}}");
    vet_files(&[("Taskfile.yml", root), ("tasks/cni.yml", &included)]).assert_quiet_until("10.1.", "10.96.", OVERLAP);
}

#[test]
fn the_branches_of_a_taskfiles_template_are_not_taken_together() {
    let flags = "{{if .SIX}}--cluster-cidr=10.1.0.0/16,fd00::/56{{else}}--cluster-cidr=10.2.0.0/16{{end}}";
    let task = format!("version: '3'\ntasks:\n  up:\n    cmd: k3s server {flags} --service-cidr=10.9.0.0/16\n");
    vet_files(&[("Taskfile.yml", &task)]).assert_quiet_until(
        "10.9.0.0/16",
        "10.9.0.0/33",
        "error invalid-range: 10.9.0.0/33",
    );
}

#[test]
fn helm_is_read_in_a_called_task_and_where_an_upgrade_repeats_the_install() {
    let helm = "cilium cilium/cilium --set ipam.operator.clusterPoolIPv4PodCIDRList={{.POOL | quote}}";
    let call = "  up:\n    cmds: [{task: cni, vars: {POOL: 10.60.0.0/16}}]\n";
    let called = format!("version: '3'\ntasks:\n{call}  cni:\n    cmd: helm install {helm}\n");
    let twice = |more: &str| {
        let tasks = format!("  a:\n    cmd: helm install {helm}\n  b:\n    cmd: helm upgrade {helm} --set {more}\n");
        format!("version: '3'\nvars: {{POOL: 10.60.0.0/16}}\ntasks:\n{tasks}")
    };
    let with =
        |tasks: &str| vet_files(&[("kubeadm.yaml", &kubeadm("10.60.0.0/15", "10.96.0.0/12")), ("Taskfile.yml", tasks)]);
    for tasks in [called, twice("hubble.enabled=true")] {
        with(&tasks).assert_quiet_until("10.60.0.0/16", "10.70.0.0/16", "warning cni-range-mismatch: 10.70.0.0/16");
    }
    with(&twice("ipam.mode=kubernetes").replace("10.60.", "10.70.")).assert_alarms(&[]);
}

#[test]
fn a_script_that_removes_k3s_installs_no_cluster() {
    let clusters = |name: &str| {
        let text = format!("export INSTALL_K3S_VERSION=v1.33.0+k3s1\nsh {name} --node-ip 10.8.0.1\n");
        list(&described(&[("up.sh", &text)])["clusters"]).len()
    };
    assert_eq!([clusters("k3s-install.sh"), clusters("k3s-uninstall.sh")], [1, 0]);
}

#[test]
fn what_a_branch_may_have_exported_is_unknown() {
    let with = |start: &str| {
        let script = format!("{start}\nPODS=10.1.0.0/33\nbash -c 'kubeadm init --pod-network-cidr=\"$PODS\"'\n");
        vet_files(&[("up.sh", &script)])
    };
    with("set -a").assert_alarms(&["error invalid-range: 10.1.0.0/33"]);
    with("probe && set -a").assert_quiet_for_an_unknown();
}

#[test]
fn a_variable_is_known_only_where_it_is_surely_local_or_exported() {
    let init = "kubeadm init --pod-network-cidr=\"$A\"";
    for (script, sure, doubtful) in [
        (format!("probe && export A\nA=10.1.0.0/33\nbash -c '{init}'"), "export A", "probe && export A"),
        (format!("f() {{\nexport A\n}}\nA=10.2.0.0/16 f\n{init}"), "true", "export A"),
        (format!("f() {{\nprobe && local A\nA=10.2.0.0/16\n}}\n$(pick)\n{init}"), "local A", "probe && local A"),
    ] {
        let with = |script: &str| vet_files(&[("up.sh", &format!("A=10.1.0.0/33\n{script}\n"))]);
        with(&script).assert_quiet_for_an_unknown();
        with(&script.replace(doubtful, sure)).assert_alarms(&["error invalid-range: 10.1.0.0/33"]);
    }
}

#[test]
fn exporting_a_local_variable_exports_no_other() {
    let with = |body: &str| {
        let init = "bash -c 'kubeadm init --pod-network-cidr=\"$A\"'";
        vet_files(&[("up.sh", &format!("A=10.1.0.0/33\nf() {{\n{body}\n}}\nf\n{init}\n"))])
    };
    with("export A").assert_alarms(&["error invalid-range: 10.1.0.0/33"]);
    with("local A\nexport A").assert_quiet_for_an_unknown();
}
