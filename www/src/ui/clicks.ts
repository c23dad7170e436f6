/** Buttons that people press several times in a row on purpose, and that change no work. */
const REPEATABLE = ".more, .folder, .file, #theme";

/**
 * A button acts once for a double click. Its first click often puts another button under the
 * pointer: the next file's bin, or the next finding's fix.
 */
export function ignoreDoubleClicks() {
  function ignoreRepeat(event: MouseEvent) {
    const button = event.composedPath().find((target) => target instanceof HTMLButtonElement);
    if (event.detail < 2 || !button || button.matches(REPEATABLE)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  // CodeMirror's buttons act on the press.
  addEventListener("mousedown", ignoreRepeat, { capture: true });
  addEventListener("click", ignoreRepeat, { capture: true });
}
