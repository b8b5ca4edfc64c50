import {
  airExcess,
  offsetBand,
  spinRatioOf,
  flown,
  calibrationOf,
  type ChosenShot,
} from "../calibration/attitude.ts";
import { touchdownsOf } from "../engine/touchdown.ts";
import { airNote } from "./model-notes.ts";
import { inMillimetres } from "../reports/drawing/marks.ts";
import { airFigure } from "../reports/figures/attitude/air.ts";
import { attitudeCurveFigure, sheetShots } from "../reports/figures/attitude/curve.ts";
import { forcesFigure } from "../reports/figures/attitude/forces.ts";
import { attitudeMapFigure, MAP_ANGLES } from "../reports/figures/attitude/map.ts";
import { strobeFigure } from "../reports/figures/attitude/strobe.ts";
import { degrees, describeAttitude, unmeasuredNote } from "../reports/figures/attitude/descriptions.ts";
import { rotationAt, spinRatio } from "../engine/laws/launch.ts";
import { callout, live, readouts, section, codeView } from "../workbench/shell/cells.ts";
import { type Content, html } from "../reports/html.ts";
import { figureCell } from "../workbench/shell/figure-cell.ts";
import { button, buttons, controls, field, radio, slider } from "../workbench/shell/inputs.ts";
import { fitResult } from "../workbench/shell/live-fit.ts";
import { notebook } from "../workbench/shell/page.ts";
import { tex, texBlock } from "../workbench/shell/tex.ts";
import { computed, signal } from "@preact/signals-core";
import { z } from "zod";
import { DEGREES } from "../calibration/display.ts";
import { WINK_SIZES } from "../engine/wink.ts";
import { profile, savedSignal } from "../workbench/shell/study.ts";

/** In the units that their labels name. */
const SLIDERS = {
  tilt: { label: "Tilt (0 squop, 1 pot)", min: 0, max: 1, step: 0.01 },
  angle: { label: "Angle (°)", min: MAP_ANGLES[0], max: MAP_ANGLES[1], step: 1 },
  force: { label: "Force (N)", min: 1, max: 20, step: 0.1 },
  distance: { label: "Distance (mm)", min: 20, max: 400, step: 5 },
};

const within = ({ min, max }: { min: number; max: number }): z.ZodNumber => z.number().min(min).max(max);
const schema = z.object({
  size: z.enum(WINK_SIZES),
  backspin: z.boolean().default(false),
  tilt: within(SLIDERS.tilt),
  angle: within(SLIDERS.angle),
  force: within(SLIDERS.force),
  distance: within(SLIDERS.distance),
});

const settings = savedSignal<z.infer<typeof schema>>("attitude", "your Attitude sliders", schema, {
  size: "large",
  backspin: false,
  tilt: 0.4,
  angle: 50,
  force: 7.5,
  distance: 80,
});

/** One signal to a setting, so that a figure is drawn again only for those it reads. */
export const size = computed(() => settings.value.size);
export const tilt = computed(() => settings.value.tilt);
export const angle = computed(() => settings.value.angle * DEGREES.size);
export const distance = computed(() => settings.value.distance / 1000);
const backspin = computed(() => settings.value.backspin);
const force = computed(() => settings.value.force);

export const shot = computed((): ChosenShot => ({
  size: size.value,
  tilt: tilt.value,
  angle: angle.value,
  force: force.value,
  backspin: backspin.value,
}));
export const calibration = computed(() => calibrationOf(profile.value));

/** A setting may have several sliders, one beside each figure that it moves. */
export function sliderFor(name: keyof typeof SLIDERS): Element {
  return slider(field(settings, name), SLIDERS[name]);
}

export function winkChoice(): Element {
  return radio(field(settings, "size"), "Wink", { large: "Large", small: "Small" });
}

function spinChoice(): Element {
  return radio(field(settings, "backspin"), "Spin", [
    [false, "Forward"],
    [true, "Backspin"],
  ]);
}

/** How much of the flight the strobe shows. */
export const progress = signal(1);

const PLAY_MS = 2500;
let frame = 0;

function playFlight(): void {
  cancelAnimationFrame(frame);
  const start = performance.now();
  const advance = (): void => {
    progress.value = Math.min(1, (performance.now() - start) / PLAY_MS);
    if (progress.value < 1) frame = requestAnimationFrame(advance);
  };
  advance();
}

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
  const { wink, launch, flight, touch } = landing.value;
  const touchAt = touchdownsOf(calibration.value.engine, wink, launch);
  const [least = 0, most = 0] = offsetBand(calibration.value, tilt.value).shot.map(
    (offset) => touchAt(spinRatio(wink, offset) * launch.speed).rotation,
  );
  return readouts({
    "First touches at": `${inMillimetres(touch.distance).toFixed(0)} mm`,
    [`Lean, ${describeAttitude(touch.rotation)}`]: degrees(touch.lean),
    "Has turned": degrees(Math.abs(touch.rotation)),
    "19 shots in 20 turn": `${degrees(least)} to ${degrees(most)}`,
    [`By the law, at ${inMillimetres(flight.range).toFixed(0)} mm`]: degrees(Math.abs(flight.rotation)),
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
    Your shot has a range of ${inMillimetres(flight.range).toFixed(0)} mm, for which the law gives
    ${degrees(byLaw)}. In air it would be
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
    controls(sliderFor("tilt"), sliderFor("angle"), sliderFor("force"), winkChoice(), spinChoice()),
    figureCell(() => strobeFigure(calibration.value, shot.value, progress.value)),
    live(landingNumbers),
    buttons(button("Play in slow motion", playFlight)),
    live(() => airNote(calibration.value.engine, shot.value)),
  ),
  section(
    "Where does it land flat?",
    html`<p>
      Rotation grows in step with distance, ${tex`\varphi = c\,x/\cos\alpha`}, so flat landings come at even
      intervals. Between them a leaning rim touches early, and cuts the turn short. The bands widen with
      distance too: a long shot’s attitude is much harder to call than a short one’s. The points are the shots
      on the <a href="calibrate.html">Calibrate</a> page.
    </p>`,
    controls(sliderFor("tilt"), sliderFor("angle")),
    figureCell(() => attitudeCurveFigure(calibration.value, shot.value, shots.value)),
    codeView(
      import.meta.glob<string>(["../calibration/attitude.ts", "../engine/laws/launch.ts"], {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  section(
    "Which tilt and angle suit a distance?",
    html`<p>
      Choose how far the wink must go. With any tilt and angle on a shaded stripe it touches flat, and a wide
      stripe forgives a poor stroke.
    </p>`,
    controls(sliderFor("distance"), sliderFor("tilt"), sliderFor("angle")),
    figureCell(() =>
      attitudeMapFigure(calibration.value, {
        size: size.value,
        distance: distance.value,
        backspin: backspin.value,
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
    html`<p>
      The law follows the centre, but the rim touches first. It hangs about ${tex`r\,|\sin\varphi|`} below the
      centre, so the flight ends at the first moment, on the way down, when the centre’s height is
    </p>`,
    texBlock`y = r\,|\sin\varphi| - \tfrac{h}{2}\,(1 - |\cos\varphi|).`,
    html`<p>
      As a wink turns level, its lower rim rises at ${tex`r\omega`} while its centre falls at
      ${tex`v\sin\alpha`}. So if ${tex`c\,r > \sin\alpha`}, the rim has already met the mat, and no force
      lands the wink quite flat. Backspin changes none of this, except which rim is the lower.
    </p>`,
    codeView(
      import.meta.glob<string>(["../engine/laws/flight.ts", "../engine/touchdown.ts"], {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  section(
    "How much does air change it?",
    live(airSentence),
    controls(sliderFor("angle"), winkChoice()),
    figureCell(() => airFigure(calibration.value, { size: size.value, angle: angle.value })),
  ),
);
