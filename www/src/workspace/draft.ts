// Keeps the workspace through a reload. Session storage belongs to one tab and goes with it, and it
// can be written while the page closes. Only work that does not fit there goes on the shelf.
import { newId, openShelf } from "./shelf.js";
import { type Settings, type Snapshot, sizeOf, withLines } from "./snapshot.js";
import type { Draft, Earlier, Workspace } from "./workspace.js";

const KEY = "netvet.draft.2";
const FIRST_KEY = "netvet.draft.1";
const PAUSE_MS = 300;
/** In characters. Writing more at every pause would be felt in typing. */
const MOST_IN_SESSION = 600_000;

/** The work itself, or its slot on the shelf. */
type Kept = Snapshot | string;
type Stored = Omit<Draft, "current" | "earlier"> & {
  current: Kept;
  earlier: { snapshot: Kept; time?: number }[];
  tab?: string;
};
type FirstVersion = { current: Snapshot; edited: boolean; earlier: Snapshot[] };

const stored = readStored();
const shelf = Promise.resolve(stored?.tab).then(openShelf);
// Where there is no shelf, that shows when something has to go on it.
shelf.catch(() => {});

function readStored(): Stored | undefined {
  try {
    const [text, first] = [sessionStorage.getItem(KEY), sessionStorage.getItem(FIRST_KEY)];
    if (text) return JSON.parse(text);
    return first ? upgrade(JSON.parse(first)) : undefined;
  } catch {
    return undefined;
  }
}

function upgrade({ current, edited, earlier }: FirstVersion): Stored {
  const { kubernetesVersion, reserved, grouping, ...work } = current;
  return {
    current: work,
    origin: edited ? "edited" : "example",
    settings: { kubernetesVersion, reserved, grouping },
    earlier: earlier.map((snapshot) => ({ snapshot })),
  };
}

/** Work that was stored with some settings, and without `hasSettings`, took the rest from the user's. */
function withWholeSettings(work: Snapshot, user: Settings): Snapshot {
  const { kubernetesVersion, grouping, reserved, hasSettings } = work;
  if (hasSettings || !(kubernetesVersion || grouping || reserved)) return work;
  return {
    ...work,
    hasSettings: true,
    kubernetesVersion: kubernetesVersion ?? user.kubernetesVersion,
    grouping: grouping ?? user.grouping,
    reserved: withLines(user.reserved, reserved),
  };
}

/** `isWhole` is false if the browser has cleared some of the work. */
export async function loadDraft(): Promise<Partial<Draft> & { isWhole: boolean }> {
  if (!stored) return { isWhole: true };
  const fromShelf = (slot: string) => shelf.then(({ read }) => read(slot)).catch(() => undefined);
  const take = async (kept: Kept) => {
    const work = typeof kept === "string" ? await fromShelf(kept) : kept;
    return work && withWholeSettings(work, stored.settings);
  };
  const current = await take(stored.current);
  const earlier: Earlier[] = [];
  for (const { snapshot: kept, time } of stored.earlier) {
    const snapshot = await take(kept);
    if (snapshot) earlier.push({ snapshot, time });
  }
  const { origin, settings, link } = stored;
  const isWhole = current !== undefined && earlier.length === stored.earlier.length;
  return { ...(current && { current, origin, link }), settings, earlier, isWhole };
}

/** `report` hears whenever saving stops or starts working. */
export function keepDraft(workspace: Workspace, report: (isSaved: boolean) => void) {
  /** Work that was set aside never changes, so it is written once. */
  const shelved = new WeakMap<Snapshot, string>();
  let slotsInUse = new Set(
    stored && [stored.current, ...stored.earlier.map((own) => own.snapshot)],
  );
  let [revision, savedRevision] = [0, 0];
  let [isSaving, works] = [false, true];
  let tab = stored?.tab;

  /** If nothing has to be shelved, all is saved by the time that this returns. */
  async function write() {
    const { current, earlier, ...rest } = workspace.draft();
    const toShelve: [string, Snapshot][] = [];
    let room = MOST_IN_SESSION;
    function place(snapshot: Snapshot): Kept {
      const size = sizeOf(snapshot);
      if (size <= room && !shelved.has(snapshot)) {
        room -= size;
        return snapshot;
      }
      const slot = shelved.get(snapshot) ?? newId();
      if (!shelved.has(snapshot)) toShelve.push([slot, snapshot]);
      return slot;
    }
    const kept = {
      current: place(current),
      earlier: earlier.map(({ snapshot, time }) => ({ snapshot: place(snapshot), time })),
    };
    const slots = new Set([kept.current, ...kept.earlier.map((own) => own.snapshot)]);
    const mine = revision;
    if (toShelve.length > 0) {
      isSaving = true;
      slotsInUse = new Set([...slotsInUse, ...slots]);
      const opened = await shelf;
      await opened.write(toShelve);
      tab = opened.tab;
      for (const [slot, snapshot] of toShelve) shelved.set(snapshot, slot);
    }
    sessionStorage.setItem(KEY, JSON.stringify({ ...rest, ...kept, tab } satisfies Stored));
    sessionStorage.removeItem(FIRST_KEY);
    [savedRevision, slotsInUse] = [mine, slots];
    shelf.then(({ keepOnly }) => keepOnly((slot) => slotsInUse.has(slot))).catch(() => {});
  }

  async function save() {
    if (isSaving || revision === savedRevision) return;
    const [worked, attempted] = [works, revision];
    works = await write().then(
      () => true,
      () => false,
    );
    isSaving = false;
    if (works !== worked) report(works);
    document.body.dataset.saved = String(revision === savedRevision);
    if (revision !== attempted) saveSoon();
  }

  let timer: ReturnType<typeof setTimeout> | undefined;
  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  }

  workspace.on("draft", () => {
    revision++;
    document.body.dataset.saved = "false";
    saveSoon();
  });
  document.addEventListener("visibilitychange", () => document.hidden && save());
  addEventListener("beforeunload", (event) => {
    save();
    const hasWork = workspace.hasWork || workspace.earlier.length > 0;
    if (revision !== savedRevision && hasWork) event.preventDefault();
  });
  shelf.then(({ keepOnly }) => keepOnly((slot) => slotsInUse.has(slot))).catch(() => {});
}
