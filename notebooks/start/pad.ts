/** The big In and Missed buttons, over a row of ten winks that fills as they are tapped. */
import { computed, effect } from "@preact/signals-core";
import { range } from "d3";
import { TRIES_A_ROUND } from "../../calibration/player/round.ts";
import { html } from "../../reports/html.ts";
import { button } from "../../workbench/shell/inputs.ts";
import { isOver, type Round } from "./rounds.ts";

interface PadOptions {
  round(): Round;
  onTap(isIn: boolean): void;
  canUndo(): boolean;
  onUndo(): void;
}

/** Nothing in it is rebuilt or moved by a tap, so that quick taps all land. */
export function pad(options: PadOptions): Element {
  const round = computed(() => options.round());
  const pips = range(TRIES_A_ROUND).map(() => html`<i></i>`);
  const count = html`<span role="status"></span>`;
  effect(() => {
    const { tries, made } = round.value;
    pips.forEach((pip, at) => (pip.className = at < made ? "in" : at < tries ? "missed" : ""));
    count.textContent = `${made} in, ${tries - made} missed, ${Math.max(0, TRIES_A_ROUND - tries)} to go`;
  });
  const big = (label: string, isIn: boolean): Element => {
    const element = button(label, () => options.onTap(isIn), { disabled: () => isOver(round.value) });
    element.className = isIn ? "in" : "missed";
    return element;
  };
  return html`<div class="pad">
    <div class="pips" aria-hidden="true">${pips}</div>
    <div class="big">${big("In", true)}${big("Missed", false)}</div>
    <div class="count">
      ${count}${button("Undo", () => options.onUndo(), { look: "quiet", disabled: () => !options.canUndo() })}
    </div>
  </div>`;
}
