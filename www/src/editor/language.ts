import { StreamLanguage } from "@codemirror/language";
import { properties } from "@codemirror/legacy-modes/mode/properties";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { HCL } from "./hcl.js";
import { YAML } from "./yaml.js";

/** Past this many characters, parsing for colour would compete with typing. */
const MOST_TO_COLOUR = 300_000;

/** By the file's name. It decides colours, never a verdict. */
const LANGUAGES: [RegExp, Extension][] = [
  [/\.(tf|tofu|tfvars|hcl)$/i, HCL],
  [
    /\.(sh|bash|zsh|env|envrc)(\.(j2|tpl|tmpl|tftpl))?$|(^|\/)makefile$/i,
    StreamLanguage.define(shell),
  ],
  [
    /\.(ini|conf|cfg|properties|service)$|(^|\/)(hosts|inventory)$/i,
    StreamLanguage.define(properties),
  ],
];

const slot = new Compartment();
const isShort = (length: number) => length <= MOST_TO_COLOUR;

function colours(name: string, length: number): Extension {
  const followLength = EditorState.transactionExtender.of(({ newDoc }) =>
    isShort(newDoc.length) === isShort(length) ? null : { effects: renamed(name, newDoc.length) },
  );
  const [, chosen = YAML] = LANGUAGES.find(([pattern]) => pattern.test(name)) ?? [];
  return [isShort(length) ? chosen : [], followLength];
}

/** Highlighting, for as long as the text is short enough. */
export const language = (name: string, length: number) => slot.of(colours(name, length));

export const renamed = (name: string, length: number) => slot.reconfigure(colours(name, length));
