import { EXAMPLES, type Example } from "../examples/index.js";
import type { Earlier, Origin, Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { button, byId, h, plural } from "./dom.js";
import { icon } from "./icons.js";

const BLANK: Example = {
  topic: "Your own",
  title: "Start empty",
  summary: "Paste a configuration or a kubectl dump, or drop files or a folder on the page.",
  snapshot: { files: [{ name: "cluster.yaml", text: "" }] },
};

const WHEN = new Intl.DateTimeFormat("en", {
  weekday: "short",
  hour: "numeric",
  minute: "2-digit",
});

export function connectGallery(workspace: Workspace) {
  const dialog = byId<HTMLDialogElement>("gallery");
  /** Removed cards can be put back for as long as the gallery is open. */
  let listed: Earlier[] = [];

  function drawCard({ topic, title, summary, snapshot }: Example, origin: Origin) {
    const choose = () => {
      dialog.close();
      open(workspace, snapshot, origin);
      if (workspace.size === 0) workspace.active.current.focus();
    };
    return button(
      "card",
      choose,
      h("small", {}, topic),
      h("strong", {}, title),
      h("span", {}, summary),
    );
  }

  function drawEarlier(earlier: Earlier): HTMLElement {
    const card = toCard(earlier);
    const isKept = workspace.earlier.includes(earlier);
    function toggle() {
      const keeps = (other: Earlier) =>
        other === earlier ? !isKept : workspace.earlier.includes(other);
      workspace.keepEarlier(listed.filter(keeps));
      const next = drawEarlier(earlier);
      element.replaceWith(next);
      next.querySelector("button")?.focus();
    }
    const bin = Object.assign(button("tool", toggle, icon("trash")), {
      ariaLabel: `Remove ${card.title}`,
    });
    const element = isKept
      ? h("div", { className: "earlier" }, drawCard(card, "edited"), bin)
      : h(
          "p",
          { className: "earlier removed" },
          `Removed ${card.title}.`,
          button("offer", toggle, "Undo"),
        );
    return element;
  }

  byId("open-gallery").onclick = () => {
    listed = workspace.earlier;
    byId("gallery-cards").replaceChildren(
      ...listed.toReversed().map(drawEarlier),
      ...EXAMPLES.map(({ snapshot, ...card }) =>
        drawCard({ ...card, snapshot: { ...snapshot, hasSettings: true } }, "example"),
      ),
      drawCard(BLANK, "example"),
    );
    dialog.showModal();
  };
}

function toCard({ snapshot, time }: Earlier): Example {
  const { files, folder, active = 0 } = snapshot;
  const { name, text } = files[active];
  const loose = files.length > 1 ? `${name} and ${plural(files.length - 1, "other file")}` : name;
  return {
    topic: time ? `Your earlier work · ${WHEN.format(time)}` : "Your earlier work",
    title: folder ? `${folder}, ${plural(files.length, "file")}` : loose,
    summary: text.slice(0, 100),
    snapshot,
  };
}
