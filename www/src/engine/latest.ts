type Task<Result> = {
  start(): Promise<Result>;
  show(result: Result): void;
  fail(message: string): void;
};

/**
 * Returns a function to call whenever the task's input changes. At most one run is under way, and
 * its outcome is dropped if the input has changed since it started.
 */
export function latest<Result>(task: Task<Result>): (delayMs: number) => void {
  let revision = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let running: Promise<void> | undefined;

  async function attempt(mine: number) {
    if (mine !== revision) return;
    try {
      const result = await task.start();
      if (mine === revision) task.show(result);
    } catch (error) {
      if (mine === revision) task.fail(error instanceof Error ? error.message : String(error));
    }
  }

  return (delayMs) => {
    const mine = ++revision;
    clearTimeout(timer);
    timer = setTimeout(() => {
      running = Promise.resolve(running).then(() => attempt(mine));
    }, delayMs);
  };
}
