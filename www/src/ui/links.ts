// The URL's fragment, which no server sees: #share=PAYLOAD and #rule=ID.
import { pack, unpack } from "../workspace/share.js";
import type { Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { byId } from "./dom.js";
import { notify, notifyFailure } from "./notice.js";

const SHARE = "#share=";
const RULE = "#rule=";

export const ruleUrl = (rule: string) => RULE + rule;

export function connectLinks(workspace: Workspace, showRule: (id: string) => void) {
  async function follow() {
    const { hash } = location;
    if (hash.startsWith(RULE)) {
      setFragment("");
      showRule(hash.slice(RULE.length));
    } else if (hash.startsWith(SHARE)) {
      try {
        await openShared(workspace, hash.slice(SHARE.length));
        setFragment(hash);
      } catch (error) {
        setFragment("");
        notifyFailure(error, "Your files are as they were.");
      }
    }
  }

  // A rule opens over the page, and leaves a share link in the address bar alone.
  addEventListener("click", (event) => {
    const [target] = event.composedPath();
    if (!(target instanceof HTMLAnchorElement) || !target.hash.startsWith(RULE)) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    showRule(target.hash.slice(RULE.length));
  });
  // Once the files change, the link no longer describes them.
  workspace.on("input", () => location.hash && setFragment(""));
  byId("share").onclick = () => share(workspace).catch(notifyFailure);
  addEventListener("hashchange", follow);
  follow();
}

async function openShared(workspace: Workspace, payload: string) {
  const snapshot = await unpack(payload);
  // After a reload, the draft already holds what the link does.
  const alreadyOpen = payload === (await pack(workspace.snapshot()).catch(() => undefined));
  if (!alreadyOpen) open(workspace, snapshot, { edited: true });
}

async function share(workspace: Workspace) {
  setFragment(SHARE + (await pack(workspace.snapshot())));
  try {
    await navigator.clipboard.writeText(location.href);
    notify("Link copied. The files are inside it, so anyone who has it can read them.");
  } catch {
    notify("Copy the link from the address bar. The files are inside it.");
  }
}

function setFragment(hash: string) {
  history.replaceState(null, "", location.pathname + location.search + hash);
}
