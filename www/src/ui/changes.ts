// What a change does to addresses, against its base.
import type { AddressChange } from "netvet";
import { h, type Pages, table } from "./dom.js";

export function drawChanges(changes: AddressChange[], base: string, pages: Pages) {
  if (changes.length === 0) {
    return h("p", { className: "caveat" }, `No address differs from ${base}.`);
  }
  const value = (text?: string) => (text ? h("code", {}, text) : "none");
  const isNewOrGone = ({ from, to }: AddressChange) => Number(!from || !to);
  const drawn = table(
    `What changes from ${base}`,
    ["Cluster", "What", "From", "To"],
    changes.toSorted((a, b) => isNewOrGone(a) - isNewOrGone(b)),
    ({ cluster, kind, holder, from, to }) => [
      cluster,
      `${kind.replaceAll("-", " ")} ${holder}`,
      value(from),
      value(to),
    ],
    pages.of("changes"),
  );
  return h("div", { id: "changes", className: "listing" }, drawn);
}
