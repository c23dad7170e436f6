// What became of each file, and why.
import type { Fate } from "netvet";
import { run } from "../engine/client.js";
import { latest } from "../engine/latest.js";
import type { Workspace } from "../workspace/workspace.js";
import { reveal } from "./actions.js";
import { button, byId, drawAlert, h, prose, table } from "./dom.js";

/** In the order in which they are listed. */
const FATES: Record<Fate, string> = {
  unread: "not read",
  "set-aside": "set aside",
  cluster: "in",
  alone: "checked alone",
  unrelated: "unrelated",
};

export function connectFates(workspace: Workspace) {
  const [dialog, list] = [byId<HTMLDialogElement>("fates"), byId("fate-list")];
  const rank = (fate: Fate) => Object.keys(FATES).indexOf(fate);

  function drawName(file: string) {
    function show() {
      dialog.close();
      reveal(workspace, { file });
    }
    return workspace.find(file) ? button("link", show, file) : file;
  }

  const load = latest({
    start: () => run("fates", workspace.snapshot()),
    show(files) {
      const drawn = table(
        "What was not read comes first",
        ["File", "Fate", "Why"],
        files.toSorted((a, b) => rank(a.fate) - rank(b.fate)),
        ({ file, fate, clusters, reason }) => [
          drawName(file),
          `${FATES[fate]} ${clusters.join(", ")}`,
          h("span", { className: "why" }, ...prose(reason)),
        ],
      );
      list.replaceChildren(drawn);
    },
    fail: (message) => list.replaceChildren(drawAlert(message)),
  });

  byId("open-fates").onclick = () => {
    list.replaceChildren();
    load(0);
    dialog.showModal();
  };
}
