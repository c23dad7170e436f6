import { init } from "netvet";
import { type Greeting, jobs, type Reply, type Request } from "./jobs.js";

addEventListener("message", async ({ data: { job, args } }: MessageEvent<Request>) => {
  try {
    await init().catch(explainFailure);
    postMessage({ result: Reflect.apply(jobs[job], undefined, args) } satisfies Reply);
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) } satisfies Reply);
  }
});

function explainFailure(cause: Error): never {
  const advice = "Check your connection, and that the site serves its .wasm file.";
  throw new Error(`The checker could not be loaded. ${advice} (${cause.message})`, { cause });
}

// A worker can end without any event. The release of its lock tells the page.
navigator.locks?.request(`netvet-worker-${crypto.randomUUID()}`, (lock) => {
  if (lock) postMessage({ lock: lock.name } satisfies Greeting);
  return new Promise(() => {});
});
