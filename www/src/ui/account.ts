// What the verdict rests on: each cluster's files, why they joined, and what is not known of it.
import type { ClusterAccount, ClusterFile, DescribedCluster } from "netvet";
import { FACTS, REASONS } from "../../../pkg/wording.js";
import { run } from "../engine/client.js";
import type { Check } from "../engine/jobs.js";
import { isCalledAfter, SETTINGS_FILE } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { reveal } from "./actions.js";
import { button, byId, h, type Pages, paged, plural, prose } from "./dom.js";
import { download } from "./download.js";
import { icon } from "./icons.js";
import { notifyFailure } from "./notice.js";

const CLUSTERS_PER_PAGE = 4;
const FILES_PER_PAGE = 20;

/** What the user has unfolded, which a new result must not fold again. */
export type Unfolded = { pages: Pages; lists: Set<string> };

export function drawAccount(
  workspace: Workspace,
  check: Check,
  shown: DescribedCluster[],
  unfolded: Unfolded,
) {
  const { clusters, report } = check;
  const { confirmed = {}, passedOver = [] } = workspace.context;
  const accounts = new Map(report.clusters.map((account) => [account.name, account]));
  const fileLink = (file = "") => button("link", () => reveal(workspace, { file }), file);
  const wrap = (more: HTMLElement) => h("li", {}, more);

  function fold<Item>(
    key: string,
    title: Node | string,
    items: Item[],
    draw: (item: Item) => (Node | string)[],
  ) {
    const page = unfolded.pages.of(key);
    const rows = paged(items, FILES_PER_PAGE, (item) => h("li", {}, ...draw(item)), { wrap, page });
    const open = unfolded.lists.has(key);
    const details = h(
      "details",
      { open },
      h("summary", {}, icon("chevron"), title),
      h("ul", {}, ...rows),
    );
    details.ontoggle = () => (details.open ? unfolded.lists.add(key) : unfolded.lists.delete(key));
    return details;
  }

  async function confirmGuesses(name: string) {
    const all = await run("confirmed", workspace.snapshot(), name);
    if (workspace.result === check) workspace.amend({ confirmed: all });
  }

  /** Clusters that share a path or a name were confirmed together, and one alone would claim it. */
  function takeBack(name: string) {
    const areBound = (a: string, b: string) =>
      isCalledAfter(a, b) ||
      isCalledAfter(b, a) ||
      confirmed[a].some((path) => confirmed[b].includes(path));
    const taken = new Set([name]);
    for (const one of taken) {
      for (const other of Object.keys(confirmed)) if (areBound(one, other)) taken.add(other);
    }
    const rest = Object.entries(confirmed).filter(([other]) => !taken.has(other));
    workspace.amend({ confirmed: Object.fromEntries(rest) });
  }

  function drawCluster(cluster: DescribedCluster) {
    const { name, files, paths } = cluster;
    const isConfirmed = Object.hasOwn(confirmed, name);
    const isGuessed = files.some(({ guessed }) => guessed) && paths.length > 0;
    const title = drawTitle(cluster, accounts.get(name));
    const row = (member: ClusterFile) => [fileLink(member.file), h("span", {}, whyJoined(member))];
    const offer = (label: string, onclick: () => void) =>
      Object.assign(button("offer", onclick, label), {
        ariaLabel: `${label} that these files make ${name}`,
      });
    const actions = h(
      "span",
      { className: "actions" },
      isGuessed && offer("Confirm", () => confirmGuesses(name).catch(notifyFailure)),
      isConfirmed && offer("Take back", () => takeBack(name)),
    );
    return h("li", {}, fold(`cluster ${name}`, title, files, row), actions);
  }

  function drawUnjoined(file: string) {
    const options = clusters.map(({ name }, index) => new Option(name, String(index)));
    const choice = h(
      "select",
      { ariaLabel: `The cluster of ${file}` },
      new Option("Join to…", ""),
      ...options,
    );
    choice.onchange = () => {
      const { name, paths } = clusters[Number(choice.value)];
      workspace.amend({ confirmed: { ...confirmed, [name]: [...paths, file] } });
    };
    return [fileLink(file), choice];
  }

  const { unjoined } = report;
  const tied = `${plural(unjoined.length, "file")} joined no cluster, since several fit`;
  const skipped = `${plural(passedOver.length, "file")} passed over`;
  const rows = [
    ...paged(shown, CLUSTERS_PER_PAGE, drawCluster, { wrap, page: unfolded.pages.of("clusters") }),
    check.settingsFile && drawSettings(check.settingsFile),
    clusters.length === 0 && h("li", { className: "hint" }, "No cluster was found."),
    unjoined.length > 0 && h("li", {}, fold("unjoined", tied, unjoined, drawUnjoined)),
    passedOver.length > 0 &&
      h(
        "li",
        {},
        fold("passed over", skipped, passedOver, ({ name, why }) => [name, h("span", {}, why)]),
      ),
    ...check.unused.files.map(({ file, message }) =>
      h(
        "li",
        {},
        h("p", { className: "fault" }, fileLink(file), " was not used: ", ...prose(message)),
      ),
    ),
  ];
  byId("account").replaceChildren(h("ul", {}, ...rows));
}

function drawSettings(text: string) {
  const take = button("offer", () => download({ name: SETTINGS_FILE, text }), "Download");
  take.ariaLabel = `Download ${SETTINGS_FILE}`;
  const hint = h(
    "span",
    { className: "hint" },
    `This ${SETTINGS_FILE} tells the command the same:`,
  );
  return h("li", { className: "settings" }, hint, take, h("pre", {}, text));
}

/** A network with no cluster in it has no account. */
function drawTitle({ name, files, linkedTo }: DescribedCluster, account?: ClusterAccount) {
  const { guessed = 0, lacks = [] } = account ?? {};
  const parts = [
    !account && "a network",
    plural(files.length, "file") +
      (guessed > 0 ? `, ${guessed.toLocaleString("en")} by a guess` : ""),
    linkedTo.length > 0 && `linked to ${linkedTo.join(", ")}`,
    lacks.length > 0 && `not known: ${lacks.map(({ fact }) => FACTS[fact]).join(", ")}`,
  ];
  return h("span", {}, h("b", {}, name), " ", h("span", {}, parts.filter(Boolean).join(" · ")));
}

function whyJoined({ tool, reason }: ClusterFile) {
  return [tool, REASONS[reason]].filter(Boolean).join("; ");
}
