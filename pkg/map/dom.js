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

/** @typedef {{ count: number }} Page How many pages of a list the user has asked for. */

/** Remembers that for each list, so that drawing it again does not collapse it. */
export class Pages {
  /** @type {Map<string, Page>} */
  #pages = new Map();

  /** @param {string} list */
  of(list) {
    const page = this.#pages.get(list) ?? { count: 1 };
    this.#pages.set(list, page);
    return page;
  }
}

/**
 * Draws the first `size` items, then a button that draws the next ones, so that a list of
 * thousands costs no more than a short one.
 * @template Item
 * @param {readonly Item[]} items
 * @param {number} size
 * @param {(item: Item) => HTMLElement} draw
 * @param {{ wrap?: (button: HTMLElement) => HTMLElement, page?: Page }} [options] `wrap` fits the
 * button into a list or a table.
 * @returns {HTMLElement[]}
 */
export function paged(items, size, draw, { wrap = (button) => button, page = { count: 1 } } = {}) {
  /** @param {number} start */
  function drawFrom(start) {
    const end = page.count * size;
    const drawn = items.slice(start, end).map((item) => draw(item));
    if (end >= items.length) return drawn;

    const label = `Show more (${(items.length - end).toLocaleString("en")} left)`;
    const more = wrap(h("button", { type: "button", className: "more", onclick: showMore }, label));
    function showMore() {
      page.count++;
      const next = drawFrom(end);
      more.replaceWith(...next);
      (next[0]?.querySelector("button") ?? next[0])?.focus();
    }
    return [...drawn, more];
  }
  return drawFrom(0);
}

/**
 * @template Item
 * @param {string} caption
 * @param {string[]} headings
 * @param {readonly Item[]} items
 * @param {(item: Item) => Child[]} cells
 * @param {Page} [page]
 */
export function table(caption, headings, items, cells, page) {
  const rows = paged(
    items,
    50,
    (item) => h("tr", {}, ...cells(item).map((cell) => h("td", {}, cell))),
    { wrap: (button) => h("tr", {}, h("td", { colSpan: headings.length }, button)), page },
  );
  return h(
    "table",
    {},
    h("caption", {}, caption),
    h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, ...rows),
  );
}
