// What a click in any panel can do to the workspace.
import { isolateHistory, undo } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";
import type { Fix, Location } from "netvet";
import { toChanges, toRange } from "netvet/codemirror";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { notify } from "./notice.js";

export function open(workspace: Workspace, snapshot: Snapshot, options?: { edited: boolean }) {
  const setAside = workspace.replace(snapshot, options);
  if (!setAside) return;
  notify("Your files are kept under Examples.", {
    label: "Go back",
    run: () => open(workspace, setAside, { edited: true }),
  });
}

export function reveal(
  workspace: Workspace,
  { file: name, span }: Pick<Location, "file" | "span">,
) {
  const file = workspace.find(name);
  if (!file) return;
  workspace.activate(file);
  file.current.focus();
  if (!span) return;
  const { from, to } = toRange(file.current.state.doc, span);
  file.current.dispatch({
    selection: { anchor: from, head: to },
    effects: EditorView.scrollIntoView(from, { yMargin: 80, xMargin: 120 }),
  });
}

export function applyFix(workspace: Workspace, fix: Fix) {
  if (!workspace.checked) return notify("The text has changed, and is being checked again.");

  const files = workspace.files.filter(({ name }) => fix.edits.some(({ file }) => file === name));
  reveal(workspace, fix.edits[0]);
  for (const { name, current } of files) {
    current.dispatch({
      changes: toChanges(current.state.doc, fix, name),
      annotations: isolateHistory.of("full"),
    });
  }
  notify(fix.title, {
    label: "Undo",
    run() {
      for (const { current } of files) {
        undo({ state: current.state, dispatch: (transaction) => current.dispatch(transaction) });
      }
      workspace.active.current.focus();
    },
  });
}
