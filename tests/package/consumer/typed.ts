import {
  allocate,
  type Finding,
  ipwrap,
  type KnownRuleId,
  NetvetError,
  type Report,
  validate,
} from "netvet";
import * as documents from "netvet/documents";
import * as inlineDocuments from "netvet/documents/inline";
import { decode } from "netvet/encoding";
import * as inline from "netvet/inline";

const report: Report = validate({ input: { kind: "Node" }, options: { grouping: "one" } });
const first: Finding | undefined = report.findings[0];
export const line: number | undefined = first?.span?.start.line;
export const ranges: string[] = allocate(decode(new Uint8Array()).text).nodes[0].podCIDRs;
export const one: string = ipwrap({ value: "::1" });
export const many: string[] = ipwrap({ value: ["::1"] });
export const codeOf = (error: unknown) => (error instanceof NetvetError ? error.code : undefined);

// @ts-expect-error: there is no such grouping
validate({ input: "", options: { grouping: "some" } });
// @ts-expect-error: results are typed, not `any`
report.nothing;
// @ts-expect-error: a number is no input
validate({ input: 5 });

const FROZEN = {
  files: [{ name: "a.yaml", input: "" }],
  options: {
    reserved: ["10.0.0.0/8"],
    clusters: { prod: ["prod/"] },
    rules: { "range-overlap": "off" },
  },
} as const;
validate(FROZEN);
inline.validate(FROZEN);
export const reports: documents.Report[] = [
  documents.validate(FROZEN),
  inlineDocuments.validate(""),
];
// @ts-expect-error: a number is no input
documents.validate(5);
export const wrapped: string[] = ipwrap({ value: ["::1"] as const });

export const known: KnownRuleId = "range-overlap";
// @ts-expect-error: there is no such rule
export const misspelt: KnownRuleId = "range-overlaps";
export const isOfALaterRelease = first?.rule === "not-written-yet";
