import { h } from "../../../pkg/map/dom.js";
import { ADDRESS_LIKE } from "../editor/addresses.js";
import { icon } from "./icons.js";

export { h, Pages, paged, table } from "../../../pkg/map/dom.js";

/** An element of index.html. */
export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as Found;
}

export function button(className: string, onclick: () => void, ...children: (Node | string)[]) {
  return h("button", { type: "button", className, onclick }, ...children);
}

const ENDPOINT = String.raw`(?:\[${ADDRESS_LIKE.source}\]|${ADDRESS_LIKE.source})(?::\d+)?`;
const CODE = new RegExp(`\`([^\`]+)\`|(${ENDPOINT})`, "gi");

/** A message, with its addresses and `quoted` parts set as code. */
export function prose(text: string): (Node | string)[] {
  // Splitting gives the plain text, then each of the two groups, in turn.
  return text
    .split(CODE)
    .flatMap<Node | string>((part, index) => (!part ? [] : index % 3 ? h("code", {}, part) : part));
}

export function drawAlert(message: string) {
  const reason = h("span", {}, ...prose(message));
  return h("p", { className: "outcome", role: "alert" }, icon("error"), reason);
}

export function plural(count: number, noun: string) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
