import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { say } from "./process.mjs";

const POLL_MS = 200;

/**
 * Runs `work` while no other process holds the lock at `path`. A dead process's lock is taken over.
 * @template T
 * @param {string} path
 * @param {() => T | Promise<T>} work
 */
export async function withLock(path, work) {
  mkdirSync(dirname(path), { recursive: true });
  for (let polls = 0; !createExclusively(path); polls++) {
    if (polls === 5) say(`waiting for another build to release ${path}`);
    removeIfAbandoned(path);
    await sleep(POLL_MS);
  }
  const release = () => rmSync(path, { force: true });
  process.once("exit", release);
  try {
    return await work();
  } finally {
    process.off("exit", release);
    release();
  }
}

/** @param {string} path */
function createExclusively(path) {
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** @param {string} path */
function removeIfAbandoned(path) {
  // Of two waiters that both see the dead owner, the slower must not remove the faster's new lock.
  const turn = `${path}.takeover`;
  if (!isAbandoned(path)) return;
  if (createExclusively(turn)) {
    if (isAbandoned(path)) rmSync(path);
    rmSync(turn);
  } else if (isAbandoned(turn)) {
    rmSync(turn, { force: true });
  }
}

/** @param {string} path */
function isAbandoned(path) {
  try {
    const owner = Number(readFileSync(path, "utf8"));
    // The file is empty for a moment, before its owner has written to it.
    if (!owner) return Date.now() - statSync(path).mtimeMs > 10_000;
    process.kill(owner, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;
