import type { OpenFile, Workspace } from "../workspace/workspace.js";
import { button, byId, h, plural } from "./dom.js";

const SEVERITIES = ["error", "warning", "note"] as const;

export function connectTabs(workspace: Workspace) {
  const tabs = byId("tabs");
  let renaming = false;

  function drawTab(file: OpenFile) {
    const tab = button("tab", () => workspace.activate(file), h("span", {}, file.name));
    tab.title = file.name;
    if (file === workspace.active) tab.ariaCurrent = "true";

    const findings = workspace.findings.filter((finding) => finding.file === file.name);
    const worst = SEVERITIES.find((level) => findings.some(({ severity }) => severity === level));
    if (worst) {
      const ariaLabel = plural(findings.length, "finding");
      const count = String(findings.length);
      tab.append(h("span", { className: `count ${worst}`, role: "img", ariaLabel }, count));
    }
    return tab;
  }

  const activeTab = () => tabs.querySelector<HTMLElement>("[aria-current]");

  function draw() {
    if (renaming) return;
    const focused = [...tabs.children].findIndex((tab) => tab.matches(":focus"));
    const drawn = workspace.files.map(drawTab);
    tabs.replaceChildren(...drawn);
    drawn[focused]?.focus();
  }

  function startRenaming() {
    const file = workspace.active;
    const input = h("input", {
      className: "renaming",
      value: file.name,
      ariaLabel: "File name",
      spellcheck: false,
    });
    input.onblur = () => {
      input.onblur = null;
      renaming = false;
      const name = input.value.trim();
      if (name && name !== file.name) workspace.rename(file, name);
      else draw();
    };
    input.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      if (event.key === "Escape") input.value = file.name;
      file.current.focus();
    };
    renaming = true;
    activeTab()?.replaceWith(input);
    input.focus();
    input.select();
  }

  byId("rename").onclick = startRenaming;
  workspace.on("checked", draw);
  workspace.on("layout", () => {
    draw();
    activeTab()?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  draw();
}
