//! A value that netvet claims to know is the one that Helm or helmfile would give.

use super::*;

/// What netvet takes a Service's address for: `None` if it is unknown.
fn address_in(files: &[(&str, &str)]) -> Option<String> {
    let vetted = vet_files(files);
    let refusal = vetted.findings().iter().find(|finding| finding["rule"] == "invalid-address");
    let is_noted = vetted.findings().iter().any(|finding| finding["rule"] == "unchecked-value");
    assert!(refusal.is_some() || is_noted, "{:#}", vetted.report["findings"]);
    // No message repeats such a value. It is the Service's name too, which the finding on its external address gives.
    let named = vetted.findings().iter().find(|finding| finding["rule"] == "unusable-address");
    refusal.map(|_| text(&named.unwrap()["object"]).split('~').nth(1).unwrap_or("").into())
}

fn probe(template: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: &probe '~{template}~'\nspec:\n  ports: [{{port: 80}}]\n  externalIPs: [0.0.0.0]\n  clusterIP: *probe\n"
    )
}

#[test]
fn a_function_gives_helms_result_or_an_unknown() {
    let values = "{a: one, pad: '07', zero: 0.0, count: 3, m: {a: inner}, list: [x, z]}";
    for (template, expected) in [
        ("{{ .Values.pad | int }}{{ .Values.absent | int }}{{ add .Values.count 1 }}", Some("704")),
        ("{{ if .Values.zero }}on{{ else }}off{{ end }}", Some("off")),
        ("{{ $m := .Values.m }}{{ $_ := set $m \"a\" \"new\" }}{{ .Values.m.a }}", Some("new")),
        ("{{ $_ := merge .Values (dict \"a\" \"p\" \"b\" \"q\") }}{{ .Values.a }}{{ .Values.b }}", Some("oneq")),
        ("{{ $_ := mergeOverwrite (deepCopy .Values) (dict \"a\" \"p\") }}{{ .Values.a }}", Some("one")),
        ("{{ range .Values.list }}{{ . }}{{ break }}{{ end }}", Some("x")),
        (
            "{{ if lookup \"v1\" \"Node\" \"\" \"\" }}{{ $_ := set .Values \"b\" 1 }}{{ end }}{{ .Values.a }}",
            Some("one"),
        ),
        ("{{ if lookup \"v1\" \"Node\" \"\" \"\" }}{{ $_ := set .Values \"a\" 1 }}{{ end }}{{ .Values.a }}", None),
        ("{{ $_ := set (pluck \"m\" .Values | first) \"a\" 1 }}{{ .Values.m.a }}", None),
        ("{{ $_ := include \"library.init\" . }}{{ .Values.a }}", None),
        ("{{ printf \"%d\" .Values.count }}", None),
        ("{{ .Values.absent.below }}", None),
    ] {
        let files = [("c/Chart.yaml", "name: c"), ("c/values.yaml", values), ("c/templates/a.yaml", &probe(template))];
        assert_eq!(address_in(&files).as_deref(), expected, "{template}");
    }
}

#[test]
fn a_chart_sees_its_subcharts_values_and_the_changes_of_earlier_templates() {
    let template = probe("{{ .Values.sub.a }}-{{ .Values.lb.a }}-{{ .Values.set }}");
    let files = [
        ("c/Chart.yaml", "name: c\ndependencies: [{name: sub, import-values: [{child: lb, parent: lb}]}]"),
        ("c/.helmignore", "m.*\n"),
        ("c/templates/a.yaml", &template),
        ("c/templates/m.yaml", "{{ $_ := set .Values \"set\" \"ignored\" }}"),
        ("c/templates/z.yaml", "{{ $_ := set .Values \"set\" \"early\" }}"),
        ("c/charts/sub/Chart.yaml", "name: sub"),
        ("c/charts/sub/values.yaml", "{a: default, lb: {a: imported}}"),
    ];
    assert_eq!(address_in(&files).as_deref(), Some("default-imported-early"));
}

#[test]
fn a_users_null_removes_a_subcharts_default_and_a_charts_may() {
    let null = "{sub: {a: null}}";
    for (given, defaults, expected) in [(null, "{}", Some("")), ("{}", null, None), ("{}", "{}", Some("default"))] {
        let files = [
            ("kustomization.yaml", &*format!("helmCharts: [{{name: c, valuesInline: {given} }}]")),
            ("charts/c/Chart.yaml", "name: c"),
            ("charts/c/values.yaml", defaults),
            ("charts/c/charts/sub/Chart.yaml", "name: sub"),
            ("charts/c/charts/sub/values.yaml", "a: default"),
            ("charts/c/charts/sub/templates/a.yaml", &probe("{{ .Values.a }}")),
        ];
        assert_eq!(address_in(&files).as_deref(), expected);
    }
}

#[test]
fn helmfile_layers_values_and_hides_them_under_what_it_cannot_see() {
    let templates = "templates:\n  low: {values: [{a: low}]}\n  high: {inherit: [{template: low}], set: [{name: a, value: high}]}\n";
    for (release, expected) in [
        ("inherit: [{template: high}]", Some("high")),
        ("inherit: [{template: high, except: [set]}]", Some("low")),
        ("values: [{a: first}, 'site/*.yaml']", Some("site")),
        ("values: [absent.yaml, {a: last}]", Some("last")),
        ("values: [{a: first}, absent.yaml]", None),
        ("values: [{a: first}, absent.yaml], missingFileHandler: Warn", Some("first")),
        ("values: [{a: first}], postRenderer: ./edit", None),
        ("values: [{a: 'ref+vault://net#/address'}]", None),
    ] {
        let helmfile = format!("bases: [base.yaml]\n---\nreleases:\n- {{name: a, chart: ./c, {release}}}\n");
        let files = [
            ("helmfile.yaml", &*helmfile),
            ("base.yaml", templates),
            ("site/net.yaml", "a: site"),
            ("c/Chart.yaml", "name: c"),
            ("c/templates/a.yaml", &probe("{{ .Values.a }}")),
        ];
        assert_eq!(address_in(&files).as_deref(), expected, "{release}");
    }
}

#[test]
fn a_parent_helmfiles_values_beat_the_environments() {
    let inner = "environments:\n  default: {values: [{a: env, b: env}]}\n---\nreleases:\n\
                 - {name: a, chart: ./c, values: [{a: '{{ .Values.a }}-{{ .Values.b }}'}]}\n";
    let files = [
        ("helmfile.yaml", "helmfiles: [{path: helmfile.inner.yaml.gotmpl, values: [{a: parent}]}]"),
        ("helmfile.inner.yaml.gotmpl", inner),
        ("c/Chart.yaml", "name: c"),
        ("c/templates/a.yaml", &probe("{{ .Values.a }}")),
    ];
    assert_eq!(address_in(&files).as_deref(), Some("parent-env"));
}

#[test]
fn argo_takes_its_override_file_and_its_last_source() {
    let source = |path: &str| format!("{{repoURL: 'https://git.example/a/b.git', path: {path}}}");
    let application = |spec: &str| object("argoproj.io/v1alpha1", "Application", "net", spec);
    let files = [
        ("app.yaml", &*application(&format!("source: {}", source("c")))),
        ("c/.argocd-source-net.yaml", "helm: {parameters: [{name: a, value: override}]}"),
        ("c/Chart.yaml", "name: c"),
        ("c/templates/a.yaml", &probe("{{ .Values.a }}")),
    ];
    assert_eq!(address_in(&files).as_deref(), Some("override"));

    let both = application(&format!("sources: [{}, {}]", source("one"), source("two")));
    let [one, two] = ["one", "two"].map(|address| service("a", &format!("clusterIP: {address}")));
    let files = [("app.yaml", &*both), ("one/a.yaml", &one), ("two/a.yaml", &two)];
    vet_files(&files).assert_alarms(&["error invalid-address: two"]);
}

#[test]
fn fleet_takes_the_first_customization_or_all() {
    for (mode, expected) in [("FirstMatch", "first"), ("AllMatches", "second")] {
        let target = |value: &str| format!("- {{clusterName: north, helm: {{values: {{a: {value}}} }} }}\n");
        let bundle =
            format!("targetCustomizationMode: {mode}\ntargetCustomizations:\n{}{}", target("first"), target("second"));
        let files = [
            ("c/fleet.yaml", &*bundle),
            ("c/Chart.yaml", "name: c"),
            ("c/templates/a.yaml", &probe("{{ .Values.a }}")),
        ];
        assert_eq!(address_in(&files).as_deref(), Some(expected));
    }
}

#[test]
fn a_kustomize_step_that_is_not_modelled_hides_what_it_could_change() {
    for (step, expected) in [
        ("transformers: [labels.yaml]", Some("a")),
        ("transformers: [plugin.yaml]", None),
        ("patches: [{path: absent.yaml, target: {kind: Deployment}}]", Some("a")),
        ("patches: [{path: absent.yaml, target: {kind: Service}}]", None),
    ] {
        let files = [
            ("kustomization.yaml", &*format!("resources: [a.yaml]\n{step}")),
            ("a.yaml", &probe("a")),
            ("labels.yaml", &object("builtin", "LabelTransformer", "labels", "")),
            ("plugin.yaml", &object("plugins.example/v1", "Rewriter", "plugin", "")),
        ];
        assert_eq!(address_in(&files).as_deref(), expected, "{step}");
    }
}
