import { GRAVITY } from "../../engine/constants.ts";
import { formatValue } from "../display.ts";
import type { Arc } from "./arc.ts";
import { extentOf, fitAxis, type Path } from "./path.ts";
import { accelerationOf, estimate, slopeAt, valueAt } from "./polynomial.ts";
import { isParabolaInSpace } from "./flight-finder.ts";
import { toleranceOf } from "./stretches.ts";
import type { Premises, Scales } from "./premises.ts";
import { UNIT_SIZES } from "./track-columns.ts";
import {
  warning,
  type Cure,
  type Estimate,
  type LengthUnit,
  type Sample,
  type TrackWarning,
} from "./track.ts";

/** Good tracks miss gravity by 2%, which is many times their standard error: lenses and rulers are not perfect. */
const GRAVITY_TOLERANCE = 0.05;
/** Beyond this share, gravity is too unsure to check anything. */
const VAGUE_GRAVITY = 0.1;
const FRAME_RATES = [
  24, 25, 30, 48, 50, 60, 90, 100, 120, 200, 240, 250, 300, 400, 480, 500, 600, 960, 1000, 1200, 1920,
];
const ACCELERATION = { symbol: "m/s²", size: 1 };

function tidy(value: number): number {
  return Number(value.toPrecision(3));
}

function isStandard(gravity: number): boolean {
  return Math.abs(gravity / GRAVITY - 1) <= GRAVITY_TOLERANCE;
}

/** The usual frame rate at which a fall, in metres a frame squared, is gravity. */
function frameRateFor(fall: number): number | undefined {
  const miss = (rate: number): number => Math.abs(Math.log((fall * rate ** 2) / GRAVITY));
  return FRAME_RATES.filter((rate) => isStandard(fall * rate ** 2)).sort((a, b) => miss(a) - miss(b))[0];
}

function rateCure(fps: number): Cure {
  return { label: `${fps} fps`, settings: { fps } };
}

function scaleCure(scale: number): Cure {
  return { label: `${scale} to the metre`, settings: { scale } };
}

/** `fall` is in the file's lengths a frame squared. */
export function gravityWarnings(fall: Estimate, premises: Premises): TrackWarning[] {
  const { secondsPerFrame, metresPerUnit, isScaleSure, isUnitAssumed } = premises;
  if (secondsPerFrame === null || metresPerUnit === null) return [uncheckedGravity(fall.value, premises)];
  const inUnits = fall.value / secondsPerFrame ** 2;
  const [gravity, share] = [inUnits * metresPerUnit, fall.sd / fall.value];
  const found = `Gravity comes out as ${formatValue(gravity, gravity * share, ACCELERATION)}`;
  if (Math.abs(GRAVITY / gravity - 1) <= 2.5 * share || isStandard(gravity)) {
    const message = `${found}, which is too unsure to check the scale and the frame rate. Track more frames of the flight.`;
    return share > VAGUE_GRAVITY ? [warning("doubt", "gravity", message)] : [];
  }
  const fps = tidy(1 / secondsPerFrame);
  const unit = isScaleSure
    ? undefined
    : Object.entries(UNIT_SIZES).find(([, size]) => isStandard(inUnits * size))?.[0];
  const rate = frameRateFor(fall.value * metresPerUnit);
  const unitCause = unit && {
    code: "unit",
    text: unit,
    cure: { label: unit, settings: { unit: unit as LengthUnit } },
  };
  const rateCause = rate && { code: "frame-rate", text: `${rate} fps saved as ${fps}`, cure: rateCure(rate) };
  const causes = [unitCause || [], rateCause || []].flat();
  if (causes[0]) {
    const isRulerPossible = !isScaleSure && Math.abs(Math.log2(gravity / GRAVITY)) < 1;
    const ruler = isRulerPossible ? `, unless the lengths are ${tidy(gravity / GRAVITY)} times too long` : "";
    const message = `${found}, not 9.81. It looks like ${causes.map(({ text }) => text).join(", or ")}${ruler}.`;
    return [
      warning(
        "doubt",
        causes[0].code,
        message,
        causes.map(({ cure }) => cure),
      ),
    ];
  }
  const both = isUnitAssumed && !isScaleSure ? slowMotionInOtherUnit(fall.value, fps) : undefined;
  if (both)
    return [
      warning(
        "doubt",
        "frame-rate",
        `${found}, not 9.81. It looks like ${both.label}, saved as ${fps} fps.`,
        [both],
      ),
    ];
  const implied = tidy(fps * Math.sqrt(GRAVITY / gravity));
  const message = `${found}, not 9.81. Either the lengths are ${tidy(gravity / GRAVITY)} times too long (is the ruler in the plane of the flight?), or the frame rate is ${implied} and not ${fps}.`;
  return [warning("doubt", isScaleSure ? "frame-rate" : "gravity", message)];
}

function slowMotionInOtherUnit(fall: number, savedRate: number): Cure | undefined {
  for (const unit of ["cm", "mm"] as const) {
    const fps = [120, 240, 480, 960].find(
      (rate) => rate > 1.5 * savedRate && isStandard(fall * UNIT_SIZES[unit] * rate ** 2),
    );
    if (fps) return { label: `${unit} at ${fps} fps`, settings: { unit, fps } };
  }
  return undefined;
}

function uncheckedGravity(fall: number, { secondsPerFrame, metresPerUnit }: Scales): TrackWarning {
  const spent = "but a value taken from gravity leaves nothing to check the track by.";
  if (metresPerUnit !== null) {
    const fps = frameRateFor(fall * metresPerUnit) ?? tidy(Math.sqrt(GRAVITY / (fall * metresPerUnit)));
    return warning(
      "note",
      "no-frame-rate",
      `There is no frame rate, so no speed or spin. Gravity suggests ${fps} fps, ${spent}`,
      [rateCure(fps)],
    );
  }
  if (secondsPerFrame !== null) {
    const scale = tidy(fall / secondsPerFrame ** 2 / GRAVITY);
    return warning(
      "note",
      "no-scale",
      `There is no scale, so no speed or lengths. Gravity suggests ${scale} pixels to the metre, ${spent}`,
      [scaleCure(scale)],
    );
  }
  return warning(
    "note",
    "no-scale",
    "There is no scale and no frame rate, so only angles and restitution are given, and gravity is not checked.",
  );
}

/** Misfit, as a share of the flight's size, that lenses and a little drag do not explain. */
const MISFIT = 0.012;
/** The share of its forward speed that a flight may gain or lose without remark, and without doubt. */
const SLOWING = { remarked: 0.1, doubted: 0.3 };

const SPEED_RAMP = warning(
  "doubt",
  "speed-ramp",
  "The path is a parabola, but the wink does not keep time along it. It looks like a speed ramp: export the clip again with all of the flight in slow motion.",
);

/** Whether the samples beside an arc go on along its path for a good way, though not in step with it. */
export function rampWarnings(
  { samples, x, y }: Arc,
  beside: readonly (readonly Sample[])[],
  path: Path,
): TrackWarning[] {
  const [width, height] = [extentOf(samples, "x"), extentOf(samples, "y")];
  const near = Math.max(5 * y.scatter, MISFIT * height, toleranceOf(path).y);
  const isOnPath = (sample: Sample): boolean => {
    const time = x.origin + (sample.x - valueAt(x, x.origin)) / slopeAt(x, x.origin);
    return Math.abs(valueAt(y, time) - sample.y) < near * Math.hypot(1, slopeAt(y, time) / slopeAt(x, time));
  };
  const goesOn = (others: readonly Sample[]): boolean => {
    const off = others.findIndex((sample) => !isOnPath(sample));
    const along = off < 0 ? others : others.slice(0, off);
    return along.length > 2 && extentOf(along, "y") > height / 4 && extentOf(along, "x") > width / 20;
  };
  return width > height / 4 && beside.some(goesOn) ? [SPEED_RAMP] : [];
}

/** Whether the arc is free flight: a parabola in time, at a steady forward speed. */
export function shapeWarnings({ samples, x, y }: Arc, path: Path): TrackWarning[] {
  const tolerance = toleranceOf(path);
  const size = Math.hypot(extentOf(samples, "x"), extentOf(samples, "y"));
  const curved = fitAxis(samples, "x", 2, path);
  const [start, end] = [samples[0]!.time, samples.at(-1)!.time];
  const speed = Math.max(Math.abs(slopeAt(x, start)), (-accelerationOf(y) * (end - start)) / 2);
  const slowing = estimate(
    [curved],
    ([fit]) => (-Math.sign(slopeAt(x, start)) * accelerationOf(fit) * (end - start)) / speed,
  );
  const change = Math.abs(slowing.value) - 2 * slowing.sd;
  const misfit = Math.hypot(curved.scatter, y.scatter);
  const isRough =
    misfit > 3 * MISFIT * size ||
    (misfit > MISFIT * size && misfit > 3 * Math.hypot(tolerance.x, tolerance.y));
  if ((isRough || change > SLOWING.doubted) && isParabolaInSpace(samples, path)) {
    return [SPEED_RAMP];
  }
  if (isRough) {
    const message = `The path is not ballistic: it misses a parabola by ${tidy((100 * misfit) / size)}% of its size. Check the times, and that the camera stood still and the wink hit nothing.`;
    return [warning("doubt", "not-ballistic", message)];
  }
  if (change <= SLOWING.remarked) return [];
  const cause =
    slowing.value > 0
      ? "air drag, a tilted camera or a flight away from it"
      : "a tilted camera or a flight towards it";
  const message = `The forward speed ${slowing.value > 0 ? "falls" : "rises"} by ${Math.round(100 * Math.abs(slowing.value))}% in flight. It looks like ${cause}.`;
  return [warning(change > SLOWING.doubted ? "doubt" : "note", "not-ballistic", message)];
}
