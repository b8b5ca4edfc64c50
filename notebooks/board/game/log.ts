import { signal } from "@preact/signals-core";
import { groups } from "d3";
import type { LogEntry } from "../../../engine/game/game.ts";
import { RULES } from "../../../engine/rules/citations.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { html } from "../../../reports/html.ts";
import { button } from "../../../workbench/shell/inputs.ts";
import { chip } from "../drawing/palette.ts";
import { changeNotice } from "../in-play.ts";
import { meaningsOf } from "../shot-text.ts";
import { changesSinceShot, replay, shown } from "./play.ts";

const MOVES_A_PAGE = 40;

/** Latest move first; under each, its rulings in order. */
export function gameLog(): Element {
  const most = signal(MOVES_A_PAGE);
  const entries = live(() => {
    const moves = groups(shown.value.log, ({ move }) => move).reverse();
    if (moves.length === 0)
      return html`<p class="small">Each shot is named here, with the rule behind each ruling.</p>`;
    return [
      changesSinceShot.value && changeNotice(changesSinceShot.value),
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
  const move = shown.value.moves[told.move];
  const squidger = move?.kind === "shot" && move.squidger ? `With “${move.squidger}”. ` : "";
  return html`<p class="shot">
    ${button("Replay", () => replay(told.move), { look: "quiet", name: `Replay move ${told.move + 1}` })}
    <strong>${told.text}</strong> <span class="small">${squidger}${meaningsOf(told.names)}</span>
  </p>`;
}
