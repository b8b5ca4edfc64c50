import { bestShotSimulation, type BestShot } from "../../calibration/envelope/best-shot.ts";
import { formatChance } from "../../calibration/envelope/chance.ts";
import type { AimedShot } from "../../calibration/envelope/shot.ts";
import { inDegrees } from "../../reports/drawing/marks.ts";
import type { Figure } from "../../reports/figure.ts";
import { aboveFigure } from "../../reports/figures/envelope/above.ts";
import {
  brief,
  describeSearch,
  describeSpin,
  describeTarget,
  speedNote,
} from "../../reports/figures/envelope/descriptions.ts";
import { callout, live, readouts, section, codeView } from "../../workbench/shell/cells.ts";
import { type Content, html } from "../../reports/html.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { button, buttons, controls } from "../../workbench/shell/inputs.ts";
import { onlyWhen, practiseLink, status } from "./cells.ts";
import { chanceErrorNote, handReminder } from "./hand.ts";
import { liveSimulation } from "./live-simulation.ts";
import {
  adopt,
  chosen,
  goalChoice,
  samplingFor,
  sliderFor,
  spin,
  squidgerMenu,
  styleChoice,
  targetOf,
  winkChoice,
} from "./settings.ts";
import { airNote } from "../model-notes.ts";
import { constantsOf } from "../../calibration/profile/profile.ts";

const STYLE_TILTS = { any: [], pot: [1], squop: [0] };

export function bestShotSection(): Element {
  const best = liveSimulation(() =>
    bestShotSimulation({
      ...samplingFor("shot"),
      size: chosen.size.value,
      target: targetOf(chosen.goal.value),
      spin: spin.value,
      tilts: STYLE_TILTS[chosen.style.value],
    }),
  );
  const errorNote = chanceErrorNote(() => {
    const { question, winner } = best.result.value ?? {};
    return question && winner?.confirmed ? { ...question, shot: winner.shot } : null;
  });
  return best.shownIn(
    section(
      "What is the best shot from here?",
      html`<p>
        Up to two hundred mixes of tilt, angle and force race one another, and the worse ones drop out. The
        winner is then played afresh, so that luck in the race cannot flatter it.
      </p>`,
      controls(
        goalChoice(),
        (["pot", "squop"] as const).map((kind) =>
          onlyWhen(() => chosen.goal.value === kind, sliderFor(kind)),
        ),
        winkChoice(),
        squidgerMenu(),
        styleChoice(),
      ),
      handReminder(),
      status(best, "Searching"),
      live(() => best.result.value && verdict(best.result.value, errorNote)),
      figureCell(() => best.result.value && winnerFigure(best.result.value)),
      codeView(
        import.meta.glob<string>("../../calibration/envelope/best-shot.ts", {
          query: "?raw",
          import: "default",
        }),
      ),
    ),
  );
}

function verdict(best: BestShot, errorNote: Content): Content {
  const { question, winner, obstacle } = best;
  if (winner === null) return callout("warning", obstacle, "No shot from here");
  const { shot, confirmed, inSearch } = winner;
  return [
    html`<h3>
      ${confirmed ? "The best shot found" : "Leading so far"}, for
      ${describeTarget(question.target)}${describeSpin(shot)}
    </h3>`,
    readouts({
      Tilt: brief(shot.tilt),
      Angle: `${brief(inDegrees(shot.angle))}°`,
      Force: `${shot.force.toFixed(2)} N`,
      ...(confirmed
        ? { "Chance, on fresh shots": formatChance(confirmed.made!) }
        : { "Chance, unconfirmed": formatChance(inSearch) }),
    }),
    errorNote,
    html`<p>${describeSearch(best)} ${speedNote(question.profile)}</p>`,
    airNote(constantsOf(question.profile), shot),
    buttons(
      practiseLink(shot, question),
      button("Show its envelope above", () => showAbove(shot)),
    ),
  ];
}

function showAbove(shot: AimedShot): void {
  adopt(shot);
  const spread = document.getElementById("where-will-it-land-and-stop");
  spread?.scrollIntoView();
  spread?.querySelector<HTMLElement>("input:checked")?.focus({ preventScroll: true });
}

function winnerFigure({ question, winner }: BestShot): Figure | null {
  if (!winner?.confirmed) return null;
  const figure = aboveFigure({ ...question, shot: winner.shot, spread: winner.confirmed }, "best-shot");
  return { ...figure, title: "The best shot, from above" };
}
