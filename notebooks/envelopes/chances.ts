import { DEGREES } from "../../calibration/display.ts";
import {
  curvesSimulation,
  hardestShotOf,
  potCurves,
  squopCurves,
  type Curves,
} from "../../calibration/envelope/curves.ts";
import { curvesFigure } from "../../reports/figures/envelope/curves.ts";
import { live, section, codeView } from "../../workbench/shell/cells.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { html } from "../../reports/html.ts";
import { controls } from "../../workbench/shell/inputs.ts";
import { status } from "./cells.ts";
import { handReminder } from "./hand.ts";
import { liveSimulation, type LiveSimulation } from "./live-simulation.ts";
import { chosen, samplingFor, sliderFor, spin, squidgerMenu, winkChoice } from "./settings.ts";
import { airNote } from "../model-notes.ts";
import { constants } from "../../workbench/shell/study.ts";

function airNoteFor({ result }: LiveSimulation<Curves>): Element {
  return live(
    () => result.value && airNote(constants.value, hardestShotOf(result.value), "the hardest of these shots"),
  );
}

export function potSection(): Element {
  const pots = liveSimulation(() =>
    curvesSimulation(potCurves(samplingFor("point"), chosen.size.value, chosen.tilt.value, spin.value)),
  );
  return pots.shownIn(
    section(
      "What is the chance of a pot?",
      html`<p>
        From far away, a small error in force misses the mouth. From close in, only a steep shot clears the
        rim, and a wink nearer still is <em>nurdled</em>. A fast wink that does go in may bounce out again.
      </p>`,
      controls(sliderFor("tilt"), winkChoice(), squidgerMenu()),
      handReminder(),
      status(pots, "Playing pots"),
      figureCell(() => pots.result.value && curvesFigure(pots.result.value)),
      airNoteFor(pots),
      codeView(
        import.meta.glob<string>("../../calibration/envelope/{curves,chance}.ts", {
          query: "?raw",
          import: "default",
        }),
      ),
    ),
  );
}

export function squopSection(): Element {
  const squops = liveSimulation(() =>
    curvesSimulation(
      squopCurves(
        samplingFor("point"),
        chosen.size.value,
        chosen.squopAngle.value * DEGREES.size,
        spin.value,
      ),
    ),
  );
  return squops.shownIn(
    section(
      "What is the chance of a squop?",
      html`<p>
        A squop must stop on the other wink, not merely hit it. Tilt decides how the wink is
        <a href="attitude.html">turned when it lands</a>: flat, it can settle, and on its edge it kicks away.
      </p>`,
      controls(sliderFor("squopAngle"), winkChoice(), squidgerMenu()),
      handReminder(),
      status(squops, "Playing squops"),
      figureCell(() => squops.result.value && curvesFigure(squops.result.value)),
      airNoteFor(squops),
    ),
  );
}
