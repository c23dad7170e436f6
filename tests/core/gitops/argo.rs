use super::*;

const HERE: &str = "repoURL: 'https://git.example/site/lab.git'";
const CILIUM: &str = "repoURL: 'https://charts.example', chart: cilium";

fn application(name: &str, spec: &str) -> String {
    object("argoproj.io/v1alpha1", "Application", name, spec)
}

fn set(generator: &str, spec: &str, more: &str) -> String {
    let spec = format!("generators: [{generator}], template: {{metadata: {{name: app}}, spec: {{{spec}}} }}, {more}");
    object("argoproj.io/v1alpha1", "ApplicationSet", "all", &spec)
}

#[test]
fn values_rise_from_files_to_parameters() {
    let parameter = "parameters: [{name: ipam.operator.clusterPoolIPv4PodCIDRList, value: '{10.4.0.0/33}'}]";
    for (helm, expected) in [
        (String::new(), &["error invalid-range values/prod.yaml: 10.2.0.0/33"][..]),
        (format!("values: '{}'", pods("10.3.0.0/33")), &["error invalid-range app.yaml: 10.3.0.0/33"]),
        (format!("values: '{}', valuesObject: {}", pods("10.3.0.0/33"), pods("10.3.0.0/16")), &[]),
        (format!("valuesObject: {}, {parameter}", pods("10.3.0.0/16")), &["error invalid-range app.yaml: 10.4.0.0/33"]),
    ] {
        let helm = format!("helm: {{valueFiles: [$git/values/base.yaml, $git/values/prod.yaml], {helm}}}");
        let files = [
            ("app.yaml", &*application("cni", &format!("sources: [{{{CILIUM}, {helm} }}, {{{HERE}, ref: git}}]"))),
            ("values/base.yaml", &pods("10.1.0.0/33")),
            ("values/prod.yaml", &pods("10.2.0.0/33")),
        ];
        assert_placed(&files, expected);
    }
}

#[test]
fn each_destination_is_a_cluster_of_its_own() {
    for (second, alarms) in [("north", 1), ("south", 0)] {
        let to = |name: &str, cluster: &str| {
            application(name, &format!("source: {{{HERE}, path: apps/{name}}}, destination: {{name: {cluster}}}"))
        };
        let vetted = vet_files(&[
            ("root.yaml", &application("root", &format!("source: {{{HERE}, path: argocd}}"))),
            ("argocd/net.yaml", &to("net", "north")),
            ("argocd/web.yaml", &to("web", second)),
            ("apps/net/pool.yaml", &metallb("lan", POOL)),
            ("apps/web/service.yaml", &pinned("web", "192.168.8.70")),
        ]);
        assert_eq!(vetted.alarms().len(), alarms, "{second}");
    }
}

#[test]
fn a_list_generators_element_is_the_line_to_edit() {
    for (tag, more) in [("{{pods}}", ""), ("{{ .pods }}", "goTemplate: true")] {
        let list = "{list: {elements: [{cluster: north, pods: 10.1.0.0/16}, {cluster: south, pods: 10.2.0.0/33}]}}";
        let set = set(list, &format!("source: {{{CILIUM}, helm: {{values: '{}'}} }}", pods(tag)), more);
        let set = set.replace("{name: app}", &format!("{{name: '{}'}}", tag.replace("pods", "cluster")));
        let vetted = assert_placed(&[("set.yaml", &set)], &["error invalid-range set.yaml: 10.2.0.0/33"]);
        assert_eq!(related(&vetted), [format!("set.yaml: {tag}")]);
    }
}

#[test]
fn a_directory_generator_deploys_what_it_does_not_exclude() {
    for (exclusion, alarms) in [("", 1), ("{path: apps/spare, exclude: true}", 0)] {
        let git = format!("{{git: {{{HERE}, directories: [{{path: 'apps/*'}}, {exclusion}]}} }}");
        let vetted = vet_files(&[
            ("kubeadm.yaml", &kubeadm("10.244.0.0/16", "10.96.0.0/16")),
            ("argocd/set.yaml", &set(&git, &format!("source: {{{HERE}, path: '{{{{path}}}}'}}"), "")),
            ("apps/net/kustomization.yaml", "resources: [pool.yaml]"),
            ("apps/net/pool.yaml", &metallb("lan", POOL)),
            ("apps/spare/pool.yaml", &metallb("spare", "192.168.8.48/28")),
        ]);
        assert_eq!(vetted.alarms().len(), alarms, "{:?}", vetted.alarms());
    }
}

#[test]
fn a_matrix_of_files_and_folders_reaches_each_clusters_values() {
    let matrix = format!(
        "{{matrix: {{generators: [{{git: {{{HERE}, files: [{{path: 'sites/*/site.yaml'}}]}} }}, {{list: {{elements: [{{app: cni}}]}} }}]}} }}"
    );
    let spec = format!(
        "source: {{{HERE}, path: 'charts/{{{{.app}}}}', helm: {{valueFiles: ['/{{{{.path.path}}}}/cni.yaml']}} }}, \
         destination: {{name: '{{{{.site}}}}'}}"
    );
    let files = [
        ("set.yaml", &*set(&matrix, &spec, "goTemplate: true")),
        ("charts/cni/Chart.yaml", "name: cni\ndependencies: [{name: cilium}]"),
        ("charts/cni/values.yaml", &format!("cilium: {}", pods("overridden"))),
        ("sites/a/site.yaml", "site: north"),
        ("sites/a/cni.yaml", &format!("cilium: {}", pods("10.1.0.0/16"))),
        ("sites/b/site.yaml", "site: south"),
        ("sites/b/cni.yaml", &format!("cilium: {}", pods("10.2.0.0/33"))),
    ];
    assert_placed(&files, &["error invalid-range sites/b/cni.yaml: 10.2.0.0/33"]);
}

#[test]
fn another_repository_may_hold_further_pools() {
    for (source, alarms) in [("targetRevision: main", 0), ("targetRevision: v1.2.0", 1)] {
        let other = format!("source: {{repoURL: 'https://git.example/other/net', path: deploy, {source}}}");
        let here = format!("source: {{{HERE}, path: apps}}");
        let vetted = vet_files(&[
            ("argocd/apps.yaml", &stream(&[&application("other", &other), &application("own", &here)])),
            ("apps/pool.yaml", &metallb("lan", POOL)),
            ("apps/web.yaml", &pinned("web", "192.168.8.70")),
        ]);
        assert_eq!(vetted.alarms().len(), alarms, "{source}");
    }
}

#[test]
fn an_application_that_applies_itself_ends() {
    let files = [
        ("apps/root.yaml", &*application("root", &format!("source: {{{HERE}, path: apps}}"))),
        ("apps/pool.yaml", &metallb("lan", BACKWARDS)),
    ];
    assert_placed(&files, &[&format!("error invalid-range apps/pool.yaml: {BACKWARDS}")]);
}

#[test]
fn the_folder_of_an_application_that_is_commented_out_joins_nothing() {
    let applying = |name| {
        format!("apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    path: apps/{name}\n")
    };
    for (lead, alarms) in [("", 1), ("# ", 0)] {
        let spare: String = applying("spare").lines().map(|line| format!("{lead}{line}\n")).collect();
        let vetted = vet_files(&[
            ("kubeadm.yaml", &kubeadm("10.244.0.0/16", "10.96.0.0/16")),
            ("argocd/net.yaml", &applying("net")),
            ("argocd/spare.yaml", &spare),
            ("apps/net/pool.yaml", &metallb("lan", POOL)),
            ("apps/spare/pool.yaml", &metallb("spare", "10.244.1.0/24")),
        ]);
        assert_eq!(vetted.alarms().len(), alarms, "{:?}", vetted.alarms());
    }
}

#[test]
fn generators_that_double_thirty_times_are_refused_by_name() {
    let pair = "{list: {elements: [{a: x}, {a: y}]} }";
    let matrix = (0..30).fold(pair.to_string(), |inner, _| format!("{{matrix: {{generators: [{pair}, {inner}]}} }}"));
    let reply = reply("validate", arguments(&[("set.yaml", &set(&matrix, "", ""))]));
    assert!(text(&reply["error"]["message"]).contains("set.yaml: an ApplicationSet's generators"), "{reply}");
}
