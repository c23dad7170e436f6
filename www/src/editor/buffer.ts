import { isolateHistory } from "@codemirror/commands";
import {
  EditorState,
  type StateEffect,
  type Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { EXTENSIONS } from "./extensions.js";
import { language, renamed } from "./language.js";
import { focusFromButton } from "./stray-keys.js";

type Options = {
  text: string;
  name: string;
  label: string;
  onEdit(transaction: Transaction): void;
};

/**
 * One text with its history, selection and underlines, whether or not it is on screen. Most files of
 * a repository are never shown, so it stays a string until an editor needs it.
 */
export class TextBuffer {
  #options: Omit<Options, "text">;
  #text?: string;
  #state?: EditorState;
  #view?: EditorView;
  #scroll?: StateEffect<unknown>;

  constructor({ text, ...options }: Options) {
    this.#options = options;
    this.#text = text.replace(/\r\n?/g, "\n");
  }

  get state(): EditorState {
    this.#state ??= EditorState.create({
      doc: this.#text,
      extensions: [
        EXTENSIONS,
        language(this.#options.name, this.length),
        EditorView.contentAttributes.of({ "aria-label": this.#options.label, tabindex: "0" }),
        EditorView.updateListener.of(({ transactions }) => this.#advance(transactions)),
      ],
    });
    return this.#state;
  }

  get text(): string {
    this.#text ??= this.state.doc.toString();
    return this.#text;
  }

  get length(): number {
    return this.#text?.length ?? this.state.doc.length;
  }

  dispatch(spec: TransactionSpec) {
    if (this.#view) this.#view.dispatch(spec);
    else this.#advance([this.state.update(spec)]);
  }

  /** One step of the history. */
  setText(insert: string, userEvent?: string) {
    const changes = { from: 0, to: this.length, insert };
    this.dispatch({ changes, userEvent, annotations: isolateHistory.of("full") });
  }

  colourAs(name: string) {
    this.#options.name = name;
    if (this.#state) this.dispatch({ effects: renamed(name, this.length) });
  }

  focus() {
    if (this.#view) focusFromButton(this.#view);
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

  #advance(transactions: readonly Transaction[]) {
    for (const transaction of transactions) {
      this.#state = transaction.state;
      if (!transaction.docChanged) continue;
      this.#text = undefined;
      this.#options.onEdit(transaction);
    }
  }
}
