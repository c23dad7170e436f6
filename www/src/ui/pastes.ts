// Pasted text has the name of what it replaced, and a name says its language. The core knows better.
import { run } from "../engine/client.js";
import type { Workspace } from "../workspace/workspace.js";

/** Enough of a text to tell what it is. */
const START = 16 * 1024;

/** Undoing the paste brings the first name back. */
export async function nameByLanguage(workspace: Workspace) {
  for (const [file, paste] of workspace.pasted) {
    const pasted = { name: paste.name, start: file.current.text.slice(0, START) };
    const { readAs } = await run("paths", { pasted });
    if (readAs === paste.readAs || !workspace.pasted.has(file)) continue;
    paste.readAs = readAs;
    workspace.rename(file, readAs ?? paste.name);
  }
}
