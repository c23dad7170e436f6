import { EditorView } from "@codemirror/view";
import type { TextBuffer } from "./buffer.js";

/** Puts an editor in `host`, and returns the function that chooses its buffer. */
export function createPane(host: HTMLElement): (buffer?: TextBuffer) => void {
  // In a shadow root CodeMirror uses constructed style sheets, and so needs no 'unsafe-inline'.
  const root = host.attachShadow({ mode: "open" });
  const view = new EditorView({ root, parent: root });
  let shown: TextBuffer | undefined;

  return (buffer) => {
    if (buffer === shown) return;
    shown?.hide();
    shown = buffer;
    shown?.showIn(view);
  };
}
