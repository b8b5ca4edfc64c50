/** The page's one hand, and what each chance says of it. */
import { computed } from "@preact/signals-core";
import type { PlayedShot } from "../../calibration/chance-interval.ts";
import { handOrigin } from "../../calibration/envelope/hand-text.ts";
import type { Interval } from "../../calibration/inference/problem.ts";
import { describeHand } from "../../reports/figures/envelope/descriptions.ts";
import { describeChanceError, describeHandSource } from "../../reports/figures/envelope/hand-notes.ts";
import { html, type Content } from "../../reports/html.ts";
import { live } from "../../workbench/shell/cells.ts";
import { button, controls } from "../../workbench/shell/inputs.ts";
import { liveJob } from "../../workbench/shell/job.ts";
import { profile } from "../../workbench/shell/study.ts";
import { pool } from "./live-simulation.ts";
import { chosen, hand, handSliders, useProfileHand } from "./settings.ts";

export function handPanel(): Element {
  const panel = controls(
    handSliders(),
    html`<div class="hand-source">
      ${live(() => {
        const isGuess = handOrigin(profile.value, hand.value) === "guessed";
        return html`<p class="small">
          ${describeHandSource(profile.value, hand.value)}
          ${isGuess ? html`<a href="start.html">Count a few pots</a> to measure yours.` : null}
        </p>`;
      })}
      ${button("Use the profile’s hand", useProfileHand, { disabled: () => !chosen.setsHand.value })}
    </div>`,
  );
  panel.id = "hand";
  return panel;
}

/** For the sections that play by the hand but do not hold its sliders. */
export function handReminder(): Element {
  return live(
    () =>
      html`<p class="small">
        <a href="#hand">The hand</a> strays ${describeHand(hand.value)}.
        ${describeHandSource(profile.value, hand.value)}
      </p>`,
  );
}

/** What the ± of a chance leaves out, and for a fitted hand, the interval that does not. `finished` is null until then. */
export function chanceErrorNote(finished: () => PlayedShot | null): Content {
  const played = computed(finished);
  const doubt = liveJob<PlayedShot | null, { question: PlayedShot; interval: Interval | null }>(
    () => played.value,
    async (question, { signal }) => {
      if (question === null || handOrigin(question.profile, question.hand) !== "fitted") return null;
      return { question, interval: await pool.run("chanceIntervalOf", question, { signal }) };
    },
  );
  return live(() => {
    const found = doubt.result.value;
    const interval = found && found.question === played.value ? found.interval : null;
    return html`<p class="chance-error ${interval ? "" : "small"}">${describeChanceError(interval)}</p>`;
  });
}
