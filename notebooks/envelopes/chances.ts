import { DEGREES } from "../../calibration/display.ts";
import { curvesStudy, potCurves, squopCurves } from "../../calibration/envelope/curves.ts";
import { curvesFigure } from "../../reports/figures/envelope/curves.ts";
import { section } from "../../workbench/shell/cells.ts";
import { codeView } from "../../workbench/shell/code-view.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { html } from "../../workbench/shell/html.ts";
import { controls } from "../../workbench/shell/inputs.ts";
import { status } from "./cells.ts";
import { liveStudy } from "./live-study.ts";
import { chosen, handSliders, samplingFor, sliderFor, winkChoice } from "./settings.ts";

export function potSection(): Element {
  const pots = liveStudy(() =>
    curvesStudy(potCurves(samplingFor("point"), chosen.size.value, chosen.tilt.value)),
  );
  return pots.shownIn(
    section(
      "What is the chance of a pot?",
      html`<p>
        From far away, a small error in force misses the mouth. From close in, only a steep shot clears the
        rim, and a wink nearer still is <em>nurdled</em>. A fast wink that does go in may bounce out again.
      </p>`,
      controls(handSliders(), sliderFor("tilt"), winkChoice()),
      status(pots, "Playing pots"),
      figureCell(() => pots.result.value && curvesFigure(pots.result.value)),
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
  const squops = liveStudy(() =>
    curvesStudy(squopCurves(samplingFor("point"), chosen.size.value, chosen.squopAngle.value * DEGREES.size)),
  );
  return squops.shownIn(
    section(
      "What is the chance of a squop?",
      html`<p>
        A squop must stop on the other wink, not merely hit it. Tilt decides how the wink is
        <a href="attitude.html">turned when it lands</a>: flat, it can settle, and on its edge it kicks away.
      </p>`,
      controls(handSliders(), sliderFor("squopAngle"), winkChoice()),
      status(squops, "Playing squops"),
      figureCell(() => squops.result.value && curvesFigure(squops.result.value)),
    ),
  );
}
