/** An envelope in one call, for programs and for readers' cells. */
import { z } from "zod";
import { handOf } from "../../engine/hand.ts";
import { InputError } from "../../engine/input-error.ts";
import { MOST_LEAN } from "../../engine/scene.ts";
import { WINK_SIZES } from "../../engine/wink.ts";
import { constantsFor } from "../profile/offsets.ts";
import type { Profile } from "../profile/profile.ts";
import { envelopeSimulation, USUAL_SAMPLES, type Envelope } from "./envelope.ts";
import { aimAt } from "./shot.ts";
import { runSimulation } from "./simulation.ts";

const SHOT = z.strictObject({
  size: z.enum(WINK_SIZES).default("large"),
  tilt: z.number().min(0).max(1).optional(),
  angle: z
    .number()
    .min(0)
    .max(Math.PI / 2, { error: "Too big: expected radians, up to π/2" }),
  force: z.number().optional(),
  target: z.strictObject({ kind: z.enum(["pot", "squop"]), distance: z.number().positive() }).nullish(),
  trim: z.number().gt(-1).optional(),
  lean: z.number().min(-MOST_LEAN).max(MOST_LEAN).default(0),
  backspin: z.boolean().default(false),
});

const scatter = z.number().min(0).max(1);

const OPTIONS = z.strictObject({
  hand: z.strictObject({ force: scatter, angle: scatter, aim: scatter, lean: scatter.default(0) }).optional(),
  squidger: z.string().nullish(),
  byFeel: z.boolean().optional(),
  samples: z.int().min(1).max(1_000_000).default(USUAL_SAMPLES.shot),
  seed: z.int().default(1),
});

function checked<T>(schema: z.ZodType<T>, given: unknown, what: string): T {
  const { data, error } = schema.safeParse(given);
  if (error) throw new InputError(`${what} cannot be used:\n${z.prettifyError(error)}`);
  return data;
}

/**
 * Plays a shot many times in this thread, in SI units, by the profile's hand unless another is given.
 * With a `target`, the force is the one that comes down on it, and otherwise it must be given.
 */
export function envelopeOf(
  profile: Profile,
  meant: z.input<typeof SHOT>,
  options: z.input<typeof OPTIONS> = {},
): Envelope {
  const { force, target, trim, ...stroke } = checked(SHOT, meant, "The shot");
  const { hand, ...sampling } = checked(OPTIONS, options, "The options");
  const style = { ...stroke, tilt: stroke.tilt ?? (target?.kind === "squop" ? 0 : 1) };
  const constants = constantsFor(profile, { squidger: sampling.squidger, wink: style.size });
  const { shot, obstacle } = target
    ? aimAt(constants, style, target, trim)
    : { shot: force === undefined ? null : { ...style, force, target: null }, obstacle: null };
  if (shot === null || obstacle !== null)
    throw new InputError(obstacle ?? "Give the shot a force or a target.");
  // An envelope's own shot has both, and may be played again as it is.
  if (force !== undefined && Math.abs(force / shot.force - 1) > 1e-6)
    throw new InputError(
      "A shot at a target finds its own force. Leave out force, and give trim: 0.05 for 5% more.",
    );
  return runSimulation(envelopeSimulation({ ...sampling, profile, hand: hand ?? handOf(constants), shot }));
}
