/** The answer in a player's words: a chance, a curve, the shots that suit them, and their days. */
import type { PredictedChance } from "../../calibration/hand/predict.ts";
import { describeChance } from "../../calibration/hand/summary.ts";
import type { Day, OddsFrom } from "../../calibration/player/potting.ts";
import type { Trend } from "../../calibration/player/progress.ts";
import { TRIES_A_ROUND } from "../../calibration/player/round.ts";
import type { NamedShot } from "../../calibration/player/styles.ts";
import { countOf, listOf } from "../../engine/words.ts";
import { html, type Content } from "../../reports/html.ts";
import { callout } from "../../workbench/shell/cells.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { misfitWarning } from "../../workbench/shell/page.ts";
import { answer, answerJob } from "./live-answer.ts";
import { isOver, rounds } from "./rounds.ts";

/** Chances closer than this could swap places by the luck of the simulation. */
const CLEAR_LEAD = 0.05;
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

const TRENDS: Record<Trend, string> = {
  better:
    "You have improved, by more than luck would explain. Your answer counts every day, so it may undersell you now.",
  worse:
    "You have been potting less, by more than luck would explain. Your answer counts every day, so it may flatter you now.",
  "no-clear-change": "No clear change yet: luck alone could explain the differences between your days.",
  "not-comparable":
    "Tap in shots from the same distances on another day, and we will tell you whether you have improved.",
};

/** The chance stands out, and its interval follows. */
function chanceWords(odds: PredictedChance): Content {
  const [chance, interval] = describeChance(odds).split(/ (?=\()/);
  return [html`<b>${chance}</b>`, " ", html`<span>${interval}</span>`];
}

function whyWaiting(filmed: number): string {
  const hasBegunRound = rounds.value.length === 1 && !isOver(rounds.value[0]!);
  if (answerJob.progress.value !== null && !hasBegunRound)
    return "The first answer takes the longest. It is on its way.";
  const when = `It appears here once you have tapped in ${TRIES_A_ROUND} tries, or filmed the same pot a few times.`;
  return filmed > 0 ? `Your clip shows too few pots to go on. ${when}` : when;
}

export function headline(): Content {
  if (answerJob.problem.value !== null) {
    const more = html`<span>
      Your shots are saved, but we could not work out an answer from them.
      <a href="calibrate.html">The Calibrate page</a> says why, and lets you mend them.
    </span>`;
    return callout("problem", [more, buttons(button("Try again", () => answerJob.retry()))]);
  }
  const { potting = null, tries = 0, filmed = 0 } = answer.value ?? {};
  if (potting === null) return html`<p class="waiting">${whyWaiting(filmed)}</p>`;
  const { headline: odds, tapped } = potting;
  const basis = [tries > 0 && countOf(tries, "try", "tries"), filmed > 0 && countOf(filmed, "filmed shot")];
  const advice =
    tapped.length === 0
      ? "A clip from the side cannot show your aim, so tap in some tries as well."
      : tapped.length < 3
        ? "Three distances will make it surer."
        : "";
  return [
    answer.value!.isSample
      ? callout(
          "warning",
          "A program drew that clip. Its shots give way as soon as you add your own.",
          "This is the sample, and not you",
        )
      : null,
    html`<p class="headline">From ${odds.centimetres} cm you pot ${chanceWords(odds)}</p>`,
    html`<p class="small">
      Worked out from ${listOf(basis.filter((part) => part !== false))}. The brackets say how sure we are.
      ${advice}
    </p>`,
    misfitWarning(answer.value!.profile),
  ];
}

/** A named chance, over a bar that shows it within its interval. */
function oddsLine(name: string, detail: string, odds: PredictedChance | null): Element {
  const at = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const bar = ({ chance, interval95: [low, high] }: PredictedChance): Element =>
    html`<div class="odds-bar" aria-hidden="true">
      <span style=${{ left: at(low), width: at(high - low) }}></span><i style=${{ left: at(chance) }}></i>
    </div>`;
  return html`<li>
    <strong>${name}</strong>
    <span class="number">${odds ? chanceWords(odds) : "too few to say"}</span>
    <small>${detail}</small>${odds && bar(odds)}
  </li>`;
}

function ranking(shots: readonly (NamedShot & OddsFrom)[]): Content {
  const [best] = shots;
  if (best === undefined) return null;
  const leaders = shots.filter(({ chance }) => best.chance - chance < CLEAR_LEAD);
  const names = listOf(
    leaders.map(({ name }) => name.toLowerCase().replace(/^(your )?/, (own) => own || "the ")),
  );
  const verdict =
    leaders.length === 1 ? `${names} should suit you best` : `there is little to choose between ${names}`;
  return [
    html`<p>From ${best.centimetres} cm, ${verdict}.</p>`,
    html`<ul class="odds">
      ${shots.map((shot) => oddsLine(shot.name, shot.how, shot))}
    </ul>`,
  ];
}

export function suitedShots(): Content {
  const { shots = [], filmed = 0 } = answer.value ?? {};
  return [
    shots.map(ranking),
    html`<p class="small">
      These are predictions for your hand, with the squidger held as you hold it now.
      ${filmed === 0 ? "Taps show how steady you are, but not which part of your stroke wavers. A clip would." : ""}
    </p>`,
  ];
}

function dayLine({ date, tries, made, filmed, odds }: Day): Element {
  const played = [tries > 0 && `${made} of ${tries} went in`, filmed > 0 && `${filmed} filmed`];
  return oddsLine(DATE.format(new Date(date)), played.filter(Boolean).join(", "), odds);
}

export function progressByDate(): Content {
  const potting = answer.value?.potting;
  if (!potting) return null;
  return [
    html`<p>${TRENDS[potting.trend]}</p>`,
    html`<ul class="odds">
      ${potting.days.map(dayLine)}
    </ul>`,
    html`<p class="small">
      Your chance from ${potting.headline.centimetres} cm, from each day’s shots alone.
    </p>`,
  ];
}
