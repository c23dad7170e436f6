// Files and folders on their way in: by a picker, or dropped.
import { type Entry, fromDrop, fromPicker } from "../workspace/folders.js";
import type { SnapshotFile } from "../workspace/snapshot.js";
import { read, type Upload } from "../workspace/uploads.js";
import type { Workspace } from "../workspace/workspace.js";
import { open, reveal } from "./actions.js";
import { byId, plural } from "./dom.js";
import { remove } from "./files.js";
import { dismiss, notify, notifyFailure } from "./notice.js";

type Pane = "old" | "current" | "base";

export function connectOpening(workspace: Workspace) {
  for (const [opener, input, pane] of [
    ["upload", "picker"],
    ["open-folder", "folder-picker"],
    ["open-base", "base-picker", "base"],
  ] as const) {
    const picker = byId<HTMLInputElement>(input);
    byId(opener).onclick = () => picker.click();
    picker.onchange = () => {
      const entries = fromPicker([...(picker.files ?? [])]);
      picker.value = "";
      if (entries.length > 0) upload(workspace, entries, pane);
    };
  }
  onFileDrop((entries, pane) =>
    upload(workspace, entries, workspace.context.update ? pane : undefined),
  );
}

function onFileDrop(listener: (entries: Entry[], pane?: Pane) => void) {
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
    // The browser empties the transfer once the event is over.
    const entries = [...event.dataTransfer.items].flatMap((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? fromDrop(entry) : fromPicker(file ? [file] : []);
    });
    const pane = (event.target as Element).closest?.<HTMLElement>("[data-pane]");
    listener(entries, pane?.dataset.pane as Pane | undefined);
  });
}

async function upload(workspace: Workspace, entries: Entry[], pane?: Pane) {
  try {
    const slow = setTimeout(() => notify("Reading the files…"), 300);
    const found = await read(entries).finally(() => clearTimeout(slow));
    dismiss("latest");
    if (found.files.length === 0) throw new Error(whyNothing(found));

    if (pane === "base" || (pane === "old" && found.folder)) putBase(workspace, found);
    else if (pane === "old") putLive(workspace, found);
    else if (pane && entries.length === 1 && !found.folder && found.prefixes.length === 0)
      putAfter(workspace, found);
    else if (found.folder || !workspace.hasWork) openAlone(workspace, found);
    else addToWork(workspace, found);
  } catch (error) {
    notifyFailure(error, "Nothing was opened.");
  }
}

function whyNothing({ passedOver: [first] }: Upload) {
  return first
    ? `${first.name} was passed over: ${first.why}.`
    : "There is no file there that netvet reads.";
}

/** A project is checked as the command checks it, and no file is checked with an example. */
function openAlone(workspace: Workspace, { files, folder, passedOver }: Upload) {
  // Many folders are called `inventory`. The same one, opened again, has most of its text still.
  const unchanged = files.filter(
    ({ name, text }) => workspace.find(name)?.opened?.text === text.replace(/\r\n?/g, "\n"),
  );
  const isSameFolder =
    folder !== undefined &&
    folder === workspace.context.folder &&
    unchanged.length * 2 >= files.length;
  const { confirmed, update, base } = isSameFolder ? workspace.context : {};
  const before = new Map(update ? workspace.files.map(({ name, old }) => [name, old?.text]) : []);
  const active = isSameFolder ? files.findIndex(({ name }) => name === workspace.active.name) : -1;
  const withOld = files.map((file) => ({ ...file, old: before.get(file.name) }));
  const context = { folder, passedOver, confirmed, update, base };
  open(workspace, { ...context, files: withOld, active: Math.max(active, 0) }, "opened");
  if (folder && active < 0) showFirstFault(workspace);
}

/** Once there is a result, unless the user has turned to a file by then. */
async function showFirstFault(workspace: Workspace) {
  const { active } = workspace;
  await workspace.next("checked");
  if (workspace.active !== active || workspace.origin !== "opened" || !workspace.result) return;
  const { report, clusters } = workspace.result;
  const gravest =
    report.findings.find(({ severity }) => severity === "error") ?? report.findings[0];
  const place = gravest ?? clusters[0]?.ranges[0]?.place;
  if (place) reveal(workspace, place, { focus: false });
}

function addToWork(workspace: Workspace, { files, prefixes, passedOver }: Upload) {
  const names = new Set(files.map(({ name }) => name));
  const isGone = (name: string) =>
    !names.has(name) && prefixes.some((prefix) => name.startsWith(prefix));
  const gone = workspace.files.filter(({ name }) => isGone(name));
  const added = files.filter((file) => !overwrite(workspace, file.name, file));
  if (added.length > 0) workspace.add(added);
  if (gone.length > 0) remove(workspace, gone);

  const mentioned = new Set([...names, ...passedOver.map(({ name }) => name)]);
  const still = workspace.context.passedOver?.filter(
    ({ name }) => !mentioned.has(name) && !isGone(name),
  );
  workspace.amend({ passedOver: [...(still ?? []), ...passedOver] });
  workspace.activate(workspace.find(files[0].name) ?? workspace.active);
  const replaced = files.length - added.length;
  if (replaced > 0)
    notify(
      `Replaced the text of ${plural(replaced, "open file")}. Any edits of yours are in the list of changes.`,
    );
}

/** Returns whether there was a file of that name. */
function overwrite(workspace: Workspace, name: string, file: SnapshotFile) {
  const existing = workspace.find(name);
  if (existing) workspace.overwrite(existing, file);
  return existing !== undefined;
}

/** One file is the new version of the one that is shown, unless it is another open file's. */
function putAfter(workspace: Workspace, { files: [file] }: Upload) {
  if (!workspace.hasWork)
    return open(workspace, { files: [{ ...file, old: "" }], update: true }, "opened");
  const target = workspace.find(file.name) ?? workspace.active;
  overwrite(workspace, target.name, file);
  workspace.activate(target);
}

/** A whole folder is compared by what it comes to, so its files need not pair with the open ones. */
function putBase(workspace: Workspace, { files, folder = "the base" }: Upload) {
  const base = { name: folder, files: files.map(({ name, text }) => ({ name, text })) };
  if (workspace.hasWork) workspace.amend({ base, update: undefined });
  else open(workspace, { files, folder, base }, "opened");
}

/** One file is the live version of the one that is shown. Several go by their names. */
function putLive(workspace: Workspace, { files }: Upload) {
  if (!workspace.hasWork) {
    const unchanged = files.map((file) => ({ ...file, old: file.text }));
    return open(workspace, { files: unchanged, update: true }, "opened");
  }
  const isOne = files.length === 1;
  const unmatched = [];
  for (const { name, text } of files) {
    const target = isOne ? workspace.active : workspace.find(name);
    if (target) target.old?.setText(text, "input.drop");
    else unmatched.push(name);
  }
  if (unmatched.length > 0) {
    notify(
      `Left out ${plural(unmatched.length, "file")} with no open file of that name, such as ${unmatched[0]}.`,
    );
  }
}
