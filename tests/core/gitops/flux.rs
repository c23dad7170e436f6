use super::*;

const OUTSIDE: &str = "error load-balancer-address";

fn kustomization(name: &str, path: &str, more: &str) -> String {
    let spec = format!("path: '{path}', sourceRef: {{kind: GitRepository, name: flux-system}}, {more}");
    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, &spec)
}

fn release(chart: &str, more: &str) -> String {
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "net", &format!("chart: {{spec: {{chart: {chart}}}}}, {more}"))
}

fn settings(data: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: settings}}\ndata:\n  {data}\n")
}

const FROM_SETTINGS: &str = "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}";

#[test]
fn a_variable_is_reported_where_each_cluster_sets_it() {
    let files = [
        ("clusters/dev/apps.yaml", &*kustomization("apps", "./apps", FROM_SETTINGS)),
        ("clusters/dev/settings.yaml", &settings(&format!("LAN: {POOL}"))),
        ("clusters/prod/apps.yaml", &kustomization("apps", "./apps", FROM_SETTINGS)),
        ("clusters/prod/settings.yaml", &settings(&format!("LAN: {BACKWARDS}"))),
        ("apps/net/pool.yaml", &metallb("lan", "\"${LAN}\"")),
    ];
    let vetted = assert_placed(&files, &[&format!("error invalid-range clusters/prod/settings.yaml: {BACKWARDS}")]);
    assert_eq!(related(&vetted), ["apps/net/pool.yaml: ${LAN}"]);
}

#[test]
fn a_fix_edits_the_variable() {
    let files = [
        ("flux/apps.yaml", &*kustomization("apps", "./apps", FROM_SETTINGS)),
        ("flux/settings.yaml", &settings("DNS: FD00:0::A")),
        ("apps/dns.yaml", &service("dns", "clusterIP: \"${DNS}\"")),
    ];
    assert_eq!(fixed(&files), [("flux/settings.yaml".into(), settings("DNS: fd00::a"))]);
}

#[test]
fn a_default_counts_only_when_no_source_can_hold_the_variable() {
    let secret = |key: &str| {
        format!(
            "apiVersion: v1\nkind: Secret\nmetadata: {{name: vault}}\nstringData:\n  {key}: ENC[AES256_GCM,data:x]\n"
        )
    };
    let from_secret = "postBuild: {substituteFrom: [{kind: Secret, name: vault}]}";
    let at_default = format!("error invalid-range apps/pool.yaml: {BACKWARDS}");
    for (post_build, source, expected) in [
        (from_secret, secret("OTHER"), &[&*at_default][..]),
        (from_secret, secret("LAN"), &[]),
        (from_secret, String::new(), &[]),
        (&format!("postBuild: {{substitute: {{LAN: {POOL}}}}}"), String::new(), &[]),
    ] {
        let root = stream(&[&kustomization("apps", "./apps", post_build), &source]);
        let pool = metallb("lan", &format!("\"${{LAN:={BACKWARDS}}}\""));
        assert_placed(&[("flux/apps.yaml", &root), ("apps/pool.yaml", &pool)], expected);
    }
}

#[test]
fn a_parent_patches_its_children_wherever_the_input_starts() {
    let patch = "patches: [{target: {kind: Kustomization}, patch: '[{op: add, path: /spec/postBuild, value: \
                 {substituteFrom: [{kind: ConfigMap, name: settings}]}}]'}]";
    for (prefix, outside) in [("", ""), ("work/site/", ""), ("", "kubernetes/")] {
        let files = [
            ("flux/root.yaml", kustomization("root", &format!("./{outside}apps"), patch)),
            ("apps/kustomization.yaml", "resources: [net/ks.yaml, settings.yaml]".into()),
            ("apps/settings.yaml", settings(&format!("LAN: {BACKWARDS}"))),
            ("apps/net/ks.yaml", kustomization("net", &format!("./{outside}apps/net/app"), "")),
            ("apps/net/app/pool.yaml", metallb("lan", "\"${LAN}\"")),
        ]
        .map(|(path, text)| (format!("{prefix}{path}"), text));
        let files: Vec<(&str, &str)> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
        assert_placed(&files, &[&format!("error invalid-range {prefix}apps/settings.yaml: {BACKWARDS}")]);
    }
}

#[test]
fn all_that_a_root_reaches_is_one_cluster() {
    let files = [
        ("clusters/home/flux-system/sync.yaml", &*kustomization("flux-system", "./clusters/home", "")),
        ("clusters/home/a.yaml", &kustomization("net", "./infrastructure", "")),
        ("clusters/home/b.yaml", &kustomization("apps", "./apps", "")),
        ("infrastructure/pool.yaml", &metallb("lan", POOL)),
        ("apps/web/service.yaml", &pinned("web", "192.168.8.70")),
        ("apps/mail/service.yaml", &pinned("mail", "192.168.8.55")),
    ];
    assert_placed(&files, &[&format!("{OUTSIDE} apps/web/service.yaml: 192.168.8.70")]);
}

#[test]
fn roots_in_one_folder_that_compete_are_different_clusters() {
    let files = [
        ("flux/north.yaml", &*kustomization("apps", "./north", "")),
        ("flux/south.yaml", &kustomization("apps", "./south", "")),
        ("north/web.yaml", &pinned("web", "192.168.8.55")),
        ("south/mail.yaml", &pinned("mail", "192.168.8.55")),
    ];
    assert_placed(&files, &[]);
}

#[test]
fn an_add_on_that_is_switched_off_joins_nothing() {
    for (resources, more, alarms) in
        [("- spare/ks.yaml", "", 1), ("# - spare/ks.yaml", "", 0), ("", "", 0), ("- spare/ks.yaml", "suspend: true", 0)]
    {
        let vetted = vet_files(&[
            ("kubeadm.yaml", &kubeadm("10.244.0.0/16", "10.96.0.0/16")),
            ("flux/root.yaml", &kustomization("root", "./apps", "")),
            ("apps/kustomization.yaml", &format!("resources:\n- web.yaml\n{resources}\n")),
            ("apps/web.yaml", &stream(&[&service("web", ""), &kustomization("mail", "./mail", "")])),
            ("mail/mail.yaml", &service("mail", "")),
            ("apps/spare/ks.yaml", &kustomization("spare", "./apps/spare/app", more)),
            ("apps/spare/app/pool.yaml", &metallb("spare", "10.244.1.0/24")),
        ]);
        assert_eq!(vetted.alarms().len(), alarms, "{resources} {more}: {:?}", vetted.alarms());
    }
}

#[test]
fn the_only_cni_in_sight_is_in_use_though_flux_passes_it_by() {
    let cilium = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: cilium-config}\n\
        data: {ipam: cluster-pool, cluster-pool-ipv4-cidr: 10.60.0.0/16}\n";
    let flannel = "Network: 10.244.0.0/16\nBackend: {Type: vxlan}\n";
    for (beside, expected) in [("", &["warning cni-range-mismatch: 10.60.0.0/16"][..]), (flannel, &[])] {
        vet_files(&[
            ("kubeadm.yaml", &stream(&[&kubeadm("10.244.0.0/16", "10.96.0.0/16"), beside])),
            ("flux/root.yaml", &kustomization("root", "./apps", "")),
            ("apps/kustomization.yaml", "resources: [web.yaml]"),
            ("apps/web.yaml", &service("web", "")),
            ("apps/cni/install.yaml", cilium),
        ])
        .assert_alarms(expected);
    }
}

#[test]
fn values_rise_from_each_source_to_the_release_and_a_target_path() {
    let from = "valuesFrom: [{kind: ConfigMap, name: values}";
    let target =
        "{kind: ConfigMap, name: values, valuesKey: pods, targetPath: 'ipam.operator.clusterPoolIPv4PodCIDRList[0]'}";
    let generator = "resources: [release.yaml]\nconfigMapGenerator: [{name: values, files: [values.yaml], literals: [pods=10.3.0.0/33]}]";
    for (spec, expected) in [
        (format!("{from}]"), &["error invalid-range app/values.yaml: 10.1.0.0/33"][..]),
        (format!("{from}], values: {}", pods("10.2.0.0/16")), &[]),
        (
            format!("{from}, {target}], values: {}", pods("10.2.0.0/16")),
            &["error invalid-range app/kustomization.yaml: 10.3.0.0/33"],
        ),
    ] {
        let release = release("cilium", &spec);
        let files = [
            ("app/kustomization.yaml", generator),
            ("app/release.yaml", &release),
            ("app/values.yaml", &pods("10.1.0.0/33")),
        ];
        assert_placed(&files, expected);
    }
}

#[test]
fn a_chart_is_known_by_its_repositorys_url() {
    let spec = format!("chartRef: {{kind: OCIRepository, name: cni}}, values: {}", pods("10.1.0.0/33"));
    let files = [
        ("release.yaml", &*object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "cni", &spec)),
        ("kustomization.yaml", "resources: [release.yaml, source.yaml]"),
        (
            "source.yaml",
            &object("source.toolkit.fluxcd.io/v1", "OCIRepository", "cni", "url: 'oci://example.org/cilium'"),
        ),
    ];
    assert_placed(&files, &["error invalid-range release.yaml: 10.1.0.0/33"]);
}

#[test]
fn a_cycle_and_a_variable_that_names_itself_end() {
    let files = [
        ("a/ks.yaml", &*kustomization("b", "./b", FROM_SETTINGS)),
        ("b/ks.yaml", &kustomization("a", "./a", FROM_SETTINGS)),
        ("b/settings.yaml", &settings("LAN: ${LAN}${LAN}")),
        ("b/pool.yaml", &metallb("lan", &format!("\"${{LAN}}\", {BACKWARDS}"))),
    ];
    assert_placed(&files, &[&format!("error invalid-range b/pool.yaml: {BACKWARDS}")]);
}

#[test]
fn kustomizations_that_double_thirty_times_are_refused_by_name() {
    let level = |depth: usize| {
        let child = |side| {
            let more = format!("postBuild: {{substitute: {{ID: '${{ID}}{side}'}}}}");
            kustomization(&format!("'k${{ID}}{side}'"), &format!("./{}", depth + 1), &more)
        };
        (format!("{depth}/ks.yaml"), stream(&[&child("a"), &child("b")]))
    };
    let mut files: Vec<_> = (0..30).map(level).collect();
    files.insert(0, ("root.yaml".into(), kustomization("root", "./0", "postBuild: {substitute: {ID: x}}")));
    let files: Vec<(&str, &str)> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
    let report = run("validate", arguments(&files));
    let names_it = |finding: &serde_json::Value| {
        (text(&finding["file"]), text(&finding["severity"])) == ("root.yaml", "warning")
            && text(&finding["message"]).contains("it leads to over 10000")
    };
    assert!(list(&report["findings"]).iter().any(names_it), "{report}");
}

#[test]
fn the_operators_patches_reach_the_folder_that_it_applies() {
    let instance = format!(
        "apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\nmetadata: {{name: flux}}\nspec:\n  sync: {{path: home}}\n  \
         kustomize: {{patches: [{{target: {{kind: Kustomization}}, patch: '{{kind: Kustomization, spec: {{{FROM_SETTINGS}}} }}'}}]}}"
    );
    let files = [
        ("bootstrap/flux.yaml", &*instance),
        ("home/apps.yaml", &kustomization("apps", "./apps", "")),
        ("apps/web.yaml", &service("web", "")),
        ("home/settings.yaml", &settings(&format!("LAN: {BACKWARDS}"))),
        ("home/pool.yaml", &metallb("lan", "\"${LAN}\"")),
    ];
    assert_placed(&files, &[&format!("error invalid-range home/settings.yaml: {BACKWARDS}")]);
}

#[test]
fn the_templates_that_a_repository_was_made_from_are_not_read() {
    let files = [
        ("templates/net/pool.yaml.j2", &*metallb("lan", "\"#{ node_network }#\"")),
        ("kubernetes/net/pool.yaml", &metallb("lan", BACKWARDS)),
    ];
    assert_placed(&files, &[&format!("error invalid-range kubernetes/net/pool.yaml: {BACKWARDS}")]);
}

/// A bootstrapped cluster, whose Kustomization `apps` has these further settings.
fn cluster_with(more: &str, beside: &str, apps: &str) -> Vetted {
    let root = stream(&[&kustomization("flux-system", "./flux", ""), &kustomization("apps", "./apps", more), beside]);
    vet_files(&[("flux/root.yaml", &root), ("apps/all.yaml", apps)])
}

#[test]
fn a_variable_that_is_not_filled_in_is_one_finding() {
    let secret =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: vault}\nstringData:\n  MAIL_ADDR: ENC[AES256_GCM,data:x]\n";
    let from = "postBuild: {substituteFrom: [{kind: Secret, name: vault}, {kind: ConfigMap, name: settings}]}";
    for (written, vault, expected) in [
        ("${WIKI}", secret, &["error unfilled-variable: ${WIKI}"][..]),
        ("$WEB_ADDR", secret, &["error unfilled-variable: $WEB_ADDR"]),
        ("{WEB_ADDR}", secret, &["error unfilled-variable: {WEB_ADDR}"]),
        ("${WEB_ADDRESS}", "", &["warning unfilled-variable: ${WEB_ADDRESS}"]),
        ("${WIKI}", "", &[]),
        ("${WEB2_ADDR}", "", &[]),
        ("${WEB_ADDR}", secret, &[]),
        ("${MAIL_ADDR}", secret, &[]),
        ("${WIKI:=}", secret, &[]),
    ] {
        let beside = format!("{}---\n{vault}", settings("WEB_ADDR: 192.168.8.55"));
        let web = service("web", &format!("type: LoadBalancer, loadBalancerIP: {written} "));
        cluster_with(from, &beside, &web).assert_alarms(expected);
    }
}

#[test]
fn only_what_could_hold_a_pool_hides_a_wrong_one() {
    let wrong = ["error load-balancer-address: 10.0.0.5"];
    let net = stream(&[&metallb("lan", POOL), &pinned("web", "10.0.0.5")]);
    for (chart, expected) in [("wiki", &wrong[..]), ("metallb", &[])] {
        cluster_with("", "", &stream(&[&net, &release(chart, "suspend: true")])).assert_alarms(expected);
    }
    for (url, expected) in [("dashboards/nodes.yaml", &wrong[..]), ("site/base?ref=main", &[])] {
        let list = format!("resources: [net.yaml, 'https://git.example/{url}']");
        vet_files(&[("kustomization.yaml", &list), ("net.yaml", &net)]).assert_alarms(expected);
    }
}

#[test]
fn a_secret_hides_the_values_below_it_and_not_those_above() {
    let (secret, map) = ("{kind: Secret, name: vault}", "{kind: ConfigMap, name: settings}");
    let wrong = ["error invalid-range: 10.1.0.0/33"];
    let beside = settings(&format!("values.yaml: '{}'", pods("10.1.0.0/33")));
    for (spec, expected) in [
        (format!("valuesFrom: [{secret}, {map}]"), &wrong[..]),
        (format!("valuesFrom: [{secret}], values: {}", pods("10.1.0.0/33")), &wrong),
        (format!("valuesFrom: [{map}, {secret}]"), &[]),
    ] {
        cluster_with("", &beside, &stream(&[&release("cilium", &spec), &metallb("lan", POOL)])).assert_alarms(expected);
    }
}

#[test]
fn a_secret_does_not_excuse_an_inline_address_that_another_service_keeps_to_itself() {
    let values = "valuesFrom: [{kind: Secret, name: vault}], values: {service: {type: LoadBalancer, loadBalancerIP: 192.168.8.55}}";
    for (address, count) in [("192.168.8.55", 1), ("192.168.8.56", 0)] {
        let apps = stream(&[&metallb("lan", POOL), &pinned("web", address), &release("wiki", values)]);
        assert_eq!(cluster_with("", "", &apps).alarms().len(), count);
    }
}

#[test]
fn a_secret_does_not_hide_an_inline_pool() {
    let pools = format!("{{configInline: {{address-pools: [{{name: lan, protocol: layer2, addresses: [{POOL}]}}]}} }}");
    let metallb = release("metallb", &format!("valuesFrom: [{{kind: Secret, name: vault}}], values: {pools} "));
    for (address, count) in [("10.0.0.5", 1), ("192.168.8.56", 0)] {
        let vetted = cluster_with("", "", &stream(&[&metallb, &pinned("web", address)]));
        assert_eq!(vetted.alarms().iter().filter(|alarm| alarm.contains("load-balancer-address")).count(), count);
    }
}

#[test]
fn a_path_that_does_not_exist_is_reported_if_it_is_of_this_repository() {
    let (missing, pool) = (kustomization("net", "./apps/nte", ""), metallb("lan", POOL));
    cluster_with("", &missing, &pool).assert_alarms(&["warning missing-path: ./apps/nte"]);
    cluster_with("", &missing.replace("flux-system", "other"), &pool).assert_alarms(&[]);
    vet_files(&[("flux/net.yaml", &missing), ("flux/pool.yaml", &pool)]).assert_alarms(&[]);
}

#[test]
fn a_kustomization_that_applies_itself_shows_all_sources_whatever_its_name() {
    let with = |more: &str, app: &str, beside: &str| {
        vet_files(&[
            ("flux/config/cluster.yaml", &kustomization("cluster", "./flux", "")),
            ("flux/apps.yaml", &kustomization("apps", "./apps", more)),
            ("flux/settings.yaml", &settings("WEB_ADDR: 192.168.8.55")),
            ("apps/web.yaml", app),
            ("archive/settings.yaml", beside),
        ])
    };
    let web = pinned("web", "${WEB_ADDR}");
    with(FROM_SETTINGS, &web, "").assert_quiet_until(
        "${WEB_ADDR}",
        "$(WEB_ADDR)",
        "error unfilled-variable: $(WEB_ADDR)",
    );
    with("", &web, "").assert_alarms(&["error unfilled-variable: ${WEB_ADDR}"]);
    with(FROM_SETTINGS, &pinned("web", "${WIKI}"), &settings("WIKI: 192.168.8.56"))
        .assert_alarms(&["error unfilled-variable: ${WIKI}"]);
    let template = object("template.openshift.io/v1", "Template", "web", "loadBalancerIP: '${WEB_ADDR}'");
    with("", &stream(&[&template, &service("db", "type: ClusterIP")]), "").assert_alarms(&[]);
    let storage = release("wiki", "values: {nfs: {server: '${WEB_ADDR}'}, title: '${TITLE}'}");
    let storage = stream(&[&storage, &service("db", "type: ClusterIP")]);
    with(FROM_SETTINGS, &storage, "").assert_quiet_until(
        "${WEB_ADDR}",
        "${NAS_ADDR}",
        "warning unfilled-variable: ${NAS_ADDR}",
    );
}

#[test]
fn one_variable_gives_two_services_one_address_whatever_its_value() {
    let from = "postBuild: {substituteFrom: [{kind: Secret, name: vault}]}";
    cluster_with(from, "", &stream(&[&pinned("web", "${WEB}"), &pinned("wiki", "${WIKI}")])).assert_quiet_until(
        "${WIKI}",
        "${WEB}",
        "warning load-balancer-address: ${WEB}",
    );
}

#[test]
fn a_manifest_that_the_installer_fetches_is_in_use_though_flux_passes_it_by() {
    let talos = "version: v1alpha1\nmachine: {type: controlplane}\ncluster:\n  network: {serviceSubnets: [10.96.0.0/12]}\n  \
                 extraManifests:\n  \
                 - https://git.example/site/main/k8s/first/pool.yaml\n";
    vet_files(&[
        ("controlplane.yaml", &talos.replace("first", "other")),
        ("k8s/kustomization.yaml", "resources: [apps.yaml]"),
        ("k8s/apps.yaml", &kustomization("apps", "./k8s/apps", "")),
        ("k8s/apps/web.yaml", &service("web", "type: ClusterIP")),
        ("k8s/first/pool.yaml", &metallb("lan", "10.96.8.0/28")),
    ])
    .assert_quiet_until("k8s/other", "k8s/first", "warning load-balancer-overlap: 10.96.8.0/28");
}
