import "netvet/map";
import { describe } from "netvet";

document.createElement("netvet-map").clusters = describe("").clusters;
