// Every colour is one of the page's custom properties, so one theme serves light and dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const syntax = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--key)" },
  { tag: [tags.keyword, tags.heading], color: "var(--keyword)" },
  { tag: [tags.definition(tags.variableName), tags.attributeName], color: "var(--key)" },
  { tag: [tags.comment, tags.meta, tags.punctuation], color: "var(--muted)" },
]);

const underline = (colour: string) => ({
  background: `color-mix(in srgb, ${colour} 11%, transparent)`,
  textDecoration: `underline wavy ${colour} 1px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const button = {
  padding: "2px 9px",
  border: "1px solid var(--line-strong)",
  borderRadius: "6px",
  background: "var(--surface)",
  color: "var(--text)",
  font: "500 12px/1.5 var(--sans)",
};

const chrome = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "13px/1.62 var(--mono)", fontVariantLigatures: "none" },
  ".cm-content": { padding: "10px 0" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--faint)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "44px", padding: "0 10px" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--hover)" },
  "&.cm-focused .cm-activeLineGutter": { color: "var(--text)" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground":
    { background: "var(--selection)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-address": { color: "var(--address)" },

  ".cm-lintRange-error": underline("var(--error)"),
  ".cm-lintRange-warning": underline("var(--warning)"),
  ".cm-lintRange-info": underline("var(--note)"),
  ".cm-lintRange-hint": {
    background: "none",
    textDecoration: "underline dotted var(--muted) 1.5px",
    textUnderlineOffset: "4px",
  },
  ".cm-lintRange.cm-lintRange-active": { backgroundColor: "var(--hover)" },

  ".cm-tooltip": {
    color: "var(--text)",
    maxWidth: "min(460px, 90vw)",
    overflow: "hidden",
    border: "1px solid var(--line-strong)",
    borderRadius: "8px",
    background: "var(--surface)",
    boxShadow: "var(--shadow)",
  },
  ".cm-diagnostic": { padding: "8px 12px", borderLeftWidth: "3px" },
  ".cm-diagnostic-error": { borderLeftColor: "var(--error)" },
  ".cm-diagnostic-warning": { borderLeftColor: "var(--warning)" },
  ".cm-diagnostic-info, .cm-diagnostic-hint": { borderLeftColor: "var(--note)" },
  ".cm-diagnosticAction": { ...button, margin: "6px 0 2px" },
  ".cm-netvet-message": { fontWeight: "550" },
  ".cm-netvet-help, .cm-netvet-rule": { marginTop: "2px", color: "var(--muted)" },
  ".cm-netvet-caution": { marginTop: "6px", color: "var(--warning)" },
  ".cm-netvet code": { font: "0.95em var(--mono)" },
  ".cm-netvet-rule a": { color: "var(--accent)" },

  ".cm-panels": { borderColor: "var(--line)", background: "var(--canvas)", color: "var(--text)" },
  ".cm-panel.cm-panel-lint ul": { maxHeight: "30vh" },
  ".cm-panel.cm-panel-lint ul [aria-selected], .cm-panel.cm-panel-lint ul:focus [aria-selected]": {
    background: "var(--surface)",
    color: "var(--text)",
    outline: "2px solid var(--accent)",
    outlineOffset: "-2px",
  },
  ".cm-panel button[name=close]": { color: "var(--text)" },
  ".cm-button, .cm-textfield": button,
});

export const THEME = [chrome, syntaxHighlighting(syntax)];
