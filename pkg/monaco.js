// Findings, hovers and quick fixes in the Monaco editor; see monaco.d.ts. Neither Monaco nor the
// module is imported, so there is never a second copy of either beside the host's.
import { findingText, fixesAt, hoverAt } from "./editors.js";

/** @import { DescribeResult, Finding, Fix, Span } from "./types.js" */
/** @import { Model, Monaco } from "./monaco.js" */

/** @typedef {{ startLineNumber: number, startColumn: number, endLineNumber: number, endColumn: number }} Range */
/** @typedef {Map<string | undefined, Model>} Models By file name. */

const OWNER = "netvet";
const ANY_LANGUAGE = "*";
/** A check waits for this long a pause in the typing. */
const PAUSE_MS = 100;
const SEVERITIES = /** @type {const} */ ({ error: "Error", warning: "Warning", note: "Info" });
const FILE_START = { start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };

/** @type {typeof import("./monaco.js").attach} */
export function attach(monaco, models, describe) {
  /** @type {DescribeResult | undefined} Absent from an edit until its check is over. */
  let result;
  let latestCheck = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  const living = () => models.filter((model) => !model.isDisposed());
  /** @returns {Models} */
  const byName = () => new Map(living().map((model) => [nameOf(model), model]));

  function forget() {
    clearTimeout(timer);
    result = undefined;
    return ++latestCheck;
  }

  /** @param {(model: Model) => object[]} markersOf */
  function mark(markersOf) {
    for (const model of living()) monaco.editor.setModelMarkers(model, OWNER, markersOf(model));
  }

  async function check() {
    const thisCheck = forget();
    const files = living().map((model) => ({
      name: nameOf(model),
      input: model.getValue(),
      required: true,
    }));
    try {
      const described = await describe({ files });
      if (thisCheck !== latestCheck) return;
      result = described;
      mark((model) => markers(monaco, described.report.findings, nameOf(model), byName()));
    } catch (error) {
      // An editor with no markers would look like a pass.
      const message = `netvet could not check this: ${/** @type {Error} */ (error).message}`;
      const marker = { ...toRange(), severity: monaco.MarkerSeverity.Warning, message };
      if (thisCheck === latestCheck) mark(() => [marker]);
    }
  }

  function checkSoon() {
    forget();
    timer = setTimeout(check, PAUSE_MS);
  }

  /** @param {Model} model */
  const resultFor = (model) => (models.includes(model) ? result : undefined);

  const subscriptions = [
    ...models.map((model) => model.onDidChangeContent(checkSoon)),
    monaco.languages.registerHoverProvider(ANY_LANGUAGE, {
      /** @type {(model: Model, position: { lineNumber: number, column: number }) => unknown} */
      provideHover(model, { lineNumber: line, column }) {
        const found = hoverAt(resultFor(model)?.clusters ?? [], nameOf(model), { line, column });
        return found && { range: toRange(found.span), contents: [{ value: found.markdown }] };
      },
    }),
    monaco.languages.registerCodeActionProvider(ANY_LANGUAGE, {
      /** @type {(model: Model, range: Range) => unknown} */
      provideCodeActions(model, range) {
        const findings = resultFor(model)?.report.findings ?? [];
        const fixes = fixesAt(findings, nameOf(model), toSpan(range));
        return { actions: fixes.flatMap((fix) => codeAction(fix, byName()) ?? []), dispose() {} };
      },
    }),
  ];
  check();

  return {
    check,
    dispose() {
      forget();
      for (const subscription of subscriptions) subscription.dispose();
      mark(() => []);
    },
  };
}

/** @param {Model} model */
const nameOf = ({ uri }) => uri.path.replace(/^\//, "");

/**
 * A marker for each finding in `file`, and a hint at each related place in it.
 * @param {Monaco} monaco
 * @param {Finding[]} findings
 * @param {string} file
 * @param {Models} models
 */
function markers({ MarkerSeverity }, findings, file, models) {
  return findings.flatMap((finding) => {
    const common = { source: OWNER, code: finding.rule };
    const severity = MarkerSeverity[SEVERITIES[finding.severity]];
    // A finding in a file that the host added has no model, so its related place must raise the alarm.
    const isElsewhere = finding.file !== undefined && !models.has(finding.file);
    const hints = finding.related
      .filter((place) => place.file === file && place.span)
      .map(({ span, message }) => ({
        ...common,
        ...toRange(span),
        severity: isElsewhere ? severity : MarkerSeverity.Hint,
        message: `${message}: ${finding.message}`,
      }));
    if ((finding.file ?? file) !== file) return hints;

    const relatedInformation = finding.related.flatMap(({ file, span, message }) => {
      const resource = models.get(file)?.uri;
      return resource ? [{ resource, ...toRange(span), message }] : [];
    });
    const message = findingText(finding);
    return [
      { ...common, ...toRange(finding.span), severity, message, relatedInformation },
      ...hints,
    ];
  });
}

/**
 * Nothing, if part of the fix lies in a file that has no model.
 * @param {Fix} fix
 * @param {Models} models
 */
function codeAction({ title, safe, edits }, models) {
  const changes = [];
  for (const { file, span, text } of edits) {
    const model = models.get(file);
    if (!model) return undefined;
    const textEdit = { range: toRange(span), text };
    changes.push({ resource: model.uri, versionId: model.getVersionId(), textEdit });
  }
  return { title, kind: "quickfix", isPreferred: safe, edit: { edits: changes } };
}

/**
 * @param {Span} [span]
 * @returns {Range}
 */
function toRange({ start, end } = FILE_START) {
  return {
    startLineNumber: start.line,
    startColumn: start.column,
    endLineNumber: end.line,
    endColumn: end.column,
  };
}

/**
 * @param {Range} range
 * @returns {Span}
 */
function toSpan({ startLineNumber, startColumn, endLineNumber, endColumn }) {
  return {
    start: { line: startLineNumber, column: startColumn },
    end: { line: endLineNumber, column: endColumn },
  };
}
