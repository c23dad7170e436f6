import { Decoration, MatchDecorator, ViewPlugin } from "@codemirror/view";

/** Text that looks like an address or a range. It decides type and colour, never a verdict. */
export const ADDRESS_LIKE =
  /(?<![\w.:])(?:\d{1,3}(?:\.\d{1,3}){3}|(?:[\da-f]{1,4}:|:)(?:[\da-f]{0,4}:){1,7}[\da-f]{0,4})(?:\/\d{1,3})?(?!\w)/gi;

const matcher = new MatchDecorator({
  regexp: ADDRESS_LIKE,
  decoration: Decoration.mark({ class: "cm-address" }),
});

export const addressColours = ViewPlugin.define(
  (view) => ({
    decorations: matcher.createDeco(view),
    update(update) {
      this.decorations = matcher.updateDeco(update, this.decorations);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
