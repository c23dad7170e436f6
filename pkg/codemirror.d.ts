import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Finding, Fix, Span } from "./types.js";

export type DiagnosticOptions = {
  /** The name that this editor's text was checked under, if it had one. */
  file?: string;
  /** Where a rule's name links to. */
  ruleUrl?: (rule: string) => string;
  /** Applies fixes in place of the helper, which can only edit this one file. */
  onFix?: (fix: Fix) => void;
};

/** Underlines each finding in `doc`, the text that was checked, and marks related places as hints. */
export function toDiagnostics(
  doc: Text,
  findings: readonly Finding[],
  options?: DiagnosticOptions,
): Diagnostic[];

/** The offsets of a span, kept inside the document. */
export function toRange(doc: Text, span: Span): { from: number; to: number };

/** The edits that a fix makes to one file, as the `changes` of a transaction. */
export function toChanges(
  doc: Text,
  fix: Fix,
  file?: string,
): { from: number; to: number; insert: string }[];
