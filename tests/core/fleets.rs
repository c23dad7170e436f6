//! Many clusters in one deployment: each has its own networks and its own faults, and none of the limits is near.

use crate::support::{Vetted, list, metallb, run, text, vet_files};

const EKS: &str = r#"variable "name" {}
variable "range" {}
variable "ingress" { default = 7 }
variable "services" { default = "172.21.0.0/16" }
resource "aws_vpc" "this" { cidr_block = var.range }
resource "aws_subnet" "nodes" {
  vpc_id     = aws_vpc.this.id
  cidr_block = cidrsubnet(var.range, 3, 0)
}
resource "aws_subnet" "ingress" {
  vpc_id     = aws_vpc.this.id
  cidr_block = cidrsubnet(var.range, 3, var.ingress)
}
resource "aws_eks_cluster" "this" {
  name = var.name
  vpc_config { subnet_ids = [aws_subnet.nodes.id] }
  kubernetes_network_config { service_ipv4_cidr = var.services }
}
output "vpc" { value = aws_vpc.this.id }
"#;

const ATTACHED: &str = r#"resource "aws_ec2_transit_gateway_vpc_attachment" "up" {
  vpc_id             = aws_vpc.this.id
  transit_gateway_id = "tgw-0123456789abcdef0"
}
"#;

const OWN_RANGE: &str = r#"range = cidrsubnet("10.0.0.0/8", 14, count.index)"#;

/// `arguments` are the module's, and `beside` is the rest of the root.
fn fleet(count: usize, module: &str, arguments: &str, beside: &str) -> Vetted {
    let call = format!("count = {count}\nsource = \"./eks\"\nname = \"c${{count.index}}\"\n{arguments}");
    vet_files(&[("eks/main.tf", module), ("main.tf", &format!("module \"eks\" {{\n{call}\n}}\n{beside}"))])
}

/// Each error and warning as its rule and its cluster.
fn blamed(vetted: &Vetted) -> Vec<(&str, &str)> {
    let alarms = vetted.findings().iter().filter(|finding| finding["severity"] != "note");
    alarms.map(|finding| (text(&finding["rule"]), text(&finding["cluster"]))).collect()
}

fn counts(vetted: &Vetted) -> [u64; 2] {
    ["errors", "warnings"].map(|level| vetted.report["summary"][level].as_u64().unwrap())
}

#[test]
fn a_fault_in_one_network_is_that_of_the_cluster_in_it() {
    let vetted = fleet(3, EKS, &format!("{OWN_RANGE}\ningress = count.index == 1 ? 0 : 7"), "");
    assert_eq!(blamed(&vetted), [("range-overlap", "c1")]);
    let healthy = fleet(3, EKS, OWN_RANGE, "");
    assert_eq!((blamed(&healthy), list(&healthy.report["clusters"]).len()), (vec![], 3));
}

#[test]
fn a_network_with_no_cluster_is_still_checked() {
    let spare = |subnet: &str| {
        format!(
            "resource \"aws_vpc\" \"spare\" {{ cidr_block = \"10.200.0.0/16\" }}\n\
             resource \"aws_subnet\" \"spare\" {{\nvpc_id = aws_vpc.spare.id\ncidr_block = \"{subnet}\"\n}}\n"
        )
    };
    assert_eq!(blamed(&fleet(2, EKS, OWN_RANGE, &spare("10.201.0.0/24"))), [("not-contained", "")]);
    fleet(2, EKS, OWN_RANGE, &spare("10.200.0.0/24")).assert_alarms(&[]);
}

#[test]
fn peered_clusters_see_each_other_and_no_third() {
    let peering = "resource \"aws_vpc_peering_connection\" \"a\" {\n\
        vpc_id = module.eks[0].vpc\npeer_vpc_id = module.eks[2].vpc\n}\n";
    let over_the_third = format!("{OWN_RANGE}\nservices = count.index < 2 ? \"10.0.8.0/24\" : \"172.21.0.0/16\"");
    let vetted = fleet(3, EKS, &over_the_third, peering);
    assert_eq!(blamed(&vetted), [("peering-overlap", "c0")]);
    let described = run("describe", vetted.args);
    let links: Vec<usize> = list(&described["clusters"]).iter().map(|one| list(&one["linkedTo"]).len()).collect();
    assert_eq!(links, [1, 0, 1]);
    let in_a_peer = fleet(3, EKS, &format!("{OWN_RANGE}\ningress = count.index == 2 ? 0 : 7"), peering);
    assert_eq!(blamed(&in_a_peer), [("range-overlap", "c2")]);
}

#[test]
fn a_firewall_rule_may_let_in_another_clusters_network() {
    let script = |source: &str| {
        let site = |name: &str, range: &str| {
            format!(
                "gcloud compute networks create {name} --subnet-mode custom\n\
                 gcloud compute networks subnets create {name} --network {name} --range {range}\n\
                 gcloud container clusters create {name} --network {name} --subnetwork {name}\n"
            )
        };
        let rule = format!(
            "gcloud compute firewall-rules create from-nodes --network east --allow tcp --source-ranges {source}\n"
        );
        vet_files(&[("make.sh", &[site("east", "10.1.0.0/20"), site("west", "10.2.0.0/20"), rule].concat())])
    };
    assert_eq!(blamed(&script("10.3.0.0/20")), [("firewall-source", "east")]);
    script("10.2.0.0/20").assert_alarms(&[]);
}

#[test]
fn a_hub_of_any_size_shows_what_overlaps_on_it() {
    let module = [EKS, ATTACHED].concat();
    for count in [4, 40] {
        fleet(count, &module, OWN_RANGE, "").assert_alarms(&[]);
        let services = format!("{OWN_RANGE}\nservices = count.index == 0 ? \"10.0.8.0/24\" : \"172.21.0.0/16\"");
        assert_eq!(blamed(&fleet(count, &module, &services, "")), [("peering-overlap", "c0")]);
        let twice = r#"range = cidrsubnet("10.0.0.0/8", 14, count.index == 3 ? 1 : count.index)"#;
        assert_eq!(blamed(&fleet(count, &module, twice, "")), [("peering-overlap", "")]);
    }
}

#[test]
fn over_five_thousand_peered_clusters_have_one_finding_each() {
    let module = [EKS, "variable \"hub\" {}\nresource \"aws_vpc_peering_connection\" \"up\" {\n"].concat()
        + "vpc_id = aws_vpc.this.id\npeer_vpc_id = var.hub\n}\n";
    let hub = "resource \"aws_vpc\" \"hub\" { cidr_block = \"10.255.0.0/16\" }\n";
    let vetted = fleet(5001, &module, &format!("{OWN_RANGE}\ningress = 0\nhub = aws_vpc.hub.id"), hub);
    assert_eq!((counts(&vetted), list(&vetted.report["clusters"]).len()), ([5001, 0], 5001));
}

#[test]
fn the_faults_of_a_shared_base_count_once() {
    let ranges: Vec<String> = (0..450).map(|n| format!("10.{0}.{1}.9-10.{0}.{1}.1", n / 256, n % 256)).collect();
    let pool = metallb("lan", &ranges.join(", "));
    let overlays: Vec<String> = (0..450).map(|n| format!("site{n}/kustomization.yaml")).collect();
    let mut files = vec![("base/kustomization.yaml", "resources: [pool.yaml]"), ("base/pool.yaml", &pool)];
    files.extend(overlays.iter().map(|path| (path.as_str(), "resources: [../base]")));
    assert_eq!(counts(&vet_files(&files)), [450, 0]);
}

#[test]
fn roots_that_read_one_file_each_get_their_own_value() {
    let root = |name: &str| {
        format!(
            "module \"eks\" {{\nsource = \"../eks\"\nname = \"{name}\"\nrange = yamldecode(file(\"../all.yaml\")).{name}\n}}\n"
        )
    };
    let ranges = "east: 10.1.0.0/16\nwest: 172.21.0.0/16\n";
    let (east, west) = (root("east"), root("west"));
    let vetted =
        vet_files(&[("eks/main.tf", EKS), ("all.yaml", ranges), ("east/main.tf", &east), ("west/main.tf", &west)]);
    assert_eq!(blamed(&vetted), [("range-overlap", "west")]);
}

#[test]
fn an_application_set_reaches_over_five_thousand_clusters() {
    let elements: String = (0..5001).map(|n| format!("{{cluster: c{n}}}, ")).collect();
    let set = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: fleet}}\nspec:\n  generators:\n  \
         - matrix: {{generators: [list: {{elements: [{elements}]}}, list: {{elements: [app: a, app: b]}}]}}\n  \
         template:\n    metadata: {{name: '{{{{cluster}}}}-{{{{app}}}}'}}\n    spec:\n      \
         source: {{repoURL: 'https://git.example.com/fleet.git', path: lb}}\n      destination: {{name: '{{{{cluster}}}}'}}\n"
    );
    let vetted = vet_files(&[("fleet.yaml", &set), ("lb/pool.yaml", &metallb("lan", "192.168.1.240/28"))]);
    assert_eq!((counts(&vetted), list(&vetted.report["clusters"]).len()), ([0, 0], 5001));
}
