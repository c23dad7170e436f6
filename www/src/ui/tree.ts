// The open files as a tree, with the number of findings in each file and folder.
import type { Severity } from "netvet";
import { oldName } from "../workspace/snapshot.js";
import type { OpenFile, Workspace } from "../workspace/workspace.js";
import { button, byId, h, Pages, paged, plural } from "./dom.js";
import { icon } from "./icons.js";

/** Up to this many files, every folder starts open and there is no filter. */
const FEW = 24;
const ROWS_PER_PAGE = 100;
const GRAVEST_FIRST: Severity[] = ["error", "warning", "note"];

type Branch = {
  name: string;
  /** A folder's ends in a slash. */
  path: string;
  file?: OpenFile;
  children: Map<string, Branch>;
  findings: Severity[];
  /** The result speaks of it, or of something in it. */
  counts: boolean;
  holdsActive: boolean;
};

export function connectTree(workspace: Workspace) {
  const [tree, filter] = [byId("tree"), byId<HTMLInputElement>("file-filter")];
  /** The folders that the user has opened or closed, or that have been open once. */
  const isOpen = new Map<string, boolean>();
  let pages = new Pages();
  let drawnFor = "";

  function drawList({ children, path }: Branch): HTMLElement {
    const all = [...children.values()].sort(
      (a, b) => Number(!b.file) - Number(!a.file) || COLLATOR.compare(a.name, b.name),
    );
    // In a folder too long for one page, what matters must not wait on a later one.
    const rank = ({ findings, holdsActive }: Branch) =>
      Number(findings.length === 0 && !holdsActive);
    if (all.length > ROWS_PER_PAGE) all.sort((a, b) => rank(a) - rank(b));
    const wrap = (more: HTMLElement) => h("li", {}, more);
    return h("ul", {}, ...paged(all, ROWS_PER_PAGE, drawBranch, { wrap, page: pages.of(path) }));
  }

  function drawBranch(start: Branch) {
    const branch = joinLoneFolders(start);
    const { file, path, findings } = branch;
    if (file) {
      const row = drawRow("file", branch, () => workspace.activate(file));
      if (workspace.context.folder !== undefined && workspace.isEdited(file)) {
        row.append(h("i", { className: "edited", role: "img", ariaLabel: "edited" }));
      }
      if (branch.holdsActive) row.ariaCurrent = "true";
      return h("li", {}, row);
    }
    const startsOpen = workspace.files.length <= FEW || findings.some((level) => level !== "note");
    if (startsOpen && !isOpen.has(path)) isOpen.set(path, true);
    const open = filter.value !== "" || isOpen.get(path) === true;
    const row = drawRow("folder", open ? { ...branch, findings: [] } : branch, () => {
      isOpen.set(path, !open);
      draw();
    });
    row.ariaExpanded = String(open);
    row.prepend(icon("chevron"));
    return h("li", {}, row, open && drawList(branch));
  }

  function draw() {
    const { files, context } = workspace;
    const hasTree = files.length > 1 || context.folder !== undefined;
    document.body.classList.toggle("many-files", hasTree);
    filter.hidden = files.length <= FEW;
    if (filter.hidden) filter.value = "";
    byId("folder-name").textContent = context.folder ?? "Files";
    byId("file-count").textContent = plural(files.length, "file");

    const focused = tree.querySelector<HTMLElement>(":focus")?.title;
    const root = grow(workspace, filter.value.toLowerCase());
    const none = h("p", { className: "empty" }, "No file has that in its path.");
    tree.replaceChildren(root.children.size > 0 ? drawList(root) : none);
    if (focused) tree.querySelector<HTMLElement>(`[title="${CSS.escape(focused)}"]`)?.focus();
  }

  function showActive() {
    const { name } = workspace.active;
    for (const { index } of name.matchAll(/\//g)) isOpen.set(name.slice(0, index + 1), true);
    draw();
    const row = tree.querySelector<HTMLElement>("[aria-current]");
    // Not scrollIntoView, which would move the whole page on a phone.
    const top = row ? row.offsetTop - tree.scrollTop : 0;
    if (row && (top < 0 || top + row.offsetHeight > tree.clientHeight)) {
      tree.scrollTop = row.offsetTop - tree.clientHeight / 2;
    }
  }

  filter.oninput = draw;
  workspace.on("layout", showActive);
  workspace.on("replaced", () => {
    isOpen.clear();
    [pages, filter.value, drawnFor] = [new Pages(), "", ""];
  });
  // Most keys change no count, and then cost no drawing.
  workspace.on("checked", () => {
    const { report, named = [] } = workspace.result ?? {};
    const counts = JSON.stringify([
      report?.findings.map(({ file, severity }) => [file, severity]),
      [...named],
      workspace.files.map((file) => workspace.isEdited(file)),
    ]);
    if (counts !== drawnFor) draw();
    drawnFor = counts;
  });
  showActive();
}

const COLLATOR = new Intl.Collator("en", { numeric: true });

function grow({ files, active, result }: Workspace, wanted: string) {
  const found = new Map<string | undefined, Severity[]>();
  for (const { file, severity } of result?.report.findings ?? []) {
    if (!found.has(file)) found.set(file, []);
    found.get(file)?.push(severity);
  }
  const root = sprout("", "");
  for (const file of files.filter(({ name }) => name.toLowerCase().includes(wanted))) {
    const findings = [file.name, oldName(file.name)].flatMap((name) => found.get(name) ?? []);
    let branch = root;
    for (const part of file.name.split(/(?<=\/)/)) {
      const child = branch.children.get(part) ?? sprout(part, branch.path + part);
      branch.children.set(part, child);
      branch = child;
      branch.findings.push(...findings);
      branch.counts ||= result?.named.has(file.name) ?? true;
      branch.holdsActive ||= file === active;
    }
    branch.file = file;
  }
  return root;
}

function sprout(name: string, path: string): Branch {
  return { name, path, children: new Map(), findings: [], counts: false, holdsActive: false };
}

/** A folder that holds only a folder shares its row. */
function joinLoneFolders(branch: Branch): Branch {
  const [only] = branch.children.values();
  if (branch.file || branch.children.size !== 1 || only.file) return branch;
  return joinLoneFolders({ ...only, name: branch.name + only.name });
}

function drawRow(kind: string, { name, path, findings, counts }: Branch, onclick: () => void) {
  const row = button(
    counts ? kind : `${kind} idle`,
    onclick,
    h("span", {}, name.replace(/\/$/, "")),
  );
  row.title = path;
  const worst = GRAVEST_FIRST.find((level) => findings.includes(level));
  if (worst) {
    const ariaLabel = plural(findings.length, "finding");
    row.append(
      h("span", { className: `count ${worst}`, role: "img", ariaLabel }, String(findings.length)),
    );
  }
  return row;
}
