// The dialog that shows all that a link holds, before there is a link to copy.
import { run } from "../engine/client.js";
import { latest } from "../engine/latest.js";
import { pack } from "../workspace/share.js";
import type { Snapshot, SnapshotFile } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { byId, drawAlert, h, paged, plural } from "./dom.js";
import { showLink } from "./links.js";
import { notify } from "./notice.js";

const FILES_PER_PAGE = 50;
/** Up to this many texts start unfolded. */
const FEW = 12;
const WORKING = "Working out what the link needs. A large repository can take most of a minute.";

export function connectSharing(workspace: Workspace) {
  const dialog = byId<HTMLDialogElement>("sharing");
  const choice = byId<HTMLSelectElement>("shared-cluster");
  const [contents, copy] = [byId("shared"), byId<HTMLButtonElement>("copy-link")];

  const prepare = latest({
    async start() {
      const shown = workspace.active.name;
      const shared = await run("essentials", workspace.snapshot(), choice.value || undefined);
      const written = shared.files.filter(({ text }) => text !== "");
      const first = written.find(({ name }) => name === shown) ?? written[0];
      const active = first ? shared.files.indexOf(first) : 0;
      return { shared, payload: await pack({ ...shared, active }) };
    },
    show({ shared, payload }) {
      contents.replaceChildren(...drawContents(shared, workspace.files.length));
      copy.disabled = false;
      copy.onclick = () => copyLink(payload);
    },
    fail: (message) => contents.replaceChildren(drawAlert(message)),
  });

  function update() {
    copy.disabled = true;
    contents.replaceChildren(h("p", { role: "status" }, WORKING));
    prepare(0);
  }

  async function copyLink(payload: string) {
    dialog.close();
    showLink(workspace, payload);
    try {
      await navigator.clipboard.writeText(location.href);
      notify("Link copied. Anyone who has it can read what is inside.");
    } catch {
      notify("Copy the link from the address bar. Anyone who has it can read what is inside.");
    }
  }

  choice.onchange = update;
  workspace.on("input", () => dialog.open && update());
  byId("share").onclick = () => {
    const names = workspace.result?.clusters.map(({ name }) => name) ?? [];
    const options = names.map((name) => new Option(name, name));
    choice.replaceChildren(new Option("All clusters", ""), ...options);
    choice.selectedIndex = Math.max(byId<HTMLSelectElement>("cluster").selectedIndex, 0);
    choice.hidden = names.length < 2;
    update();
    dialog.showModal();
  };
}

function drawContents(shared: Snapshot, all: number) {
  const { files, base, folder, reserved, kubernetesVersion, confirmed, passedOver = [] } = shared;
  const list = (name: string, lines: (string | undefined)[]) => ({ name, text: lines.join("\n") });
  const empty = [...files, ...(base?.files ?? [])].filter(({ text }) => text === "");
  const unread = passedOver.filter(({ matters }) => matters);
  const namesOf = (named: { name: string }[]) => named.map(({ name }) => name);
  const texts: SnapshotFile[] = [
    ...files,
    ...files.map(({ name, old = "" }) => ({ name: `${name}, live now`, text: old })),
    ...(base?.files ?? []).map(({ name, text }) => ({ name: `${name}, in ${base?.name}`, text })),
    list("Files that are sent empty", namesOf(empty)),
    list("Files that could not be read, by name alone", namesOf(unread)),
    list("The folder’s name", [folder]),
    list("Reserved networks", [reserved]),
    list("Kubernetes", [kubernetesVersion]),
    list("Confirmed clusters", [JSON.stringify(confirmed)]),
  ].filter(({ text }) => text !== "");
  const draw = ({ name, text }: SnapshotFile) =>
    h("details", { open: texts.length <= FEW }, h("summary", {}, name), h("pre", {}, text));
  const summary =
    `The link holds ${files.length.toLocaleString("en")} of ${plural(all, "file")}, as below. ` +
    "A value that the findings and the map do not need is replaced by xxx.";
  return [h("p", { role: "status" }, summary), ...paged(texts, FILES_PER_PAGE, draw)];
}
