// The <netvet-map> element; see map.d.ts.
import { drawGroup, linkedGroups } from "./map/cluster.js";
import { h, Pages, paged } from "./map/dom.js";
import { STYLES } from "./map/styles.js";

/** @import { DescribedCluster, Location } from "./types.js" */

const CLUSTERS_PER_PAGE = 8;

// A server that renders the host page imports this file too, and has no DOM.
const Base = globalThis.HTMLElement ?? Object;

export class NetvetMap extends Base {
  /** @type {readonly DescribedCluster[]} */
  #clusters = [];
  #pages = new Pages();
  #root = this.attachShadow({ mode: "open" });

  constructor() {
    super();
    // Unlike a <style> element, a constructed sheet needs no 'unsafe-inline' in a page's policy.
    // jsdom adopts none, and draws nothing that would need one.
    if (this.#root.adoptedStyleSheets) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(STYLES);
      this.#root.adoptedStyleSheets = [sheet];
    }

    // A value that was set before the element was defined would hide the accessor.
    const early = Object.getOwnPropertyDescriptor(this, "clusters");
    Reflect.deleteProperty(this, "clusters");
    this.clusters = early?.value;
  }

  /** @returns {readonly DescribedCluster[]} */
  get clusters() {
    return this.#clusters;
  }

  /** @param {readonly DescribedCluster[] | null | undefined} clusters */
  set clusters(clusters) {
    this.#clusters = clusters ?? [];
    const drawn = paged(
      linkedGroups(this.#clusters),
      CLUSTERS_PER_PAGE,
      (group) => drawGroup(group, (place) => this.#select(place), this.#pages),
      { page: this.#pages.of("clusters") },
    );
    this.#root.replaceChildren(...(drawn.length > 0 ? drawn : [h("slot")]));
  }

  /** @param {Location} detail */
  #select(detail) {
    this.dispatchEvent(new CustomEvent("netvet-select", { detail, bubbles: true, composed: true }));
  }
}

if (globalThis.customElements && !customElements.get("netvet-map")) {
  customElements.define("netvet-map", NetvetMap);
}
