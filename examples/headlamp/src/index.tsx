import { registerRoute, registerSidebarEntry } from "@kinvolk/headlamp-plugin/lib";
import { Addressing } from "./page";

const [name, path] = ["netvet", "/netvet"];

registerSidebarEntry({ parent: "network", name, label: "Addressing", url: path });
registerRoute({ name, path, sidebar: name, exact: true, component: () => <Addressing /> });
