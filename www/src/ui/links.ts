// The URL's fragment, which no server sees: #share=PAYLOAD and #rule=ID.
import { run } from "../engine/client.js";
import { pack, unpack } from "../workspace/share.js";
import type { Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { byId, plural } from "./dom.js";
import { notify, notifyFailure } from "./notice.js";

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
  byId("share").onclick = () => share(workspace).catch(notifyFailure);
  addEventListener("hashchange", follow);
  follow();
}

async function openShared(workspace: Workspace, payload: string) {
  // After a reload, the draft holds all that the link does, and more: each file's encoding.
  if (payload === workspace.link) return;
  open(workspace, await unpack(payload), "opened");
  workspace.keepLink(payload);
}

async function share(workspace: Workspace) {
  const snapshot = workspace.snapshot();
  const shown = workspace.active.name;
  let isCurrent = true;
  workspace.next("input").then(() => {
    isCurrent = false;
  });
  const slow = setTimeout(() => notify("Working out which files count…"), 300);
  const { files, untried } = await run("essentials", snapshot)
    // Work that cannot be checked is still worth showing to a colleague.
    .catch(() => ({ files: snapshot.files, untried: snapshot.files.length }))
    .finally(() => clearTimeout(slow));
  const active = Math.max(
    files.findIndex(({ name }) => name === shown),
    0,
  );
  const payload = await pack({ ...snapshot, files, active });
  if (!isCurrent) return notify("The files changed while the link was being made. Share again.");

  setFragment(SHARE + payload);
  workspace.keepLink(payload);
  const contents = describeContents(files.length, snapshot.files.length, untried);
  try {
    await navigator.clipboard.writeText(location.href);
    notify(`Link copied. ${contents}`);
  } catch {
    notify(`Copy the link from the address bar. ${contents}`);
  }
}

function describeContents(carried: number, all: number, untried: number) {
  const which =
    carried < all ? `${carried.toLocaleString("en")} of the ${plural(all, "file")}` : "the files";
  const doubt = untried > 0 ? `, ${untried.toLocaleString("en")} of which may not count` : "";
  return `It carries ${which}${doubt}, and anyone who has it can read what is inside.`;
}

function setFragment(hash: string) {
  history.replaceState(null, "", location.pathname + location.search + hash);
}
