//! What a word in a path does to the verdict.

use crate::support::*;
use serde_json::json;

const POOL: &str = "10.244.5.10-10.244.5.50";

/// A cluster, and a pool inside its pod range at this path. Whether the two were compared.
fn is_compared(path: &str, options: serde_json::Value) -> bool {
    let files = [
        json!({ "name": "cluster/kubeadm.yaml", "input": kubeadm("10.244.0.0/16", "10.96.0.0/12") }),
        json!({ "name": path, "input": metallb("edge", POOL) }),
    ];
    vet_with(json!({ "files": files, "options": options })).alarms().iter().any(|alarm| alarm.ends_with(POOL))
}

#[test]
fn a_word_in_an_applications_name_turns_no_check_off() {
    for name in
        ["vendor-portal", "docs-site", "example.com", "legacy-billing", "speed-test", "old-town", "patch-manager"]
    {
        assert!(is_compared(&format!("apps/{name}/pool.yaml"), json!({})), "{name}");
    }
}

#[test]
fn what_a_whole_name_sets_aside_is_compared_once_the_user_lists_it() {
    for folder in ["examples", "test", "vendor", "archive", "docs"] {
        let path = format!("{folder}/pool.yaml");
        assert!(!is_compared(&path, json!({})), "{folder}");
        assert!(is_compared(&path, json!({ "clusters": { "home": ["cluster", folder] } })), "{folder}");
    }
}

#[test]
fn a_patch_is_compared_once_the_user_lists_the_name_that_calls_it_one() {
    let listing = |pattern: &str| json!({ "clusters": { "home": ["cluster", pattern] } });
    assert!(!is_compared("apps/patches/pool.yaml", listing("apps")));
    assert!(is_compared("apps/patches/pool.yaml", listing("apps/patches")));
    assert!(!is_compared("apps/pool-patch.yaml", listing("apps")));
    assert!(is_compared("apps/pool-patch.yaml", listing("apps/pool-patch.yaml")));
}

#[test]
fn each_file_has_a_fate_and_the_report_names_what_was_set_aside() {
    let vetted = vet_files(&[
        ("cluster/kubeadm.yaml", &(kubeadm("10.244.0.0/16", "10.96.0.0/12") + "clusterName: harbour\n")),
        ("apps/pool.yaml", &metallb("lan", "192.168.1.0/28")),
        ("apps/notes.yaml", "title: notes\n"),
        ("apps/broken.yaml", &metallb("lan", "\"192.168.2.0/28")),
        ("examples/pool.yaml", &metallb("edge", POOL)),
        ("other/installer.yaml", "podCidr: 10.8.0.0/16\n"),
    ]);
    let reason = "it is in `examples/`, a folder of samples";
    assert_eq!(vetted.report["setAside"], json!([{ "file": "examples/pool.yaml", "reason": reason }]));
    let result = run("files", vetted.args);
    let files = list(&result["files"]);
    let fates: Vec<&str> = files.iter().map(|file| text(&file["fate"])).collect();
    assert_eq!(fates, ["cluster", "cluster", "unrelated", "unread", "set-aside", "unread"]);
    assert_eq!((&files[1]["clusters"], &files[4]["reason"]), (&json!(["harbour"]), &json!(reason)));
}

#[test]
fn renaming_an_applications_folder_or_adding_an_unrelated_file_changes_no_verdict() {
    const TELLING: [&str; 14] = [
        "test", "docs", "old", "example", "sample", "vendor", "legacy", "archive", "patch", "dev", "local", "template",
        "base", "kind",
    ];
    const PLAIN: [&str; 5] = ["portal", "town", "billing", "speed", "manager"];
    const UNRELATED: [(&str, &str); 9] = [
        ("notes.yaml", "title: notes\n"),
        ("package.json", "{\"name\": \"web\", \"version\": \"1.2.3\"}"),
        ("broken.yaml", "title: [notes\n"),
        ("build.sh", "#!/bin/sh\nmake all\n"),
        ("main.tf", "resource \"null_resource\" \"a\" {}\n"),
        ("hosts.ini", "[desktops]\npc[00001:25000].corp\n"),
        ("web.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {colour: red}\n"),
        ("nginx.conf", "server { listen 80; }\n"),
        ("page.yaml.erb", "<% pages.each do |page| %>\n- <%= page %>\n<% end %>\n"),
    ];
    let applications = [
        (metallb("edge", POOL), 1),
        (metallb("edge", "192.168.1.0/28"), 0),
        (service("web", "clusterIP: 10.8.0.1"), 1),
        (node("a", "10.96.0.7"), 1),
    ];
    let verdict = |folder: &str, application: &str, more: Option<(String, &str)>| {
        let (cluster, path) = (kubeadm("10.244.0.0/16", "10.96.0.0/12"), format!("apps/{folder}/objects.yaml"));
        let mut files = vec![("cluster/kubeadm.yaml", cluster.as_str()), (&path, application)];
        files.extend(more.as_ref().map(|(name, input)| (name.as_str(), *input)));
        let mut alarms = vet_files(&files).alarms();
        alarms.sort();
        alarms
    };
    let mut random = fastrand::Rng::with_seed(21);
    for (application, faults) in &applications {
        let expected = verdict("web", application, None);
        assert_eq!(expected.len(), *faults);
        for _ in 0..60 {
            let mut words = [random.choice(TELLING).unwrap(), random.choice(PLAIN).unwrap()];
            random.shuffle(&mut words);
            let folder = words.join(random.choice(["-", "_", ".", ""]).unwrap());
            let (name, input) = random.choice(UNRELATED).unwrap();
            let home =
                random.choice(["", "cluster/", "apps/", "office/", &format!("apps/{folder}/")]).unwrap().to_owned();
            let more = random.bool().then(|| (home + name, input));
            assert_eq!(verdict(&folder, application, more.clone()), expected, "{folder}, {more:?}");
        }
    }
}
