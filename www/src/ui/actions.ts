// What a click in any panel can do to the workspace.
import type { ChangeSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Fix, Location } from "netvet";
import { toChanges, toRange } from "netvet/codemirror";
import type { TextBuffer } from "../editor/buffer.js";
import { run } from "../engine/client.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Origin, Workspace } from "../workspace/workspace.js";
import { plural } from "./dom.js";
import { notify } from "./notice.js";

const STALE = "The text has changed, and is being checked again.";

export function open(workspace: Workspace, snapshot: Snapshot, origin: Origin) {
  const setAside = workspace.replace(snapshot, origin);
  if (!setAside) return;
  notify("Your files are kept under Examples.", {
    label: "Go back",
    run: () => open(workspace, setAside.snapshot, "edited"),
  });
}

export function reveal(
  workspace: Workspace,
  { file: name, span }: Pick<Location, "file" | "span">,
  { focus = true } = {},
) {
  const found = workspace.locate(name);
  if (!found) return;
  const { file, buffer } = found;
  workspace.activate(file);
  if (focus) buffer.focus();
  if (!span) return;
  const { from, to } = toRange(buffer.state.doc, span);
  buffer.dispatch({
    selection: focus ? { anchor: from, head: to } : undefined,
    effects: EditorView.scrollIntoView(from, { yMargin: 80, xMargin: 120 }),
  });
}

export function applyFix(workspace: Workspace, fix: Fix) {
  if (!workspace.checked) return notify(STALE);
  const changes = new Map<TextBuffer, ChangeSpec>();
  for (const name of new Set(fix.edits.map(({ file }) => file))) {
    const buffer = workspace.locate(name)?.buffer;
    if (buffer) changes.set(buffer, toChanges(buffer.state.doc, fix, name));
  }
  reveal(workspace, fix.edits[0]);
  takeStep(workspace, changes, fix.title);
}

export async function applySafeFixes(workspace: Workspace) {
  const { result } = workspace;
  if (!workspace.checked) return notify(STALE);
  const { changed, applied, unfinished } = await run("fixAll", workspace.snapshot());
  if (!workspace.checked || workspace.result !== result) return notify(STALE);

  const changes = new Map<TextBuffer, ChangeSpec>();
  for (const { name, text } of changed) {
    const buffer = workspace.find(name)?.current;
    if (buffer) changes.set(buffer, difference(buffer.text, text));
  }
  // The keyboard's undo acts on the file that is shown.
  if (changes.has(workspace.active.current)) workspace.active.current.focus();
  else if (changed.length > 0) reveal(workspace, { file: changed[0].name });
  const done = `Fixed ${plural(applied, "finding")} in ${plural(changed.length, "file")}`;
  takeStep(workspace, changes, unfinished ? `${done}, and stopped: ${unfinished}.` : `${done}.`);
}

function takeStep(workspace: Workspace, changes: Map<TextBuffer, ChangeSpec>, message: string) {
  const takeBack = workspace.steps.take(changes);
  notify(message, {
    label: "Undo",
    run() {
      takeBack();
      workspace.active.current.focus();
    },
  });
}

/** One change that leaves the common start and end alone, and with them the cursor. */
function difference(before: string, after: string) {
  const shorter = Math.min(before.length, after.length);
  let [from, fromEnd] = [0, 0];
  while (from < shorter && before[from] === after[from]) from++;
  while (from + fromEnd < shorter && before.at(-1 - fromEnd) === after.at(-1 - fromEnd)) fromEnd++;
  return { from, to: before.length - fromEnd, insert: after.slice(from, after.length - fromEnd) };
}
