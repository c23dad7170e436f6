// Findings and fixes in the shapes of the Language Server Protocol, which counts from 0.
import { CodeActionKind, DiagnosticSeverity } from "vscode-languageserver/node";
import { findingText } from "../../editors.js";

/** @import { CodeAction, Diagnostic, Range, TextEdit } from "vscode-languageserver/node" */
/** @import { Finding, Fix, Position, Span } from "../../types.js" */
/** @import { Snapshot } from "./workspace.js" */

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

const FILE_START = { start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };

/**
 * @param {Range["start"]} position
 * @returns {Position}
 */
export const toPosition = ({ line, character }) => ({ line: line + 1, column: character + 1 });

/**
 * @param {Span} [span]
 * @returns {Range}
 */
export function toRange({ start, end } = FILE_START) {
  return {
    start: { line: start.line - 1, character: start.column - 1 },
    end: { line: end.line - 1, character: end.column - 1 },
  };
}

/**
 * @param {Finding} finding
 * @param {Snapshot} snapshot
 * @returns {Diagnostic}
 */
export function toDiagnostic(finding, snapshot) {
  return {
    range: toRange(finding.span),
    severity: SEVERITIES[finding.severity],
    source: "netvet",
    code: finding.rule,
    message: findingText(finding),
    relatedInformation: finding.related.flatMap(({ file, span, message }) =>
      file ? [{ location: { uri: snapshot.uriOf(file), range: toRange(span) }, message }] : [],
    ),
  };
}

/**
 * @param {Fix & { finding: Finding }} fix
 * @param {Snapshot} snapshot
 * @returns {CodeAction}
 */
export function toCodeAction({ title, safe, edits, finding }, snapshot) {
  /** @type {Record<string, TextEdit[]>} */
  const changes = {};
  for (const { file = "", span, text } of edits) {
    const uri = snapshot.uriOf(file);
    changes[uri] ??= [];
    changes[uri].push({ range: toRange(span), newText: text });
  }
  return {
    title,
    kind: CodeActionKind.QuickFix,
    // Editors apply a preferred fix without showing it.
    isPreferred: safe,
    diagnostics: [toDiagnostic(finding, snapshot)],
    edit: { changes },
  };
}
