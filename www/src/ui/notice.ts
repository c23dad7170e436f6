import type { Workspace } from "../workspace/workspace.js";
import { button, byId, h } from "./dom.js";
import { icon } from "./icons.js";

type Action = { label: string; run(): void };

const SHOW_MS = 6000;
let timer: ReturnType<typeof setTimeout> | undefined;

/** A notice is about the last change, so the next one ends it, and its action is never stale. */
export function connectNotices(workspace: Workspace) {
  workspace.on("input", dismiss);
}

export function notify(message: string, action?: Action) {
  show(message, action && button("action", action.run, action.label));
  if (!action) timer = setTimeout(dismiss, SHOW_MS);
}

export function notifyFailure(error: unknown, consequence = "") {
  const message = error instanceof Error ? error.message : String(error);
  show(h("span", {}, icon("warning"), `${message} ${consequence}`.trim()));
}

function show(message: Node | string, action?: HTMLElement) {
  clearTimeout(timer);
  const close = Object.assign(button("", dismiss, icon("close")), { ariaLabel: "Dismiss" });
  byId("notice").replaceChildren(h("div", {}, h("p", {}, message), action, close));
}

function dismiss() {
  byId("notice").replaceChildren();
}
