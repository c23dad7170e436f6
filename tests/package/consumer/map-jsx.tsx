import { describe } from "netvet";
import type { NetvetMap } from "netvet/map";
import { createElement, createRef } from "react";

const { clusters } = describe("");

export const map = (
  <netvet-map
    className="wide"
    ref={createRef<NetvetMap>()}
    clusters={clusters}
    onnetvet-select={({ detail }) => detail.path}
  />
);
// @ts-expect-error: the properties are typed
export const mistyped = <netvet-map clusters="all" />;
export const withoutJsx = createElement("netvet-map", { clusters });
