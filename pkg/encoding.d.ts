/**
 * How a file's text is stored. `mixed` is UTF-8 with stray bytes, each of which reads as one
 * private-use character. `latin-1` is what remains: one character a byte, as in Windows-1252.
 */
export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "mixed" | "latin-1";

/**
 * A file's bytes as text. A byte order mark stays in the text as U+FEFF, which netvet accepts.
 * For any bytes at all, `encode(text, encoding)` gives the same bytes back.
 */
export function decode(bytes: Uint8Array): { text: string; encoding: Encoding };

/** @throws RangeError if the encoding is `latin-1` and cannot hold a character of the text. */
export function encode(text: string, encoding: Encoding): Uint8Array<ArrayBuffer>;
