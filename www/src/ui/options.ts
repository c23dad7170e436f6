import { run } from "../engine/client.js";
import type { Settings } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { byId } from "./dom.js";

const OLDEST_MINOR = 25;

export function connectOptions(workspace: Workspace) {
  const reserved = byId<HTMLTextAreaElement>("reserved");
  const version = byId<HTMLSelectElement>("version");
  const grouping = byId<HTMLSelectElement>("grouping");
  const update = byId<HTMLInputElement>("update");
  let known: string[] = [];

  function draw() {
    const { settings } = workspace;
    // A link may name a version that is not on offer.
    const versions = new Set(["", ...known, settings.kubernetesVersion ?? ""]);
    version.replaceChildren(...[...versions].map((value) => new Option(value || "Auto", value)));
    version.value = settings.kubernetesVersion ?? "";
    grouping.value = settings.grouping ?? "";
    update.checked = settings.update ?? false;
    if (reserved.value !== (settings.reserved ?? "")) reserved.value = settings.reserved ?? "";
  }

  async function listVersions() {
    const newest = Number((await run("newestVersion")).split(".")[1]);
    known = Array.from({ length: newest - OLDEST_MINOR + 1 }, (_, age) => `1.${newest - age}`);
    draw();
  }

  reserved.oninput = () => workspace.configure({ reserved: reserved.value || undefined });
  version.onchange = () => workspace.configure({ kubernetesVersion: version.value || undefined });
  update.onchange = () => workspace.configure({ update: update.checked || undefined });
  grouping.onchange = () =>
    workspace.configure({ grouping: (grouping.value || undefined) as Settings["grouping"] });

  workspace.on("layout", draw);
  // If the module cannot load, the findings panel says so; ask again after the next check.
  workspace.on("checked", () => known.length === 0 && listVersions().catch(() => {}));
  draw();
}
