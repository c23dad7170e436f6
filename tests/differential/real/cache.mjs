// Binaries and their recorded verdicts, kept per user and outside the project.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { identity } from "../generate/inputs.mjs";

export const CACHE = join(
  process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
  "netvet/differential",
);

const fileOf = (judge) => join(CACHE, `${judge.id}.v1.jsonl`);
const keyOf = (input) => createHash("sha256").update(identity(input)).digest("base64url");

export function saveVerdict(judge, input, verdict) {
  mkdirSync(CACHE, { recursive: true });
  appendFileSync(fileOf(judge), `${JSON.stringify([keyOf(input), verdict])}\n`);
}

/** Each input's verdict, or `undefined` where none is recorded. */
export function savedVerdicts(judge, inputs) {
  const text = existsSync(fileOf(judge)) ? readFileSync(fileOf(judge), "utf8") : "";
  const lines = text.split("\n").filter(Boolean);
  const verdicts = new Map(lines.map((line) => JSON.parse(line)));
  return inputs.map((input) => verdicts.get(keyOf(input)));
}
