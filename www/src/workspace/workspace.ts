import type { Transaction } from "@codemirror/state";
import { TextBuffer } from "../editor/buffer.js";
import type { Check } from "../engine/jobs.js";
import type { FileFormat } from "./file-format.js";
import {
  type Context,
  isHeldBy,
  oldName,
  type Settings,
  type Snapshot,
  type SnapshotFile,
  type Version,
} from "./snapshot.js";
import { Steps } from "./steps.js";

export type OpenFile = {
  name: string;
  current: TextBuffer;
  old?: TextBuffer;
  format?: FileFormat;
  /** Absent for a file that was made here. */
  opened?: Version;
};
/** The name that a file had when text was pasted over it, and the one that the text asks for. */
type Paste = { name: string; readAs?: string };
/** An untouched example; the user's files as they were opened; or work that exists only here. */
export type Origin = "example" | "opened" | "edited";
/** Work that something else took the place of. */
export type Earlier = { snapshot: Snapshot; time?: number };
export type Draft = {
  current: Snapshot;
  origin: Origin;
  /** The user's own, which outlast any files. */
  settings: Settings;
  earlier: Earlier[];
  /** The payload of the share link that stands for this very work. */
  link?: string;
};

/**
 * `input`: what is checked has changed. `layout`: the list of files or the settings have.
 * `replaced`: other work is open. `checked`: there is a new result. `draft`: there is more to save.
 * `overwritten`: the user has put their own text in place of a whole file of an example.
 */
type Change = "input" | "layout" | "replaced" | "checked" | "draft" | "overwritten";

/** In characters. A loose dump is not stored twice for the sake of a patch. */
const MOST_OPENED = 300_000;

/** The open files and their settings: the page's only state. */
export class Workspace {
  files: OpenFile[] = [];
  context: Context = {};
  /** The last result, which is for the present text only while `checked`. */
  result?: Check;
  checked = false;
  origin: Origin;
  earlier: Earlier[];
  link?: string;
  steps = new Steps();
  pasted = new Map<OpenFile, Paste>();
  #own: Settings;
  /** Those that apply while the context `hasSettings`. */
  #brought: Settings = {};
  /** The user has changed those. */
  #isTuned = false;
  #activeIndex = 0;
  #events = new EventTarget();

  constructor({ current, origin, settings, earlier, link }: Draft) {
    this.origin = origin;
    this.earlier = earlier;
    this.link = link;
    this.#own = settings;
    this.#load(current);
  }

  on(change: Change, listener: () => void) {
    this.#events.addEventListener(change, listener);
  }

  next(change: Change) {
    return new Promise((resolve) => this.#events.addEventListener(change, resolve, { once: true }));
  }

  get active() {
    return this.files[this.#activeIndex];
  }

  get settings(): Settings {
    return this.context.hasSettings ? this.#brought : this.#own;
  }

  /** Never those of an example or of a colleague. */
  get reservedByUser() {
    const isOthers = this.context.samples !== undefined || this.link !== undefined;
    return (isOthers && !this.#isTuned ? this.#own : this.settings).reserved;
  }

  /** The number of characters in all files. */
  get size() {
    return this.files.reduce(
      (sum, { current, old }) => sum + current.length + (old?.length ?? 0),
      0,
    );
  }

  /** Whether there is anything of the user's in the files. */
  get hasWork() {
    return this.origin !== "example" && (this.size > 0 || Boolean(this.context.discarded?.length));
  }

  isEdited({ name, current, opened }: OpenFile) {
    return name !== opened?.name || current.text !== opened.text;
  }

  find(name?: string) {
    return this.files.find((file) => file.name === name);
  }

  /** The text that a finding calls by this name. */
  locate(name?: string) {
    const file = this.find(name) ?? this.files.find((file) => oldName(file.name) === name);
    const buffer = file?.name === name ? file?.current : file?.old;
    return file && buffer && { file, buffer };
  }

  isSample(buffer?: TextBuffer) {
    return Boolean(buffer && this.context.samples?.includes(buffer.text));
  }

  /** All that a check depends on. */
  snapshot(): Snapshot {
    return { ...this.#work(), ...this.settings };
  }

  draft(): Draft {
    const { origin, earlier, link } = this;
    return { current: this.#work(), origin, settings: this.#own, earlier, link };
  }

  /** Opens other files in place of these. Returns the user's work, if that had to be set aside. */
  replace(snapshot: Snapshot, origin: Origin) {
    const work = this.#work();
    const isAtRisk = this.hasWork && !isHeldBy(work, snapshot);
    const setAside = isAtRisk ? { snapshot: work, time: Date.now() } : undefined;
    const isRepeat = (other: Earlier) =>
      other.snapshot === snapshot || (setAside && isHeldBy(other.snapshot, work));
    this.earlier = this.earlier.filter((other) => !isRepeat(other)).concat(setAside ?? []);

    const samples = snapshot.files.flatMap(({ text, old }) => [text, old ?? ""]).filter(Boolean);
    this.#load(origin === "example" ? { ...snapshot, samples } : snapshot);
    this.#emit("replaced");
    this.#changed(origin);
    return setAside;
  }

  keepEarlier(earlier: Earlier[]) {
    this.earlier = earlier;
    this.#emit("draft");
  }

  keepLink(payload: string) {
    this.link = payload;
    this.#emit("draft");
  }

  activate(file: OpenFile) {
    this.#activeIndex = this.files.indexOf(file);
    this.#emit("layout", "draft");
  }

  /** The first of them is shown. */
  add(files: SnapshotFile[]) {
    this.#activeIndex = this.files.length;
    this.#open(files);
    this.#changed();
  }

  /** Returns the function that puts them back, whatever has been done to the others since. */
  remove(removed: OpenFile[]) {
    const { active } = this;
    const entries = removed
      .filter(({ current }) => current.length > 0 && !this.isSample(current))
      .map((file) => this.#asData(file));
    this.#discard(entries);
    for (const file of removed) this.pasted.delete(file);
    const places = removed.map((file) => this.files.indexOf(file));
    this.files = this.files.filter((file) => !removed.includes(file));
    const [standIn] =
      this.files.length === 0 ? this.#open([{ name: "cluster.yaml", text: "" }]) : [];
    const next = Math.min(this.#activeIndex, this.files.length - 1);
    this.#activeIndex = removed.includes(active) ? next : this.files.indexOf(active);
    this.#changed();
    return () => {
      this.#reclaim(entries);
      this.files = this.files.filter((file) => file !== standIn || file.current.length > 0);
      for (const [index, file] of removed.entries()) {
        file.name = freeName(file.name, this.#names());
        this.files.splice(places[index], 0, file);
      }
      this.#activeIndex = this.files.indexOf(removed[0]);
      this.#changed();
    };
  }

  /** Puts a file from the disk in the place of an open one, whose edits can still be had back. */
  overwrite(file: OpenFile, { text, format }: SnapshotFile) {
    const before = { ...this.#asData(file), opened: null };
    const isAtRisk = this.isEdited(file) && before.text !== "" && !this.isSample(file.current);
    this.pasted.delete(file);
    file.format = format;
    file.current.setText(text, "input.drop");
    file.opened = { name: file.name, text: file.current.text };
    if (isAtRisk && before.text !== file.current.text) this.#discard([before]);
    this.#changed();
  }

  /** Opens discarded files again, beside any that have taken their names. */
  restore(files: SnapshotFile[]) {
    const still = files.filter((file) => this.context.discarded?.includes(file));
    if (still.length === 0) return;
    this.#reclaim(still);
    if (this.size === 0) this.files = [];
    this.add(still);
  }

  rename(file: OpenFile, name: string) {
    if (name !== file.name) file.name = freeName(name, this.#names());
    file.current.colourAs(file.name);
    file.old?.colourAs(file.name);
    this.#changed();
  }

  configure(settings: Settings) {
    if (this.context.hasSettings) this.#brought = { ...this.#brought, ...settings };
    else this.#own = { ...this.#own, ...settings };
    this.#isTuned = true;
    this.#changed(this.origin);
  }

  amend(context: Context) {
    this.context = { ...this.context, ...context };
    this.#changed(this.origin);
  }

  /** Without a result, the check failed. */
  accept(result?: Check) {
    this.result = result;
    this.checked = true;
    this.#emit("checked");
  }

  #work(): Snapshot {
    const files = this.files.map((file) => this.#asData(file));
    return { ...this.#brought, ...this.context, files, active: this.#activeIndex };
  }

  #asData(file: OpenFile): SnapshotFile {
    const { name, current, old, format } = file;
    const isWorthKeeping = this.context.folder || (file.opened?.text.length ?? 0) <= MOST_OPENED;
    const original = isWorthKeeping ? (file.opened ?? null) : null;
    const opened = this.isEdited(file) ? original : undefined;
    return { name, text: current.text, old: old?.text, format, opened };
  }

  #discard(files: SnapshotFile[]) {
    this.context = { ...this.context, discarded: [...(this.context.discarded ?? []), ...files] };
  }

  #reclaim(files: SnapshotFile[]) {
    const discarded = this.context.discarded?.filter((file) => !files.includes(file));
    this.context = { ...this.context, discarded };
  }

  #load({ files, active = 0, kubernetesVersion, reserved, grouping, ...context }: Snapshot) {
    this.files = [];
    this.#open(files);
    this.#brought = { kubernetesVersion, reserved, grouping };
    this.#isTuned = false;
    this.pasted = new Map();
    this.context = context;
    this.result = undefined;
    this.steps = new Steps();
    this.#activeIndex = active;
    this.#ensureOld();
  }

  #open(files: SnapshotFile[]) {
    const names = this.#names();
    return files.map(({ name: wanted, text, old, format, opened }) => {
      const name = freeName(wanted, names);
      const file: OpenFile = { name, current: this.#buffer(text, name, "Configuration"), format };
      if (opened !== null) file.opened = opened ?? { name, text: file.current.text };
      if (old !== undefined) file.old = this.#buffer(old, name, "Live configuration");
      names.add(name);
      this.files.push(file);
      return file;
    });
  }

  #names() {
    return new Set(this.files.map(({ name }) => name));
  }

  #buffer(text: string, name: string, label: string) {
    const buffer: TextBuffer = new TextBuffer({
      text,
      name,
      label,
      onEdit: (transaction) => this.#edited(buffer, transaction),
    });
    return buffer;
  }

  /** An update starts as no change at all. */
  #ensureOld() {
    if (!this.context.update) return;
    for (const file of this.files) {
      file.old ??= this.#buffer(file.current.text, file.name, "Live configuration");
    }
  }

  #edited(buffer: TextBuffer, transaction: Transaction) {
    this.steps.follow(buffer, transaction);
    this.#inputChanged("edited");
    if (!overwrites(transaction)) return;

    const file = this.files.find(({ current, old }) => buffer === current || buffer === old);
    const isPaste = file?.current === buffer && transaction.isUserEvent("input.paste");
    if (isPaste && !this.pasted.has(file)) this.pasted.set(file, { name: file.name });
    if (!this.context.samples) return;

    // An example's settings are not the user's, and its text is no version of theirs.
    if (this.context.hasSettings && !this.#isTuned) {
      this.context = { ...this.context, hasSettings: undefined };
      this.#brought = {};
    }
    const otherSide = buffer === file?.old ? file.current : file?.old;
    if (file && this.isSample(otherSide)) {
      if (this.context.update) otherSide?.setText("");
      else file.old = undefined;
    }
    this.#emit("overwritten");
  }

  #changed(origin: Origin = "edited") {
    this.#ensureOld();
    this.#inputChanged(origin);
    this.#emit("layout");
  }

  #inputChanged(origin: Origin) {
    this.origin = origin;
    this.checked = false;
    this.link = undefined;
    this.#emit("input", "draft");
  }

  #emit(...changes: Change[]) {
    for (const change of changes) this.#events.dispatchEvent(new Event(change));
  }
}

/** Whether the user's input left nothing of the text that was there. */
function overwrites(transaction: Transaction) {
  let keepsSome = false;
  transaction.changes.iterGaps(() => {
    keepsSome = true;
  });
  return transaction.isUserEvent("input") && !keepsSome;
}

function freeName(wanted: string, taken: Set<string>) {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = wanted.replace(/(\.\w+)?$/, `-${count}$1`);
  return name;
}
