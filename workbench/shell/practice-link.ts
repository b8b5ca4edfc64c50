import { z } from "zod";
import { HAND_FORMAT, handFromText, handText } from "../../calibration/envelope/hand-text.ts";
import type { AimedShot } from "../../calibration/envelope/shot.ts";
import type { Hand } from "../../engine/hand.ts";
import { InputError } from "../../engine/input-error.ts";
import { MOST_LEAN } from "../../engine/scene.ts";
import { WINK_SIZES, type WinkSize } from "../../engine/wink.ts";
import { DEGREE, MILLIMETRE } from "../../engine/units.ts";

/** A shot to set up on the practice board, in SI units. The link itself is in mm and degrees. */
export interface PracticeShot {
  readonly target: "pot" | "squop";
  /** From the wink's centre to the target's. */
  readonly distance: number;
  readonly size: WinkSize;
  readonly tilt: number;
  readonly angle: number;
  /** Without one, the board works out the force. */
  readonly force?: number;
  readonly lean?: number;
  readonly backspin?: boolean;
  /** Without one, the board plays by the profile's hand. */
  readonly hand?: Hand;
  readonly squidger?: string;
}

export const PRACTICE_HASH = "#practice";

function numberFrom(low: number, high: number, unit = ""): z.ZodType<number, string> {
  const error = `a number from ${low} to ${high}${unit}`;
  return z
    .string()
    .transform((text) => (text.trim() === "" ? NaN : Number(text)))
    .pipe(z.number({ error }).min(low, { error }).max(high, { error }));
}

const WIDEST_LEAN = Math.round(MOST_LEAN / DEGREE);

const QUERY = z.object({
  target: z.enum(["pot", "squop"], { error: "pot or squop" }).default("pot"),
  distance: numberFrom(1, 3000, " (mm)").default(100),
  wink: z.enum(WINK_SIZES, { error: WINK_SIZES.join(" or ") }).default("large"),
  tilt: numberFrom(0, 1).optional(),
  angle: numberFrom(0, 90, " (degrees)").optional(),
  force: numberFrom(0, 1000, " (N)").optional(),
  lean: numberFrom(-WIDEST_LEAN, WIDEST_LEAN, " (degrees)").optional(),
  spin: z.enum(["forward", "back"], { error: "forward or back" }).default("forward"),
  hand: z
    .string()
    .transform(handFromText)
    .refine((hand) => hand !== null, { error: HAND_FORMAT })
    .optional(),
  squidger: z.string().optional(),
});

const USUAL_STYLE = { pot: { tilt: 1, angle: 60 }, squop: { tilt: 0, angle: 40 } } as const;

const FIGURES = 5;
const brief = (value: number): string => String(Number(value.toPrecision(FIGURES)));

/** Such as board.html#practice?target=pot&distance=100&wink=large&tilt=1&angle=60&force=6.2 */
export function practiceLink(shot: PracticeShot): string {
  const query = new URLSearchParams({
    target: shot.target,
    distance: brief(shot.distance / MILLIMETRE),
    wink: shot.size,
    tilt: brief(shot.tilt),
    angle: brief(shot.angle / DEGREE),
  });
  if (shot.force !== undefined) query.set("force", brief(shot.force));
  if (shot.lean) query.set("lean", brief(shot.lean / DEGREE));
  if (shot.backspin) query.set("spin", "back");
  if (shot.squidger) query.set("squidger", shot.squidger);
  // Commas are safe in a link, and easier to read than their escapes.
  const hand = shot.hand ? `&hand=${handText(shot.hand, FIGURES)}` : "";
  return `board.html${PRACTICE_HASH}?${query}${hand}`;
}

/** A link to a shot whose chance was worked out, with all that the chance rests on but the profile. */
export function linkToShot(
  { target, ...stroke }: AimedShot,
  { hand, squidger }: { readonly hand: Hand; readonly squidger?: string | null | undefined },
): string {
  return practiceLink({
    ...stroke,
    target: target.kind,
    distance: target.distance,
    hand,
    ...(squidger && { squidger }),
  });
}

/** The shot that a page's `location.hash` asks for, or null if it asks for none. */
export function parsePracticeLink(hash: string): PracticeShot | null {
  if (!hash.startsWith(`${PRACTICE_HASH}?`)) return null;
  const given = Object.fromEntries(new URLSearchParams(hash.slice(PRACTICE_HASH.length)));
  const parsed = QUERY.safeParse(given);
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => {
      const key = String(path[0]);
      return `${key} is "${given[key]}", and should be ${message}`;
    });
    throw new InputError(`This practice link cannot be used: ${faults.join("; ")}.`);
  }
  const { target, distance, wink, tilt, angle, force, lean, spin, hand, squidger } = parsed.data;
  return {
    target,
    distance: distance * MILLIMETRE,
    size: wink,
    tilt: tilt ?? USUAL_STYLE[target].tilt,
    angle: (angle ?? USUAL_STYLE[target].angle) * DEGREE,
    ...(force === undefined ? {} : { force }),
    ...(lean ? { lean: lean * DEGREE } : {}),
    ...(spin === "back" ? { backspin: true } : {}),
    ...(hand ? { hand } : {}),
    ...(squidger ? { squidger } : {}),
  };
}
