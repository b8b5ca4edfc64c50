import type { Impact } from "./bounces.ts";
import { scaled, slopeAt, valueAt } from "./polynomial.ts";
import { warning, type Bounce, type TrackSettings, type TrackWarning } from "./track.ts";
import { fitTurning, wrapped } from "./turning.ts";

/** Radians from level, and radians turned in a whole arc, within which a landing is flat. */
const FLAT = { lean: 0.1, turn: 0.5 };
/** Sideways speed as a share of the vertical, under which a fall is straight. */
const STRAIGHT = 0.15;

/** Null without attitudes. A wink that lands on its edge leaves spinning, so both arcs are asked. */
function looksFlat({ before, after, time }: Impact, angleNoise: number): boolean | null {
  const [arriving, leaving] = [fitTurning(before.samples, angleNoise), fitTurning(after.samples, angleNoise)];
  if (!arriving || !leaving) return null;
  const turn = Math.abs(slopeAt(leaving.line, time)) * (after.samples.at(-1)!.time - time);
  const isLevel = Math.abs(wrapped(valueAt(arriving.line, time), Math.PI)) < FLAT.lean;
  return isLevel && turn < FLAT.turn && Math.abs(slopeAt(arriving.line, time)) < FLAT.lean;
}

function isStraightDrop({ before, after, time }: Impact): boolean {
  return [before, after].every(
    ({ x, y }) => Math.abs(slopeAt(x, time)) < STRAIGHT * Math.abs(slopeAt(y, time)),
  );
}

const ASSUMED_FLAT = warning(
  "note",
  "assumed-flat",
  "It falls and rises straight, so the first landing is assumed to be flat, and gives a drop row.",
  [{ label: "It was not flat", settings: { flat: false } }],
);

/** Says which impacts were flat, and gives their heights in metres. Without attitudes only the first can be flat. */
export function landingsOf(
  impacts: readonly Impact[],
  { flat: said }: TrackSettings,
  metresPerUnit: number | null,
  angleNoise: number,
): { bounces: Bounce[]; warnings: TrackWarning[] } {
  const known = impacts.map((impact, at) =>
    said === false ? false : (looksFlat(impact, angleNoise) ?? (at === 0 ? said : null) ?? null),
  );
  const isAssumed = known[0] === null && isStraightDrop(impacts[0]!);
  const bounces = impacts.map(({ time, restitution, dropHeight, reboundHeight }, at) => ({
    time,
    restitution,
    flat: at === 0 && isAssumed ? true : (known[at] ?? null),
    dropHeight: metresPerUnit === null ? null : scaled(dropHeight, metresPerUnit),
    reboundHeight: metresPerUnit === null ? null : scaled(reboundHeight, metresPerUnit),
  }));
  return { bounces, warnings: isAssumed && metresPerUnit !== null ? [ASSUMED_FLAT] : [] };
}
