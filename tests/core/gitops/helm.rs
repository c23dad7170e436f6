use super::*;

const POOL_TEMPLATE: &str = "\
{{- if .Values.enabled }}
{{- range $name, $pool := .Values.pools }}
---
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: {{ printf \"%s-%s\" $.Release.Name $name | trunc 63 }}
  labels:
    {{- include \"net.labels\" $ | nindent 4 }}
spec:
  addresses:
    {{- toYaml $pool.addresses | nindent 4 }}
{{- end }}
{{- end }}
";
const HELPERS: &str = "{{/* Labels */}}\n{{- define \"net.labels\" -}}\napp: {{ .Chart.Name | quote }}\n{{- end }}\n";

#[test]
fn an_umbrella_charts_keys_go_to_the_dependencies_that_are_on() {
    let chart = "name: net\ndependencies: [{name: cilium, alias: cni, condition: cni.enabled}]";
    for (enabled, expected) in [("true", &["error invalid-range net/values.yaml: 10.1.0.0/33"][..]), ("false", &[])] {
        let values = format!("cni: {{enabled: {enabled}, {}", &pods("10.1.0.0/33")[1..]);
        assert_placed(
            &[("net/Chart.yaml", chart), ("net/values.yaml", &values), ("web.yaml", &service("web", ""))],
            expected,
        );
    }
}

#[test]
fn a_template_is_filled_in_and_its_value_is_the_line_to_edit() {
    let at_value = format!("error invalid-range net/values.yaml: {BACKWARDS}");
    for (enabled, range, expected) in
        [("true", BACKWARDS, &[&*at_value][..]), ("true", POOL, &[]), ("false", BACKWARDS, &[])]
    {
        let files = [
            ("net/Chart.yaml", "name: net"),
            ("net/values.yaml", &format!("enabled: {enabled}\npools:\n  lan: {{addresses: [{range}]}}")),
            ("net/templates/pools.yaml", POOL_TEMPLATE),
            ("net/templates/_helpers.tpl", HELPERS),
            ("web.yaml", &service("web", "")),
        ];
        assert_placed(&files, expected);
    }
}

#[test]
fn a_fix_edits_the_value_that_a_template_uses() {
    let files = [
        ("dns/Chart.yaml", "name: dns"),
        ("dns/values.yaml", "address: FD00:0::A\n"),
        ("dns/templates/service.yaml", &service("dns", "clusterIP: {{ .Values.address | default \"None\" | quote }} ")),
    ];
    assert_eq!(fixed(&files), [("dns/values.yaml".into(), "address: fd00::a\n".into())]);
}

#[test]
fn a_pool_under_an_unknown_condition_may_hold_any_address() {
    let spare = format!("{{{{ if .Files.Get \"x\" }}}}\n{}{{{{ end }}}}\n", metallb("spare", "10.0.0.0/24"));
    for (template, alarms) in [("", 1), (&*spare, 0)] {
        let vetted = vet_files(&[
            ("net/Chart.yaml", "name: net"),
            ("net/templates/pool.yaml", &metallb("lan", POOL)),
            ("net/templates/spare.yaml", template),
            ("net/templates/web.yaml", &pinned("web", "10.0.0.5")),
        ]);
        assert_eq!(vetted.alarms().len(), alarms);
    }
}

#[test]
fn a_pool_that_waits_for_its_crd_counts() {
    let pool = format!(
        "{{{{ if $.Capabilities.APIVersions.Has \"metallb.io/v1beta1\" }}}}\n{}{{{{ end }}}}\n",
        metallb("lan", POOL)
    );
    let web = pinned("web", "10.0.0.5");
    vet_files(&[("net/Chart.yaml", "name: net"), ("net/templates/pool.yaml", &pool), ("net/templates/web.yaml", &web)])
        .assert_alarms(&["error load-balancer-address: 10.0.0.5"]);
}

#[test]
fn the_values_of_metallb_config_are_pools() {
    let release = format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: pools}}\nspec:\n  \
         chart: {{spec: {{chart: metallb-config}}}}\n  values:\n    ipAddressPools: [{{name: main, addresses: ['{POOL}']}}]\n"
    );
    vet_files(&[("pools.yaml", &release), ("web.yaml", &pinned("web", "10.0.0.5"))])
        .assert_alarms(&["warning load-balancer-address: 10.0.0.5"]);
}

#[test]
fn a_template_or_a_chart_that_holds_itself_ends() {
    let template = metallb("lan", "{{ include \"loop\" . }}");
    let helpers = "{{ define \"loop\" }}{{ include \"loop\" . }}{{ include \"loop\" . }}{{ end }}";
    let files = [("a/Chart.yaml", "name: a"), ("a/templates/pool.yaml", &template), ("a/templates/_a.tpl", helpers)];
    vet_files(&files).assert_alarms(&["warning nothing-checked: ", "warning unchecked-value: "]);

    let files = [("a/Chart.yaml", "name: a\ndependencies: [{name: a, repository: 'file://.'}]")];
    assert!(text(&reply("validate", arguments(&files))["error"]["message"]).contains("holds itself"));
}

#[test]
fn kustomize_lays_inline_values_over_the_file() {
    for (inline, expected) in
        [("{}".into(), &["error invalid-range values.yaml: 10.1.0.0/33"][..]), (pods("10.2.0.0/16"), &[])]
    {
        let spec = format!("helmCharts: [{{name: cilium, valuesFile: values.yaml, valuesInline: {inline}}}]");
        assert_placed(&[("kustomization.yaml", &spec), ("values.yaml", &pods("10.1.0.0/33"))], expected);
    }
}

#[test]
fn helmfile_fills_in_each_environment() {
    let helmfile = "environments:\n  dev: {values: [{pods: 10.1.0.0/16, cni: true}]}\n  prod: {values: [prod.yaml]}\n---\n\
                    releases:\n- name: cni\n  chart: cilium/cilium\n  installed: {{ .Values.cni }}\n  values: [cni.yaml.gotmpl]\n";
    for (cni, expected) in [("true", &["error invalid-range prod.yaml: 10.2.0.0/33"][..]), ("false", &[])] {
        let files = [
            ("helmfile.yaml.gotmpl", helmfile),
            ("prod.yaml", &format!("pods: 10.2.0.0/33\ncni: {cni}")),
            ("cni.yaml.gotmpl", &pods("{{ .Values.pods }}")),
        ];
        assert_placed(&files, expected);
    }
}

#[test]
fn a_fleet_target_is_one_cluster_across_bundles() {
    let target = |name: &str| format!("- {{name: {name}, clusterName: {name}, yaml: {{overlays: [{name}]}} }}\n");
    let bundle = format!("targetCustomizations:\n{}{}", target("north"), target("south"));
    let files = [
        ("net/fleet.yaml", &*bundle),
        ("net/pool.yaml", &metallb("lan", POOL)),
        ("net/overlays/south/pool_patch.yaml", "spec: {addresses: [192.168.9.0/28]}"),
        ("net/overlays/west/pool.yaml", &metallb("spare", POOL)),
        ("web/fleet.yaml", &bundle),
        ("web/overlays/north/web.yaml", &pinned("web", "192.168.8.55")),
        ("web/overlays/south/web.yaml", &pinned("web", "192.168.8.56")),
    ];
    assert_placed(&files, &["error load-balancer-address web/overlays/south/web.yaml: 192.168.8.56"]);
}

#[test]
fn a_fleet_target_lays_its_values_over_the_bundles() {
    let bundle = format!(
        "helm: {{chart: cilium, repo: 'https://charts.example', values: {} }}\ntargetCustomizations:\n\
         - {{name: north, helm: {{values: {} }} }}\n- {{name: south, helm: {{valuesFiles: [south.yaml]}} }}",
        pods("overridden"),
        pods("10.1.0.0/16")
    );
    let files = [("cni/fleet.yaml", &*bundle), ("cni/south.yaml", &pods("10.2.0.0/33"))];
    assert_placed(&files, &["error invalid-range cni/south.yaml: 10.2.0.0/33"]);
}
