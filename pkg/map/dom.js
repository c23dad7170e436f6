/** @typedef {Node | string | false | undefined} Child */

/**
 * Builds an element. A string child is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * Draws the first `size` items, then a button that draws the next ones, so that a list of
 * thousands costs no more than a short one.
 * @template Item
 * @param {readonly Item[]} items
 * @param {number} size
 * @param {(item: Item) => HTMLElement} draw
 * @param {(button: HTMLElement) => HTMLElement} [wrap] Fits the button into a list or a table.
 * @returns {HTMLElement[]}
 */
export function paged(items, size, draw, wrap = (button) => button) {
  const drawn = items.slice(0, size).map(draw);
  const rest = items.slice(size);
  if (rest.length === 0) return drawn;

  const label = `Show more (${rest.length.toLocaleString("en")} left)`;
  const more = wrap(h("button", { type: "button", className: "more", onclick: showMore }, label));
  function showMore() {
    const next = paged(rest, size, draw, wrap);
    more.replaceWith(...next);
    (next[0]?.querySelector("button") ?? next[0])?.focus();
  }
  return [...drawn, more];
}

/**
 * @template Item
 * @param {string} caption
 * @param {string[]} headings
 * @param {readonly Item[]} items
 * @param {(item: Item) => Child[]} cells
 */
export function table(caption, headings, items, cells) {
  const rows = paged(
    items,
    50,
    (item) => h("tr", {}, ...cells(item).map((cell) => h("td", {}, cell))),
    (button) => h("tr", {}, h("td", { colSpan: headings.length }, button)),
  );
  return h(
    "table",
    {},
    h("caption", {}, caption),
    h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, ...rows),
  );
}
