import { createConnection } from "vscode-languageserver/node";
import { EXIT } from "../failure.js";
import { serve } from "../lsp/server.js";

/** The connection keeps the process alive, and ends it with the status that the protocol asks for. */
export function run() {
  serve(createConnection(process.stdin, process.stdout));
  return EXIT.clean;
}
