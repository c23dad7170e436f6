type Search<Item> = {
  deadline: number;
  /** What an item adds to the cost of each later attempt, for as long as it stays. */
  cost?: (item: Item) => number;
};
type Group<Item> = { items: Item[]; cost: number; twin?: Group<Item>; isRefused?: boolean };

/**
 * Offers the items to `attempt`, and then the halves of a group that it refuses, down to single
 * items. The costliest group goes first. Returns whether it got through them all in time.
 */
export function byHalves<Item>(
  all: Item[],
  attempt: (items: Item[]) => boolean,
  { deadline, cost = () => 1 }: Search<Item>,
) {
  const groupOf = (items: Item[]): Group<Item> => ({
    items,
    cost: items.reduce((sum, item) => sum + cost(item), 0),
  });
  const queue = [groupOf(all)];
  for (let group = queue.pop(); group; group = queue.sort((a, b) => a.cost - b.cost).pop()) {
    const { items, twin, isRefused } = group;
    if (items.length === 0) continue;
    if (performance.now() > deadline) return false;
    // Where one half goes, the reason for the refusal lies in the other.
    if ((!isRefused || items.length === 1) && attempt(items)) {
      if (twin) twin.isRefused = true;
    } else if (items.length > 1) {
      let left = group.cost / 2;
      const past = items.findIndex((item) => {
        left -= cost(item);
        return left < 0;
      });
      const [first, second] = [items.slice(0, past || 1), items.slice(past || 1)].map(groupOf);
      [first.twin, second.twin] = [second, first];
      queue.push(second, first);
    }
  }
  return true;
}
