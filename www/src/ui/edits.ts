// The list of what the user has changed since the files were opened.
import { type Edit, editsIn, toArchive, toPatch } from "../workspace/edits.js";
import type { SnapshotFile } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { reveal } from "./actions.js";
import { button, byId, h, plural } from "./dom.js";
import { save } from "./download.js";
import { dismiss, notify, notifyFailure } from "./notice.js";

export function connectEdits(workspace: Workspace) {
  const [dialog, opener] = [byId<HTMLDialogElement>("edits"), byId("open-edits")];

  function drawOpener() {
    const { files, context } = workspace;
    const discarded = context.discarded?.length ?? 0;
    const count = files.filter((file) => workspace.isEdited(file)).length + discarded;
    const isLoneFile = files.length === 1 && !context.folder && discarded === 0;
    opener.hidden = count === 0 || isLoneFile;
    opener.textContent = plural(count, "change");
  }

  function drawEdit({ before, after }: Edit) {
    if (!after) return undefined;
    function show() {
      dialog.close();
      reveal(workspace, { file: after?.name });
    }
    const renamed = before && before.name !== after.name && `renamed from ${before.name}`;
    const what = renamed || (before ? "edited" : "new");
    return h("li", {}, button("link", show, after.name), h("span", { className: "hint" }, what));
  }

  function drawDiscarded(file: SnapshotFile) {
    function putBack() {
      dialog.close();
      // Its Undo would put the file back a second time.
      dismiss("removal");
      workspace.restore([file]);
    }
    const what = file.opened === null ? "your text, removed or replaced" : "removed";
    const action = button("offer", putBack, "Put back");
    action.ariaLabel = `Put back ${file.name}`;
    return h("li", {}, file.name, h("span", { className: "hint" }, what), action);
  }

  function offer(id: string, extension: string, make: (edits: Edit[]) => Uint8Array) {
    byId(id).onclick = () => {
      dialog.close();
      try {
        const name = `${workspace.context.folder ?? "changes"}.${extension}`;
        save(name, make(editsIn(workspace.snapshot())));
      } catch (error) {
        notifyFailure(error, "Nothing was downloaded.");
      }
    };
  }

  offer("download-patch", "patch", toPatch);
  offer("download-archive", "zip", (edits) =>
    toArchive(edits.flatMap(({ after, format }) => (after ? { ...after, format } : []))),
  );
  opener.onclick = () => {
    const edits = editsIn(workspace.snapshot()).flatMap((edit) => drawEdit(edit) ?? []);
    const discarded = workspace.context.discarded?.map(drawDiscarded) ?? [];
    byId("edit-list").replaceChildren(...edits, ...discarded);
    dialog.showModal();
  };
  workspace.on("layout", drawOpener);
  workspace.on("checked", drawOpener);
  drawOpener();
  offerToPutBack(workspace);
}

/** A reload ends the notice that could undo a removal. */
function offerToPutBack(workspace: Workspace) {
  const { discarded = [] } = workspace.context;
  if (discarded.length === 0) return;
  const what = discarded.length === 1 ? discarded[0].name : plural(discarded.length, "file");
  const run = () => workspace.restore(discarded);
  notify(`You removed or replaced ${what}.`, { label: "Undo", run }, "earlier removal");
}
