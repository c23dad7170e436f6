// A program written against the types of 0.1.0. It is compiled, never run, and never edited.
import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import * as netvet from "netvet";
import { type DiagnosticOptions, toChanges, toDiagnostics, toRange } from "netvet/codemirror";
import { decode, type Encoding, encode } from "netvet/encoding";
import { NetvetMap } from "netvet/map";

export async function operations(source: netvet.ModuleSource, sources: netvet.SourcesOrText) {
  await netvet.init();
  await netvet.init(source);
  netvet.call("{}") satisfies string;
  netvet.validate(sources) satisfies netvet.Report;
  netvet.validate("") satisfies netvet.Report;
  netvet.validate(new Uint8Array()) satisfies netvet.Report;
  netvet.fix("") satisfies netvet.FixResult;
  netvet.fix({ files: [{ name: "a", input: [{}] }], unsafe: true }) satisfies netvet.FixResult;
  netvet.describe(sources) satisfies netvet.DescribeResult;
  netvet.allocate(sources) satisfies netvet.AllocateResult;
  netvet.suggest({ nodes: 9 }) satisfies netvet.SuggestResult;
  netvet.nodeAddresses({ addresses: [] }) satisfies netvet.NodeAddressesResult;
  netvet.nodeIP({}) satisfies netvet.NodeIpResult;
  netvet.reconcileNode({ node: {}, instance: null }) satisfies netvet.ReconcileNodeResult;
  netvet.volumeAffinity({ volume: {} }).volume.spec.nodeAffinity;
  netvet.ipwrap({ value: "" }) satisfies string;
  netvet.ipwrap({ value: [""] }) satisfies string[];
  netvet.admit({ request: {} }) satisfies netvet.AdmissionResponse;
  netvet.rules() satisfies netvet.RuleInfo[];
  netvet.validate({ input: "", options: netvet.settings({ input: "" }).options });
  new netvet.NetvetError("limit", "", { cause: 1 }) satisfies Error & { code: string };
}

export function editor(doc: Text, report: netvet.Report, fix: netvet.Fix) {
  const options: DiagnosticOptions = { file: "a", ruleUrl: (id) => id, onFix: (it) => it.title };
  toDiagnostics(doc, report.findings, options) satisfies Diagnostic[];
  toRange(doc, { start: { line: 1, column: 1 }, end: { line: 1, column: 2 } }).from;
  toChanges(doc, fix, "a") satisfies { from: number; to: number; insert: string }[];
}

export function bytes(given: Uint8Array) {
  ["utf-8", "utf-16le", "utf-16be", "mixed", "latin-1"] satisfies Encoding[];
  const { text, encoding } = decode(given);
  return encode(text, encoding) satisfies Uint8Array<ArrayBuffer>;
}

export function map({ clusters }: netvet.DescribeResult) {
  const element = document.createElement("netvet-map");
  element.clusters = null;
  element.clusters = clusters;
  element.addEventListener("netvet-select", ({ detail }) => detail satisfies netvet.Location);
  return element instanceof NetvetMap;
}
