// @ts-ignore: React's types may or may not be installed
import type { Attributes, HTMLAttributes, Ref } from "react";
import type { DescribedCluster, Location } from "./types.js";

/** `<netvet-map>`: the result of `describe`, drawn. Importing this module defines the element. */
export class NetvetMap extends HTMLElement {
  /** The `clusters` of a `describe` result. While there are none, the element shows its children. */
  get clusters(): readonly DescribedCluster[];
  set clusters(clusters: readonly DescribedCluster[] | null | undefined);
}

declare global {
  interface HTMLElementTagNameMap {
    "netvet-map": NetvetMap;
  }
  interface HTMLElementEventMap {
    /** The user chose something on a map, and `detail` is its place in the source. */
    "netvet-select": CustomEvent<Location>;
  }
}

/** What `<netvet-map>` takes in JSX. React sets properties and listens for events from version 19. */
export type NetvetMapProps = {
  clusters?: readonly DescribedCluster[] | null;
  "onnetvet-select"?: (event: CustomEvent<Location>) => void;
};

type ReactElements = {
  "netvet-map": NetvetMapProps &
    Attributes &
    HTMLAttributes<NetvetMap> & { ref?: Ref<NetvetMap> | Ref<HTMLElement> };
};

// @ts-ignore: as above
declare module "react" {
  namespace JSX {
    // Inherited, so that a program's own declaration of the element does not clash with it.
    interface IntrinsicElements extends ReactElements {}
  }
}
