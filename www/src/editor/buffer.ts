import { EditorState, type StateEffect, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { EXTENSIONS } from "./extensions.js";
import { language } from "./language.js";

/** One text with its history, selection and underlines, whether or not it is on screen. */
export class TextBuffer {
  state: EditorState;
  #onEdit: () => void;
  #view?: EditorView;
  #scroll?: StateEffect<unknown>;

  constructor(text: string, label: string, onEdit: () => void) {
    this.#onEdit = onEdit;
    this.state = EditorState.create({
      doc: text,
      extensions: [
        EXTENSIONS,
        language(text),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of((update) => this.#advance(update)),
      ],
    });
  }

  get text() {
    return this.state.doc.toString();
  }

  dispatch(spec: TransactionSpec) {
    if (this.#view) this.#view.dispatch(spec);
    else this.#advance(this.state.update(spec));
  }

  focus() {
    this.#view?.focus();
  }

  showIn(view: EditorView) {
    this.#view = view;
    view.setState(this.state);
    view.dispatch({ effects: this.#scroll ?? EditorView.scrollIntoView(0) });
  }

  hide() {
    this.#scroll = this.#view?.scrollSnapshot();
    this.#view = undefined;
  }

  #advance({ state, docChanged }: { state: EditorState; docChanged: boolean }) {
    this.state = state;
    if (docChanged) this.#onEdit();
  }
}
