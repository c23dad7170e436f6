import type { AllocatedNode, DescribedCluster } from "netvet";
import { getsNoBlock } from "../../../pkg/map/capacity.js";
import type { Workspace } from "../workspace/workspace.js";
import { reveal } from "./actions.js";
import { button, byId, h, type Pages, paged, prose, table } from "./dom.js";

const TABLES_PER_PAGE = 8;

/** One table for each cluster whose pods live in their nodes' blocks. */
export function drawAllocation(workspace: Workspace, clusters: DescribedCluster[], pages: Pages) {
  const cells = (node: AllocatedNode) => [
    button("link", () => reveal(workspace, node.place), node.name),
    node.podCIDRs.length > 0
      ? h("span", { className: "blocks" }, ...node.podCIDRs.map((cidr) => h("code", {}, cidr)))
      : h(
          "span",
          { className: getsNoBlock(node) ? "fault" : "" },
          getsNoBlock(node) ? "none" : "not known",
        ),
    h(
      "span",
      { className: "why" },
      node.clusterCIDR && `pool ${node.clusterCIDR}: `,
      ...prose(node.reason.message),
    ),
  ];
  function drawTable({ name, forecast = [] }: DescribedCluster) {
    const where = clusters.length > 1 ? ` in ${name}` : "";
    const caption = `Who gets which block${where}: a forecast, in input order`;
    return table(
      caption,
      ["Node", "Pod range", "Why"],
      forecast,
      cells,
      pages.of(`forecast ${name}`),
    );
  }
  const allocating = clusters.filter(({ forecast }) => forecast);
  byId("allocation").replaceChildren(
    ...paged(allocating, TABLES_PER_PAGE, drawTable, { page: pages.of("forecasts") }),
  );
}
