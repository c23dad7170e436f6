// Findings as CodeMirror 6 diagnostics; see codemirror.d.ts. Nothing of CodeMirror is imported at
// run time, so there is never a second copy of it beside the host's.

/** @import { Diagnostic } from "@codemirror/lint" */
/** @import { Text } from "@codemirror/state" */
/** @import { Finding, Fix, Position } from "./types.js" */
/** @import * as api from "./codemirror.js" */

const SEVERITIES = /** @type {const} */ ({ error: "error", warning: "warning", note: "info" });
const UNSAFE = "The fix changes the meaning: review it.";

/** @type {typeof api.toDiagnostics} */
export function toDiagnostics(doc, findings, options = {}) {
  /** @type {Diagnostic[]} */
  const diagnostics = [];
  for (const finding of findings) {
    if (finding.file === options.file) {
      diagnostics.push({
        ...(finding.span ? toRange(doc, finding.span) : { from: 0, to: 0 }),
        severity: SEVERITIES[finding.severity],
        message: finding.message,
        renderMessage: () => explain(finding, options),
        actions: finding.fix ? fixActions(doc, finding.fix, options) : [],
      });
    }
    for (const { file, span, message } of finding.related) {
      if (!span || file !== options.file) continue;
      diagnostics.push({
        ...toRange(doc, span),
        severity: "hint",
        message: `${message}: ${finding.message}`,
        renderMessage: () => block("cm-netvet", ...withCode(`${message}: ${finding.message}`)),
      });
    }
  }
  return diagnostics;
}

/** @type {typeof api.toRange} */
export function toRange(doc, span) {
  return { from: toOffset(doc, span.start), to: toOffset(doc, span.end) };
}

/** @type {typeof api.toChanges} */
export function toChanges(doc, fix, file) {
  return fix.edits
    .filter((edit) => edit.file === file)
    .map((edit) => ({ ...toRange(doc, edit.span), insert: edit.text }));
}

/**
 * @param {Text} doc
 * @param {Position} position
 */
function toOffset(doc, { line, column }) {
  if (line > doc.lines) return doc.length;
  const { from, to, text } = doc.line(line);
  const byteOrderMark = line === 1 && text.startsWith("\uFEFF") ? 1 : 0;
  return Math.min(from + byteOrderMark + column - 1, to);
}

/**
 * @param {Text} doc
 * @param {Fix} fix
 * @param {api.DiagnosticOptions} options
 * @returns {Diagnostic["actions"]}
 */
function fixActions(doc, fix, { file, onFix }) {
  if (!onFix && fix.edits.some((edit) => edit.file !== file)) return [];
  return [
    {
      name: fix.title,
      apply(view) {
        // A diagnostic outlives the text that it was made for, and its edits do not.
        if (!view.state.doc.eq(doc)) return;
        if (onFix) onFix(fix);
        else view.dispatch({ changes: toChanges(doc, fix, file), userEvent: "input.fix" });
      },
    },
  ];
}

/**
 * @param {Finding} finding
 * @param {api.DiagnosticOptions} options
 */
function explain({ message, help, rejectedBy, rule, fix }, { ruleUrl }) {
  const name = document.createElement(ruleUrl ? "a" : "span");
  name.textContent = rule;
  if (ruleUrl) name.setAttribute("href", ruleUrl(rule));
  const refusal = rejectedBy.length > 0 ? ` · refused by ${rejectedBy.join(", ")}` : "";

  const explanation = block("cm-netvet", block("cm-netvet-message", ...withCode(message)));
  if (help) explanation.append(block("cm-netvet-help", ...withCode(help)));
  explanation.append(block("cm-netvet-rule", name, refusal));
  if (fix && !fix.safe) explanation.append(block("cm-netvet-caution", UNSAFE));
  return explanation;
}

/**
 * Sets a message's `quoted` parts as code.
 * @param {string} text
 */
function withCode(text) {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) =>
      index % 2 ? Object.assign(document.createElement("code"), { textContent: part }) : part,
    );
}

/**
 * @param {string} className
 * @param {...(Node | string)} children
 */
function block(className, ...children) {
  const element = document.createElement("div");
  element.className = className;
  element.append(...children);
  return element;
}
