import type { Family, SuggestArgs } from "netvet";
import { run } from "../engine/client.js";
import type { Plan } from "../engine/jobs.js";
import { latest } from "../engine/latest.js";
import type { Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { byId, h, prose } from "./dom.js";
import { icon } from "./icons.js";

const PAUSE_MS = 120;

export function connectPlanner(workspace: Workspace) {
  const dialog = byId<HTMLDialogElement>("planner");
  const form = byId<HTMLFormElement>("plan-form");
  const submit = byId<HTMLButtonElement>("use-plan");
  const output = byId("plan");
  const avoid = form.elements.namedItem("avoid") as HTMLTextAreaElement;
  let kubeadm = "";

  const replan = latest({
    start: () => run("plan", readForm(form)),
    show(plan) {
      kubeadm = plan.kubeadm;
      submit.disabled = false;
      output.replaceChildren(...drawPlan(plan));
    },
    fail(message) {
      const reason = h("span", {}, ...prose(message));
      output.replaceChildren(
        h("p", { className: "outcome", role: "alert" }, icon("error"), reason),
      );
    },
  });

  form.oninput = () => {
    submit.disabled = true;
    replan(PAUSE_MS);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    const files = [{ name: "kubeadm.yaml", text: kubeadm }];
    open(workspace, { files, reserved: avoid.value || undefined }, { edited: true });
  };
  byId("open-planner").onclick = () => {
    avoid.value ||= workspace.settings.reserved ?? "";
    submit.disabled = true;
    replan(0);
    dialog.showModal();
  };
}

function readForm(form: HTMLFormElement): SuggestArgs {
  const invalid = form.querySelector<HTMLInputElement>("input:invalid");
  if (invalid) throw new Error(`${invalid.labels?.[0].textContent}: ${invalid.validationMessage}`);

  const data = new FormData(form);
  return {
    nodes: Number(data.get("nodes")),
    podsPerNode: Number(data.get("podsPerNode")),
    services: Number(data.get("services")),
    families: String(data.get("families")).split(",") as Family[],
    avoid: String(data.get("avoid")) || undefined,
  };
}

function drawPlan({ pods, services, nodeMaskSizes, clusterDNS, clusters, kubeadm }: Plan) {
  const facts = Object.entries({
    Pods: pods,
    Services: services,
    "Node blocks": nodeMaskSizes.map((size) => `/${size}`),
    "Cluster DNS": [clusterDNS],
  }).map(([term, values]) =>
    h("div", {}, h("dt", {}, term), ...values.map((value) => h("dd", {}, value))),
  );
  // The plan has no source to go to until it is opened.
  const map = h("netvet-map", {
    clusters: clusters.map((cluster) => ({
      ...cluster,
      name: "New cluster",
      ranges: cluster.ranges.map((range) => ({ ...range, place: undefined })),
      addresses: [],
    })),
  });
  return [h("dl", {}, ...facts), map, h("pre", {}, kubeadm)];
}
