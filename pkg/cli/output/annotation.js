// What the CI formats share.
import { isAbsolute, relative, sep } from "node:path";
import { printable } from "./escape.js";

/**
 * A finding's text, as lines, for a viewer that shows the source by itself.
 * @param {import("../../types.js").Finding} finding
 */
export function annotationLines({ message, rejectedBy, help }) {
  const refusal = rejectedBy.length > 0 ? `Refused by ${rejectedBy.join(", ")}.` : "";
  return [message, refusal, help ?? ""].filter(Boolean).map(printable);
}

/**
 * CI systems match paths against the checkout, which is where the command runs.
 * @param {string} file
 */
export function checkoutPath(file) {
  const path = relative(".", file).split(sep).join("/") || ".";
  return path.startsWith("../") || isAbsolute(path) ? file : path;
}
