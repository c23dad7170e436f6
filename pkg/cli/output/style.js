import { STDOUT, terminal } from "./stream.js";

let coloured = false;

/** @param {string} when On a terminal, `auto` also honours NO_COLOR and TERM=dumb. */
export function chooseColour(when = "auto") {
  coloured = when === "always" || (when === "auto" && Boolean(terminal(STDOUT)?.hasColors()));
}

/** @param {string} code */
const style = (code) => (/** @type {string} */ text) =>
  coloured && text ? `\x1b[${code}m${text}\x1b[0m` : text;

export const bold = style("1");
export const red = style("31");
export const green = style("32");
export const frame = style("1;34");
export const bySeverity = { error: style("1;31"), warning: style("1;33"), note: style("1;36") };
