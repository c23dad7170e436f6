import { setDiagnostics } from "@codemirror/lint";
import type { Fix } from "netvet";
import { toDiagnostics } from "netvet/codemirror";
import type { TextBuffer } from "../editor/buffer.js";
import { createPane } from "../editor/pane.js";
import type { Check } from "../engine/jobs.js";
import { oldName } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { applyFix } from "./actions.js";
import { byId } from "./dom.js";
import { ruleUrl } from "./links.js";

export function connectEditors(workspace: Workspace) {
  const showCurrent = createPane(byId("editor"));
  const showOld = createPane(byId("old-editor"));
  /** Only what is on screen is underlined, each text once for a result. */
  const underlinedFor = new WeakMap<TextBuffer, Check | undefined>();

  function underline(buffer: TextBuffer, file: string) {
    const { result, checked } = workspace;
    if (!checked || underlinedFor.get(buffer) === result) return;
    underlinedFor.set(buffer, result);
    const onFix = (fix: Fix) => applyFix(workspace, fix);
    const findings = result?.report.findings ?? [];
    const diagnostics = toDiagnostics(buffer.state.doc, findings, { file, ruleUrl, onFix });
    buffer.dispatch(setDiagnostics(buffer.state, diagnostics));
  }

  function showActive() {
    const { active, context } = workspace;
    const old = context.update ? active.old : undefined;
    document.body.classList.toggle("update", context.update === true);
    showCurrent(active.current);
    showOld(old);
    underline(active.current, active.name);
    if (old) underline(old, oldName(active.name));
  }

  workspace.on("layout", showActive);
  workspace.on("checked", showActive);
  showActive();
}
