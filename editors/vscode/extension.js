// Starts `netvet lsp`, which does all the work.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const path = workspace.getConfiguration("netvet").get("path", "netvet");
  // On Windows npm installs a .cmd file, which only a shell runs.
  const shell = process.platform === "win32";
  const server = { command: shell ? `"${path}"` : path, args: ["lsp"], options: { shell } };
  // Scripts and inventories go by any name, and the server knows which files it reads.
  const documentSelector = [{ scheme: "file" }, { scheme: "untitled", language: "yaml" }];
  const client = new LanguageClient("netvet", server, { documentSelector });
  context.subscriptions.push(client);
  await client.start();
};
