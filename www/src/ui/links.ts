// The URL's fragment, which no server sees: #share=PAYLOAD and #rule=ID.
import { unpack } from "../workspace/share.js";
import type { Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { notifyFailure } from "./notice.js";

const SHARE = "#share=";
const RULE = "#rule=";

export const ruleUrl = (rule: string) => RULE + rule;

export function connectLinks(workspace: Workspace, showRule: (id: string) => void) {
  async function follow() {
    // A link in a sentence often takes the sentence's punctuation with it.
    const [hash = ""] = /^#\w+=(?:\d+\.)?[\w-]*/.exec(location.hash) ?? [];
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
  addEventListener("hashchange", follow);
  follow();
}

async function openShared(workspace: Workspace, payload: string) {
  // After a reload, the draft holds all that the link does, and more: each file's encoding.
  if (payload === workspace.link) return;
  open(workspace, await unpack(payload), "opened");
  workspace.keepLink(payload);
}

/** Puts the link to the open work in the address bar. */
export function showLink(workspace: Workspace, payload: string) {
  setFragment(SHARE + payload);
  workspace.keepLink(payload);
}

function setFragment(hash: string) {
  history.replaceState(null, "", location.pathname + location.search + hash);
}
