// Keeps text from the user's files from acting on a terminal or a CI runner.

/** Control characters, and the invisible ones that hide, break or reorder text. */
const INVISIBLE = "\\x7f-\\x9f\\u061c\\u200b-\\u200f\\u2028-\\u202e\\u2066-\\u2069\\ufeff";
const UNPRINTABLE = new RegExp(`[\\x00-\\x08\\x0a-\\x1f${INVISIBLE}]`, "g");

/** GitHub Actions and Azure Pipelines obey `##[name]` and `##vso[name]` anywhere in a line. */
const LOG_COMMAND = /#(?=#(?:vso)?\[)/g;
/** GitHub Actions obeys `::name ...::` at the start of one. `::ffff:10.0.0.1` is none. */
const WORKFLOW_COMMAND = /^(\s*)(?=::[a-z][\w-]*(?: .*)?::)/i;

/** @param {string} character */
const unicodeEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * `text` on one line, with each character that would not show written as an escape. Tabs stay.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(UNPRINTABLE, (found) => (found === "\n" ? "\\n" : unicodeEscape(found)));
}

/** @param {string} text */
export const withoutLogCommands = (text) => text.replace(LOG_COMMAND, "#\\");

/** @param {string} line */
export const inertLine = (line) => withoutLogCommands(line).replace(WORKFLOW_COMMAND, "$1\\");

/**
 * The same JSON value, safe to show.
 * @param {string} json
 */
export function inertJson(json) {
  return json
    .replace(new RegExp(`[${INVISIBLE}]`, "g"), unicodeEscape)
    .replace(LOG_COMMAND, unicodeEscape);
}
