// A button that is pressed with Enter or Space may hand the focus to the editor, with a value
// selected. The same key, pressed again, is not meant for the text.
import { Prec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const justFocused = new WeakSet<EditorView>();

export function focusFromButton(view: EditorView) {
  justFocused.add(view);
  view.focus();
}

function release(_event: Event, view: EditorView) {
  justFocused.delete(view);
}

export const ignoreStrayKeys = Prec.highest(
  EditorView.domEventHandlers({
    keydown(event, view) {
      if (event.key === "Enter" || event.key === " ") return justFocused.has(view);
      release(event, view);
      return false;
    },
    mousedown: release,
    blur: release,
  }),
);
