//! Bicep, ARM's JSON, CloudFormation and Crossplane, which state the same facts as Terraform.

use crate::support::*;

const NETWORK: &str = "\
param space string = '10.8.0.0/16'
param names array = ['nodes', 'pods']
resource vnet 'Microsoft.Network/virtualNetworks@2024-05-01' = {
  name: 'vnet-${uniqueString(resourceGroup().id)}'
  properties: {
    addressSpace: { addressPrefixes: [space] }
    subnets: [for (name, i) in names: {
      name: name
      properties: { addressPrefix: cidrSubnet(space, 20, i) }
    }]
  }
}
output nodes string = vnet.properties.subnets[0].id
output pods string = '${vnet.id}/subnets/pods'
output name string = vnet.name
";

fn aks(subnet: &str, services: &str) -> String {
    format!(
        "resource aks 'Microsoft.ContainerService/managedClusters@2024-09-01' = {{
  name: 'shop'
  properties: {{
    agentPoolProfiles: [{{ name: 'system', count: 3, vnetSubnetID: {subnet} }}]
    networkProfile: {{ networkPlugin: 'azure', serviceCidr: {services} }}
  }}
}}
"
    )
}

fn with_network(rest: &str) -> Vetted {
    let main = format!("module net './modules/net.bicep' = {{\n  name: 'net'\n}}\n{rest}");
    vet_files(&[("main.bicep", &main), ("modules/net.bicep", NETWORK)])
}

#[test]
fn every_way_to_name_a_subnet_finds_it() {
    let existing = "resource seen 'Microsoft.Network/virtualNetworks@2024-05-01' existing = {
  name: net.outputs.name
  resource inner 'subnets' existing = { name: 'nodes' }
}
";
    for id in [
        "net.outputs.nodes",
        "net.outputs.pods",
        "seen::inner.id",
        "resourceId('Microsoft.Network/virtualNetworks/subnets', net.outputs.name, 'NODES')",
    ] {
        with_network(&(existing.to_string() + &aks(id, "'172.20.0.0/16'"))).assert_quiet_until(
            "172.20.0.0/16",
            "10.8.0.0/19",
            "error range-overlap: 10.8.0.0/19",
        );
    }
}

#[test]
fn a_subnet_of_another_resource_group_is_not_the_one_in_sight() {
    let id = "resourceId('other', 'Microsoft.Network/virtualNetworks/subnets', net.outputs.name, 'nodes')";
    with_network(&aks(id, "'10.8.0.0/19'")).assert_alarms(&[]);
}

#[test]
fn a_parameter_file_beats_the_default_and_is_where_the_fault_is_shown() {
    let main =
        format!("param services string = '10.244.0.0/16'\n{}", aks("null", "services").replace("'azure'", "'kubenet'"));
    let json = |range: &str| {
        format!(
            "{{\"$schema\": \"https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#\",
  // ARM takes comments.
  \"parameters\": {{\"services\": {{\"value\": \"{range}\"}}}}}}"
        )
    };
    for (name, text) in [
        ("prod.bicepparam", "using 'main.bicep'\nparam services = '172.20.0.0/16'\n".into()),
        ("parameters/prod.json", json("172.20.0.0/16")),
    ] {
        vet_files(&[("main.bicep", &main), (name, &text)]).assert_quiet_until(
            "172.20.0.0/16",
            "10.244.8.0/24",
            "error range-overlap: 10.244.8.0/24",
        );
    }
    // What a parameter file that is still a template gives is unknown, and not the default.
    let template = "using 'main.bicep'\nparam services = {{ .services }}\n";
    vet_files(&[("main.bicep", &main), ("prod.bicepparam", template)]).assert_alarms(&[]);
}

#[test]
fn subnets_that_a_condition_chooses_between_do_not_collide() {
    let subnet = |name: &str, condition: &str| {
        format!(
            "resource {name} 'Microsoft.Network/virtualNetworks/subnets@2024-05-01' = if ({condition}) {{
  name: 'hub/{name}'
  properties: {{ addressPrefix: '10.1.0.0/24' }}
}}
"
        )
    };
    let vet = |parameter: &str, second: &str| {
        vet_files(&[("main.bicep", &[parameter, &subnet("a", "wide"), &subnet("b", second)].concat())])
    };
    vet("param wide bool\n", "!wide").assert_alarms(&[]);
    vet("param wide bool = true\n", "!wide").assert_alarms(&[]);
    vet("param wide bool = true\n", "wide").assert_alarms(&["error range-overlap: 10.1.0.0/24"]);
}

#[test]
fn a_subnet_that_its_range_has_no_room_for_fails() {
    vet_files(&[("net.bicep", &NETWORK.replace("0.0/16", "0.0/20"))])
        .assert_alarms(&["error range-function-fails: cidrSubnet(space, 20, i)"]);
}

#[test]
fn json_has_copies_variables_and_keys_in_any_case() {
    let template = r#"{
  "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
  "parameters": {"Space": {"type": "string", "defaultValue": "10.8.0.0/16"}},
  "variables": {"start": "10.8"},
  "resources": [{
    "type": "Microsoft.Network/virtualNetworks", "name": "hub",
    "properties": {
      "AddressSpace": {"addressPrefixes": ["[parameters('space')]"]},
      "copy": [{"name": "subnets", "count": 1, "input": {
        "name": "[concat('s', copyIndex('subnets'))]",
        "properties": {"addressPrefix": "[format('{0}.{1}.0/24', variables('start'), copyIndex('subnets', 1))]"}}}]
    }}]}"#;
    vet_files(&[("azuredeploy.json", template)]).assert_alarms(&[]);
    vet_files(&[("azuredeploy.json", &template.replace("\"10.8\"", "\"10.9\""))])
        .assert_alarms(&["error not-contained: 10.9"]);
}

#[test]
fn bicep_that_does_not_parse_or_never_ends_is_named() {
    let cluster = aks("null", "a30");
    let doubling: String = (1..=30).map(|n| format!("var a{n} = [a{0}, a{0}]\n", n - 1)).collect();
    for (start, rule) in [
        ("var a30 = (\n".to_string(), "syntax-error"),
        (format!("var a30 = {}\n", "[".repeat(5_000)), "unchecked-value"),
        (format!("var a30 = 1{}\n", " + 1".repeat(5_000)), "unchecked-value"),
        (format!("var a0 = 1\n{doubling}"), "unchecked-value"),
        ("module again 'inner.bicep' = { name: 'a' }\n".into(), "unchecked-value"),
    ] {
        let inner = "module again 'inner.bicep' = { name: 'a' }\n";
        let alarms = vet_files(&[("main.bicep", &(start + &cluster)), ("inner.bicep", inner)]).alarms();
        assert!(alarms.iter().any(|alarm| alarm.starts_with(&format!("warning {rule}"))), "{rule}: {alarms:?}");
    }
}

const STACK: &str = "\
Parameters:
  Block: {Type: String, Default: 10.30.0.0/16}
  Stage: {Type: String, Default: live}
Mappings:
  Ranges: {live: {services: 172.20.0.0/16}}
Conditions:
  IsLive: !Equals [!Ref Stage, live]
  IsTrial: !Not [!Condition IsLive]
Resources:
  Net: {Type: 'AWS::EC2::VPC', Properties: {CidrBlock: !Ref Block}}
  A:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Net
      CidrBlock: !Select [0, !Cidr [!GetAtt Net.CidrBlock, 4, 8]]
  B:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: {Ref: Net}
      CidrBlock: !Sub
        - ${Start}.7.0/24
        - Start: !Join ['.', ['10', !Select [1, !Split ['.', !Ref Block]]]]
  Trial:
    Type: AWS::EC2::Subnet
    Condition: IsTrial
    Properties: {VpcId: !Ref Net, CidrBlock: 10.30.0.0/25}
  Cluster:
    Type: AWS::EKS::Cluster
    Properties:
      KubernetesNetworkConfig:
        ServiceIpv4Cidr: !If [IsLive, !FindInMap [Ranges, !Ref Stage, services], !Ref 'AWS::NoValue']
      ResourcesVpcConfig:
        SubnetIds: [!Ref A, !Ref B]
";

#[test]
fn cloudformation_is_worked_out_through_its_tags() {
    vet_files(&[("stack.yaml", STACK)]).assert_quiet_until(
        "172.20.0.0/16",
        "10.30.64.0/20",
        "error range-overlap: 10.30.64.0/20",
    );
    let parameters = r#"[{"ParameterKey": "Stage", "ParameterValue": "trial"}]"#;
    vet_files(&[("stack.yaml", STACK), ("trial.json", parameters)])
        .assert_alarms(&["error range-overlap: 10.30.0.0/25"]);
    let alarms = vet_files(&[("stack.yaml", &STACK.replace("4, 8", "4, 15"))]).alarms();
    assert!(matches!(&alarms[..], [only] if only.starts_with("error range-function-fails")), "{alarms:?}");
}

#[test]
fn crossplane_resources_meet_by_name_and_by_label() {
    let managed = |kind: &str, name: &str, settings: &str| {
        format!(
            "apiVersion: ec2.aws.upbound.io/v1beta1\nkind: {kind}\nmetadata: {{name: {name}, labels: {{net: {name}}}}}\n\
             spec:\n  forProvider: {{{settings}}}\n"
        )
    };
    for link in ["vpcIdRef: {name: delta}", "vpcIdSelector: {matchLabels: {net: delta}}"] {
        let (network, subnet) = (
            managed("VPC", "delta", "cidrBlock: 10.55.0.0/16"),
            managed("Subnet", "a", &format!("cidrBlock: 10.55.1.0/24, {link}")),
        );
        vet_files(&[("vpc.yaml", &network), ("subnet.yaml", &subnet)]).assert_quiet_until(
            "10.55.1.0/24",
            "10.56.1.0/24",
            "error not-contained: 10.56.1.0/24",
        );
    }
}

#[test]
fn mutated_templates_get_sound_replies() {
    let mut random = fastrand::Rng::with_seed(17);
    let seed: Vec<char> = include_str!("cloud-templates.txt").chars().collect();
    for _ in 0..150 {
        let mut mutated = seed.clone();
        for _ in 0..3 {
            let (at, from) = (random.usize(..seed.len()), random.usize(..seed.len()));
            mutated[at] = seed[from];
        }
        crate::invariants::reads_named_files(&mutated.iter().collect::<String>());
    }
}
