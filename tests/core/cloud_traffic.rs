//! Routes, firewall rules, access lists and internal load balancers, which repeat a network's ranges.

use crate::support::*;

const AWS: &str = r#"
resource "aws_vpc" "shop" { cidr_block = "10.20.0.0/16" }
resource "aws_vpc" "data" { cidr_block = "10.30.0.0/16" }
resource "aws_subnet" "nodes" {
  vpc_id     = aws_vpc.shop.id
  cidr_block = "10.20.0.0/20"
}
resource "aws_vpc_peering_connection" "data" {
  vpc_id      = aws_vpc.shop.id
  peer_vpc_id = aws_vpc.data.id
}
resource "aws_route_table" "shop" {
  vpc_id = aws_vpc.shop.id
  route {
    cidr_block         = "172.16.0.0/12"
    transit_gateway_id = "tgw-0a1b2c3d"
  }
  route {
    cidr_block           = "10.20.0.0/20"
    network_interface_id = "eni-0a1b2c3d"
  }
}
resource "aws_route" "data" {
  route_table_id            = aws_route_table.shop.id
  destination_cidr_block    = "10.30.4.0/24"
  vpc_peering_connection_id = aws_vpc_peering_connection.data.id
}
resource "aws_security_group" "db" {
  vpc_id = aws_vpc.shop.id
  ingress {
    description = "Postgres from the nodes"
    from_port   = 5432
    cidr_blocks = ["10.20.0.0/19"]
  }
  ingress {
    description = "SSH to the nodes"
    from_port   = 22
    cidr_blocks = ["192.168.7.0/24"]
  }
}
resource "aws_eks_cluster" "shop" {
  vpc_config {
    subnet_ids          = [aws_subnet.nodes.id]
    public_access_cidrs = ["52.95.4.0/24"]
  }
  kubernetes_network_config { service_ipv4_cidr = "172.20.0.0/16" }
}
"#;

#[test]
fn a_route_must_lead_to_addresses_that_are_elsewhere() {
    let aws = vet_files(&[("main.tf", AWS)]);
    aws.assert_quiet_until("172.16.0.0/12", "10.20.64.0/18", "error route-destination: 10.20.64.0/18");
    aws.assert_quiet_until("172.16.0.0/12", "172.20.8.0/24", "warning route-destination: 172.20.8.0/24");
    aws.assert_quiet_until("10.30.4.0/24", "10.31.4.0/24", "warning route-destination: 10.31.4.0/24");
    aws.assert_quiet_until("10.30.4.0/24", "10.30.4.1/24", "error ambiguous-address: 10.30.4.1/24");
}

#[test]
fn a_routes_destination_is_a_range_in_every_language() {
    let terraform = "resource \"azurerm_route_table\" \"a\" {\n route { address_prefix = \"10.1.97.0/32\" }\n \
                     route { address_prefix = \"AzureCloud.westeurope\" }\n}\n";
    let module = "module \"a\" {\n source = \"git::https://example.org/net\"\n address_space = [\"10.8.0.0/16\"]\n \
                  extra_routes = [{ address_prefix = \"10.1.97.0/32\" }]\n}\n";
    let bicep = "resource a 'Microsoft.Network/routeTables@2024-05-01' = {\n name: 'a'\n \
                 properties: { routes: [{ properties: { addressPrefix: '10.1.97.0/32' } }] }\n}\n";
    let stack = "Resources:\n  A:\n    Type: AWS::EC2::Route\n    Properties: {DestinationCidrBlock: 10.1.97.0/32}\n";
    let crossplane = "apiVersion: ec2.aws.upbound.io/v1beta1\nkind: Route\nmetadata: {name: a}\n\
                      spec: {forProvider: {destinationCidrBlock: 10.1.97.0/32}}\n";
    for (name, text, level) in [
        ("main.tf", terraform, "error"),
        ("main.tf", module, "warning"),
        ("main.bicep", bicep, "error"),
        ("stack.yaml", stack, "error"),
        ("route.yaml", crossplane, "error"),
    ] {
        vet_files(&[(name, text)]).assert_quiet_until("/32", "", &format!("{level} invalid-range: 10.1.97.0"));
    }
}

#[test]
fn a_rule_for_the_nodes_must_cover_them() {
    let aws = vet_files(&[("main.tf", AWS)]);
    aws.assert_quiet_until("10.20.0.0/19", "10.20.0.0/24", "warning firewall-source: 10.20.0.0/24");
    aws.assert_quiet_until("10.20.0.0/19", "10.40.0.0/20", "warning firewall-source: 10.40.0.0/20");
    // Those of another cluster, in a network that is in sight.
    vet_files(&[("main.tf", &AWS.replace("10.20.0.0/19", "10.30.0.0/20"))]).assert_alarms(&[]);
}

#[test]
fn a_security_rule_in_bicep_must_cover_the_pods_that_it_names() {
    let template = "resource a 'Microsoft.ContainerService/managedClusters@2024-05-01' = {\n name: 'a'\n \
                    properties: { agentPoolProfiles: [{ name: 'a' }], networkProfile: { podCidr: '10.64.0.0/16' } }\n}\n\
                    resource b 'Microsoft.Network/networkSecurityGroups@2024-05-01' = {\n name: 'b'\n \
                    properties: { securityRules: [{ name: 'AllowPodsToPods', properties: { direction: 'Inbound', \
                    access: 'Allow', sourceAddressPrefix: '10.64.0.0/15' } }] }\n}\n";
    vet_files(&[("main.bicep", template)]).assert_quiet_until("/15", "/17", "warning firewall-source: 10.64.0.0/17");
}

#[test]
fn each_cluster_of_a_network_may_have_its_own_rule_for_webhooks() {
    let cluster = |name: &str, range: &str| {
        format!(
            "resource \"google_container_cluster\" \"{name}\" {{\n network = \"shop\"\n \
             private_cluster_config {{ master_ipv4_cidr_block = \"{range}\" }}\n}}\n"
        )
    };
    let rule = "resource \"google_compute_firewall\" \"a\" {\n network = \"shop\"\n source_ranges = [\"172.16.0.0/28\"]\n \
                allow { ports = [\"9443\"] }\n}\n";
    let both = [&cluster("a", "172.16.0.0/28"), &cluster("b", "172.16.0.16/28"), rule].concat();
    vet_files(&[("main.tf", &both)]).assert_quiet_until(
        "0.0/28\"]",
        "0.2/32\"]",
        "warning firewall-source: 172.16.0.2/32",
    );
}

#[test]
fn hetzner_keeps_its_gateways_and_the_ends_of_a_subnet() {
    let network = "resource \"hcloud_network\" \"a\" { ip_range = \"172.16.0.0/12\" }\n\
                   resource \"hcloud_network_subnet\" \"a\" {\n network_id = hcloud_network.a.id\n ip_range = \"172.31.0.0/23\"\n}\n\
                   resource \"hcloud_server_network\" \"a\" {\n network_id = hcloud_network.a.id\n ip = \"172.31.0.1\"\n}\n";
    for kept in ["172.31.1.1", "172.31.1.255"] {
        vet_files(&[("main.tf", network)]).assert_quiet_until(
            "172.31.0.1",
            kept,
            &format!("error kept-address: {kept}"),
        );
    }
}

#[test]
fn a_public_endpoint_takes_public_callers() {
    vet_files(&[("main.tf", AWS)]).assert_quiet_until("52.95.4.0", "10.9.4.0", "error special-range: 10.9.4.0/24");
    let aks = "resource \"azurerm_kubernetes_cluster\" \"a\" {\n api_server_access_profile {\n  \
               authorized_ip_ranges = [\"52.95.4.7\", \"52.95.5.0/24\"]\n }\n}\n";
    let public = vet_files(&[("main.tf", aks)]);
    public.assert_quiet_until("52.95.5.0", "10.9.5.0", "warning special-range: 10.9.5.0/24");
    public.assert_quiet_until("52.95.4.7", "0.0.0.0/32", "error conflicting-fields: 0.0.0.0/32");
    let integrated =
        aks.replace("52.95.5.0", "10.9.5.0").replace("  authorized", "  subnet_id = \"api\"\n  authorized");
    vet_files(&[("main.tf", &integrated)]).assert_alarms(&[]);
}

#[test]
fn an_internal_load_balancer_takes_a_free_address_of_the_subnet_that_it_names() {
    let script = "az network vnet create -n main --address-prefixes 10.8.0.0/16 --subnet-name nodes --subnet-prefix 10.8.0.0/24\n\
                  az network vnet subnet create --vnet-name main -n front --address-prefixes 10.8.1.0/24\n\
                  az aks create --name a --vnet-subnet-id /virtualNetworks/main/subnets/nodes\n";
    let service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n  annotations:\n    \
                   service.beta.kubernetes.io/azure-load-balancer-internal: 'true'\n    \
                   service.beta.kubernetes.io/azure-load-balancer-internal-subnet: front\n\
                   spec: {type: LoadBalancer, loadBalancerIP: 10.8.1.4, ports: [{port: 80}]}\n";
    let cluster = vet_files(&[("up.sh", script), ("web.yaml", service)]);
    cluster.assert_quiet_until("10.8.1.4", "10.8.0.4", "warning load-balancer-provider: 10.8.0.4");
    cluster.assert_quiet_until("10.8.1.4", "10.8.1.3", "warning kept-address: 10.8.1.3");
}
