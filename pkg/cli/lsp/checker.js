// Keeps an editor's diagnostics in step with its folders and open documents.
import { resolve } from "node:path";
import { MessageType, ShowMessageNotification } from "vscode-languageserver/node";
import { NetvetError } from "../../index.js";
import { Failure } from "../failure.js";
import { contains } from "../input/ancestors.js";
import { count } from "../output/layout.js";
import { toDiagnostic } from "./protocol.js";
import { checkAlone, checkFolder, holds, pathOf } from "./workspace.js";

/** @import { Connection, Diagnostic, TextDocuments } from "vscode-languageserver/node" */
/** @import { TextDocument } from "vscode-languageserver-textdocument" */
/** @import { Snapshot } from "./workspace.js" */

/** A check waits for this long a pause in the typing. */
const PAUSE_MS = 150;
/** A build or a checkout changes files by the thousand, and gets one check in this time. */
const DISK_INTERVAL_MS = 1000;

export class Checker {
  /** @type {Set<string>} */
  folderUris = new Set();

  #connection;
  #documents;
  /** @type {Snapshot[]} */
  #snapshots = [];
  /** @type {NodeJS.Timeout | undefined} Set while the snapshots are out of date. */
  #timer;
  /** @type {Set<string>} The URIs of the open documents that the last check had no use for. */
  #unread = new Set();
  /** @type {Set<string>} The URIs that have diagnostics. */
  #marked = new Set();
  /** @type {Set<string>} What the user has been told, and is still so. */
  #problems = new Set();

  /**
   * @param {Connection} connection
   * @param {TextDocuments<TextDocument>} documents
   */
  constructor(connection, documents) {
    this.#connection = connection;
    this.#documents = documents;
  }

  checkSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.checkNow(), PAUSE_MS);
  }

  /** @param {string} uri */
  documentChanged(uri) {
    if (!this.#unread.has(uri)) this.checkSoon();
  }

  diskChanged() {
    this.#timer ??= setTimeout(() => this.checkNow(), DISK_INTERVAL_MS);
  }

  checkNow() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    /** @type {Set<string>} */
    const problems = new Set();
    this.#snapshots = this.#checkAll(problems);
    this.#unread = new Set(this.#documents.keys().filter((uri) => !this.locate(uri)));
    this.#publish(problems);
    this.#tell(problems);
  }

  /**
   * Where an open document is in an up-to-date check, unless it is none that netvet reads.
   * @param {string} uri
   */
  locate(uri) {
    if (this.#timer) this.checkNow();
    for (const snapshot of this.#snapshots) {
      const file = snapshot.fileAt(uri);
      if (file) return { snapshot, file };
    }
    return undefined;
  }

  /** A folder inside another is checked with it. */
  #outermostFolders() {
    const paths = [...this.folderUris].flatMap((uri) => pathOf(uri) ?? []);
    const all = [...new Set(paths.map((path) => resolve(path)))];
    return all.filter((inner) => !all.some((outer) => outer !== inner && contains(outer, inner)));
  }

  /** @param {Set<string>} problems */
  #checkAll(problems) {
    const [folders, open] = [this.#outermostFolders(), this.#documents.all()];
    const strays = open.filter((document) => !folders.some((folder) => holds(folder, document)));
    const checks = [
      ...folders.map((folder) => () => {
        const inside = open.filter((document) => holds(folder, document));
        return checkFolder(folder, inside, (problem) => problems.add(problem));
      }),
      ...strays.map((document) => () => checkAlone(document)),
    ];
    return checks.flatMap((check) => {
      try {
        return [check()];
      } catch (error) {
        if (!(error instanceof Failure || error instanceof NetvetError)) throw error;
        problems.add(`nothing is checked: ${error.message}`);
        return [];
      }
    });
  }

  /** @param {Set<string>} problems */
  #publish(problems) {
    /** @type {Map<string, Diagnostic[]>} */
    const byUri = new Map();
    for (const snapshot of this.#snapshots) {
      const { findings, summary } = snapshot.report;
      if (summary.omitted > 0) problems.add(`not listed: ${count(summary.omitted, "finding")}`);
      for (const finding of findings) {
        // An editor starts the server for any YAML, most of which is none of netvet's business.
        if (finding.rule === "nothing-checked") continue;
        if (!finding.file) {
          problems.add(finding.message);
          continue;
        }
        const uri = snapshot.uriOf(finding.file);
        if (!byUri.has(uri)) byUri.set(uri, []);
        byUri.get(uri)?.push(toDiagnostic(finding, snapshot));
      }
    }
    // Clearing comes first, since two spellings of a URI can name one file.
    for (const uri of this.#marked) {
      if (!byUri.has(uri)) this.#connection.sendDiagnostics({ uri, diagnostics: [] });
    }
    for (const [uri, diagnostics] of byUri) {
      const version = this.#documents.get(uri)?.version;
      this.#connection.sendDiagnostics({ uri, version, diagnostics });
    }
    this.#marked = new Set(byUri.keys());
  }

  /** @param {Set<string>} problems */
  #tell(problems) {
    for (const problem of problems) {
      if (this.#problems.has(problem)) continue;
      const message = { type: MessageType.Warning, message: `netvet: ${problem}` };
      this.#connection.sendNotification(ShowMessageNotification.method, message);
    }
    this.#problems = problems;
  }
}
