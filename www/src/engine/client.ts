// The page's side of the worker: one job at a time, on a worker that is replaced when it dies.
import type { Greeting, Jobs, Reply, Request } from "./jobs.js";

const PATIENCE_MS = 60_000;

class Connection {
  alive = true;
  #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  #settle?: (reply?: Reply) => void;

  constructor() {
    this.#worker.onerror = () => this.#end();
    this.#worker.onmessage = ({ data }: MessageEvent<Reply | Greeting>) => {
      if ("lock" in data) navigator.locks.request(data.lock, () => this.#end());
      else this.#settle?.(data);
    };
  }

  /** Gives no reply if the worker dies or hangs first. */
  send(request: Request): Promise<Reply | undefined> {
    const timer = setTimeout(() => this.#end(), PATIENCE_MS);
    const reply = new Promise<Reply | undefined>((resolve) => {
      this.#settle = resolve;
      this.#worker.postMessage(request);
    });
    return reply.finally(() => clearTimeout(timer));
  }

  #end() {
    this.alive = false;
    this.#worker.terminate();
    this.#settle?.();
  }
}

let connection: Connection | undefined;
let queue: Promise<unknown> = Promise.resolve();

function send(request: Request) {
  if (!connection?.alive) connection = new Connection();
  return connection.send(request);
}

export function run<Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>) {
  const result = queue.then(async () => {
    const reply = (await send({ job, args })) ?? (await send({ job, args }));
    if (!reply)
      throw new Error("The checker could not be loaded, or stopped twice before it could answer.");
    if ("error" in reply) throw new Error(reply.error);
    return reply.result as ReturnType<Jobs[Job]>;
  });
  queue = result.catch(() => {});
  return result;
}
