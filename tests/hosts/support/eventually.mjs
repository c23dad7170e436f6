import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

/** Retries `attempt` until it stops throwing. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(250)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
