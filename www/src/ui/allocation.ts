import type { AllocatedNode } from "netvet";
import type { Workspace } from "../workspace/workspace.js";
import { reveal } from "./actions.js";
import { button, byId, h, prose, table } from "./dom.js";

const CAPTION = "Who gets which block: a forecast, in input order";
const LEFT_OUT = ["no-pool", "exhausted"];

export function drawAllocation(workspace: Workspace, nodes: AllocatedNode[]) {
  const cells = ({ name, podCIDRs, clusterCIDR, reason, place }: AllocatedNode) => [
    button("link", () => reveal(workspace, place), name),
    podCIDRs.length > 0
      ? h("span", { className: "blocks" }, ...podCIDRs.map((cidr) => h("code", {}, cidr)))
      : h("span", { className: LEFT_OUT.includes(reason.code) ? "fault" : "" }, "none"),
    h(
      "span",
      { className: "why" },
      clusterCIDR && `pool ${clusterCIDR}: `,
      ...prose(reason.message),
    ),
  ];
  const allocates = nodes.some(({ reason }) => reason.code !== "no-allocator");
  byId("allocation").replaceChildren(
    allocates ? table(CAPTION, ["Node", "Pod range", "Why"], nodes, cells) : "",
  );
}
