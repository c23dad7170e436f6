// The ways in which teams lay out many clusters. Each cluster has one fault of its own.

const APPLICATIONS = 24;

const EKS = `variable "name" {}
variable "range" {}
resource "aws_vpc" "this" {
  cidr_block = var.range
}
resource "aws_subnet" "nodes" {
  count             = 3
  vpc_id            = aws_vpc.this.id
  availability_zone = "us-east-2\${["a", "b", "c"][count.index]}"
  cidr_block        = cidrsubnet(var.range, 3, count.index)
}
resource "aws_subnet" "ingress" {
  vpc_id     = aws_vpc.this.id
  cidr_block = cidrsubnet(var.range, 3, 2)
}
resource "aws_eks_cluster" "this" {
  name = var.name
  vpc_config {
    subnet_ids = aws_subnet.nodes[*].id
  }
}
`;

const PEERED = `variable "hub" {}
resource "aws_vpc_peering_connection" "up" {
  vpc_id      = aws_vpc.this.id
  peer_vpc_id = var.hub
}
`;

const ATTACHED = `resource "aws_ec2_transit_gateway_vpc_attachment" "up" {
  vpc_id             = aws_vpc.this.id
  transit_gateway_id = "tgw-0123456789abcdef0"
}
`;

const HUB = `resource "aws_vpc" "hub" {
  cidr_block = "10.255.0.0/16"
}
output "id" {
  value = aws_vpc.hub.id
}
`;

/** @param {number} count */
const clusters = (count) =>
  Array.from({ length: count }, (_, n) => [`site${n}`, `10.${n >> 6}.${(n & 63) * 4}.0/22`]);

/** @param {string[]} lines */
const text = (...lines) => `${lines.join("\n")}\n`;

/**
 * @param {string} module
 * @returns {(count: number) => string[][]}
 */
const forEach = (module) => (count) => [
  ["modules/eks/main.tf", module],
  [
    "main.tf",
    text(
      'module "eks" {\n  source = "./modules/eks"\n  for_each = {',
      ...clusters(count).map(([name, range]) => `    ${name} = "${range}"`),
      "  }\n  name = each.key\n  range = each.value\n}",
    ),
  ],
];

/** @param {number} count */
const hub = (count) => [
  ["modules/eks/main.tf", EKS + PEERED],
  ["modules/hub/main.tf", HUB],
  ["live/hub/terragrunt.hcl", 'terraform {\n  source = "../../modules/hub"\n}\n'],
  ...clusters(count).map(([name, range]) => [
    `live/${name}/terragrunt.hcl`,
    text(
      'terraform {\n  source = "../../modules/eks"\n}',
      'dependency "hub" {\n  config_path = "../hub"\n}',
      `inputs = {\n  name = "${name}"\n  range = "${range}"\n  hub = dependency.hub.outputs.id\n}`,
    ),
  ]),
];

/** @param {number} count */
const sharedFile = (count) => [
  ["modules/eks/main.tf", EKS],
  ["ranges.yaml", text(...clusters(count).map((entry) => entry.join(": ")))],
  ...clusters(count).map(([name]) => [
    `live/${name}/main.tf`,
    text(
      `module "eks" {\n  source = "../../modules/eks"\n  name = "${name}"`,
      `  range = yamldecode(file("\${path.module}/../../ranges.yaml"))["${name}"]\n}`,
    ),
  ]),
];

const applications = Array.from({ length: APPLICATIONS }, (_, n) => `app${n}`);
const SOURCES = applications.flatMap((name) => [
  [`apps/${name}/kustomization.yaml`, "resources: [settings.yaml]\n"],
  [`apps/${name}/settings.yaml`, `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n`],
]);

/** @param {string} range */
const backwardsPool = (range) => `apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: {name: lan}
spec: {addresses: [${range.replace("0/22", "90")}-${range.replace("0/22", "80")}]}
`;

/** @param {number} count */
function flux(count) {
  const kustomization = (/** @type {string} */ name) =>
    text(
      "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization",
      `metadata: {name: ${name}}`,
      `spec: {path: ./apps/${name}, sourceRef: {kind: GitRepository, name: flux-system}}`,
    );
  return [
    ...SOURCES,
    ["base/kustomization.yaml", "resources: [apps.yaml]\n"],
    ["base/apps.yaml", applications.map(kustomization).join("")],
    ...clusters(count).flatMap(([name, range]) => [
      [`clusters/${name}/kustomization.yaml`, "resources: [../../base, pool.yaml]\n"],
      [`clusters/${name}/pool.yaml`, backwardsPool(range)],
    ]),
  ];
}

/** @param {number} count */
function argo(count) {
  const paths = [...applications.map((name) => `apps/${name}`), "sites/{{cluster}}"];
  const set = text(
    "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: fleet}",
    "spec:\n  generators:\n  - matrix:\n      generators:\n      - list:\n          elements:",
    ...clusters(count).map(([name]) => `          - cluster: ${name}`),
    "      - list:\n          elements:",
    ...paths.map((path, n) => `          - {app: app${n}, folder: "${path}"}`),
    "  template:\n    metadata: {name: '{{cluster}}-{{app}}'}\n    spec:",
    "      source: {repoURL: 'https://git.example.com/fleet.git', path: '{{folder}}'}",
    "      destination: {name: '{{cluster}}'}",
  );
  return [
    ...SOURCES,
    ["fleet.yaml", set],
    ...clusters(count).map(([name, range]) => [`sites/${name}/pool.yaml`, backwardsPool(range)]),
  ];
}

/** @type {Record<string, (count: number) => string[][]>} Each gives paths with their texts. */
export const LAYOUTS = {
  "one module call": forEach(EKS),
  "Terragrunt units around a hub": hub,
  "roots that read one file": sharedFile,
  "one transit gateway": forEach(EKS + ATTACHED),
  Flux: flux,
  "Argo CD": argo,
};
