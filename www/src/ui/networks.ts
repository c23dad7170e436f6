// The dialog of all networks: who holds an address, which is free, and the map of their links.
import type { InventoryEntry } from "netvet";
import { run } from "../engine/client.js";
import type { Search } from "../engine/jobs.js";
import { latest } from "../engine/latest.js";
import type { Workspace } from "../workspace/workspace.js";
import { reveal } from "./actions.js";
import { button, byId, drawAlert, h, prose, table } from "./dom.js";
import { save } from "./download.js";
import { drawNetworkMap } from "./network-map.js";

const PAUSE_MS = 150;

export function connectNetworks(workspace: Workspace) {
  const dialog = byId<HTMLDialogElement>("networks");
  const [query, found] = [byId<HTMLInputElement>("find-address"), byId("found")];

  function cells({ value, kind, holder, cluster, place }: InventoryEntry) {
    function show() {
      dialog.close();
      if (place) reveal(workspace, place);
    }
    const code = h("code", {}, value);
    const what = `${kind.replaceAll("-", " ")} ${holder}`;
    return [place ? button("link", show, code) : code, what, cluster];
  }

  function draw({ entries, next }: Search) {
    const holders =
      entries.length > 0
        ? table("What holds it, the widest first", ["Addresses", "What", "Cluster"], entries, cells)
        : h("p", {}, "Nothing in these files holds it.");
    if (!next) return [holders];
    const [free] = next.free;
    const answer = free
      ? `The next free address in ${next.within} is ${free}.`
      : `No address in ${next.within} is free.`;
    const doubt = next.outOfSight.length > 0 ? ` Out of sight: ${next.outOfSight.join("; ")}.` : "";
    return [h("p", {}, ...prose(answer + doubt)), holders];
  }

  const search = latest({
    start: async () =>
      query.value.trim() ? run("search", workspace.snapshot(), query.value.trim()) : undefined,
    show: (result) => found.replaceChildren(...(result ? draw(result) : [])),
    fail: (message) => found.replaceChildren(drawAlert(message)),
  });

  query.oninput = () => search(PAUSE_MS);
  byId("open-networks").onclick = () => {
    const clusters = workspace.result?.clusters ?? [];
    const map = drawNetworkMap(clusters);
    const none = h("p", { className: "empty" }, "No cluster or network was found.");
    byId("network-map").replaceChildren(clusters.length > 0 ? map : none);
    byId("download-map").hidden = clusters.length === 0;
    byId("download-map").onclick = () =>
      save("networks.svg", new XMLSerializer().serializeToString(map));
    search(0);
    dialog.showModal();
    query.focus();
  };
}
