// Generated from the Rust by `UPDATE=1 cargo test`. Do not edit.

/** A string is one range, several, or the output of `ip route` or `ip addr`. */
export type Reserved = string | { cidr: string; name?: string };

export type KubernetesObject = Record<string, any>;

/** A later release may add rules, so any string fits, and an editor still offers today's. */
export type RuleId = KnownRuleId | (string & {});

export type RuleLevels = Record<string, Level> & { [Id in KnownRuleId]?: Level };

export type Action = "initialize" | "update" | "none" | "delete";

/** A range or an address that is new, gone, or not what it was in the base. */
export type AddressChange = {
  cluster: string;
  kind: Usage;
  /** The name of its node, Service, pool or resource. Empty for a cluster's own. */
  holder: string;
  from?: string;
  to?: string;
};

export type AdmissionResponse = {
  uid: string;
  allowed: boolean;
  status?: AdmissionStatus;
  warnings?: Array<string>;
};

export type AdmissionStatus = {
  code: number;
  reason: string;
  message: string;
};

export type AdmitArgs = {
  request: KubernetesObject;
  /** The cluster's own configuration. */
  context?: Sources;
  /** The cluster's objects, under the `resource` of each of the request's `lookups`. */
  live?: Record<string, KubernetesObject[]>;
  options?: Options;
};

export type AllocateResult = {
  /** In input order. Which node gets which block is a forecast: a live controller serves nodes concurrently. */
  nodes: Array<AllocatedNode>;
  report: Report;
};

export type AllocatedNode = {
  name: string;
  podCIDRs: Array<string>;
  clusterCIDR?: string;
  /** Named only when there are several. */
  cluster?: string;
  /** Its code is `held`, `allocated`, `no-pool`, `exhausted`, `no-allocator` or `unknown`. */
  reason: Reason;
  place: Location;
};

export type AppliedFix = {
  rule: string;
  title: string;
  file?: string;
};

export type Baseline = {
  version: number;
  findings: Array<KnownFinding>;
};

/** What the smaller family allows. A figure that cannot be known is absent. */
export type Capacity = {
  /** Node blocks that can be handed out, which those under the service range cannot; or a smaller node network's hosts. */
  nodes?: string;
  /** How many more can join. Absent unless the input has nodes. */
  nodesLeft?: string;
  /** Why `nodes` is absent, as the end of a sentence. */
  nodesUnknown?: string;
  /** Addresses in all, where pods do not take theirs from one block a node. */
  pods?: string;
  /** The lower of `maxPods` and the addresses for pods in the smallest node block. */
  podsPerNode?: string;
  services?: string;
};

export type ClusterAccount = {
  name: string;
  /** An installer's document or the settings declare it. Otherwise its documents only seem to belong together. */
  declared: boolean;
  /** How many files say anything of its addressing. */
  files: number;
  /** How many of those joined by a guess. */
  guessed: number;
  lacks: Array<Lack>;
};

export type ClusterFile = {
  /** Absent for an input with no name. */
  file?: string;
  reason: JoinReason;
  guessed: boolean;
  /** The tool that deploys it. */
  tool?: string;
  /** The file that tells the tool to. */
  deployedBy?: string;
};

export type DescribeResult = {
  clusters: Array<DescribedCluster>;
  report: Report;
};

export type DescribedAddress = {
  role: "node" | "endpoint" | "dns";
  address: string;
  family: Family;
  node?: string;
  /** Positions in `ranges` of those that wrongly hold it. */
  conflicts: Array<number>;
  /** The errors and warnings that are about it. */
  faults?: Array<Fault>;
  place: Location;
};

export type DescribedCluster = {
  name: string;
  family: "IPv4" | "IPv6" | "dual-stack" | "unknown";
  kubernetesVersion: string;
  ranges: Array<DescribedRange>;
  addresses: Array<DescribedAddress>;
  /** The networks that it sits in and their subnets, unless `ranges` has them. */
  networks?: Array<DescribedRange>;
  /** Whatever else an error or a warning is about: a node's block, a Service's address, a copy of a range. */
  implicated?: Array<DescribedRange>;
  /** What `allocate` gives for its nodes. Absent where pods take no addresses from nodes' blocks. */
  forecast?: Array<AllocatedNode>;
  capacity: Capacity;
  endpoints: Array<Endpoint>;
  clusterCIDRs: Array<DescribedPool>;
  /** The files that say anything of its addressing, and why each joined. */
  files: Array<ClusterFile>;
  /** What to give the `clusters` option under this name, to confirm every guess. */
  paths: Array<string>;
  /** The clusters that a peering, a mesh or the `links` option joins it to. */
  linkedTo: Array<string>;
  /** Of the cloud network that it sits in. */
  subnets?: Array<DescribedSubnet>;
  fit?: Fit;
};

export type DescribedPool = {
  name: string;
  ipv4?: string;
  ipv6?: string;
  perNodeHostBits: number;
  /** Empty for a pool that selects every node. */
  selector: string;
  nodeBlocks: string;
  /** Nodes that it serves in the forecast. */
  used: number;
  usable: boolean;
  place: Location;
};

/** Counts can pass 2^53, so they are decimal strings. */
export type DescribedRange = {
  role: RangeRole;
  label: string;
  /** A prefix, or `first-last` for a pool that is none. */
  cidr: string;
  family: Family;
  first: string;
  last: string;
  addresses: string;
  nodePrefix?: number;
  nodeBlocks?: string;
  /** It is not written: its installer assumes it. */
  default: boolean;
  /** Positions in `ranges` of those that it overlaps or fails to fit. */
  conflicts: Array<number>;
  /** The errors and warnings that are about it. */
  faults?: Array<Fault>;
  /** Absent for the `reserved` option. */
  place?: Location;
};

export type DescribedSubnet = {
  /** What the cloud calls such a range: a subnet, a secondary range, and so on. */
  kind: string;
  name?: string;
  cidr: string;
  zone?: string;
  /** Without those that the cloud keeps. */
  usableAddresses: string;
  holdsNodes: boolean;
  place: Location;
};

export type Edit = {
  file?: string;
  span: Span;
  text: string;
};

export type Endpoint = {
  name: string;
  value: string;
  /** The inventory host that it is built for. */
  host?: string;
  place?: Location;
};

/** `code` is `unknown-op`, `bad-arguments`, `refused`, `limit` or `internal`, and new ones may be added. */
export type ErrorReply = {
  code: string;
  message: string;
};

export type ExampleFile = {
  name: string;
  bad: string;
  good: string;
};

export type Family = "IPv4" | "IPv6";

/** Of the fates of a file's documents, the last in this list counts. */
export type Fate = "unrelated" | "alone" | "unread" | "set-aside" | "cluster";

/** A finding, as one of its parties has it. */
export type Fault = {
  rule: string;
  severity: Severity;
  message: string;
  /** The addresses that this party and another both have. */
  shared: Array<SharedAddresses>;
};

export type FileFate = {
  /** Empty for an input with no name. */
  file: string;
  fate: Fate;
  /** The names of those that it is part of. */
  clusters: Array<string>;
  /** A clause. */
  reason: string;
};

export type FilesResult = {
  /** In the order given, and then those of the option `leftOut`. */
  files: Array<FileFate>;
};

export type Finding = {
  rule: RuleId;
  severity: Severity;
  message: string;
  help?: string;
  /** The real components that refuse it. Empty when only netvet objects. */
  rejectedBy: Array<string>;
  /** Named only when there are several, and it is one's alone. */
  cluster?: string;
  related: Array<Related>;
  fix?: Fix;
  /** Absent for an input with no name. */
  file?: string;
  /** Starts at 0. Empty documents are not counted. */
  document: number;
  object?: string;
  path: string;
  segments: Array<Segment>;
  /** Absent for parsed objects. */
  span?: Span;
};

export type Fit = {
  /** Pods take the nodes' own addresses as they start, so fewer nodes fit than any figure here says. */
  podsShareSubnets: boolean;
  /** The one that runs out first comes first. */
  limits: Array<FitLimit>;
};

/** Ranges that some of the nodes draw on together. */
export type FitLimit = {
  /** Such as `subnet` or `pod range`. */
  kind: string;
  /** Joined by commas. */
  cidrs: string;
  /** Of the group that takes most. */
  addressesPerNode: number;
  nodesThatFit: number;
  nodesAtStart: number;
  /** With every autoscaler at its maximum. */
  nodesAtMost: number;
  place: Location;
};

export type Fix = {
  title: string;
  /** It keeps the meaning that the text has, or plainly was meant to have. */
  safe: boolean;
  edits: Array<Edit>;
};

export type FixArgs = {
  /** Also apply the fixes that change a meaning, such as moving a range. */
  unsafe?: boolean;
  input?: Input;
  name?: string;
  /** The previous version, which makes it an update. */
  old?: Input;
  /** What findings in `old` call it. */
  oldName?: string;
  itemType?: ItemType;
  files?: Array<SourceFile>;
  options?: Options;
};

export type FixResult = {
  /** Every input that is text, changed or not. */
  files: Array<FixedFile>;
  applied: Array<AppliedFix>;
  /** Why it stopped, if fixes are left that it would otherwise have applied. */
  unfinished?: string;
  /** For the fixed text. */
  report: Report;
};

export type FixedFile = {
  name?: string;
  text: string;
};

export type FreeArgs = {
  /** A range, `first-last`, or a load-balancer pool as `NAME` or `CLUSTER/NAME`. */
  within: string;
  /** The prefix length of the blocks. Without it, addresses are given. */
  size?: number;
  count?: number;
  input?: Input;
  name?: string;
  /** The previous version, which makes it an update. */
  old?: Input;
  /** What findings in `old` call it. */
  oldName?: string;
  itemType?: ItemType;
  files?: Array<SourceFile>;
  options?: Options;
};

export type FreeResult = {
  /** The lowest first. There may be fewer than were asked for. */
  free: Array<string>;
  /** What was out of sight, and might hold one of them. */
  outOfSight: Array<string>;
  report: Report;
};

export type Grouping = "auto" | "one" | "none";

/** Text, UTF-8 bytes, or an already parsed object or array of objects. */
export type Input = string | Uint8Array | object;

/** The cloud's record of a machine. */
export type Instance = {
  providerID?: string;
  instanceType?: string;
  zone?: string;
  region?: string;
  addresses?: Array<NodeAddress>;
  additionalLabels?: Record<string, string>;
  shutdown?: boolean;
  /** The node has no network until the provider has made its routes, as with older providers. */
  needsRoutes?: boolean;
};

export type InventoryArgs = {
  /** An address, a range or `first-last`. Only what meets it is listed. */
  find?: string;
  input?: Input;
  name?: string;
  /** The previous version, which makes it an update. */
  old?: Input;
  /** What findings in `old` call it. */
  oldName?: string;
  itemType?: ItemType;
  files?: Array<SourceFile>;
  options?: Options;
};

export type InventoryEntry = {
  /** An address, a range, or `first-last`. */
  value: string;
  kind: Usage;
  /** Absent for a reserved network, and for a cloud's network with no cluster in it. */
  cluster?: string;
  /** The name of its node, Service, pool or resource. Empty for a cluster's own. */
  holder: string;
  place?: Location;
};

export type InventoryResult = {
  /** By address, and a range before what is in it. */
  entries: Array<InventoryEntry>;
  report: Report;
};

export type IpwrapArgs = {
  value: string | string[];
};

/** The type of the objects that state none, as the `items` of a list from the API server do not. */
export type ItemType = {
  apiVersion: string;
  kind: string;
};

/** Why a document is in its cluster, from the surest reason to the least sure. From `folder` on, it is a guess. */
export type JoinReason = "declares" | "settings" | "reference" | "bundle" | "addresses" | "folder" | "name" | "only-cluster" | "together";

/** It holds no line, no position in a list and no message, so it outlasts edits elsewhere and later releases. */
export type KnownFinding = {
  file: string;
  rule: string;
  object: string;
  keys: Array<string>;
  /** The underlined text, masked as in a message. */
  text: string;
  /** All the addresses that it is about. An entry of version 1 has no such list, and covers any. */
  parties?: Array<KnownParty>;
};

export type KnownParty = {
  /** Empty for a reserved network. */
  file: string;
  addresses: string;
};

export type KnownRuleId =
  | "address-in-range"
  | "ambiguous-address"
  | "api-address"
  | "api-version"
  | "breaking-change"
  | "cluster-dns"
  | "cluster-ip-unavailable"
  | "cni-range-mismatch"
  | "conflicting-fields"
  | "duplicate-claim"
  | "duplicate-mesh-id"
  | "duplicate-node-address"
  | "endpoint-port"
  | "family-mismatch"
  | "firewall-source"
  | "host-local-network"
  | "immutable-field"
  | "include-cycle"
  | "ineffective-setting"
  | "invalid-address"
  | "invalid-endpoint"
  | "invalid-name"
  | "invalid-node-ip"
  | "invalid-port"
  | "invalid-range"
  | "invalid-selector"
  | "invalid-value"
  | "kept-address"
  | "linked-overlap"
  | "load-balancer-address"
  | "load-balancer-overlap"
  | "load-balancer-provider"
  | "lost-key"
  | "max-pods"
  | "misleading-selector"
  | "missing-field"
  | "missing-path"
  | "missing-pod-range"
  | "no-proxy"
  | "node-block-size"
  | "node-range-outside"
  | "node-range-overlap"
  | "node-without-pool"
  | "not-compared"
  | "not-contained"
  | "nothing-checked"
  | "off-network"
  | "outside-allotment"
  | "peering-overlap"
  | "pool-exhausted"
  | "primary-family"
  | "range-changed"
  | "range-count"
  | "range-disagreement"
  | "range-function-fails"
  | "range-overlap"
  | "range-size"
  | "reserved-overlap"
  | "route-destination"
  | "service-family"
  | "shared-lan"
  | "special-range"
  | "stale-copy"
  | "stray-character"
  | "subnet-without-ipv6"
  | "syntax-error"
  | "too-few-addresses"
  | "too-few-node-blocks"
  | "too-few-zones"
  | "unbracketed-ipv6"
  | "unchecked-value"
  | "unfilled-variable"
  | "uninitialized-node"
  | "unknown-range"
  | "unquoted-ipv6"
  | "unread-addressing"
  | "unusable-address"
  | "unusable-pool"
  | "virtual-ip"
  | "volume-unreachable"
  | "volume-zone-mismatch"
  | "without-kube-proxy"
  | "wrong-family"
  | "wrong-type";

export type Lack = {
  fact: Lacked;
  /** The rules that could not use it. */
  checks: Array<string>;
};

/** What no document gave, or gave in a way that could be worked out. */
export type Lacked = "pod-range" | "service-range" | "node-addresses" | "cni" | "load-balancer-pools" | "site-networks";

/** A file that a search found, and did not hand over. */
export type LeftOut = {
  file: string;
  reason: string;
  /** It could not be read. Otherwise it was looked at, and is none of netvet's business. */
  mayHideFaults: boolean;
};

export type Level = "off" | "note" | "warning" | "error";

export type Location = {
  /** Absent for an input with no name. */
  file?: string;
  /** Starts at 0. Empty documents are not counted. */
  document: number;
  object?: string;
  path: string;
  segments: Array<Segment>;
  /** Absent for parsed objects. */
  span?: Span;
};

/** The objects of one kind, in every namespace, or one object. */
export type Lookup = {
  /** The plural name, and the key of the answer in `live`. */
  resource: string;
  kind: string;
  /** List the first that the cluster serves. If it serves none, the answer is empty. */
  apiVersions: Array<string>;
  only?: ObjectName;
  /** The paths that netvet reads. Any other may be left out. */
  fields: Array<string>;
  /** The keys of `metadata.annotations` that netvet reads, which a path could not name for their dots. */
  annotations?: Array<string>;
};

export type LookupsArgs = {
  request: KubernetesObject;
  options?: Options;
};

export type LookupsResult = {
  lookups: Array<Lookup>;
};

export type NamedFile = {
  name: string;
  /** Its text, or the first few kilobytes of it. */
  start: string;
};

export type NodeAddress = {
  type: string;
  address: string;
};

export type NodeAddressesArgs = {
  nodeIP?: string;
  /** The cloud's list. */
  addresses: Array<NodeAddress>;
};

export type NodeAddressesResult = {
  addresses: Array<NodeAddress>;
};

export type NodeIpArgs = {
  nodeIP?: string;
  hostname?: string;
  /** The hostname's addresses. netvet resolves nothing itself. */
  resolved?: Array<string>;
};

export type NodeIpResult = {
  nodeIP: string;
  defaultNameserver: string;
};

export type ObjectName = {
  namespace: string;
  name: string;
};

export type Options = {
  /** `"1.25"` or later. The default is the release that the input names, or else 1.36. */
  kubernetesVersion?: string;
  grouping?: Grouping;
  /** For each cluster's name, the files and folders that make it. A `*` stands for any part of one name. */
  clusters?: Record<string, string[]>;
  /** Findings to leave out, as the `baseline` operation gave them. */
  baseline?: Baseline;
  /** What to compare with: the files as they were, or one dump or Terraform state. */
  base?: { name: string; input: string }[];
  /** Changes that are meant, each as its finding's help gives it. */
  accept?: Array<string>;
  within?: Within;
  /** Needed only where the files' names do not start at the project's root. */
  root?: Root;
  /** Sets of clusters, by name, whose pods and Services must reach each other. `"*"` stands for every cluster. */
  links?: Array<Array<string>>;
  /** Networks that the site already uses. */
  reserved?: Reserved[] | string;
  rules?: RuleLevels;
  /** Files that the caller found and did not pass, for the report to name. */
  leftOut?: Array<LeftOut>;
};

export type PathsArgs = {
  /** What a folder holds, with forward slashes. A path that ends in one is a folder. */
  found?: Array<string>;
  /** Files that the user named. */
  named?: Array<NamedFile>;
  /** Found files that would be costly to read whole. */
  large?: Array<NamedFile>;
  /** A file whose text was pasted over it, and may be in another language than its name says. */
  pasted?: NamedFile;
};

export type PathsResult = {
  /** Those of `found` to read or to enter. */
  open: Array<string>;
  /** Those of `open` whose path gives them their meaning, so a link among them is not a repeat of its target. */
  byName: Array<string>;
  /** Those of `open` to read even if `.gitignore` names them: their tool reads them, and what it makes depends on them. */
  despiteGitignore: Array<string>;
  /** Folders to search too, if they exist: a named file means little without them. */
  beside: Array<string>;
  /** Those of `large` that start like nothing that netvet reads. */
  unrelated: Array<string>;
  /** Those of `unrelated` that are not even text. */
  binary: Array<string>;
  /** The name to read `pasted` under, if its own will not do. */
  readAs?: string;
};

/** Lines and columns start at 1. Columns count UTF-16 units, as editors do. */
export type Position = {
  line: number;
  column: number;
};

export type RangeRole = "pods" | "services" | "nodes" | "load-balancer" | "reserved";

/** `code` is for programs, and new ones may be added. */
export type Reason = {
  code: string;
  message: string;
};

export type ReconcileNodeArgs = {
  node: KubernetesObject;
  /** `null` only if the cloud says that there is no such machine, and never for a failed lookup: it deletes nodes. */
  instance: Instance | null;
};

export type ReconcileNodeResult = {
  action: Action;
  /** The Node afterwards, unless it is deleted. */
  node?: KubernetesObject;
  reason: Reason;
};

export type Related = {
  message: string;
  /** Absent for an input with no name. */
  file?: string;
  /** Starts at 0. Empty documents are not counted. */
  document: number;
  object?: string;
  path: string;
  segments: Array<Segment>;
  /** Absent for parsed objects. */
  span?: Span;
};

export type Report = {
  /** False exactly when there is an error. */
  valid: boolean;
  /** The release that it was judged by. Of several clusters, the newest: `describe` gives each one's. */
  kubernetesVersion: string;
  findings: Array<Finding>;
  summary: Summary;
  /** The clusters that were found. */
  clusters: Array<ClusterAccount>;
  /** Files that could be part of any of several clusters, and so were compared with none. */
  unjoined: Array<string>;
  /** The files of the option `leftOut`. */
  leftOut: Array<LeftOut>;
  /** With a base: what differs from it. */
  changes?: Array<AddressChange>;
  /** Files that bear on addresses, and were compared with no cluster since they seem not to be in use. */
  setAside: Array<SetAside>;
};

/** Two absolute folders, and what was looked at in them. */
export type Root = {
  /** Where the paths of `clusters` and `baseline` start. */
  folder: string;
  /** Where the files' names start. */
  namesFrom: string;
  /** The folders of which every file is given, named as the files are. The default is the one that holds them all. */
  searched?: Array<string>;
};

export type RuleInfo = {
  id: string;
  severity: Severity;
  summary: string;
  explanation: string;
  bad: string;
  good: string;
  /** The previous version, where the examples are updates. */
  old?: string;
  /** The examples as named files, where names matter. `bad` and `good` then hold their texts as one stream. */
  files?: Array<ExampleFile>;
  /** What the examples must be checked with. */
  options?: Options;
};

export type Segment = string | number;

export type SetAside = {
  file: string;
  /** A clause, such as "it is in `docs/`, a folder of documentation". */
  reason: string;
};

export type Settings = {
  options: Options;
  /** Patterns in the syntax of `.gitignore`. */
  exclude: Array<string>;
  strict: boolean;
  /** The CSV files that `reserved` names. The caller reads them, and adds their text to that option. */
  reservedFiles?: Array<string>;
};

export type SettingsArgs = {
  /** The text of a `.netvet.yaml`. */
  input: string;
};

export type Severity = "note" | "warning" | "error";

export type SharedAddresses = {
  first: string;
  last: string;
};

export type SourceFile = {
  /** Its folder decides which files belong together. */
  name: string;
  input: Input;
  old?: Input;
  /** What findings in `old` call it. */
  oldName?: string;
  itemType?: ItemType;
  /** Report its syntax errors even if it does not look like netvet's. The default is true for a lone file. */
  required?: boolean;
};

/** One `input`, or several `files`. */
export type Sources = {
  input?: Input;
  name?: string;
  /** The previous version, which makes it an update. */
  old?: Input;
  /** What findings in `old` call it. */
  oldName?: string;
  itemType?: ItemType;
  files?: Array<SourceFile>;
  options?: Options;
};

/** `end` is exclusive. */
export type Span = {
  start: Position;
  end: Position;
};

export type SuggestArgs = {
  nodes: number;
  /** The default is 110. */
  podsPerNode?: number;
  /** The default is 2,000. */
  services?: number;
  /** The primary family first. The default is IPv4 alone. */
  families?: Array<Family>;
  avoid?: Reserved[] | string;
  /** A repository, all of whose ranges are avoided. */
  files?: Array<SourceFile>;
  /** How to read `files`. Its `reserved` networks are avoided too. */
  options?: Options;
  /** The default is kubeadm. */
  target?: Target;
};

export type SuggestResult = {
  pods: Array<string>;
  services: Array<string>;
  /** In the order of `pods`. Empty where nodes get no blocks, as on EKS. */
  nodeMaskSizes: Array<number>;
  clusterDNS: string;
  /** The plan as a kubeadm configuration. Empty for a cloud. */
  kubeadm: string;
  /** The plan in its target's own format, and a name for that file. */
  config: string;
  fileName: string;
  /** A cloud's network, and then its subnets. */
  networks: Array<SuggestedNetwork>;
};

export type SuggestedNetwork = {
  name: string;
  cidr: string;
};

export type Summary = {
  errors: number;
  warnings: number;
  notes: number;
  /** Documents that were read. */
  checked: number;
  /** Documents of kinds that netvet does not know. */
  skipped: number;
  /** Values that could not be known. */
  unchecked: number;
  /** Findings that are counted and not listed. */
  omitted: number;
  /** Findings that the `baseline` option lists, which are neither listed nor counted above. */
  inBaseline?: number;
  /** The same, of the findings that the `base` has too. */
  inBase: number | null;
  /** A cluster has ranges, and no node address or reserved network to check them against. */
  siteUnknown: boolean;
  /** Routes and addresses in `reserved` that are not the site's: default, loopback, or the cluster's own. */
  routesLeftOut?: number;
  /** In an update, the documents that were compared with an old version. */
  compared?: number;
};

/** What a plan is written for. */
export type Target = "kubeadm" | "k3s" | "talos" | "kind" | "eks" | "gke" | "aks";

/** What a range or an address is for. */
export type Usage = "network" | "subnet" | "secondary-range" | "node-network" | "pods" | "pod-pool" | "services" | "node-block" | "load-balancer-pool" | "attachment" | "reserved" | "node" | "gateway" | "endpoint" | "load-balancer" | "cluster-ip";

export type VolumeAffinityArgs = {
  volume: KubernetesObject;
};

export type VolumeAffinityResult = {
  volume: KubernetesObject;
};

/** The blocks that each kind of range must come from. */
export type Within = {
  pods?: Array<string>;
  services?: Array<string>;
  /** Those of clouds. */
  networks?: Array<string>;
};
