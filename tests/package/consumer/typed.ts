import { allocate, type Finding, ipwrap, NetvetError, type Report, validate } from "netvet";
import { decode } from "netvet/encoding";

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
