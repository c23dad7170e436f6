/** A dialog closes with its button, or with a press on the page behind it. */
export function connectDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector("[data-icon=close]")?.addEventListener("click", () => dialog.close());
    dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
  }
}
