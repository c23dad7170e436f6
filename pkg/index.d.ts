import type * as T from "./types.js";

export type * from "./types.js";

/** Configuration to read. Bare text or UTF-8 bytes mean `{ input }`. */
export type SourcesOrText = T.Sources | string | Uint8Array;

/** No operation changes its arguments, so they may be readonly at any depth. */
export type Given<A> = unknown extends A
  ? A
  : A extends string | Uint8Array
    ? A
    : { readonly [Key in keyof A]: Given<A[Key]> };

/** The URL of `netvet_bg.wasm`, or a `Response`, bytes or `WebAssembly.Module` that holds it. */
export type ModuleSource = string | object;

/**
 * Loads the WebAssembly module. A browser must await it before any operation; Node loads the
 * module on first use. Calling it again is free, and retries if the load had failed.
 */
export function init(source?: ModuleSource): Promise<void>;

/** An operation could not answer. A fault in the configuration is a finding, never an error. */
export class NetvetError extends Error {
  constructor(code: string, message: string, options?: { cause?: unknown });
  /** `bad-arguments`, `refused`, `limit`, `internal` or `not-initialized`; an open set. */
  readonly code: string;
}

/** Any operation: a JSON request in, a JSON reply out. Failures are replies too. */
export function call(request: string): string;

/** Checks the configuration, and reports each fault at its place. */
export function validate(sources: Given<SourcesOrText>): T.Report;

/** Applies the safe fixes, or all with `unsafe`, and returns the new text. */
export function fix(args: Given<T.FixArgs | string | Uint8Array>): T.FixResult;

/** Lists each cluster's ranges, capacity, endpoints and pools. */
export function describe(sources: Given<SourcesOrText>): T.DescribeResult;

/** Says what became of each file, and why. */
export function files(sources: Given<SourcesOrText>): T.FilesResult;

/** Forecasts the pod ranges that each node gets, in input order. */
export function allocate(sources: Given<SourcesOrText>): T.AllocateResult;

/** Lists every range, network, pool, node and pinned address, or those that meet `find`. */
export function inventory(args: Given<T.InventoryArgs | string | Uint8Array>): T.InventoryResult;

/** The lowest addresses or blocks of a pool or range that nothing holds. */
export function free(args: Given<T.FreeArgs>): T.FreeResult;

/** Plans pod and service ranges for a new cluster. */
export function suggest(args: Given<T.SuggestArgs>): T.SuggestResult;

/** The addresses that a Node reports, from the cloud's list and the kubelet's `--node-ip`. */
export function nodeAddresses(args: Given<T.NodeAddressesArgs>): T.NodeAddressesResult;

/** The address that the kubelet picks without a cloud provider. */
export function nodeIP(args: Given<T.NodeIpArgs>): T.NodeIpResult;

/** What the cloud controller does with a node, given the cloud's record of it. */
export function reconcileNode(args: Given<T.ReconcileNodeArgs>): T.ReconcileNodeResult;

/** Fills in a PersistentVolume's node affinity from its zone and region labels. */
export function volumeAffinity(args: Given<T.VolumeAffinityArgs>): T.VolumeAffinityResult;

/** Puts IPv6 addresses in brackets, as Ansible's filter of that name does. */
export function ipwrap(args: { value: string }): string;
export function ipwrap(args: { value: readonly string[] }): string[];
export function ipwrap(args: Given<T.IpwrapArgs>): string | string[];

/** Answers a Kubernetes AdmissionRequest. */
export function admit(args: Given<T.AdmitArgs>): T.AdmissionResponse;

/** What to list in the cluster, and give to `admit` as `live`. */
export function lookups(args: Given<T.LookupsArgs>): T.LookupsResult;

/** Every rule, with its explanation and examples. */
export function rules(): T.RuleInfo[];

/** Reads the text of a `.netvet.yaml`. */
export function settings(args: Given<T.SettingsArgs>): T.Settings;

/** Records today's errors and warnings. As the `baseline` option, it leaves them out of a report. */
export function baseline(args: Given<SourcesOrText>): T.Baseline;

/** Says which of a folder's files and folders are worth opening. */
export function paths(args: Given<T.PathsArgs>): T.PathsResult;
