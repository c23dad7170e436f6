import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { addressColours } from "./addresses.js";
import { ignoreStrayKeys } from "./stray-keys.js";
import { THEME } from "./theme.js";

// Tab is left unbound: YAML has no use for it, and the keyboard can then leave the editor.
export const EXTENSIONS = [
  lineNumbers(),
  history(),
  drawSelection(),
  highlightSpecialChars(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  search({ top: true }),
  placeholder("Paste YAML, Terraform, an inventory or commands, or drop files or a folder."),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  // The page opens a dropped file itself; CodeMirror would paste it in as well.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  ignoreStrayKeys,
  addressColours,
  THEME,
];
