// A program that declared the element itself, before the package did.
import "netvet/map";
import type { DescribedCluster } from "netvet";

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "netvet-map": DetailedHTMLProps<HTMLAttributes<HTMLElement>, HTMLElement> & {
        clusters?: DescribedCluster[];
      };
    }
  }
}

export const map = <netvet-map clusters={[]} />;
