// Files in and out: new, open, drop, download and remove.
import { isolateHistory } from "@codemirror/commands";
import { toBytes } from "../workspace/file-format.js";
import { MOST_FILES, type SnapshotFile } from "../workspace/snapshot.js";
import { droppedFiles, read, type Upload } from "../workspace/uploads.js";
import type { Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { byId, h, plural } from "./dom.js";
import { notify, notifyFailure } from "./notice.js";

const TOO_MANY = `The playground holds ${MOST_FILES} files. The netvet command reads more.`;

export function connectFiles(workspace: Workspace) {
  const picker = byId<HTMLInputElement>("picker");
  byId("upload").onclick = () => picker.click();
  picker.onchange = () => {
    const uploads = [...(picker.files ?? [])].map((file) => ({ name: file.name, file }));
    picker.value = "";
    if (uploads.length > 0) upload(workspace, uploads);
  };
  onFileDrop((transfer) => upload(workspace, droppedFiles(transfer)));

  byId("new-file").onclick = () => {
    if (workspace.files.length >= MOST_FILES) return notifyFailure(TOO_MANY);
    workspace.add({ name: "untitled.yaml", text: "" });
    workspace.active.current.focus();
  };
  byId("download").onclick = () => download(workspace);
  byId("close-file").onclick = () => remove(workspace);
}

function onFileDrop(listener: (transfer: DataTransfer) => void) {
  const highlight = (on: boolean) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    highlight(false);
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    listener(event.dataTransfer);
  });
}

async function upload(workspace: Workspace, uploads: Upload[] | Promise<Upload[]>) {
  try {
    const files = await read(await uploads);
    // An untouched example is not the user's cluster, and must not be checked with it.
    const keep = workspace.edited && workspace.size > 0;
    const names = new Set([...(keep ? workspace.files : []), ...files].map(({ name }) => name));
    if (names.size > MOST_FILES) throw new Error(TOO_MANY);

    if (!keep) {
      const settings = workspace.edited ? workspace.settings : workspace.chosen;
      return open(workspace, { ...settings, files }, { edited: true });
    }
    const replaced = files.filter((file) => put(workspace, file));
    workspace.activate(workspace.find(files[0].name) ?? workspace.active);
    if (replaced.length > 0) {
      notify(
        `Replaced the text of ${plural(replaced.length, "open file")}. The editor can undo it.`,
      );
    }
  } catch (error) {
    notifyFailure(error, "Nothing was opened.");
  }
}

/** Returns whether the file took the place of one of the same name. */
function put(workspace: Workspace, file: SnapshotFile) {
  const existing = workspace.find(file.name);
  if (!existing) {
    workspace.add(file);
    return false;
  }
  existing.format = file.format;
  existing.current.dispatch({
    changes: { from: 0, to: existing.current.state.doc.length, insert: file.text },
    annotations: isolateHistory.of("full"),
  });
  return true;
}

function download({ active: { name, current, format } }: Workspace) {
  try {
    const bytes = new Blob([toBytes(current.text, format)], { type: "application/octet-stream" });
    const href = URL.createObjectURL(bytes);
    h("a", { href, download: name.slice(name.lastIndexOf("/") + 1) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    notifyFailure(error, "and this file was opened in that encoding.");
  }
}

function remove(workspace: Workspace) {
  const { name } = workspace.active;
  const putBack = workspace.remove(workspace.active);
  notify(`Removed ${name}.`, { label: "Undo", run: putBack });
}
