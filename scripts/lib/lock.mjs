import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { step } from "./progress.mjs";

/** A lock whose owner has not touched it for this long is taken over. */
const STALE_MS = 20_000;
const AN_HOUR = { retries: 3600, factor: 1, minTimeout: 1000 };

/**
 * Runs `work` while no other process holds the lock on `path`. `work` must not block the event
 * loop, which keeps the lock fresh.
 * @param {string} path
 * @param {() => Promise<unknown>} work
 */
export async function withLock(path, work) {
  const { check, lock } = await import("proper-lockfile");
  const options = { realpath: false, stale: STALE_MS, retries: AN_HOUR };
  mkdirSync(dirname(path), { recursive: true });
  const busy = await check(path, options);
  const held = lock(path, options);
  if (busy) await step("waiting for another build", () => held);
  const release = await held;
  try {
    await work();
  } finally {
    await release();
  }
}
