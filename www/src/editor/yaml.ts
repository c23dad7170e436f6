import { yaml } from "@codemirror/lang-yaml";
import { indentService } from "@codemirror/language";

/** A key whose value is yet to come, behind its indentation and any dashes. */
const OPEN_KEY = /^( *(?:- +)*)[^\s#][^#]*:(?: +[|>][+-]?)? *(?: #.*)?$/;

// The grammar indents by the tree, in which such a key has nothing under it yet.
const underOpenKey = indentService.of((context, position) => {
  if (context.simulatedBreak !== position) return undefined;
  const lead = OPEN_KEY.exec(context.lineAt(position, -1).text)?.[1];
  return lead === undefined ? undefined : lead.length + context.unit;
});

export const YAML = [yaml(), underOpenKey];
