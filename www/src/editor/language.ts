import { yaml } from "@codemirror/lang-yaml";
import { Compartment, EditorState } from "@codemirror/state";

/** Past this many characters, parsing for colour would compete with typing. */
const MOST_TO_COLOUR = 300_000;

const YAML = yaml();
const slot = new Compartment();
const isShort = (length: number) => length <= MOST_TO_COLOUR;

const followLength = EditorState.transactionExtender.of(({ startState, newDoc }) => {
  const short = isShort(newDoc.length);
  if (short === isShort(startState.doc.length)) return null;
  return { effects: slot.reconfigure(short ? YAML : []) };
});

/** YAML highlighting, for as long as the text is short enough. */
export function language(text: string) {
  return [slot.of(isShort(text.length) ? YAML : []), followLength];
}
