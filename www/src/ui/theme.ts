import { byId } from "./dom.js";

const KEY = "netvet.theme.1";

/** The page follows the system, until the user asks for the other scheme. */
export function connectTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = withStorage((storage) => storage.getItem(KEY)) ?? "";

  byId("theme").onclick = () => {
    const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    const theme = dataset.theme === other ? "" : other;
    dataset.theme = theme;
    withStorage((storage) => storage.setItem(KEY, theme));
  };
}

function withStorage<Result>(use: (storage: Storage) => Result) {
  try {
    return use(localStorage);
  } catch {
    // The browser blocks storage, so the choice lasts for this visit.
    return undefined;
  }
}
