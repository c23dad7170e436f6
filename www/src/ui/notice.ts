import type { Workspace } from "../workspace/workspace.js";
import { button, byId, h } from "./dom.js";
import { icon } from "./icons.js";

type Action = { label: string; run(): void };
/** One notice of each topic shows at a time. Only `latest` ends with the next change. */
type Topic = "latest" | "removal" | "earlier removal" | "example" | "storage";

const SHOW_MS = 6000;
const shown = new Map<Topic, HTMLElement>();

export function connectNotices(workspace: Workspace) {
  workspace.on("input", () => dismiss("latest"));
  workspace.on("replaced", () => {
    dismiss("removal");
    dismiss("earlier removal");
    dismiss("example");
  });
}

export function notify(message: string, action?: Action, topic: Topic = "latest") {
  const notice = show(topic, message, action);
  if (!action) setTimeout(() => notice.remove(), SHOW_MS);
}

export function warn(message: string, action?: Action, topic: Topic = "latest") {
  show(topic, h("span", {}, icon("warning"), message), action);
}

export function notifyFailure(error: unknown, consequence = "") {
  warn(`${error instanceof Error ? error.message : error} ${consequence}`.trim());
}

export const isShown = (topic: Topic) => shown.get(topic)?.isConnected === true;

export function dismiss(topic: Topic) {
  shown.get(topic)?.remove();
}

function show(topic: Topic, message: Node | string, action?: Action) {
  function act() {
    dismiss(topic);
    action?.run();
  }
  const close = button("", () => dismiss(topic), icon("close"));
  close.ariaLabel = "Dismiss";
  const notice = h(
    "div",
    {},
    h("p", {}, message),
    action && button("action", act, action.label),
    close,
  );
  dismiss(topic);
  shown.set(topic, notice);
  byId("notice").prepend(notice);
  return notice;
}
