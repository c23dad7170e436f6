import { setDiagnostics } from "@codemirror/lint";
import { toDiagnostics } from "netvet/codemirror";
import { createPane } from "../editor/pane.js";
import type { Workspace } from "../workspace/workspace.js";
import { applyFix } from "./actions.js";
import { byId } from "./dom.js";
import { ruleUrl } from "./links.js";

export function connectEditors(workspace: Workspace) {
  const showCurrent = createPane(byId("editor"));
  const showOld = createPane(byId("old-editor"));

  function showActive() {
    const { active, settings } = workspace;
    document.body.classList.toggle("update", settings.update === true);
    showCurrent(active.current);
    showOld(settings.update ? active.old : undefined);
  }

  function underline() {
    for (const { name, current } of workspace.files) {
      const diagnostics = toDiagnostics(current.state.doc, workspace.findings, {
        file: name,
        ruleUrl,
        onFix: (fix) => applyFix(workspace, fix),
      });
      current.dispatch(setDiagnostics(current.state, diagnostics));
    }
  }

  workspace.on("layout", showActive);
  workspace.on("checked", underline);
  showActive();
}
