import "netvet/map";
import { EXAMPLES } from "./examples/index.js";
import { ignoreDoubleClicks } from "./ui/clicks.js";
import { connectDialogs } from "./ui/dialogs.js";
import { connectEditors } from "./ui/editors.js";
import { connectEdits } from "./ui/edits.js";
import { connectFates } from "./ui/fates.js";
import { connectFiles } from "./ui/files.js";
import { connectGallery } from "./ui/gallery.js";
import { connectIcons } from "./ui/icons.js";
import { connectLinks } from "./ui/links.js";
import { connectNetworks } from "./ui/networks.js";
import { connectNotices, dismiss, warn } from "./ui/notice.js";
import { connectOpening } from "./ui/opening.js";
import { connectOptions } from "./ui/options.js";
import { connectPlanner } from "./ui/planner.js";
import { connectResults } from "./ui/results.js";
import { connectRules } from "./ui/rules.js";
import { connectSharing } from "./ui/sharing.js";
import { connectTheme } from "./ui/theme.js";
import { connectTree } from "./ui/tree.js";
import { keepDraft, loadDraft } from "./workspace/draft.js";
import { Workspace } from "./workspace/workspace.js";

const NOT_SAVED =
  "The browser will not store this work, so a reload would lose it. Download what you need.";
const CLEARED = "The browser has cleared some of the work that this tab had stored.";

connectTheme();
connectIcons();

const { isWhole, ...draft } = await loadDraft();
const opening = {
  ...EXAMPLES[0].snapshot,
  samples: EXAMPLES[0].snapshot.files.map(({ text }) => text),
};
const workspace = new Workspace({
  current: opening,
  origin: "example",
  settings: {},
  earlier: [],
  ...draft,
});
keepDraft(workspace, (isSaved) =>
  isSaved ? dismiss("storage") : warn(NOT_SAVED, undefined, "storage"),
);
if (!isWhole) warn(CLEARED, undefined, "storage");

ignoreDoubleClicks();
connectDialogs();
connectNotices(workspace);
connectEditors(workspace);
connectTree(workspace);
connectOpening(workspace);
connectFiles(workspace);
connectOptions(workspace);
connectResults(workspace);
connectGallery(workspace);
connectPlanner(workspace);
connectEdits(workspace);
connectFates(workspace);
connectNetworks(workspace);
connectSharing(workspace);
connectLinks(workspace, connectRules(workspace));
