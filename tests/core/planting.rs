//! Faulty folders of every kind, and ways to put a marked secret beside their faults.

use fastrand::Rng;

/// Output is searched for it in any case.
pub const MARK: &str = "zq7xkw";
/// Each has a character that no name has, since a name may be shown.
const SECRETS: [&str; 4] = ["Zq7xKw+1", "zq7xkw+zq7xkw", "+Zq7xKw.Zq7xKw", "a1/Zq7xKw+=="];

pub type Folder = Vec<(&'static str, String)>;

/// `§` marks the values that are secrets.
const FOLDERS: &[&[(&str, &str)]] = &[
    &[(
        "kubeadm.yaml",
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\ncertificateKey: §\n\
         networking: {podSubnet: 10.100.0.0/16, serviceSubnet: 10.96.0.0/12} # §\n\
         etcd: {external: {endpoints: [https://root:§@fd00::21:2379/§], keyFile: §}}\n\
         controlPlaneEndpoint: 10.96.0.9:6443\n",
    )],
    &[(
        "service.json",
        r#"{"apiVersion":"v1","kind":"Service","metadata":{"name":"web","annotations":{"a":"§"}},"spec":{"ports":[{"port":80}],"clusterIP":"10.96.0.300","externalIPs":["010.0.0.1"]}}"#,
    )],
    &[(
        "up.sh",
        "#!/bin/sh\nXK=§ NET=10.100.0.1/16; set -- § '§ §'\n\
         A=\"§\" kubeadm init --token § --pod-network-cidr $NET -k§ --service-cidr=10.96.0.0/12 --x=§ § # §\n",
    )],
    &[(
        "k3s.sh",
        "curl -u me:§ https://get.k3s.io?key=§ | K3S_TOKEN=§ sh -s - server --cluster-cidr=10.43.0.0/16 \\\n  \
         --server https://me:§@10.43.0.9:6443 --node-ip $(lookup § ${K:-§}) --token §\n",
    )],
    &[(
        "etc/rancher/k3s/config.yaml",
        "token: §\ncluster-cidr: 10.43.0.0/16\nserver: https://me:§@192.168.1.5:6443/§\nagent-token: §\n",
    )],
    &[(
        "k3s.service",
        "[Service]\nEnvironment=A=§\nExecStart=/usr/local/bin/k3s server --token § --cluster-cidr 10.43.0.0/16\n",
    )],
    &[(
        "Makefile",
        "KEY := §\nup:\n\tkubeadm init --token $(KEY) --pod-network-cidr 10.100.0.0/16 --certificate-key §\n",
    )],
    &[(
        "Vagrantfile",
        "Vagrant.configure(\"2\") do |config|\n  \
         config.vm.provision \"shell\", inline: \"kubeadm init --token § --pod-network-cidr 10.100.0.0/16\", env: {\"A\" => \"§\"}\nend\n",
    )],
    &[(
        "user-data",
        "#cloud-config\npassword: §\nruncmd:\n  - [kubeadm, init, --token, §, --pod-network-cidr, 10.100.0.0/16]\n",
    )],
    &[
        (
            "hosts.ini",
            "[kube_control_plane]\nn1 ip=10.233.0.5 ansible_become_password=§ b=\"§ §\"\n[etcd]\nn1\n[kube_node]\nn1\n",
        ),
        (
            "group_vars/all.yml",
            "key: §\naddress: fd00::5\nhttp_proxy: http://me:§@192.168.1.2:3128\nno_proxy: 127.0.0.1\n\
             kube_apiserver_endpoint: \"https://me:{{ key }}@{{ address }}:6443\"\n\
             kube_pods_subnet: \"{{ lookup('vault', '§') }}\"\n",
        ),
    ],
    &[
        ("hosts.ini", "[server]\nm ansible_password=§\n"),
        (
            "site.yml",
            "- hosts: server\n  vars: {key: §, net: 10.100.0.0/16}\n  tasks:\n    \
             - shell: kubeadm init --token {{ key }} --pod-network-cidr {{ net }} --certificate-key §\n",
        ),
    ],
    &[
        (
            "main.tf",
            "variable \"subnet\" {}\nvariable \"key\" {}\nresource \"aws_vpc\" \"m\" { cidr_block = \"10.20.0.0/16\" } // §\n\
             resource \"aws_subnet\" \"a\" {\n  vpc_id = aws_vpc.m.id\n  cidr_block = coalesce(var.subnet, \"§\")\n}\n\
             resource \"aws_subnet\" \"b\" {\n  vpc_id = aws_vpc.m.id\n  cidr_block = cidrsubnet(var.key, 8, 1)\n}\n\
             resource \"aws_subnet\" \"c\" {\n  vpc_id = aws_vpc.m.id\n  cidr_block = decrypt(\"§\")\n}\n",
        ),
        ("terraform.tfvars.json", r#"{"key":"§","subnet":"10.21.0.0/24"}"#),
    ],
    &[
        (
            "clusters/home/a.yaml",
            "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  path: ./apps\n  \
             sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild:\n    substitute: {KEY: §, LAN: 192.168.1.0/33}\n",
        ),
        (
            "apps/pool.yaml",
            "apiVersion: metallb.io/v1beta1\nkind: IPAddressPool\nmetadata: {name: lan}\nspec:\n  addresses:\n    - ${LAN}\n    - ${KEY}\n",
        ),
        ("apps/secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {password: §}\n"),
    ],
    &[(
        "controlplane.yaml",
        "version: v1alpha1\nmachine: {type: controlplane}\ncluster:\n  controlPlane: {endpoint: \"https://me:§@10.96.0.5:6443\"}\n  secret: §\n  \
         network:\n    podSubnets:\n      - 10.244.1.0/16\n  token: §\n",
    )],
    &[
        (
            "main.bicep",
            "@secure()\nparam key string = '§' // §\nparam block string\nparam other string\n\
             resource net 'Microsoft.Network/virtualNetworks@2023-05-01' = {\n  name: 'net'\n  tags: { a: '§' }\n  \
             properties: { addressSpace: { addressPrefixes: ['10.20.0.0/16'] }, note: '§', subnets: [\n    \
             { name: 'a', properties: { addressPrefix: block, note: '§' } }\n    \
             { name: 'b', properties: { addressPrefix: cidrSubnet(other, 24, 1) } }\n    \
             { name: 'c', properties: { addressPrefix: key } }\n    \
             { name: 'd', properties: { addressPrefix: lookUp('§', '10.20.3.0/24') } }\n  ] }\n}\n",
        ),
        ("main.bicepparam", "using 'main.bicep'\nparam block = '10.21.0.0/24' // §\nparam other = '§'\n"),
    ],
    &[(
        "azuredeploy.json",
        r#"{"$schema":"https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#","parameters":{"key":{"type":"securestring","defaultValue":"§"}},"resources":[{"type":"Microsoft.Network/virtualNetworks","apiVersion":"2023-05-01","name":"net","tags":{"a":"§"},"properties":{"addressSpace":{"addressPrefixes":["10.20.0.0/33","[concat(parameters('key'), '§')]"]}}}]}"#,
    )],
    &[
        (
            "stack.yaml",
            "AWSTemplateFormatVersion: '2010-09-09'\nParameters:\n  Key: {Type: String, NoEcho: true, Default: §}\n  \
             Block: {Type: String}\nResources:\n  \
             Net: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.20.0.0/16, Tags: [{Key: a, Value: §}]}} # §\n  \
             A: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Net, CidrBlock: !Ref Block, Note: §}}\n  \
             B: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Net, CidrBlock: !Select [0, !Cidr [!Ref Key, 2, 8]]}}\n  \
             C: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Net, CidrBlock: !Sub '${Key}§'}}\n  \
             D: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Net, CidrBlock: '{{resolve:ssm:§}}'}}\n",
        ),
        (
            "stack.parameters.json",
            r#"[{"ParameterKey":"Key","ParameterValue":"§"},{"ParameterKey":"Block","ParameterValue":"10.21.0.0/24"}]"#,
        ),
    ],
    &[("broken.yaml", "apiVersion: v1\nkind: Service\nmetadata:\n  annotations:\n    a: \"§\n    b: § §: §\n")],
    &[(
        "block.yaml",
        "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports: [{port: 80}]\n  clusterIP: |\n    §\n    §:§\n",
    )],
    &[(
        "stray.yaml",
        "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports: [{port: §}]\n  type: §\n  clusterIP: “§”\n  externalIPs: §\n",
    )],
];

/// Each folder once, with secrets in its marked places.
pub fn folders(random: &mut Rng) -> Vec<Folder> {
    let mut fill = |&(name, text): &(&'static str, &str)| (name, text.replace('§', random.choice(SECRETS).unwrap()));
    FOLDERS.iter().map(|folder| folder.iter().map(&mut fill).collect()).collect()
}

/// The text with a secret in place of one of its addresses, or next to it.
pub fn planted(text: &str, random: &mut Rng) -> String {
    let is_of_address = |character: char| character.is_ascii_digit() || "./".contains(character);
    let words = text.split(|character| !is_of_address(character));
    let addresses: Vec<&str> = words.filter(|word| word.matches('.').count() == 3 && word.len() >= 7).collect();
    let Some(address) = random.choice(addresses) else { return text.into() };
    let start = address.as_ptr() as usize - text.as_ptr() as usize;
    let secret = random.choice(SECRETS).unwrap();
    let new = match random.u8(..7) {
        0 => secret.into(),
        1 => format!("{secret}@{address}"),
        2 => format!("{address},{secret}"),
        3 => format!("{address}/{secret}"),
        4 => format!("https://me:{secret}@{address}"),
        5 => format!("${{NET}}{secret}"),
        _ => format!("{address}\u{a0}{secret}"),
    };
    [&text[..start], &new, &text[start + address.len()..]].concat()
}
