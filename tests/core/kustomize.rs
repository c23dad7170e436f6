//! Kustomize: what is checked is what would be built, and a finding stands at the line to edit.
//! `tests/differential/kustomize` holds the building itself against the real program.

use crate::support::*;
use serde_json::{Value, json};

const COMPONENT: &str = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";

/// Each error and warning as `rule file: underlined text`.
fn placed(vetted: &Vetted) -> Vec<String> {
    let alarms = vetted.findings().iter().filter(|finding| finding["severity"] != "note");
    alarms.map(|finding| format!("{} {}", text(&finding["rule"]), at(vetted, finding))).collect()
}

fn at(vetted: &Vetted, location: &Value) -> String {
    format!("{}: {}", text(&location["file"]), vetted.underlined(location))
}

fn related(vetted: &Vetted) -> Vec<String> {
    vetted.findings().iter().flat_map(|finding| list(&finding["related"])).map(|place| at(vetted, place)).collect()
}

#[track_caller]
fn assert_placed(files: &[(&str, &str)], expected: &[&str]) -> Vetted {
    let vetted = vet_files(files);
    assert_eq!(placed(&vetted), expected, "{:#}", vetted.report["findings"]);
    vetted
}

/// The files that `fix` changes, with their new text.
fn fixed(files: &[(&str, &str)]) -> Vec<(String, String)> {
    let inputs: Vec<Value> = files.iter().map(|(name, input)| json!({ "name": name, "input": input })).collect();
    let result = run("fix", json!({ "files": inputs }));
    let after = list(&result["files"]).iter().map(|file| (text(&file["name"]), text(&file["text"])));
    after.filter(|file| !files.contains(file)).map(|(name, text)| (name.into(), text.into())).collect()
}

fn pool_patch(operation: &str) -> String {
    format!("patches:\n- target: {{kind: IPAddressPool}}\n  patch: |\n    - {operation}\n")
}

#[test]
fn of_two_overlays_on_one_base_only_the_faulty_one_is_reported_at_its_patch() {
    let files = [
        ("base/kustomization.yaml", "resources: [cluster.yaml, pool.yaml]"),
        ("base/cluster.yaml", &cluster("main", "10.244.0.0/16", "10.96.0.0/16")),
        ("base/pool.yaml", &metallb("lan", "192.168.8.16/28")),
        ("dev/kustomization.yaml", "resources: [../base]\npatches: [{path: lan.yaml}]"),
        ("dev/lan.yaml", &metallb("lan", "192.168.9.16/28")),
        ("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: lan.yaml}]"),
        ("prod/lan.yaml", &metallb("lan", "10.96.8.16/28")),
    ];
    let vetted = assert_placed(&files, &["load-balancer-overlap prod/lan.yaml: 10.96.8.16/28"]);
    assert_eq!(related(&vetted), ["base/cluster.yaml: 10.96.0.0/16"]);
}

#[test]
fn a_fault_of_the_base_is_reported_once_and_not_at_all_if_every_overlay_replaces_it() {
    let repairs =
        format!("resources: [../base]\n{}", pool_patch("{op: replace, path: /spec/addresses/0, value: 10.8.0.0/28}"));
    let keeps = "resources: [../base]\nnamePrefix: dev-";
    let fault = ["invalid-range base/pool.yaml: TBD"];
    for (dev, prod, expected) in
        [(keeps, "resources: [../base]", &fault[..]), (keeps, &repairs, &fault), (&repairs, &repairs, &[])]
    {
        let files = [
            ("base/kustomization.yaml", "resources: [pool.yaml]"),
            ("base/pool.yaml", &metallb("lan", "TBD")),
            ("dev/kustomization.yaml", dev),
            ("prod/kustomization.yaml", prod),
        ];
        assert_placed(&files, expected);
    }
}

#[test]
fn an_inline_patch_is_reported_and_fixed_inside_the_kustomization() {
    let kustomization =
        format!("resources: [pool.yaml]\n{}", pool_patch("{op: add, path: /spec/addresses/-, value: 10.9.0.1/24}"));
    let files = [("kustomization.yaml", kustomization.as_str()), ("pool.yaml", &metallb("lan", "10.8.0.0/28"))];
    assert_placed(&files, &["ambiguous-address kustomization.yaml: 10.9.0.1/24"]);
    assert_eq!(fixed(&files), [("kustomization.yaml".into(), kustomization.replace("0.1/24", "0.0/24"))]);
}

#[test]
fn a_replaced_value_is_reported_and_fixed_at_its_source() {
    let kustomization = "resources: [pool.yaml]
configMapGenerator: [{name: site, envs: [site.env]}]
replacements:
- source: {name: site, fieldPath: data.POOLS, options: {delimiter: ',', index: 1}}
  targets: [{select: {kind: IPAddressPool}, fieldPaths: [spec.addresses.0]}]
";
    let files = [
        ("kustomization.yaml", kustomization),
        ("pool.yaml", &metallb("lan", "PLACEHOLDER")),
        ("site.env", "# ranges\r\nPOOLS=10.8.0.1/24,10.9.0.1/24\r\n"),
    ];
    let vetted = assert_placed(&files, &["ambiguous-address site.env: 10.9.0.1/24"]);
    assert_eq!(related(&vetted), ["pool.yaml: PLACEHOLDER"]);
    assert_eq!(fixed(&files), [("site.env".into(), "# ranges\r\nPOOLS=10.8.0.1/24,10.9.0.0/24\r\n".into())]);
}

#[test]
fn a_generated_config_map_is_read_from_its_literals_and_files() {
    let files = [
        (
            "kustomization.yaml",
            "configMapGenerator:
- {name: cilium-config, literals: [ipam=cluster-pool, cluster-pool-ipv4-cidr=10.0.0.0/33]}
- {name: flannel, files: [net-conf.json=network.txt]}",
        ),
        ("network.txt", r#"{"Network": "10.244.0.0/34"}"#),
    ];
    assert_placed(
        &files,
        &["invalid-range kustomization.yaml: 10.0.0.0/33", "invalid-range network.txt: 10.244.0.0/34"],
    );
}

#[test]
fn ciliums_config_map_is_read_under_a_prefixed_name() {
    let with = |ipam: &str| {
        let literals = format!("[{ipam}cluster-pool-ipv4-cidr=10.0.0.0/33]");
        format!("namePrefix: lab-\nconfigMapGenerator: [{{name: cilium-config, literals: {literals}}}]")
    };
    let whole = with("ipam=cluster-pool, ");
    assert_placed(&[("kustomization.yaml", &whole)], &["invalid-range kustomization.yaml: 10.0.0.0/33"]);
    assert_placed(&[("kustomization.yaml", &with("")), ("web.yaml", &service("web", "type: ClusterIP"))], &[]);
}

#[test]
fn an_overlap_in_a_base_is_one_finding_whichever_side_an_overlay_patches() {
    let pool = |name, range| {
        format!(
            "apiVersion: metallb.io/v1beta1\nkind: IPAddressPool\nmetadata: {{name: {name}}}\nspec: {{addresses: [{range}]}}\n"
        )
    };
    let pools = stream(&[&pool("wide", "10.8.0.0/24"), &pool("narrow", "10.8.0.0/28")]);
    let patch = "[{target: {name: wide}, patch: '[{op: add, path: /spec/autoAssign, value: true}]'}]";
    let files = [
        ("base/kustomization.yaml", "resources: [pools.yaml]"),
        ("base/pools.yaml", &pools),
        ("dev/kustomization.yaml", "resources: [../base]"),
        ("prod/kustomization.yaml", &format!("resources: [../base]\npatches: {patch}")),
    ];
    assert_placed(&files, &["load-balancer-overlap base/pools.yaml: 10.8.0.0/28"]);
}

#[test]
fn a_broken_config_map_is_a_finding_if_it_holds_addresses() {
    let web = service("web", "type: ClusterIP");
    for (value, expected) in [("10.8.0.10-10.8.0.40", &["syntax-error site.yaml: \t"][..]), ("example.com", &[])] {
        let site = format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n\tname: site\ndata:\n  POOL: {value}\n");
        let files =
            [("kustomization.yaml", "resources: [site.yaml, web.yaml]"), ("site.yaml", &site), ("web.yaml", &web)];
        assert_placed(&files, expected);
    }
}

#[test]
fn an_overlap_that_one_overlay_makes_stands_in_that_overlay() {
    for (role, range, other) in
        [("pods", "10.100.0.0/16", "10.96.0.0/12"), ("services", "10.240.0.0/12", "10.244.0.0/16")]
    {
        let change = format!("[{{op: replace, path: /spec/clusterNetwork/{role}/cidrBlocks/0, value: {range}}}]");
        let files = [
            ("base/kustomization.yaml", "resources: [c.yaml]"),
            ("base/c.yaml", &cluster("c", "10.244.0.0/16", "10.96.0.0/12")),
            ("dev/kustomization.yaml", "resources: [../base]"),
            ("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: p.yaml, target: {kind: Cluster}}]"),
            ("prod/p.yaml", &change),
        ];
        let vetted = assert_placed(&files, &[&format!("range-overlap prod/p.yaml: {range}")]);
        assert_eq!(related(&vetted), [format!("base/c.yaml: {other}")]);
    }
}

#[test]
fn a_built_in_list_is_merged_by_key_and_a_custom_one_is_replaced() {
    let pod = |ip: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: p}}\nspec: {{hostAliases: [{{ip: {ip}, hostnames: [db]}}]}}\n"
        )
    };
    let files = [
        ("kustomization.yaml", "resources: [all.yaml]\npatchesStrategicMerge: [changes.yaml]"),
        ("all.yaml", &stream(&[&pod("10.0.0.256"), &metallb("lan", "10.8.0.0/33")])),
        ("changes.yaml", &stream(&[&pod("10.0.0.1"), &metallb("lan", "10.8.0.0/28")])),
    ];
    assert_placed(&files, &["invalid-address all.yaml: 10.0.0.256"]);
}

#[test]
fn a_component_edits_what_its_user_has_gathered_and_is_no_root() {
    let component =
        format!("{COMPONENT}resources: [more.yaml]\n{}", pool_patch("{op: add, path: /spec/autoAssign, value: false}"));
    let files = [
        ("app/kustomization.yaml", "resources: [pool.yaml]\ncomponents: [../extra]"),
        ("app/pool.yaml", &metallb("lan", "10.8.0.0/24")),
        ("extra/kustomization.yaml", &component),
        ("extra/more.yaml", &metallb("more", "10.8.0.16/28")),
    ];
    assert_placed(&files, &["load-balancer-overlap extra/more.yaml: 10.8.0.16/28"]);
    assert_placed(&files[2..], &[]);
}

#[test]
fn a_patch_of_a_base_that_is_out_of_sight_has_its_own_faults_and_lacks_nothing() {
    let patch = |spec: &str| format!("apiVersion: v1\nkind: Service\nmetadata: {{name: web}}\nspec: {{{spec}}}\n");
    for base in ["https://example.org/platform//base?ref=main", "../missing"] {
        let kustomization = format!("resources: ['{base}']\npatches: [{{path: web.yaml}}]");
        let files = |patch| [("app/kustomization.yaml", kustomization.as_str()), ("app/web.yaml", patch)];
        let (sound, faulty) = (patch("type: ExternalName"), patch("clusterIP: 10.96.0.256"));
        assert_placed(&files(&sound), &[]);
        assert_placed(&files(&faulty), &["invalid-address app/web.yaml: 10.96.0.256"]);
    }
}

#[test]
fn a_kustomization_that_cannot_be_built_still_shows_the_faults_of_its_files() {
    let failing = pool_patch("{op: remove, path: /spec/absent}");
    for rest in
        [failing.as_str(), "patches: [{path: gone.yaml, target: {kind: Service}}]", "patches: 7", "components: [gone]"]
    {
        let kustomization = format!("resources: [pool.yaml]\n{rest}");
        let files = [("kustomization.yaml", kustomization.as_str()), ("pool.yaml", &metallb("lan", "10.8.0.0/33"))];
        assert_placed(&files, &["invalid-range pool.yaml: 10.8.0.0/33"]);
    }
}

#[test]
fn a_value_whose_replacement_is_out_of_sight_is_not_judged() {
    let kustomization = "resources: [pool.yaml, 'https://example.org/site.yaml']
replacements:
- source: {name: site, fieldPath: data.POOL}
  targets: [{select: {kind: IPAddressPool}, fieldPaths: [spec.addresses.0]}]
";
    assert_placed(&[("kustomization.yaml", kustomization), ("pool.yaml", &metallb("lan", "PLACEHOLDER"))], &[]);
}

#[test]
fn a_cycle_is_one_finding_and_hides_no_other() {
    let files = [
        ("a/kustomization.yaml", "resources: [../b]"),
        ("b/kustomization.yaml", "resources: [../a, pool.yaml]"),
        ("b/pool.yaml", &metallb("lan", "10.8.0.0/33")),
    ];
    assert_placed(&files, &["include-cycle b/kustomization.yaml: ../a", "invalid-range b/pool.yaml: 10.8.0.0/33"]);
}

/// Thirty folders, each of which includes the one below it twice.
fn doubling(header: &str, field: &str) -> Value {
    let file = |name: &str, input: String| json!({ "name": name, "input": input });
    let mut files = vec![
        file("kustomization.yaml", format!("{field}: [l30]")),
        file("l0/kustomization.yaml", format!("{header}resources: [pool.yaml]")),
        file("l0/pool.yaml", metallb("lan", "10.8.0.0/33")),
    ];
    for below in 0..30 {
        let name = format!("l{}/kustomization.yaml", below + 1);
        files.push(file(&name, format!("{header}{field}: [../l{below}, ../l{below}]")));
    }
    json!({ "files": files })
}

#[test]
fn a_base_that_is_included_a_billion_times_is_built_once() {
    assert_eq!(placed(&vet_with(doubling("", "resources"))), ["invalid-range l0/pool.yaml: 10.8.0.0/33"]);
}

#[test]
fn a_component_that_is_applied_a_billion_times_meets_a_limit() {
    let report = run("validate", doubling(COMPONENT, "components"));
    assert_eq!([&report["findings"][0]["file"], &report["findings"][0]["severity"]], ["kustomization.yaml", "warning"]);
    assert!(text(&report["findings"][0]["message"]).contains("over 50000 kustomizations"));
}

#[test]
fn copies_that_double_without_end_are_answered() {
    let copies = (0..60).map(|key| format!("{{op: copy, from: /spec, path: /spec/k{key}}}")).collect::<Vec<_>>();
    let kustomization = format!("resources: [pool.yaml]\n{}", pool_patch(&copies.join("\n    - ")));
    let files = [("kustomization.yaml", kustomization.as_str()), ("pool.yaml", &metallb("lan", "10.8.0.0/33"))];
    assert_placed(&files, &["invalid-range pool.yaml: 10.8.0.0/33"]);
}
