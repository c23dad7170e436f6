// What can be done to the file that is shown: make, rename, download and remove it.
import type { OpenFile, Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { byId, h, plural } from "./dom.js";
import { download } from "./download.js";
import { isShown, notify } from "./notice.js";

export function connectFiles(workspace: Workspace) {
  byId("new-file").onclick = () => {
    const files = [{ name: "untitled.yaml", text: "", opened: null }];
    // An untouched example is not the user's cluster, and must not be checked with it.
    if (workspace.origin === "example") open(workspace, { files }, "edited");
    else workspace.add(files);
    workspace.active.current.focus();
  };
  byId("rename").onclick = () => startRenaming(workspace);
  byId("download").onclick = () => {
    const { name, current, format } = workspace.active;
    download({ name, text: current.text, format });
  };
  byId("close-file").onclick = () => remove(workspace, [workspace.active]);

  workspace.on("overwritten", () => offerToRemoveSamples(workspace));
  workspace.on("layout", () => drawName(workspace));
  drawName(workspace);
}

function drawName({ active: { name } }: Workspace) {
  const folder = name.slice(0, name.lastIndexOf("/") + 1);
  const label = byId("file-name");
  label.replaceChildren(h("span", {}, folder), h("b", {}, name.slice(folder.length)));
  label.title = name;
}

function startRenaming(workspace: Workspace) {
  const [file, label] = [workspace.active, byId("file-name")];
  const input = h("input", {
    className: "renaming",
    value: file.name,
    ariaLabel: "File name",
    spellcheck: false,
  });
  input.onblur = () => {
    input.onblur = null;
    input.remove();
    label.hidden = false;
    const name = input.value.trim();
    if (!name || name === file.name) return;
    workspace.pasted.delete(file);
    workspace.rename(file, name);
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Escape") input.value = file.name;
    file.current.focus();
  };
  label.hidden = true;
  label.after(input);
  input.focus();
  input.select();
}

/** The removals that the notice on screen would take back, the latest first. */
let removals: { count: number; putBack(): void }[] = [];

export function remove(workspace: Workspace, files: OpenFile[]) {
  const earlier = isShown("removal") ? removals : [];
  removals = [{ count: files.length, putBack: workspace.remove(files) }, ...earlier];
  const total = removals.reduce((sum, { count }) => sum + count, 0);
  function putAllBack() {
    for (const { putBack } of removals) putBack();
  }
  const what = total === 1 ? files[0].name : plural(total, "file");
  notify(`Removed ${what}.`, { label: "Undo", run: putAllBack }, "removal");
}

function offerToRemoveSamples(workspace: Workspace) {
  const samples = () => workspace.files.filter(({ current }) => workspace.isSample(current));
  const { length } = samples();
  if (length === 0) return;
  const run = () => samples().length > 0 && remove(workspace, samples());
  const message = `Your text is checked together with ${plural(length, "file")} of the example.`;
  notify(message, { label: length === 1 ? "Remove it" : "Remove them", run }, "example");
}
