//! What working repositories hold, and deserves no alarm. Each has a neighbour that does.

use crate::support::*;

const WRONG: &str = "clusterIP: 10.96.0.300";

fn rules(vetted: &Vetted) -> Vec<&str> {
    vetted.findings().iter().map(|finding| text(&finding["rule"])).collect()
}

fn names(vetted: &Vetted) -> Vec<&str> {
    list(&vetted.report["clusters"]).iter().map(|cluster| text(&cluster["name"])).collect()
}

fn beside_a_service(files: &[(&str, &str)]) -> Vetted {
    vet_files(&[&[("deploy/shop.yaml", &service("shop", "type: ClusterIP")[..])], files].concat())
}

#[test]
fn a_fault_in_what_nobody_runs_is_a_note() {
    let wrong = service("stub", WRONG);
    for folder in ["cmd/testdata", "vendor/kit", "archive", "policies/a/.kyverno-test", "policies/b"] {
        let vetted = beside_a_service(&[(&format!("{folder}/in.yaml"), &wrong), ("policies/b/kyverno-test.yaml", "")]);
        assert!(rules(vetted.assert_alarms(&[])).contains(&"invalid-address"), "{folder}");
    }
    for folder in ["examples", "policies/c"] {
        beside_a_service(&[(&format!("{folder}/in.yaml"), &wrong)])
            .assert_alarms(&["error invalid-address: 10.96.0.300"]);
    }
}

#[test]
fn what_a_tool_applies_from_a_folder_called_test_gets_a_warning() {
    let network = "resource \"aws_vpc\" \"a\" {\n  cidr_block = \"10.0.0.0/33\"\n}\n";
    beside_a_service(&[("test/main.tf", network)]).assert_alarms(&["warning invalid-range: 10.0.0.0/33"]);
    beside_a_service(&[("testdata/main.tf", network)]).assert_alarms(&[]);
}

#[test]
fn vendored_code_counts_once_it_is_deployed() {
    let files = [
        ("vendor/kit/in.yaml", &service("stub", WRONG)[..]),
        ("vendor/kit/kustomization.yaml", "resources: [in.yaml]"),
        ("prod/kustomization.yaml", "resources: [../vendor/kit]"),
    ];
    beside_a_service(&files).assert_alarms(&["error invalid-address: 10.96.0.300"]);
}

#[test]
fn a_placeholder_is_no_value() {
    for value in ["{PREFIX}.16", "{prefix}.16", "{DNS_IP}", "<00-dns-address>"] {
        let object = format!("apiVersion: v1\nkind: Service\nmetadata: {{name: a}}\nspec:\n  clusterIP: {value}\n");
        assert!(rules(vet(&object).assert_alarms(&[])).contains(&"unchecked-value"), "{value}");
    }
}

#[test]
fn a_broken_workload_matters_only_if_it_has_addresses() {
    let job = "apiVersion: batch/v1\nkind: Job\nspec:\n  name: a\n    HOME_MADE|=value: \"b\"=|\n";
    beside_a_service(&[("jobs/a.yaml", job)]).assert_alarms(&[]);
    let with_aliases = beside_a_service(&[("jobs/a.yaml", &format!("{job}  hostAliases: []\n"))]);
    assert_eq!(rules(&with_aliases), ["syntax-error"]);
}

#[test]
fn only_what_seems_to_be_a_clusters_range_is_said_to_be_unread() {
    let is_unread = |text| rules(&beside_a_service(&[("x/settings.yaml", text)])).contains(&"unread-addressing");
    for text in ["k8s_service_subnet: 10.9.0.0/16", "my_pod_cidr: 192.168.0.0/16", "my_service_ip_range: 10.9.0.0/16"] {
        assert!(is_unread(text), "{text}");
    }
    for text in [
        "app_service_subnet: 10.9.0.0/24",
        "service_bus_cidr: 10.9.0.0/24",
        "cidr_subnet_services: 10.9.0.0/24",
        "cluster_networks: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16]",
        "openapi: 3.0.0\nnet:\n  podCidr:\n    default: 10.9.0.0/16",
    ] {
        assert!(!is_unread(text), "{text}");
    }
}

#[test]
fn a_network_is_no_cluster() {
    let network = "resource \"aws_vpc\" \"a\" {\n  cidr_block = \"10.0.0.0/16\"\n}\n";
    let cluster = format!("{network}resource \"aws_eks_cluster\" \"b\" {{\n  name = \"shop\"\n}}\n");
    assert_eq!(names(&vet_files(&[("mail/main.tf", network), ("shop/main.tf", &cluster)])), ["shop"]);
}

#[test]
fn namesakes_are_told_apart_by_a_file_that_only_one_has() {
    let module = "variable \"cidr\" {}\nresource \"aws_eks_cluster\" \"b\" {\n  name = \"shop\"\n  \
                  kubernetes_network_config { service_ipv4_cidr = var.cidr }\n}\n";
    let variables = "cidr = \"172.20.0.0/16\"";
    let vetted = vet_files(&[("main.tf", module), ("a/stack.tfvars", variables), ("b/stack.tfvars", variables)]);
    assert_eq!(names(&vetted), ["shop (a/stack.tfvars)", "shop (b/stack.tfvars)"]);
}

#[test]
fn applications_that_share_a_component_are_of_one_cluster() {
    let application = |name| format!("namespace: {name}\nresources: [../../components/front]");
    let vetted = vet_files(&[
        ("kubeadm.yaml", &kubeadm("10.244.0.0/16", "10.96.0.0/12")),
        ("components/front/kustomization.yaml", "resources: [service.yaml]"),
        ("components/front/service.yaml", &service("front", "type: LoadBalancer")),
        ("apps/mail/kustomization.yaml", &application("mail")),
        ("apps/shop/kustomization.yaml", &application("shop")),
    ]);
    assert_eq!(names(&vetted).len(), 1, "{:#}", vetted.report["clusters"]);
}

#[test]
fn a_gke_pool_adds_a_range_only_if_it_creates_one() {
    let with = |setting: &str| {
        vet(&format!(
            "resource \"google_container_cluster\" \"c\" {{\n  name = \"c\"\n  \
             ip_allocation_policy {{ cluster_ipv4_cidr_block = \"10.72.0.0/14\" }}\n}}\n\
             resource \"google_container_node_pool\" \"p\" {{\n  cluster = \"c\"\n  network_config {{\n    {setting}\n    \
             pod_ipv4_cidr_block = \"10.72.0.0/14\"\n  }}\n}}\n"
        ))
    };
    with("").assert_alarms(&[]);
    with("create_pod_range = true").assert_alarms(&["error range-overlap: 10.72.0.0/14"]);
}

#[test]
fn hybrid_nodes_pods_may_take_the_remote_pod_network_and_not_the_nodes() {
    let with = |pool: &str| {
        vet(&format!(
            "resource \"aws_eks_cluster\" \"c\" {{\n  remote_network_config {{\n    \
             remote_node_networks {{ cidrs = [\"192.168.0.0/18\"] }}\n    \
             remote_pod_networks {{ cidrs = [\"192.168.128.0/18\"] }}\n  }}\n}}\n\
             resource \"helm_release\" \"r\" {{\n  chart = \"cilium\"\n  \
             values = [yamlencode({{ ipam = {{ operator = {{ clusterPoolIPv4PodCIDRList = [\"{pool}\"] }} }} }})]\n}}\n"
        ))
    };
    with("192.168.128.0/18").assert_alarms(&[]);
    assert!(rules(&with("192.168.0.0/18")).contains(&"reserved-overlap"));
}

#[test]
fn antrea_gives_host_local_its_range() {
    let with =
        |plugin| vet(&format!(r#"{{"cniVersion": "1.0.0", "type": "{plugin}", "ipam": {{"type": "host-local"}}}}"#));
    with("antrea").assert_alarms(&[]);
    assert_eq!(rules(&with("bridge")), ["missing-field"]);
}

#[test]
fn a_blank_in_an_inventory_or_in_terraform_is_no_syntax_error() {
    let inventory = |value| beside_a_service(&[("hosts.ini", &format!("[kube_node]\nn1 ip={value}\n[etcd]\nn1\n"))]);
    inventory("<private ip>").assert_quiet_for_an_unknown();
    assert!(rules(&inventory("private ip")).contains(&"syntax-error"));
    let module =
        |value| beside_a_service(&[("main.tf", &format!("resource \"aws_vpc\" \"a\" {{\n  tag = {value}\n}}\n"))]);
    for value in ["<team name> # yours", "@TEAM@", "${TEAM}"] {
        module(value).assert_quiet_for_an_unknown();
    }
    assert_eq!(rules(&module("\"<team>\" name")), ["syntax-error"]);
}

#[test]
fn a_chart_that_nothing_installs_may_leave_blanks() {
    let with = |values: &str, spec: &str| {
        let pool = format!(
            "apiVersion: metallb.io/v1beta1\nkind: IPAddressPool\nmetadata: {{name: a}}\nspec:\n  addresses:{spec}\n"
        );
        vet_files(&[("lb/Chart.yaml", "name: lb"), ("lb/values.yaml", values), ("lb/templates/a.yaml", &pool)])
    };
    for spec in ["\n  - {{ .Values.a }}", "\n  - {{ .Values.a | quote }}"] {
        for values in ["b: 1", "a: ''", "a: SET-PER-REGION", "a: changeme"] {
            with(values, spec).assert_alarms(&[]);
        }
        with("a: 10.0.0.0/33", spec).assert_alarms(&["error invalid-range: 10.0.0.0/33"]);
    }
    for spec in ["\n  {{- range .Values.a }}\n  - {{ . }}\n  {{- end }}", " {{ toYaml .Values.a | nindent 2 }}"] {
        with("a: []", spec).assert_alarms(&[]);
        with("a: [10.0.0.0/33]", spec).assert_alarms(&["error invalid-range: 10.0.0.0/33"]);
    }
}

#[test]
fn what_is_left_over_beside_a_component_may_lack_fields() {
    let with = |kind: &str| {
        let stub = "apiVersion: metallb.io/v1beta1\nkind: IPAddressPool\nmetadata: {name: lan}\n";
        beside_a_service(&[("lb/kustomization.yaml", &format!("kind: {kind}\n")), ("lb/pool.yaml", stub)])
    };
    with("Component").assert_alarms(&[]);
    assert!(rules(&with("Kustomization")).contains(&"missing-field"));
}

#[test]
fn a_root_inside_another_may_bring_its_pools() {
    let web = service("web", "type: LoadBalancer")
        .replace("name: web", "name: web\n  annotations: {metallb.io/address-pool: dmz}");
    let with = |stage: &str| {
        vet_files(&[
            ("site/kustomization.yaml", "resources: [all.yaml]"),
            ("site/all.yaml", &stream(&[&metallb("lan", "192.168.1.0/28"), &web])),
            ("site/first/kustomization.yaml", "resources: [all.yaml]"),
            ("site/first/all.yaml", stage),
        ])
    };
    assert_eq!(with(&metallb("dmz", "192.168.2.0/28")).report["valid"], true);
    with(&service("mail", "")).assert_alarms(&["error load-balancer-address: dmz"]);
}

#[test]
fn a_key_that_is_worked_out_twice_costs_only_its_object() {
    let module = "locals {\n  name = \"a\"\n  roles = {\n    \"${local.name}\" = 1\n    \"${local.name}\" = 2\n  }\n}\n\
                  resource \"aws_vpc\" \"a\" {\n  cidr_block = \"10.0.0.0/33\"\n  tags = local.roles\n}\n";
    vet_files(&[("main.tf", module)]).assert_alarms(&["error invalid-range: 10.0.0.0/33"]);
    let used = module.replace("\"10.0.0.0/33\"", "\"10.0.0.0/3${local.roles.a + 2}\"");
    vet_files(&[("main.tf", &used)]).assert_quiet_for_an_unknown();
}
