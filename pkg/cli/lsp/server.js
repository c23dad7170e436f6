// The language server's requests and notifications.
import {
  CodeActionKind,
  DidChangeWatchedFilesNotification,
  MarkupKind,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import manifest from "../../../package.json" with { type: "json" };
import { fixesAt, hoverAt } from "../../editors.js";
import { Checker } from "./checker.js";
import { toCodeAction, toPosition, toRange } from "./protocol.js";

/** @import * as lsp from "vscode-languageserver/node" */

/** @type {lsp.ServerCapabilities} */
const CAPABILITIES = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  hoverProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** @param {lsp.Connection} connection */
export function serve(connection) {
  const documents = new TextDocuments(TextDocument);
  const checker = new Checker(connection, documents);

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    const roots = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    checker.folderUris = new Set(roots);
    connection.onInitialized(() => {
      followWorkspace(connection, capabilities, checker);
      checker.checkSoon();
    });
    const serverInfo = { name: "netvet", version: manifest.version };
    return { capabilities: CAPABILITIES, serverInfo };
  });
  documents.onDidChangeContent(({ document }) => checker.documentChanged(document.uri));
  documents.onDidSave(() => checker.checkSoon());
  documents.onDidClose(() => checker.checkSoon());
  connection.onDidChangeWatchedFiles(() => checker.diskChanged());
  connection.onHover((params) => hover(checker, params));
  connection.onCodeAction((params) => {
    const actions = quickFixes(checker, params);
    const edited = actions.flatMap(({ edit }) => Object.keys(edit?.changes ?? {}));
    if (edited.every((uri) => documents.get(uri))) return actions;
    // A closed file may have changed since the last check, and an edit must not land on other text.
    checker.checkNow();
    return quickFixes(checker, params);
  });

  documents.listen(connection);
  connection.listen();
}

/**
 * @param {lsp.Connection} connection
 * @param {lsp.ClientCapabilities} capabilities
 * @param {Checker} checker
 */
function followWorkspace(connection, { workspace }, checker) {
  if (workspace?.workspaceFolders) {
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      for (const { uri } of removed) checker.folderUris.delete(uri);
      for (const { uri } of added) checker.folderUris.add(uri);
      checker.checkSoon();
    });
  }
  if (workspace?.didChangeWatchedFiles?.dynamicRegistration) {
    // Which files matter is for the core to say, and no glob can.
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] })
      .catch((error) => connection.console.warn(`closed files are not watched: ${error.message}`));
  }
}

/**
 * @param {Checker} checker
 * @param {lsp.HoverParams} params
 * @returns {lsp.Hover | null}
 */
function hover(checker, { textDocument, position }) {
  const place = checker.locate(textDocument.uri);
  const found = place && hoverAt(place.snapshot.clusters, place.file, toPosition(position));
  if (!found) return null;
  const contents = { kind: MarkupKind.Markdown, value: found.markdown };
  return { contents, range: toRange(found.span) };
}

/**
 * @param {Checker} checker
 * @param {lsp.CodeActionParams} params
 */
function quickFixes(checker, { textDocument, range, context }) {
  if (context.only && !context.only.includes(CodeActionKind.QuickFix)) return [];
  const place = checker.locate(textDocument.uri);
  if (!place) return [];
  const { snapshot, file } = place;
  const span = { start: toPosition(range.start), end: toPosition(range.end) };
  return fixesAt(snapshot.report.findings, file, span).map((fix) => toCodeAction(fix, snapshot));
}
