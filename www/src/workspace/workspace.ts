import type { Finding } from "netvet";
import { TextBuffer } from "../editor/buffer.js";
import type { FileFormat } from "./file-format.js";
import type { Settings, Snapshot, SnapshotFile } from "./snapshot.js";

export type OpenFile = { name: string; current: TextBuffer; old?: TextBuffer; format?: FileFormat };
/** `edited`: the files are the user's own work. `earlier`: such work that something replaced. */
export type Draft = { current: Snapshot; edited: boolean; earlier: Snapshot[] };

/** `input`: what is checked has changed. `layout`: the tabs or settings have. `checked`: the findings have. */
type Change = "input" | "layout" | "checked";

/** The open files and their settings: the page's only state. */
export class Workspace {
  files: OpenFile[] = [];
  settings: Settings = {};
  /** The settings that the user chose, and not an example. */
  chosen: Settings = {};
  /** The findings of the last check, which are for the present text only while `checked`. */
  findings: Finding[] = [];
  checked = false;
  edited: boolean;
  earlier: Snapshot[];
  #activeIndex = 0;
  #events = new EventTarget();

  constructor({ current, edited, earlier }: Draft) {
    this.edited = edited;
    this.earlier = earlier;
    this.#load(current);
  }

  on(change: Change, listener: () => void) {
    this.#events.addEventListener(change, listener);
  }

  get active() {
    return this.files[this.#activeIndex];
  }

  /** The number of characters in all files. */
  get size() {
    const buffers = this.files.flatMap(({ current, old }) => (old ? [current, old] : [current]));
    return buffers.reduce((sum, buffer) => sum + buffer.state.doc.length, 0);
  }

  find(name?: string) {
    return this.files.find((file) => file.name === name);
  }

  snapshot(): Snapshot {
    const files = this.files.map(({ name, current, old, format }) => {
      return { name, text: current.text, old: old?.text, format };
    });
    return { ...this.settings, files, active: this.#activeIndex };
  }

  /** Opens other files in place of these. Returns the user's work, if any, which is kept in `earlier`. */
  replace(snapshot: Snapshot, { edited = false } = {}) {
    const setAside = this.edited && this.size > 0 ? this.snapshot() : undefined;
    this.earlier = this.earlier.filter((other) => other !== snapshot).concat(setAside ?? []);
    this.#load(snapshot);
    this.#changed(edited);
    return setAside;
  }

  activate(file: OpenFile) {
    this.#activeIndex = this.files.indexOf(file);
    this.#emit("layout");
  }

  add(file: SnapshotFile) {
    this.#activeIndex = this.files.push(this.#open(file)) - 1;
    this.#changed();
  }

  /** Returns the function that puts the files back as they were. */
  remove(file: OpenFile) {
    const before = this.files;
    this.files = before.filter((other) => other !== file);
    if (this.files.length === 0) this.files.push(this.#open({ name: "cluster.yaml", text: "" }));
    this.#activeIndex = Math.min(this.#activeIndex, this.files.length - 1);
    this.#changed();
    return () => {
      this.files = before;
      this.#activeIndex = before.indexOf(file);
      this.#changed();
    };
  }

  rename(file: OpenFile, name: string) {
    if (name !== file.name) file.name = this.#freeName(name);
    this.#changed();
  }

  configure(settings: Settings) {
    this.settings = { ...this.settings, ...settings };
    this.chosen = { ...this.chosen, ...settings };
    this.#changed(this.edited);
  }

  accept(findings: Finding[]) {
    this.findings = findings;
    this.checked = true;
    this.#emit("checked");
  }

  #load({ files, active = 0, ...settings }: Snapshot) {
    this.files = [];
    for (const file of files) this.files.push(this.#open(file));
    this.settings = settings;
    this.chosen = {};
    this.findings = [];
    this.#activeIndex = active;
    this.#ensureOld();
  }

  #open({ name, text, old, format }: SnapshotFile): OpenFile {
    const current = new TextBuffer(text, "Configuration", () => this.#inputChanged());
    const oldBuffer = old === undefined ? undefined : this.#oldBuffer(old);
    return { name: this.#freeName(name), current, old: oldBuffer, format };
  }

  #oldBuffer(text: string) {
    return new TextBuffer(text, "Live configuration", () => this.#inputChanged());
  }

  /** An update starts as no change at all. */
  #ensureOld() {
    if (!this.settings.update) return;
    for (const file of this.files) file.old ??= this.#oldBuffer(file.current.text);
  }

  #freeName(wanted: string) {
    let name = wanted;
    for (let count = 2; this.find(name); count++) {
      name = wanted.replace(/(\.\w+)?$/, `-${count}$1`);
    }
    return name;
  }

  #changed(edited = true) {
    this.#ensureOld();
    this.#emit("layout");
    this.#inputChanged(edited);
  }

  #inputChanged(edited = true) {
    this.edited = edited;
    this.checked = false;
    this.#emit("input");
  }

  #emit(change: Change) {
    this.#events.dispatchEvent(new Event(change));
  }
}
