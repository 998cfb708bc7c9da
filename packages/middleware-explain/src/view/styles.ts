/** The styles of a call. They reach nothing outside `.tillerkit-explain`, and follow the page's `color-scheme`. */
export const STYLES = `
.tillerkit-explain {
  --page: light-dark(#f6f7f9, #0e1117); --card: light-dark(#fff, #161b24); --line: light-dark(#e1e5ea, #2a313d);
  --text: light-dark(#1b2230, #e4e8ef); --soft: light-dark(#5d6879, #98a3b5);
  --model: light-dark(#2560d8, #79a8ff); --tool: light-dark(#087568, #4fd1bd); --layer: light-dark(#7440d0, #bb9bff);
  --good: light-dark(#16702f, #7ee29a); --bad: light-dark(#b92432, #ff929a); --warn: light-dark(#8f5500, #f2bd5c);
  --mono: 12.5px/1.6 ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  color: var(--text); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
  * { box-sizing: border-box; }
  p, pre, h1, h2, h3 { margin: 0; }
  b { font-weight: 600; }
  i, em { font-style: normal; }
  i, .aside { color: var(--soft); font-size: 12px; font-variant-numeric: tabular-nums; }
  a { color: var(--model); }
  pre { font: var(--mono); white-space: pre-wrap; overflow: auto; }
  :focus-visible { outline: 2px solid var(--model); outline-offset: -2px; }
  summary { cursor: pointer; }
  .row { display: grid; grid-template-columns: minmax(0, 1fr) 26% 136px 60px; gap: 12px; align-items: center; padding: 4px 16px; }
  .row > i { text-align: right; }
  svg { width: 100%; height: 10px; fill: var(--tint); background: var(--page); border-radius: 2px; }
  .call { background: var(--card); border-top: 1px solid var(--line); scroll-margin-top: 64px; }
  .call.model { --tint: var(--model); --verdict: var(--model); }
  .call.tool { --tint: var(--tool); --verdict: var(--tool); }
  .call.paused { --tint: var(--warn); --verdict: var(--warn); }
  .call.error { --tint: var(--bad); --verdict: var(--bad); }
  .call > summary { padding-block: 9px; }
  .call > summary:hover, .call[open] > summary { background: color-mix(in srgb, var(--tint) 6%, var(--card)); }
  .call > summary > span::before { content: ""; display: inline-block; border: 4px solid transparent; border-left: 6px solid var(--soft); border-right: 0; margin: 0 6px 1px 0; }
  .call[open] > summary > span::before { rotate: 90deg; }
  .number { display: inline-block; min-width: 18px; margin-right: 3px; }
  small { display: inline-block; width: 48px; color: var(--tint); font-size: 10.5px; font-weight: 700; letter-spacing: .05em; text-transform: uppercase; }
  summary > span > b { margin-right: 6px; }
  mark, .chip { display: inline-block; padding: 0 8px; border-radius: 10px; font-size: 12px; color: var(--verdict); background: color-mix(in srgb, currentColor 11%, transparent); }
  mark { font-weight: 600; }
  .chip { color: var(--layer); }
  .warning { color: var(--warn); }
  .body { padding: 6px 0 12px; }
  .layer > span, .core > span { padding-left: 34px; }
  .layer { --tint: var(--layer); b { color: var(--layer); } em { color: var(--verdict); margin-left: 6px; } }
  .quiet { --tint: light-dark(#cbd2dc, #3c4657); padding-block: 1px; b { color: var(--soft); font-weight: 400; } }
  .change, .aside, .values, .body > .finding { margin: 4px 16px 0 50px; }
  .change { margin-block: 0; padding: 2px 0 5px 12px; border-left: 2px solid color-mix(in srgb, var(--layer) 35%, transparent); font-size: 13px; }
  .change b { margin-right: 4px; }
  .diff { margin-top: 3px; max-height: 480px; border: 1px solid var(--line); border-radius: 6px; }
  .diff > * { display: block; padding: 0 10px 0 28px; color: var(--soft); text-decoration: none; min-height: 1.6em; }
  .diff > ins { color: var(--good); } .diff > del { color: var(--bad); }
  ins, del { background: color-mix(in srgb, currentColor 9%, transparent); }
  ins::before, del::before { content: "+"; display: inline-block; width: 18px; margin-left: -18px; }
  del::before { content: "−"; }
  .values { display: grid; grid-template-columns: repeat(auto-fit, minmax(220px, 1fr)); gap: 12px; margin-block: 8px 6px; }
  .values pre { max-height: 220px; padding: 6px 10px; border-radius: 6px; background: var(--page); }
  h3 { color: var(--soft); font-size: 12px; font-weight: 600; margin-bottom: 2px; }
  .finding { margin-top: 10px; padding: 8px 12px; border-left: 3px solid var(--warn); border-radius: 6px; background: color-mix(in srgb, var(--warn) 9%, var(--card)); }
  .inside { margin: 0 0 12px 50px; border-left: 2px solid var(--tint); border-bottom: 1px solid var(--line); }
  .agent { padding: 4px 16px; color: var(--soft); background: var(--page); font-size: 12px; font-weight: 600; }
  @media (max-width: 760px) {
    .row { grid-template-columns: minmax(0, 1fr) 20% 56px; gap: 8px; }
    .row > :nth-child(3) { display: none; }
    .layer > span, .core > span { padding-left: 0; }
    .change, .aside, .values, .inside, .body > .finding { margin-left: 16px; }
  }
}`;

/** What surrounds the calls on a page of their own. */
export const PAGE_STYLES = `
:root { color-scheme: light dark; }
body.tillerkit-explain {
  max-width: 1180px; margin: 0 auto; padding: 24px 20px; background: var(--page);
  .brand { color: var(--layer); font-size: 12px; font-weight: 700; letter-spacing: .08em; text-transform: uppercase; }
  h1 { font-size: 24px; letter-spacing: -.01em; }
  ul { display: flex; flex-wrap: wrap; gap: 0 20px; margin: 2px 0 0; padding: 0; list-style: none; color: var(--soft); }
  search { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 8px; align-items: center; padding: 14px 0; background: var(--page); }
  input, select, button { height: 34px; padding: 0 12px; border: 1px solid var(--line); border-radius: 7px; color: inherit; background: var(--card); font: inherit; }
  input { flex: 1 1 240px; }
  button { cursor: pointer; }
  output, footer { color: var(--soft); font-size: 12px; }
  output:empty { margin-left: -8px; }
  section { margin-bottom: 14px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); overflow: clip; }
  .long .call { content-visibility: auto; contain-intrinsic-size: auto 40px; }
  .heading { padding-block: 7px; h2 { font-size: 13px; } h2 + i { text-align: left; } }
}`;
