import { run } from "../engine/client.js";
import type { Settings } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { button, byId, h, paged, plural } from "./dom.js";
import { notifyFailure } from "./notice.js";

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
    byId("open-base").hidden = context.base !== undefined;
    byId("drop-base").hidden = context.base === undefined;
    byId("drop-base").textContent = `Stop comparing with ${context.base?.name}`;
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

  /** The text that they were last listed for. */
  let listedFor: string | undefined;
  async function listRoutesLeftOut() {
    const count = workspace.result?.report.summary.routesLeftOut ?? 0;
    const [details, text] = [byId("routes-left-out"), reserved.value];
    details.hidden = count === 0;
    byId("routes-count").textContent =
      `Left out ${plural(count, "route")}: default, local, or a running cluster’s own`;
    if (count === 0 || text === listedFor) return;
    listedFor = text;
    byId("routes").textContent = (await run("routesLeftOut", text)).join("\n");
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

  byId("drop-base").onclick = () => workspace.amend({ base: undefined });

  workspace.on("layout", draw);
  workspace.on("overwritten", draw);
  workspace.on("checked", () => listRoutesLeftOut().catch(notifyFailure));
  workspace.on("checked", markUnreadLines);
  // If the module cannot load, the findings panel says so; ask again after the next check.
  workspace.on("checked", () => known.length === 0 && listVersions().catch(() => {}));
  draw();
}
