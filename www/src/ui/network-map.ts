// Every cluster and network as a box, with an arc for each link. It needs no style sheet, so it can
// be saved as it is.
import type { DescribedCluster, DescribedRange } from "netvet";
import { linkedGroups } from "../../../pkg/map/cluster.js";

const [LINE, PADDING, GAP, CHARACTER] = [18, 12, 14, 7.3];
/** The room beside the boxes for the arcs. */
const MARGIN = 90;
const AT_FAULT = "#d9443c";

function svg(tag: string, attributes: object, ...children: (Node | string)[]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function linesOf({ networks = [], ranges }: DescribedCluster) {
  const isOwn = ({ role }: DescribedRange) => role !== "reserved";
  return [...ranges.filter(isOwn), ...networks].map(({ cidr, label, faults }) => ({
    text: `${faults ? "!" : " "} ${cidr.padEnd(18)} ${label}`.replaceAll(" ", "\u00a0"),
    fill: faults ? AT_FAULT : "currentColor",
  }));
}

export function drawNetworkMap(clusters: DescribedCluster[]) {
  let bottom = 1;
  const boxes = linkedGroups(clusters)
    .flat()
    .map((cluster) => {
      const lines = linesOf(cluster);
      const [top, height] = [bottom, (lines.length + 1) * LINE + 2 * PADDING];
      bottom += height + GAP;
      return { cluster, lines, top, height };
    });
  const texts = boxes.flatMap(({ cluster, lines }) => [cluster.name, ...lines.map((l) => l.text)]);
  const longest = texts.reduce((most, { length }) => Math.max(most, length), 0);
  const right = Math.ceil(longest * CHARACTER) + 2 * PADDING;
  const outline = { fill: "none", stroke: "currentColor" };

  const drawn = boxes.map(({ cluster, lines, top, height }) => {
    const at = (line: number) => ({ x: PADDING, y: top + PADDING + (line + 0.7) * LINE });
    return svg(
      "g",
      {},
      svg("rect", { x: 1, y: top, width: right - 1, height, rx: 8, opacity: 0.4, ...outline }),
      svg("text", { ...at(0), fill: "currentColor", "font-weight": "bold" }, cluster.name),
      ...lines.map(({ text, fill }, line) => svg("text", { ...at(line + 1), fill }, text)),
    );
  });
  const arcs = boxes.flatMap((from, index) =>
    boxes.slice(index + 1).flatMap((to, between) => {
      if (!from.cluster.linkedTo.includes(to.cluster.name)) return [];
      const [start, end] = [from, to].map(({ top, height }) => top + height / 2);
      const bend = right + Math.min(40 + 20 * between, MARGIN);
      const d = `M${right} ${start}C${bend} ${start} ${bend} ${end} ${right} ${end}`;
      const title = svg("title", {}, `${from.cluster.name} is linked to ${to.cluster.name}`);
      return svg("path", { d, "stroke-width": 1.5, ...outline }, title);
    }),
  );
  const [width, height] = [right + (arcs.length > 0 ? MARGIN : 1), bottom];
  const font = { "font-family": "ui-monospace, Menlo, Consolas, monospace", "font-size": 12 };
  const frame = { width, height, viewBox: `0 0 ${width} ${height}`, ...font };
  return svg("svg", frame, svg("title", {}, "Networks and their links"), ...drawn, ...arcs);
}
