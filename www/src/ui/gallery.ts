import { EXAMPLES, type Example } from "../examples/index.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { button, byId, h, plural } from "./dom.js";

const BLANK: Example = {
  topic: "Your own",
  title: "Start empty",
  summary: "Paste a configuration or a kubectl dump, or drop files or a folder on the page.",
  snapshot: { files: [{ name: "cluster.yaml", text: "" }] },
};

export function connectGallery(workspace: Workspace) {
  const dialog = byId<HTMLDialogElement>("gallery");

  function drawCard({ topic, title, summary, snapshot }: Example, edited: boolean) {
    const choose = () => {
      dialog.close();
      open(workspace, snapshot, { edited });
      if (workspace.size === 0) workspace.active.current.focus();
    };
    return button(
      edited ? "card earlier" : "card",
      choose,
      h("small", {}, topic),
      h("strong", {}, title),
      h("span", {}, summary),
    );
  }

  byId("open-gallery").onclick = () => {
    byId("gallery-cards").replaceChildren(
      ...workspace.earlier.toReversed().map((snapshot) => drawCard(earlierCard(snapshot), true)),
      ...[...EXAMPLES, BLANK].map((card) => drawCard(card, false)),
    );
    dialog.showModal();
  };
}

function earlierCard(snapshot: Snapshot): Example {
  const [{ name, text }, ...others] = snapshot.files;
  return {
    topic: "Your earlier work",
    title: others.length > 0 ? `${name} and ${plural(others.length, "other file")}` : name,
    summary: text.slice(0, 120),
    snapshot,
  };
}
