import { init } from "netvet/documents";
import { createRoot } from "react-dom/client";
import { ClusterForm } from "./cluster-form.js";

const root = createRoot(document.getElementById("app") as HTMLElement);
init().then(
  () => root.render(<ClusterForm />),
  (error) => root.render(<p role="alert">netvet could not load: {String(error)}</p>),
);
