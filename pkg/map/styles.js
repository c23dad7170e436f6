// Text takes the host's font and colour, and the palette follows its `color-scheme`.
export const STYLES = `
:host {
  --mono: var(--netvet-mono, ui-monospace, Menlo, Consolas, monospace);
  --conflict: var(--netvet-conflict, light-dark(#c9252d, #ff8078));
  --muted: color-mix(in srgb, currentColor 72%, transparent);
  --line: color-mix(in srgb, currentColor 13%, transparent);
  --gap: color-mix(in srgb, Canvas 55%, transparent);
  --wash: color-mix(in srgb, currentColor 4%, transparent);
  display: block;
  container-type: inline-size;
}
:host([hidden]) { display: none; }
* { box-sizing: border-box; }
button { padding: 0; border: 0; background: none; color: inherit; font: inherit; text-align: left; cursor: pointer; }
:focus-visible { outline: 2px solid var(--netvet-focus, Highlight); outline-offset: -1px; }
code, .value, .tick { font-family: var(--mono); font-variant-ligatures: none; }

[data-role] { --role: var(--netvet-reserved, light-dark(#97a1b0, #717c8e)); }
[data-role="pods"] { --role: var(--netvet-pods, light-dark(#4b7be5, #6c9bff)); }
[data-role="services"], [data-role="dns"] { --role: var(--netvet-services, light-dark(#1a9e8c, #3cc4b0)); }
[data-role="nodes"], [data-role="node"], [data-role="endpoint"] { --role: var(--netvet-nodes, light-dark(#c98a14, #e3ad48)); }
[data-role="network"] { --role: var(--netvet-network, light-dark(#7fa3b8, #5f879e)); }
.warning { --conflict: var(--netvet-warning, light-dark(#8a5700, #e8b654)); }
[data-role="load-balancer"] { --role: var(--netvet-load-balancer, light-dark(#9466dd, #b592f5)); }

.cluster + .cluster { margin-top: 1.4em; padding-top: 1.2em; border-top: 1px solid var(--line); }
.summary { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.3em 0.6em; overflow-wrap: anywhere; }
.summary + .summary { margin-top: 0.3em; }
.summary strong { font-size: 1.08em; font-weight: 600; }
.tag { padding: 0 0.5em; border: 1px solid var(--line); border-radius: 1em; color: var(--muted); font-size: 0.88em; }
.capacity { margin-left: auto; }
.capacity span { white-space: nowrap; }
.capacity b { font-weight: 600; }
.aside { margin: 0.4em 0 0; color: var(--muted); }

.chart { --names: max(19em, 36%); margin-top: 0.9em; }
.axis, .row { display: grid; grid-template-columns: var(--names) 1fr; width: 100%; }
.axis { height: 1.7em; border-bottom: 1px solid var(--line); }
.family { color: var(--muted); font-size: 0.88em; font-weight: 600; }
.rows, .row, .track { position: relative; }
.track > *, .backdrop, .backdrop > * { position: absolute; inset-block: 0; }
.tick { color: var(--muted); font-size: 0.82em; line-height: 1.9; white-space: nowrap; }
.tick.last { text-align: right; }
.backdrop { left: var(--names); right: 0; }
.island { background: var(--wash); }
.band { min-width: 3px; border-inline: 1px dashed color-mix(in srgb, var(--conflict) 60%, transparent); background: color-mix(in srgb, var(--conflict) 10%, transparent); }

.row { border-bottom: 1px solid color-mix(in srgb, currentColor 7%, transparent); }
button.row:hover { background: var(--wash); }
.name { position: relative; min-width: 0; padding: 0.35em 0.8em 0.35em 1.15em; line-height: 1.35; overflow-wrap: anywhere; }
.name::before { content: ""; position: absolute; top: 0.75em; left: 0; width: 0.6em; height: 0.6em; border-radius: 2px; background: var(--role); }
.value { font-size: 0.96em; font-weight: 600; }
.value:has(+ .alert), .fault { color: var(--conflict); }
.alert { display: inline-block; width: 1.35em; margin-left: 0.6em; border-radius: 50%; background: var(--conflict); color: Canvas; font-size: 0.75em; font-weight: 700; text-align: center; vertical-align: 0.12em; }
.details { display: block; color: var(--muted); font-size: 0.9em; }
.details b { font-weight: 600; }
.bar, .pin { height: 1.25em; min-width: 4px; margin-block: auto; border-radius: 3px; background: var(--role); }
.pin { height: 0.65em; min-width: 0.65em; border-radius: 1em; }
.default { border: 1.5px dashed var(--role); background: color-mix(in srgb, var(--role) 22%, transparent); }
.bar.overlap { border-radius: 1px; background: repeating-linear-gradient(135deg, transparent 0 4px, var(--gap) 4px 7px), var(--role); outline: 2px solid var(--conflict); }
.pin.overlap, :is(.error, .warning) .pin { outline: 2px solid var(--conflict); }

table { width: 100%; margin-top: 1.3em; border-collapse: collapse; }
caption { padding-bottom: 0.2em; font-weight: 600; text-align: left; }
th { color: var(--muted); font-size: 0.9em; font-weight: 500; }
th, td { padding: 0.3em 1em 0.3em 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
td { overflow-wrap: anywhere; }
.ranges code { display: block; overflow-wrap: normal; }
td code { font-size: 0.93em; }
.link, .more { text-decoration: underline; text-decoration-color: var(--line); text-underline-offset: 0.2em; }
.link:hover, .more:hover { text-decoration-color: currentColor; }
.more { padding-block: 0.3em; }

@container (max-width: 46em) { .axis .track { display: none; } }
@container (max-width: 34em) {
  .chart { --names: 0px; }
  .axis, .row { display: block; }
  .island { display: none; }
  .band { border: 0; }
  .row .track { display: block; height: 1.1em; margin-bottom: 0.5em; }
  .name { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 0.6em; padding-right: 0; }
  .alert { margin: 0; }
  .bar { height: 1em; }
  .capacity { width: 100%; }
}
@media (forced-colors: active) { .bar, .pin, .band, .name::before { forced-color-adjust: none; } }
`;
