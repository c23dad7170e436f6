import { StreamLanguage } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";

/** Enough of HCL to colour it, and to indent its blocks. */
export const HCL = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /(?:#|\/\/).*/, token: "comment" },
      { regex: /\/\*/, token: "comment", next: "comment" },
      { regex: /"(?:[^\\"$]|\\.|\$\{[^}]*\}|\$)*"?/, token: "string" },
      { regex: /[\w-]+(?=\s*=(?![=>]))/, token: "propertyName" },
      { regex: /[\w-]+(?=(?:\s+"[^"]*")*\s*\{\}?\s*$)/, token: "keyword" },
      { regex: /(?:for|in|if|true|false|null)(?![\w-])/, token: "keyword" },
      { regex: /[\w-]+/, token: null },
      { regex: /[{[(]/, token: "punctuation", indent: true },
      { regex: /[}\])]/, token: "punctuation", dedent: true },
    ],
    comment: [
      { regex: /.*?\*\//, token: "comment", next: "start" },
      { regex: /.+/, token: "comment" },
    ],
    languageData: { name: "hcl", commentTokens: { line: "#" }, dontIndentStates: ["comment"] },
  }),
);
