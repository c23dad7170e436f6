// The steps of a build: one line each, and a program's own output only if it fails.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { fail, ROOT, say } from "./process.mjs";

const REDRAW_MS = 250;

/** Cargo draws its bar into a pipe only when told to. */
const CARGO_BAR_ENV = { CARGO_TERM_PROGRESS_WHEN: "always", CARGO_TERM_PROGRESS_WIDTH: "80" };
const CARGO_BAR = /^ *\w+ \[[=> ]*\] +(\d+\/\d+).*\r/gm;

/** @typedef {{ title: string, started: number, count?: string }} Step */

/** @type {Set<Step>} */
const running = new Set();

/** @param {Step} step */
const elapsed = ({ started }) => `${Math.round((Date.now() - started) / 1000)} s`;

/** The terminal's last line shows every running step. The cursor waits at its start. */
function redraw() {
  const parts = [...running].map((step) => `${step.title} (${step.count ?? elapsed(step)})`);
  process.stderr.clearLine(0);
  process.stderr.write(parts.join(", ").slice(0, process.stderr.columns - 1));
  process.stderr.cursorTo(0);
}

/**
 * Does `work` under a title. A log gets the title at once; a terminal, when the step is over.
 * @param {string} title
 * @param {(step: Step) => Promise<unknown>} work
 */
export async function step(title, work) {
  const current = { title, started: Date.now() };
  if (!process.stderr.isTTY) {
    say(title);
    await work(current);
    return;
  }
  running.add(current);
  const timer = setInterval(redraw, REDRAW_MS).unref();
  await work(current);
  clearInterval(timer);
  running.delete(current);
  say(`${title}: ${elapsed(current)}`);
}

/**
 * A step that is one program, run in the project's root. Its failure ends the script.
 * @param {string} title
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} [options]
 */
export function runStep(title, command, args, options) {
  return step(title, async (current) => {
    const env = { ...process.env, ...CARGO_BAR_ENV, ...options?.env };
    const child = spawn(command, args, { cwd: ROOT, ...options, env, stdio: "pipe" });
    child.stdin.end();
    // A step beside this one may fail first.
    const stop = () => child.kill();
    process.once("exit", stop);

    let log = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (chunk) => {
        const text = stripVTControlCharacters(chunk);
        log += text;
        for (const [, count] of text.matchAll(CARGO_BAR)) current.count = count;
      });
    }
    const [status] = await once(child, "close").catch((error) => fail(error.message));
    process.off("exit", stop);
    if (status === 0) return;
    say(`${title} failed:\n${log.replace(CARGO_BAR, "").trimEnd()}`);
    fail(`the command was: ${command} ${args.join(" ")}`);
  });
}
