// Keeps the workspace through a reload. Session storage belongs to one tab and goes with it, so
// two tabs never overwrite each other, and no cluster's configuration is left on the machine.
import type { Draft, Workspace } from "./workspace.js";

const KEY = "netvet.draft.1";
const PAUSE_MS = 500;
/** Past this many characters, saving at every pause would be felt in typing. */
const MOST_TO_SAVE_OFTEN = 500_000;

export function loadDraft(): Draft | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function keepDraft(workspace: Workspace) {
  function save() {
    const { edited, earlier } = workspace;
    try {
      const draft: Draft = { current: workspace.snapshot(), edited, earlier };
      sessionStorage.setItem(KEY, JSON.stringify(draft));
      return true;
    } catch {
      return false;
    }
  }

  let timer: ReturnType<typeof setTimeout> | undefined;
  workspace.on("input", () => {
    clearTimeout(timer);
    if (workspace.size < MOST_TO_SAVE_OFTEN) timer = setTimeout(save, PAUSE_MS);
  });
  document.addEventListener("visibilitychange", () => document.hidden && save());
  addEventListener("beforeunload", (event) => {
    const hasWork = workspace.edited || workspace.earlier.length > 0;
    if (!save() && hasWork) event.preventDefault();
  });
}
