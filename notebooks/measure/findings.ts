/** How the page words an analysis, whether of a clip or of a track. */
import { formatValue, type DisplayUnit } from "../../calibration/display.ts";
import type { Cure, Estimate, Guess, TrackWarning } from "../../calibration/track/track.ts";
import { capitalised } from "../../engine/words.ts";
import { html, type Content } from "../../reports/html.ts";
import { callout } from "../../workbench/shell/cells.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { plainly } from "../../workbench/shell/plain.ts";

export const SPEED = { symbol: "m/s", size: 1 };
export const SPIN = { symbol: "rad/s", size: 1 };
export const VERDICTS = { ok: "✓ ok", suspect: "? suspect", rejected: "✕ rejected" };
export const WINK_CHOICES = [
  [undefined, "Automatic"],
  ["large", "Large"],
  ["small", "Small"],
] as const;

const TONES = { note: "note", doubt: "warning", fault: "problem" } as const;
const BASES = { given: " (you said)", file: " (from the file)", assumed: " (assumed)", unknown: "" };

export function shown(estimate: Estimate | null | undefined, unit: DisplayUnit): Content {
  return estimate ? html`<span class="number">${formatValue(estimate.value, estimate.sd, unit)}</span>` : "–";
}

export function warningCell(
  { severity, message, cures }: TrackWarning,
  apply: (settings: Cure["settings"]) => void,
  ...moreButtons: readonly Element[]
): Content {
  const choices = [
    ...cures.map(({ label, settings }) => button(`Use ${label}`, () => apply(settings))),
    ...moreButtons,
  ];
  return callout(TONES[severity], [plainly(message), choices.length > 0 ? buttons(choices) : null]);
}

export function guessList(guesses: readonly Guess[]): Element {
  return html`<ul class="small guesses" aria-label="How it was read">
    ${guesses.map(({ topic, value, basis }) => html`<li>${capitalised(topic)}: ${value}${BASES[basis]}</li>`)}
  </ul>`;
}
