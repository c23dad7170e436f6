import { run } from "../engine/client.js";
import type { Settings } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { button, byId, h, paged } from "./dom.js";

const OLDEST_MINOR = 25;
const LINES_PER_PAGE = 2;

export function connectOptions(workspace: Workspace) {
  const reserved = byId<HTMLTextAreaElement>("reserved");
  const version = byId<HTMLSelectElement>("version");
  const grouping = byId<HTMLSelectElement>("grouping");
  const update = byId<HTMLInputElement>("update");
  let known: string[] = [];

  function draw() {
    const { settings, context } = workspace;
    // A link may name a version that is not on offer.
    const versions = new Set(["", ...known, settings.kubernetesVersion ?? ""]);
    version.replaceChildren(...[...versions].map((value) => new Option(value || "Auto", value)));
    version.value = settings.kubernetesVersion ?? "";
    grouping.value = settings.grouping ?? "";
    update.checked = context.update ?? false;
    if (reserved.value !== (settings.reserved ?? "")) reserved.value = settings.reserved ?? "";
  }

  function markUnreadLines() {
    const numbers = workspace.result?.unused.lines ?? [];
    const lines = reserved.value.split("\n");
    function drawLine(number: number) {
      const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
      const text = lines[number - 1];
      function select() {
        reserved.focus();
        reserved.setSelectionRange(start, start + text.length);
      }
      const why = " is neither a range nor the output of ip route, so it is left out.";
      return button(
        "fault",
        select,
        `Line ${number}: `,
        h("code", {}, text.trim().slice(0, 60)),
        why,
      );
    }
    reserved.ariaInvalid = String(numbers.length > 0);
    byId("unread-lines").replaceChildren(...paged(numbers, LINES_PER_PAGE, drawLine));
  }

  async function listVersions() {
    const newest = Number((await run("newestVersion")).split(".")[1]);
    known = Array.from({ length: newest - OLDEST_MINOR + 1 }, (_, age) => `1.${newest - age}`);
    draw();
  }

  reserved.oninput = () => workspace.configure({ reserved: reserved.value || undefined });
  version.onchange = () => workspace.configure({ kubernetesVersion: version.value || undefined });
  update.onchange = () => workspace.amend({ update: update.checked || undefined });
  grouping.onchange = () =>
    workspace.configure({ grouping: (grouping.value || undefined) as Settings["grouping"] });

  workspace.on("layout", draw);
  workspace.on("checked", markUnreadLines);
  // If the module cannot load, the findings panel says so; ask again after the next check.
  workspace.on("checked", () => known.length === 0 && listVersions().catch(() => {}));
  draw();
}
