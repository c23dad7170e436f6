import "netvet/map";
import { EXAMPLES } from "./examples/index.js";
import { connectDialogs } from "./ui/dialogs.js";
import { connectEditors } from "./ui/editors.js";
import { connectFiles } from "./ui/files.js";
import { connectGallery } from "./ui/gallery.js";
import { connectIcons } from "./ui/icons.js";
import { connectLinks } from "./ui/links.js";
import { connectNotices } from "./ui/notice.js";
import { connectOptions } from "./ui/options.js";
import { connectPlanner } from "./ui/planner.js";
import { connectResults } from "./ui/results.js";
import { connectRules } from "./ui/rules.js";
import { connectTabs } from "./ui/tabs.js";
import { connectTheme } from "./ui/theme.js";
import { keepDraft, loadDraft } from "./workspace/draft.js";
import { Workspace } from "./workspace/workspace.js";

const workspace = new Workspace(
  loadDraft() ?? { current: EXAMPLES[0].snapshot, edited: false, earlier: [] },
);
keepDraft(workspace);

connectTheme();
connectIcons();
connectDialogs();
connectNotices(workspace);
connectEditors(workspace);
connectTabs(workspace);
connectFiles(workspace);
connectOptions(workspace);
connectResults(workspace);
connectGallery(workspace);
connectPlanner(workspace);
connectLinks(workspace, connectRules(workspace));
