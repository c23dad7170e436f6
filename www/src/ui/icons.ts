const CIRCLE = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

const PATHS = {
  chevron: "M6.25 4.5l3.5 3.5l-3.5 3.5",
  close: "M4 4l8 8M12 4l-8 8",
  download: "M8 2.5v7.5M5 7.25l3 3l3-3M2.75 11v2.25h10.5V11",
  error: `${CIRCLE}M5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2`,
  folder: "M1.75 3.25h4l1.5 1.75h7v7.75H1.75z",
  note: `${CIRCLE}M8 7.5V11M8 5v.1`,
  ok: `${CIRCLE}M5.25 8.25l2 2l3.5-4.25`,
  pencil: "M2.75 13.25l.5-3l7.5-7.5l2.5 2.5l-7.5 7.5zM9.25 4.25l2.5 2.5",
  plus: "M8 3.5v9M3.5 8h9",
  theme: `${CIRCLE}v12.5M8 5h3M8 8h4M8 11h3`,
  trash: "M2.75 4.5h10.5M6 4.5v-2h4v2M4 4.5l.5 9h7l.5-9",
  upload: "M8 10.25v-7.5M5 5.5l3-3l3 3M2.75 11v2.25h10.5V11",
  warning: "M8 2.25l6.25 11H1.75zM8 6.5v3M8 11.4v.1",
};

type IconName = keyof typeof PATHS;

/** Without a label, an icon is decoration. */
export function icon(name: IconName, label?: string) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", PATHS[name]);
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.classList.add("icon", name);
  svg.append(path);
  return Object.assign(svg, label ? { role: "img", ariaLabel: label } : { ariaHidden: "true" });
}

export function connectIcons() {
  for (const button of document.querySelectorAll<HTMLElement>("[data-icon]")) {
    button.prepend(icon(button.dataset.icon as IconName));
    button.title = button.ariaLabel ?? "";
  }
}
