import { report } from "./report.js";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const fromWorker = new Promise((resolve) => {
  worker.onmessage = ({ data }) => resolve(data);
});
Promise.all([report(), fromWorker]).then((reports) => {
  document.title = reports.join("; ");
});
