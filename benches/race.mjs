// Timing jobs in turns, so that all meet the same noise, and printing each figure beside its peer.
import { spawnSync } from "node:child_process";
import { PROGRAM } from "../scripts/lib/program.mjs";

export const NATIVE = PROGRAM;
export const UNDER_NODE = [process.execPath, "pkg/bin/netvet.cjs"];

/**
 * The median milliseconds of one call of each job. The first round only warms up.
 * @param {{ rounds: number, calls?: number }} plan
 * @param {(() => unknown)[]} jobs
 */
export function race({ rounds, calls = 1 }, ...jobs) {
  /** @type {number[][]} */
  const times = jobs.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      for (let call = 0; call < calls; call++) job();
      if (round > 0) times[index].push((performance.now() - start) / calls);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
}

/**
 * Runs a program to its end, and returns what it wrote to standard error.
 * @param {string[]} command
 */
export function runProcess([program, ...args], expectedStatus = 0) {
  // Extra certificates more than double Node's own start, which would flatter the ratio.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const { status, stderr } = spawnSync(program, args, {
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status !== expectedStatus) throw new Error(`${program} exited with ${status}: ${stderr}`);
  return stderr;
}

/** @param {number} ms */
const time = (ms) => (ms < 1 ? `${(ms * 1000).toFixed(0)} µs` : `${ms.toFixed(0)} ms`);
/** @param {number} bytes */
export const size = (bytes) =>
  bytes < 1e7 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(0)} MB`;

/**
 * @param {string} work
 * @param {string} peer
 * @param {number[]} figures netvet's, then the peer's.
 * @param {number | null} target The largest ratio that meets it.
 */
export function row(work, peer, [own, other], target, show = time) {
  const verdict = target === null ? "" : `${target} (${own / other <= target ? "met" : "MISSED"})`;
  console.log(
    `| ${work} | ${show(own)} | ${peer}: ${show(other)} | ${(own / other).toFixed(2)} | ${verdict} |`,
  );
}
