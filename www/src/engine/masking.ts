// Cuts text into the pieces that a link may do without. No name marks a secret: all but keys,
// names and the addresses in question go, unless the result shows that they are needed.
import { ADDRESS_LIKE } from "../editor/addresses.js";

const MASK = "xxx";

/** From coarse to fine: a comment, a value, and a word of a value such as a URL. */
export const GRAINS = [
  /(?<=(?:^|\s)(?:#|\/\/) ?)\S.*/g,
  /[^\s"'`,[\]{}()]*[^\s"'`,[\]{}():]/g,
  /[\p{L}\p{N}_][\p{L}\p{N}_.+-]*/gu,
];

/** The key that starts a line, in YAML or JSON, or before an equals sign that is no padding. */
const KEY =
  /^\s*(?:- +)*(?:export +)?(["']?)([\w./-]+)\1(?::(?=\s|$)|\s*=(?=\s*(?:[^\s="']|["'].)))/;
const NAMING_KEYS = new Set(["apiVersion", "kind", "name", "namespace"]);
const SYNTAX = /^(?:true|false|null|--[a-z][a-z-]*|[-=:#|>?&<\\$+*/]{1,3}|xxx)$/;

/** `shown`: the result, as text. */
export function masker(shown: string, fileNames: string[]) {
  const addresses = new Set(shown.match(ADDRESS_LIKE));
  const pathParts = new Set(fileNames.flatMap((name) => name.split("/")));
  const isPath = (piece: string) =>
    piece.split("/").every((part) => pathParts.has(part) || /^\.{0,2}$/.test(part));

  /** A piece is known by its key too, so a password is not kept for being spelt like a needed word. */
  return (text: string, grain: RegExp, isMasked: (piece: string) => boolean) =>
    text.replace(/^.+$/gm, (line) => {
      const [lead = "", , key = ""] = KEY.exec(line) ?? [];
      const rest = line.slice(lead.length);
      const isName = NAMING_KEYS.has(key) && /^\s*["']?[\w./-]+["']?,?$/.test(rest);
      const listed = key === "" ? /^\s*- (\S+)$/ : key === "path" ? /^ +(\S+)$/ : undefined;
      const isListedFile = isPath(listed?.exec(rest)?.[1] ?? MASK);
      if (isName || isListedFile) return line;
      const mask = (piece: string) =>
        !SYNTAX.test(piece) && !addresses.has(piece) && isMasked(`${key} ${piece}`) ? MASK : piece;
      return lead + rest.replace(grain, mask);
    });
}
