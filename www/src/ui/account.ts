// What the verdict rests on: each cluster's files, why they joined, and what is not known of it.
import type { ClusterAccount, ClusterFile, DescribedCluster } from "netvet";
import { FACTS, REASONS } from "../../../pkg/wording.js";
import type { Check } from "../engine/jobs.js";
import type { Workspace } from "../workspace/workspace.js";
import { reveal } from "./actions.js";
import { button, byId, h, type Pages, paged, plural, prose } from "./dom.js";
import { icon } from "./icons.js";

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

  function confirm(name: string, paths?: string[]) {
    const others = Object.entries(confirmed).filter(([other]) => other !== name);
    workspace.amend({ confirmed: Object.fromEntries(paths ? [...others, [name, paths]] : others) });
  }

  function drawCluster(cluster: DescribedCluster) {
    const { name, files, paths } = cluster;
    const isConfirmed = Object.hasOwn(confirmed, name);
    const isGuessed = files.some(({ guessed }) => guessed) && paths.length > 0;
    const title = drawTitle(cluster, report.clusters[clusters.indexOf(cluster)]);
    const row = (member: ClusterFile) => [fileLink(member.file), h("span", {}, whyJoined(member))];
    const action = isGuessed
      ? button(
          "offer",
          () => confirm(name, [...(isConfirmed ? confirmed[name] : []), ...paths]),
          "Confirm",
        )
      : isConfirmed && button("offer", () => confirm(name), "Take back");
    if (action) action.ariaLabel = `${action.textContent} that these files make ${name}`;
    const setting = isConfirmed && `clusters: ${JSON.stringify({ [name]: confirmed[name] })}`;
    return h(
      "li",
      {},
      fold(`cluster ${name}`, title, files, row),
      action,
      setting &&
        h(
          "p",
          { className: "hint" },
          "For the command, put ",
          h("code", {}, setting),
          " in .netvet.yaml.",
        ),
    );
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
      confirm(name, [...paths, file]);
    };
    return [fileLink(file), choice];
  }

  const { unjoined } = report;
  const tied = `${plural(unjoined.length, "file")} joined no cluster, since several fit`;
  const skipped = `${plural(passedOver.length, "file")} passed over`;
  const rows = [
    ...paged(shown, CLUSTERS_PER_PAGE, drawCluster, { wrap, page: unfolded.pages.of("clusters") }),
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

function drawTitle(
  { name, linkedTo }: DescribedCluster,
  { files, guessed, lacks }: ClusterAccount,
) {
  const parts = [
    plural(files, "file") + (guessed > 0 ? `, ${guessed.toLocaleString("en")} by a guess` : ""),
    linkedTo.length > 0 && `linked to ${linkedTo.join(", ")}`,
    lacks.length > 0 && `not known: ${lacks.map(({ fact }) => FACTS[fact]).join(", ")}`,
  ];
  return h("span", {}, h("b", {}, name), " ", h("span", {}, parts.filter(Boolean).join(" · ")));
}

function whyJoined({ tool, reason }: ClusterFile) {
  return [tool, REASONS[reason]].filter(Boolean).join("; ");
}
