// Measuring and wrapping text for a terminal.
import { STDOUT, terminal } from "./stream.js";

const NON_ASCII = /[^ -~]/;

/** The terminal's width, or 80 for a file or pipe. */
export const pageWidth = () => Math.max(terminal(STDOUT)?.columns || 80, 40);

/**
 * The terminal cells that printable text takes.
 * @param {string} text
 */
export function widthOf(text) {
  if (!NON_ASCII.test(text)) return text.length;
  const wide = /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60]/gu;
  return [...text.replace(/\p{Mn}/gu, "").replace(wide, "..")].length;
}

/**
 * Breaks at spaces only, so that an address or a path stays whole.
 * @param {string} text
 * @param {number} width
 */
export function wrap(text, width) {
  const [first, ...words] = text.split(" ");
  const lines = [first];
  for (const word of words) {
    const longer = `${lines[lines.length - 1]} ${word}`;
    if (widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/**
 * "1 error", "2,048 errors".
 * @param {number | string} number
 * @param {string} noun
 */
export function count(number, noun) {
  const plural = /[sx]$/.test(noun) ? `${noun}es` : `${noun}s`;
  return `${amount(number)} ${String(number) === "1" ? noun : plural}`;
}

/**
 * A count for people: grouped digits, or a power of two once that is easier to read.
 * @param {number | string} number
 */
export function amount(number) {
  const digits = String(number);
  if (digits.length <= 10) return digits.replace(/\B(?=(\d{3})+$)/g, ",");
  const power = Math.round(Math.log2(Number(digits)));
  return `${BigInt(digits) === 2n ** BigInt(power) ? "" : "~"}2^${power}`;
}
