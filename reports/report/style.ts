import { FONT_FAMILY, PRINT_INK } from "../theme.ts";

/** A string and not a CSS file, because Node builds reports too. On paper, and in the light, figures use their fallbacks. */
export const STYLE = `
:root { --ink: ${PRINT_INK}; --soft: #5c5851; --rule: #d9d5ca; --panel: #f6f4ee; --flag: #855a00; --sans: ${FONT_FAMILY}; }
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark; --paper: #161817; --ink: #e9e7e1; --soft: #a7a59c; --rule: #363a37; --panel: #202321; --flag: #e8bd5c;
    --muted: #a7a59c; --accent: #6fcfa6; --squop: #6cb6f5; --pot: #ff9d5c; --extra: #cba0ea;
  }
}
* { box-sizing: border-box; }
html { color: var(--ink); background: var(--paper, #fff); font: 17px/1.5 "Source Serif 4", Charter, Georgia, P052, serif; }
body { max-width: 812px; margin: 3rem auto; padding: 0 16px; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 2.1rem; line-height: 1.15; letter-spacing: -0.01em; }
h2 { margin: 2.2rem 0 0.6rem; font-size: 1.3rem; line-height: 1.25; break-after: avoid; }
h2 span { margin-right: 0.3em; color: var(--soft); font-weight: 400; }
h3 { margin: 1.2rem 0 0.3rem; font-size: 1rem; break-after: avoid; }
p, ul { margin: 0 0 0.65rem; orphans: 3; widows: 3; }
ul { padding-left: 1.2rem; }
li { margin-bottom: 0.3rem; }
a { color: inherit; text-decoration-color: var(--rule); }
.byline, nav, dt, table, figcaption, summary, .key { font-family: var(--sans); font-size: 0.82rem; line-height: 1.4; }
.byline { margin: 0.5rem 0 0; padding-bottom: 0.9rem; border-bottom: 2px solid; color: var(--soft); }
#verdict h2 { margin-top: 1.3rem; }
.headline { font-size: 1.2rem; line-height: 1.35; }
dl { margin: 0.8rem 0; }
dl > div { display: grid; grid-template-columns: 8.2rem minmax(0, 1fr); padding: 0.45rem 0 0.2rem; border-top: 1px solid var(--rule); break-inside: avoid; }
dt { padding-top: 0.2em; font-weight: 600; }
dd { margin: 0; }
dd p { margin-bottom: 0.25rem; }
.reconstructed dt, .check dt, .flag { color: var(--flag); }
nav ol { columns: 11rem; margin: 1rem 0; padding: 0.8rem 1rem; list-style-position: inside; background: var(--panel); }
nav li { margin: 0 0 0.15rem; }
figure { margin: 1rem 0 1.4rem; break-inside: avoid; }
figcaption { margin-top: 0.3rem; color: var(--soft); }
figcaption strong { color: var(--ink); }
.plot.phone, .on-paper { display: none; }
summary { margin: 0.6rem 0; color: var(--soft); cursor: pointer; }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); column-gap: 24px; break-inside: avoid; }
.pair figure { margin-bottom: 0.6rem; }
.table-frame { margin: 1rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
caption { padding-bottom: 0.3rem; font-weight: 600; text-align: left; break-after: avoid; }
th, td { padding: 0.28rem 0.7rem 0.28rem 0; border-bottom: 1px solid var(--rule); font-weight: 400; text-align: left; vertical-align: baseline; }
tr > :last-child { padding-right: 0; }
thead th { border-bottom: 1px solid; color: var(--soft); vertical-align: bottom; }
tbody th { min-width: 4em; max-width: 14em; overflow-wrap: anywhere; }
tr { break-inside: avoid; }
.dense { font-size: 0.7rem; }
.dense th, .dense td { padding: 0.16rem 0.45rem 0.16rem 0; }
small { display: inline-block; color: var(--soft); font-size: 0.9em; }
.key { color: var(--soft); }
code.key { white-space: nowrap; }
#constants .key { break-before: avoid; }
.unbroken { white-space: nowrap; }
.formula { margin: 0.6rem 0 0.8rem; text-align: center; }
.formula span { display: inline-block; margin: 0 1em; }
code, pre { font: 0.76rem/1.45 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; overflow-wrap: anywhere; }
pre { margin: 0.6rem 0; padding: 0.6rem 0.8rem; background: var(--panel); white-space: pre-wrap; }
@media screen and (max-width: 560px) {
  html { font-size: 16px; }
  body { margin-top: 1.5rem; }
  .plot.page { display: none; }
  .plot.phone, .pair { display: block; }
  h1 { font-size: 1.6rem; }
  dl > div { display: block; }
  #model table { min-width: 560px; }
  #rows td, #envelope td { white-space: nowrap; }
}
@page {
  margin: 17mm 17mm 19mm;
  @bottom-left { content: "winkbench calibration report"; color: #5c5851; font: 8pt ${FONT_FAMILY}; }
  @bottom-right { content: "Page " counter(page) " of " counter(pages); color: #5c5851; font: 8pt ${FONT_FAMILY}; }
}
@media print {
  html { font-size: 10.25pt; line-height: 1.42; print-color-adjust: exact; }
  body { max-width: 660px; margin: 0 auto; padding: 0; }
  h2 { margin-top: 1.6rem; }
  nav, details { display: none; }
  .table-frame { overflow: visible; }
  .on-paper { display: block; }
  /* A float that does not fit moves to the next page, and the text after it fills this one. */
  section > figure, .pair { float: left; width: 100%; margin: 0.4rem 0 0.8rem; }
  h2[data-figures]::after { content: attr(data-figures); margin-left: 0.9em; color: var(--soft); font: 0.82rem var(--sans); }
  .opening, .short, #reproduce { display: inline-block; width: 100%; vertical-align: top; }
  section { orphans: 1; widows: 1; }
  .short { margin: 0.4rem 0 1rem; }
  tr:first-child { break-after: avoid; }
  tr:last-child { break-before: avoid; }
}
`;
