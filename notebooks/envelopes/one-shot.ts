/** The three envelopes: where a wink can go, where it will go, and how much of that is the fit. */
import { computed } from "@preact/signals-core";
import {
  envelopeSimulation,
  knowsForces,
  type Envelope,
  type EnvelopeQuestion,
} from "../../calibration/envelope/envelope.ts";
import { farthestShotOf, reachOf } from "../../calibration/envelope/reach.ts";
import { isAimed } from "../../calibration/envelope/shot.ts";
import { profileFor } from "../../calibration/profile/offsets.ts";
import { aboveFigure } from "../../reports/figures/envelope/above.ts";
import {
  commandFor,
  describeFitShare,
  describeObstacle,
  describeReach,
  outOfReach,
  sourcesTable,
  steadyHandNote,
} from "../../reports/figures/envelope/descriptions.ts";
import { reachFigure } from "../../reports/figures/envelope/reach.ts";
import { sideFigure } from "../../reports/figures/envelope/side.ts";
import { sourcesFigure } from "../../reports/figures/envelope/sources.ts";
import { constants, profile } from "../../workbench/shell/study.ts";
import { callout, disclosure, live, section, codeView } from "../../workbench/shell/cells.ts";
import { dataTable, type Content, html } from "../../reports/html.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { buttons, controls } from "../../workbench/shell/inputs.ts";
import { tex, texBlock } from "../../workbench/shell/tex.ts";
import { commandLine, onlyWhen, practiseLink, spreadReadouts, status } from "./cells.ts";
import { chanceErrorNote, handPanel } from "./hand.ts";
import { liveSimulation } from "./live-simulation.ts";
import {
  aim,
  byFeelChoice,
  chosen,
  hand,
  samplingFor,
  sliderFor,
  spinControls,
  squidger,
  squidgerMenu,
  targetChoice,
  targetOf,
  winkChoice,
} from "./settings.ts";
import { airNote } from "../model-notes.ts";

const reach = computed(() => reachOf(constants.value, chosen.size.value, chosen.force.value));

export const envelope = liveSimulation(() => {
  const { shot } = aim.value;
  // Unticked, the box leaves it to the usual rule.
  const byFeel = (knowsForces(profile.value) && chosen.byFeel.value) || undefined;
  return shot && envelopeSimulation({ ...samplingFor("shot"), shot, byFeel });
});

/** Builds a cell's content from the latest envelope, if there is one. */
function fromEnvelope<T>(make: (result: Envelope) => T): () => T | null {
  return () => envelope.result.value && make(envelope.result.value);
}

function finishedShot(): EnvelopeQuestion | null {
  const result = envelope.result.value;
  const isWhole = result !== null && result.hand.samples === result.question.samples;
  return isWhole && aim.value.obstacle === null ? result.question : null;
}

export function reachSection(): Element {
  return section(
    "Where can a wink reach?",
    html`<p>
      Force sets the launch speed ${tex`v`}, and the angle shares it between height and distance. Without air,
      every flight of one force stays under one parabola, and no skill takes a wink beyond it:
    </p>`,
    texBlock`y = \frac{v^2}{2g} - \frac{g\,x^2}{2v^2}`,
    controls(sliderFor("force"), sliderFor("pot"), winkChoice()),
    figureCell(() => reachFigure(reach.value, targetOf("pot").distance)),
    live(() => html`<p>${describeReach(reach.value, targetOf("pot").distance)}</p>`),
    live(() => airNote(constants.value, farthestShotOf(reach.value), "the farthest flight")),
    codeView(
      import.meta.glob<string>("../../calibration/envelope/reach.ts", { query: "?raw", import: "default" }),
    ),
  );
}

function obstacleNote(): Content {
  const { shot, obstacle } = aim.value;
  const kind = chosen.target.value;
  if (obstacle === null || kind === "open") return null;
  const target = targetOf(kind);
  return callout(
    "warning",
    shot ? describeObstacle(target, obstacle) : `${outOfReach(target)} ${obstacle}`,
    "Out of reach",
  );
}

function steadyNote(): Content {
  const played = profileFor(profile.value, { squidger: squidger.value, wink: chosen.size.value });
  const note = steadyHandNote(played, hand.value, chosen.tilt.value);
  return note && callout("note", note, "No scatter");
}

export function spreadSection(): Element {
  const isAimedAt = (kind: string) => (): boolean => chosen.target.value === kind;
  return envelope.shownIn(
    section(
      "Where will it land and stop?",
      html`<p>
        No hand plays the same stroke twice. Each of these shots strays in force, angle, aim and lean by the
        standard deviations of your hand, which every section below uses too, and in its offset ${tex`\ell`}
        by the fitted scatter. The engine then plays it until it stops. On linear felt, range goes as the
        square of force, so 4% in one is 8% in the other.
      </p>`,
      controls(
        targetChoice(),
        onlyWhen(isAimedAt("pot"), sliderFor("pot")),
        onlyWhen(isAimedAt("squop"), sliderFor("squop")),
        onlyWhen(isAimedAt("open"), sliderFor("force")),
        winkChoice(),
        squidgerMenu(),
        sliderFor("tilt"),
        sliderFor("angle"),
        onlyWhen(() => chosen.target.value !== "open", sliderFor("trim")),
      ),
      handPanel(),
      spinControls(),
      live(obstacleNote),
      live(steadyNote),
      live(fromEnvelope(({ question, hand: spread }) => spreadReadouts(question.shot, spread))),
      onlyWhen(
        () => Boolean(aim.value.shot?.target),
        html`<div>
          ${chanceErrorNote(finishedShot)}
          ${live(fromEnvelope(({ question }) => (isAimed(question.shot) ? buttons(practiseLink(question.shot, question)) : null)))}
        </div>`,
      ),
      live(() => airNote(constants.value, aim.value.shot)),
      status(envelope, "Playing the shot"),
      figureCell(fromEnvelope(sideFigure)),
      figureCell(fromEnvelope(aboveFigure)),
      disclosure(
        "The same numbers from a terminal",
        live(fromEnvelope(({ question }) => commandLine(commandFor(question)))),
      ),
      codeView(
        import.meta.glob<string>(["../../engine/hand.ts", "../../calibration/envelope/{trial,region}.ts"], {
          query: "?raw",
          import: "default",
        }),
      ),
    ),
  );
}

function fitShareFindings(): Content {
  const result = envelope.result.value;
  if (result === null) return html`<p>There is no shot to play: choose one above.</p>`;
  const { columns, rows } = sourcesTable(result);
  const [headline, ...reasons] = describeFitShare(result);
  return [
    html`<p><strong>${headline}</strong> ${reasons.join(" ")}</p>`,
    dataTable("The hand’s spread, and the fit’s uncertainty", columns, rows),
  ];
}

export function fitShareSection(): Element {
  return envelope.shownIn(
    section(
      "How much of that is the fit?",
      html`<p>
        The figures above take the constants as exact, and they are not. Here a machine repeats the same
        stroke, each time on a mat drawn afresh from the fit’s covariance. Practice narrows the hand’s spread.
        Only
        <a href="uncertainty.html">more measurements</a> narrow this one.
      </p>`,
      html`<p>
        Much of the doubt can be in how far a newton sends a wink. A player who finds the force by feel never
        meets that part. Until forces are measured, a shot at the pot or at a wink is always played by feel.
      </p>`,
      onlyWhen(() => knowsForces(profile.value), html`<div>${controls(byFeelChoice())}</div>`),
      figureCell(fromEnvelope(sourcesFigure)),
      live(fitShareFindings),
      codeView(
        import.meta.glob<string>("../../calibration/envelope/{constant-sampler,draw-constants}.ts", {
          query: "?raw",
          import: "default",
        }),
      ),
    ),
  );
}
