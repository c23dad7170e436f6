import "netvet/map";
import type { DescribedCluster, Location } from "netvet";
import { createElement } from "react";

type Props = { clusters: DescribedCluster[]; onSelect(place: Location): void };

/** React 19 sets a custom element's properties, and listens for its events by their exact names. */
export function AddressMap({ clusters, onSelect }: Props) {
  return createElement("netvet-map", {
    clusters,
    "onnetvet-select": ({ detail }: CustomEvent<Location>) => onSelect(detail),
  });
}
