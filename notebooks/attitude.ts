import { computed } from "@preact/signals-core";
import { airExcess, leanAfter, offsetBand, spinRatioOf } from "../calibration/attitude.ts";
import { inMillimetres } from "../reports/drawing/marks.ts";
import { airFigure } from "../reports/figures/attitude/air.ts";
import { attitudeCurveFigure, sheetShots } from "../reports/figures/attitude/curve.ts";
import { forcesFigure } from "../reports/figures/attitude/forces.ts";
import { attitudeMapFigure } from "../reports/figures/attitude/map.ts";
import { flown, strobeFigure } from "../reports/figures/attitude/strobe.ts";
import { degrees, describeAttitude, unmeasuredNote } from "../reports/figures/attitude/words.ts";
import { rotationAt, spinRatio } from "../engine/laws/launch.ts";
import { callout, live, readouts, section, type Content } from "../workbench/shell/cells.ts";
import { codeView } from "../workbench/shell/code-view.ts";
import { figureCell } from "../workbench/shell/figure-cell.ts";
import { html } from "../workbench/shell/html.ts";
import { button, buttons, controls } from "../workbench/shell/inputs.ts";
import { fitResult } from "../workbench/shell/live-fit.ts";
import { notebook } from "../workbench/shell/page.ts";
import { tex, texBlock } from "../workbench/shell/tex.ts";
import {
  angle,
  calibration,
  distance,
  playFlight,
  progress,
  shot,
  size,
  sliderFor,
  tilt,
  winkChoice,
} from "./attitude/shot.ts";

const landing = computed(() => flown(calibration.value.engine, shot.value));
const shots = computed(() =>
  fitResult.value ? sheetShots(fitResult.value, size.value) : { all: [], sample: [] },
);

function provenanceNote(): Content {
  const [note] = unmeasuredNote(calibration.value);
  if (note === undefined) return null;
  return callout(
    "note",
    html`${note} To see how your own shots land, fit them in <a href="calibrate.html">Calibrate</a> and write
      the result to the engine.`,
    "Not measured",
  );
}

function landingNumbers(): Content {
  const { wink, launch, flight } = landing.value;
  const [least = 0, most = 0] = offsetBand(calibration.value, tilt.value).shot.map(
    (offset) => spinRatio(wink, offset) * launch.speed * flight.flightTime,
  );
  return readouts({
    "Lands at": `${inMillimetres(flight.range).toFixed(0)} mm`,
    "Has turned": degrees(flight.rotation),
    [`Lean, ${describeAttitude(flight.rotation)}`]: degrees(leanAfter(flight.rotation)),
    "19 shots in 20 turn": `${degrees(least)} to ${degrees(most)}`,
  });
}

function airSentence(): Content {
  const { engine } = calibration.value;
  const { flight } = landing.value;
  const excess = airExcess(engine, shot.value, flight.range);
  if (excess === null)
    return html`<p>In air, no force would take a wink as far as your shot goes in vacuum.</p>`;
  const byLaw = rotationAt(spinRatioOf(engine, shot.value), flight.range, angle.value);
  return html`<p>
    Your shot lands ${inMillimetres(flight.range).toFixed(0)} mm away, where the law gives ${degrees(byLaw)}.
    In air it would be
    <strong>${(100 * excess).toFixed(1)}% more</strong>, which is ${degrees(excess * byLaw)}. The active
    profile plays in ${engine.model}, and so do the figures above.
  </p>`;
}

notebook(
  {
    page: "attitude",
    lead: "A pot tumbles and a squop stays nearly level. How far a wink turns on its way is set by the squidger’s tilt and the launch angle. Force only decides where it comes down.",
  },
  live(provenanceNote),
  section(
    "One shot",
    html`<p>
      Tilt moves the felt’s push away from the wink’s centre, and so gives it spin. Try to land this one flat.
    </p>`,
    controls(sliderFor("tilt"), sliderFor("angle"), sliderFor("force"), winkChoice()),
    figureCell(() => strobeFigure(calibration.value, shot.value, progress.value)),
    live(landingNumbers),
    buttons(button("Play in slow motion", playFlight)),
  ),
  section(
    "Where does it land flat?",
    html`<p>
      Rotation grows in step with distance, ${tex`\varphi = c\,x/\cos\alpha`}, so flat landings come at even
      intervals. The bands widen with distance too: a long shot’s attitude is much harder to call than a short
      one’s. The points are the shots on the <a href="calibrate.html">Calibrate</a> page.
    </p>`,
    controls(sliderFor("tilt"), sliderFor("angle")),
    figureCell(() => attitudeCurveFigure(calibration.value, shot.value, shots.value)),
    codeView(
      import.meta.glob<string>(["../calibration/attitude.ts", "../engine/launch.ts"], {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  section(
    "Which tilt and angle suit a distance?",
    html`<p>
      Choose how far the wink must go. Any tilt and angle on a shaded stripe lands it flat, and a wide stripe
      forgives a poor stroke.
    </p>`,
    controls(sliderFor("distance"), sliderFor("tilt"), sliderFor("angle")),
    figureCell(() =>
      attitudeMapFigure(calibration.value, {
        size: size.value,
        distance: distance.value,
        marked: { tilt: tilt.value, angle: angle.value },
      }),
    ),
  ),
  section(
    "Does force matter?",
    html`<p>A harder shot spins faster, but it also gets there sooner, and the two cancel.</p>`,
    controls(sliderFor("force"), sliderFor("tilt")),
    figureCell(() => forcesFigure(calibration.value, shot.value)),
  ),
  section(
    "Why it is so",
    html`<p>
      The felt throws the wink with one impulse ${tex`J`}, at a distance ${tex`\ell`} from its centre. The
      same impulse gives it both its speed and its spin. For a disc of mass ${tex`m`}, radius ${tex`r`} and
      thickness ${tex`h`}, with ${tex`k^2 = r^2/4 + h^2/12`},
    </p>`,
    texBlock`v = \frac{J}{m}, \qquad \omega = \frac{J\ell}{mk^2}.`,
    html`<p>
      Their ratio, ${tex`c = \omega/v = \ell/k^2`}, holds no ${tex`J`}. Without air, neither the spin nor the
      forward speed ${tex`v\cos\alpha`} changes in flight, so on passing a distance ${tex`x`} the wink has
      turned by
    </p>`,
    texBlock`\varphi = \omega t = \omega\,\frac{x}{v\cos\alpha} = \frac{c\,x}{\cos\alpha}.`,
    html`<p>
      It is flat after each half turn, at ${tex`x = n\pi\cos\alpha/c`}. A small wink has about half the
      ${tex`k^2`} of a large one, so it turns nearly twice as much.
    </p>`,
    codeView(import.meta.glob<string>(["../engine/flight.ts"], { query: "?raw", import: "default" })),
  ),
  section(
    "How much does air change it?",
    live(airSentence),
    controls(sliderFor("angle"), winkChoice()),
    figureCell(() => airFigure(calibration.value, { size: size.value, angle: angle.value })),
  ),
);
