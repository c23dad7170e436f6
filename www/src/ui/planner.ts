import type { Family, SuggestArgs, Target } from "netvet";
import { run } from "../engine/client.js";
import type { Plan } from "../engine/jobs.js";
import { latest } from "../engine/latest.js";
import type { Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { byId, drawAlert, h } from "./dom.js";

const PAUSE_MS = 120;

export function connectPlanner(workspace: Workspace) {
  const dialog = byId<HTMLDialogElement>("planner");
  const form = byId<HTMLFormElement>("plan-form");
  const submit = byId<HTMLButtonElement>("use-plan");
  const output = byId("plan");
  const avoid = form.elements.namedItem("avoid") as HTMLTextAreaElement;
  const beside = form.elements.namedItem("beside") as HTMLInputElement;
  /** The reserved networks as they were when the field last took them. */
  let copied: string | undefined;
  /** The user has asked for the plan of the form as it stands, which may not be ready. */
  let isWanted = false;

  function use({ fileName, config }: Plan) {
    dialog.close();
    const settings = { reserved: avoid.value || undefined, hasSettings: true };
    open(workspace, { files: [{ name: fileName, text: config }], ...settings }, "opened");
  }

  const replan = latest({
    start: () => run("plan", readForm(form), beside.checked ? workspace.snapshot() : undefined),
    show(plan) {
      output.replaceChildren(...drawPlan(plan));
      if (isWanted && dialog.open) use(plan);
    },
    fail(message) {
      submit.disabled = true;
      output.replaceChildren(drawAlert(message));
    },
  });

  function update(delayMs: number, wanted = false) {
    isWanted = wanted;
    submit.disabled = false;
    replan(delayMs);
  }

  form.oninput = () => update(PAUSE_MS);
  form.onsubmit = (event) => {
    event.preventDefault();
    update(0, true);
  };
  byId("open-planner").onclick = () => {
    const reserved = workspace.reservedByUser;
    if (reserved !== copied) avoid.value = reserved ?? "";
    copied = reserved;
    beside.checked = workspace.context.folder !== undefined && workspace.hasWork;
    update(0);
    dialog.showModal();
  };
}

function readForm(form: HTMLFormElement): SuggestArgs {
  const invalid = form.querySelector<HTMLInputElement>("input:invalid");
  if (invalid) throw new Error(`${invalid.labels?.[0].textContent}: ${invalid.validationMessage}`);

  const data = new FormData(form);
  return {
    target: data.get("target") as Target,
    nodes: Number(data.get("nodes")),
    podsPerNode: Number(data.get("podsPerNode")),
    services: Number(data.get("services")),
    families: String(data.get("families")).split(",") as Family[],
    avoid: String(data.get("avoid")) || undefined,
  };
}

function drawPlan({ pods, services, nodeMaskSizes, clusterDNS, clusters, config }: Plan) {
  const facts = Object.entries({
    Pods: pods,
    Services: services,
    "Node blocks": nodeMaskSizes.map((size) => `/${size}`),
    "Cluster DNS": [clusterDNS],
  })
    .filter(([, values]) => values.some(Boolean))
    .map(([term, values]) =>
      h("div", {}, h("dt", {}, term), ...values.map((value) => h("dd", {}, value))),
    );
  // The plan has no source to go to until it is opened.
  const map = h("netvet-map", {
    clusters: clusters.map((cluster) => ({
      ...cluster,
      name: "New cluster",
      ranges: cluster.ranges.map((range) => ({ ...range, place: undefined })),
      networks: cluster.networks?.map((range) => ({ ...range, place: undefined })),
      addresses: [],
    })),
  });
  return [h("dl", {}, ...facts), map, h("pre", {}, config)];
}
