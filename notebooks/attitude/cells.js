// @ts-check
// The page's cells, each under its `// %%` line. The lines above the first never run: they give the compiler the scope.
/** @import { Scope } from "../../workbench/shell/editable/scope.ts" */
/** @import { NAMES } from "./settings.ts" */
export const {
  figures,
  landingOf,
  html,
  readouts,
  calibration,
  shot,
  size,
  tilt,
  angle,
  backspin,
  distance,
  progress,
  fitOrNull,
  degrees,
  describeAttitude,
} = /** @type {Scope<typeof NAMES>} */ ({});

// %% strobe
// `shot` is {size, tilt, angle, force, backspin} from the sliders, in SI units. Try {...shot, force: 12}.
figures.strobe(calibration, shot, progress);

// %% landing
const landing = landingOf(calibration, shot);

readouts({
  "First touches at": `${(1000 * landing.touch.distance).toFixed(0)} mm`,
  [`Lean, ${describeAttitude(landing.touch.rotation)}`]: degrees(landing.touch.lean),
  "Has turned": degrees(Math.abs(landing.touch.rotation)),
  "19 shots in 20 turn": landing.rotation95.map(degrees).join(" to "),
  [`By the law, at ${(1000 * landing.range).toFixed(0)} mm`]: degrees(Math.abs(landing.rotation)),
});

// %% rotation against distance
figures.attitudeCurve(calibration, shot, fitOrNull);

// %% attitude map
figures.attitudeMap(calibration, { size, distance, backspin, marked: { tilt, angle } });

// %% forces
figures.forces(calibration, shot);

// %% your shot in air
// `landing` comes from the cell of that name, above.
landing.airExcess === null
  ? html`<p>In air, no force would take a wink as far as your shot goes in vacuum.</p>`
  : html`<p>
      Your shot has a range of ${(1000 * landing.range).toFixed(0)} mm, for which the law gives
      ${degrees(landing.rotationByLaw)}. In air it would be
      <strong>${(100 * landing.airExcess).toFixed(1)}% more</strong>, which is
      ${degrees(landing.airExcess * landing.rotationByLaw)}. The active profile plays in
      ${calibration.engine.model}, and so do the figures above.
    </p>`;

// %% air against distance
figures.air(calibration, { size, angle });
