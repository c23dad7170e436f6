// A fix may change several files. Undoing or redoing it in one does so in all.
import { isolateHistory, redo, undo } from "@codemirror/commands";
import type { ChangeSpec, StateCommand, Text, Transaction } from "@codemirror/state";
import type { TextBuffer } from "../editor/buffer.js";

type Part = { buffer: TextBuffer; before: Text; after: Text };

export class Steps {
  #steps: Part[][] = [];

  /** Returns the function that takes the step back. */
  take(changes: Map<TextBuffer, ChangeSpec>) {
    const step: Part[] = [];
    for (const [buffer, change] of changes) {
      const before = buffer.state.doc;
      buffer.dispatch({ changes: change, annotations: isolateHistory.of("full") });
      step.push({ buffer, before, after: buffer.state.doc });
    }
    if (step.length > 1) this.#steps.push(step);
    return () => repeat(step, "after", undo);
  }

  follow(buffer: TextBuffer, transaction: Transaction) {
    const isUndo = transaction.isUserEvent("undo");
    if (!isUndo && !transaction.isUserEvent("redo")) return;
    const [from, to] = isUndo ? (["after", "before"] as const) : (["before", "after"] as const);
    const isThis = (part: Part) =>
      part.buffer === buffer &&
      part[from].eq(transaction.startState.doc) &&
      part[to].eq(transaction.newDoc);
    const step = this.#steps.findLast((parts) => parts.some(isThis));
    if (step) repeat(step, from, isUndo ? undo : redo);
  }
}

/** A file that has been edited since is left as it is. */
function repeat(step: Part[], from: "before" | "after", command: StateCommand) {
  for (const { buffer, [from]: doc } of step) {
    if (!buffer.state.doc.eq(doc)) continue;
    command({ state: buffer.state, dispatch: (transaction) => buffer.dispatch(transaction) });
  }
}
