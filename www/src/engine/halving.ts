/**
 * Offers each group to `attempt`, and then the halves of one that it refuses, down to single items.
 * Returns whether it got through them all in time.
 */
export function byHalves<Item>(
  groups: Item[][],
  attempt: (items: Item[]) => boolean,
  deadline: number,
) {
  const queue = groups.filter((group) => group.length > 0);
  for (const items of queue) {
    if (performance.now() > deadline) return false;
    if (attempt(items) || items.length === 1) continue;
    queue.push(items.slice(0, items.length >> 1), items.slice(items.length >> 1));
  }
  return true;
}
