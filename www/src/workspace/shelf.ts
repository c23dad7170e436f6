// IndexedDB, for work that is too large for session storage. Unlike that, it is shared by all tabs
// and outlasts them, so each record names its tab, and those of closed tabs expire.
import { type DBSchema, openDB } from "idb";
import type { Snapshot } from "./snapshot.js";

interface Schema extends DBSchema {
  work: {
    key: [tab: string, slot: string];
    value: { snapshot: Snapshot; saved: number };
    indexes: { saved: number };
  };
}

/** Time enough for the browser to bring back a tab that was closed or put to sleep. */
const KEEP_MS = 7 * 24 * 60 * 60 * 1000;

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const lockOf = (tab: string) => `netvet-draft-${tab}`;

/** `previous`: the tab that the draft was saved in. A duplicated tab reads there, and writes anew. */
export async function openShelf(previous?: string) {
  const database = await openDB<Schema>("netvet", 1, {
    upgrade: (fresh) => fresh.createObjectStore("work").createIndex("saved", "saved"),
  });
  const isSameTab = previous !== undefined && (await claim(previous));
  const tab = isSameTab ? previous : newId();
  if (!isSameTab) await claim(tab);

  return {
    tab,

    async read(slot: string) {
      return (await database.get("work", [previous ?? tab, slot]))?.snapshot;
    },

    async write(slots: [slot: string, snapshot: Snapshot][]) {
      const { store, done } = database.transaction("work", "readwrite");
      const saved = Date.now();
      const puts = slots.map(([slot, snapshot]) => store.put({ snapshot, saved }, [tab, slot]));
      await Promise.all([...puts, done]);
    },

    /** Deletes this tab's other slots, and what has expired. */
    async keepOnly(isKept: (slot: string) => boolean) {
      const open = new Set((await navigator.locks?.query())?.held?.map(({ name }) => name));
      const { store, done } = database.transaction("work", "readwrite");
      const own = await store.getAllKeys(IDBKeyRange.bound([tab], [tab, []]));
      const old = await store
        .index("saved")
        .getAllKeys(IDBKeyRange.upperBound(Date.now() - KEEP_MS));
      const spent = [
        ...own.filter(([, slot]) => !isKept(slot)),
        ...old.filter(([owner]) => ![tab, previous].includes(owner) && !open.has(lockOf(owner))),
      ];
      await Promise.all([...spent.map((key) => store.delete(key)), done]);
    },
  };
}

/** Takes a tab's name for as long as the page lives, unless another page has it. */
function claim(tab: string) {
  return new Promise<boolean>((resolve, reject) => {
    if (!navigator.locks) return resolve(true);
    const hold = (lock: Lock | null) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    };
    navigator.locks.request(lockOf(tab), { ifAvailable: true }, hold).catch(reject);
  });
}
