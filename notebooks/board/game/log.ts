import { signal } from "@preact/signals-core";
import { groups } from "d3";
import type { LogEntry } from "../../../engine/game/game.ts";
import { RULES } from "../../../engine/rules/citations.ts";
import { SHOT_NAMES } from "../../../engine/rules/shot-names.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { html } from "../../../reports/html.ts";
import { button } from "../../../workbench/shell/inputs.ts";
import { chip } from "../drawing/palette.ts";
import { replay, shown } from "./play.ts";

const MOVES_A_PAGE = 40;
/** These need no explaining. */
const PLAIN_NAMES = ["pot", "approach", "bring-in"];

/** Latest move first; under each, its rulings in order. */
export function gameLog(): Element {
  const most = signal(MOVES_A_PAGE);
  const entries = live(() => {
    const moves = groups(shown.value.log, ({ move }) => move).reverse();
    if (moves.length === 0)
      return html`<p class="small">Each shot is named here, with the rule behind each ruling.</p>`;
    return [
      html`<ol>
        ${moves.slice(0, most.value).map(
          ([, told]) =>
            html`<li>
              ${chip(told[0]!.seat)}
              <div>${told.map(entry)}</div>
            </li>`,
        )}
      </ol>`,
      moves.length > most.value
        ? button("Show earlier moves", () => (most.value *= 2), { look: "quiet" })
        : null,
    ];
  });
  return html`<section class="log" aria-label="Log" tabindex="0">${entries}</section>`;
}

function entry(told: LogEntry): Element {
  if (told.kind === "ruling")
    return html`<p>${told.text} <cite title=${RULES[told.rule].title}>${told.citation}</cite></p>`;
  const meanings = told.names.filter((name) => !PLAIN_NAMES.includes(name)).map((name) => SHOT_NAMES[name]);
  return html`<p class="shot">
    ${button("Replay", () => replay(told.move), { look: "quiet", name: `Replay move ${told.move + 1}` })}
    <strong>${told.text}</strong> <span class="small">${meanings.join(" ")}</span>
  </p>`;
}
