import { validate } from "../../index.js";
import { loadInput } from "../input/sources.js";
import { print, printJson } from "../output/stream.js";
import { summaryLines } from "../output/summary.js";
import { findingLines } from "../output/text.js";

/** @param {import("../arguments.js").Invocation} invocation */
export async function run(invocation) {
  const { files, sources, statusOf } = await loadInput(invocation);
  const report = validate(sources);
  switch (invocation.flags.format) {
    case "json":
      printJson(report);
      break;
    case "sarif": {
      const { sarifLog } = await import("../output/sarif.js");
      printJson(sarifLog(report, files[0]?.name ?? invocation.operands[0]));
      break;
    }
    case "github": {
      const { annotate } = await import("../output/github.js");
      annotate(report.findings);
      print(summaryLines(report));
      break;
    }
    default:
      print([...findingLines(report.findings, files), ...summaryLines(report)]);
  }
  return statusOf(report);
}
