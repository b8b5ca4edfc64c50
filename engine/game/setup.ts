import { z } from "zod";
import { InputError } from "../input-error.ts";
import { FIGURES, type ParlourSetup } from "../rules/parlour/state.ts";
import { PLAYERS } from "../rules/rule-set.ts";
import { FORMATS, TIMED_MINUTES, type TournamentSetup } from "../rules/tournament/state.ts";
import { COLOURS } from "../rules/colours.ts";

export type Setup = TournamentSetup | ParlourSetup;

/** Whatever is left out takes its default. */
export type SetupOptions =
  | (Partial<TournamentSetup> & { readonly rules?: "etwa" })
  | (Partial<ParlourSetup> & { readonly rules: "1890" });

export const SETUP_LIMITS = {
  playersAtTable: COLOURS.length,
  tables: 8,
  sittings: 8,
  shots: 60,
  minutes: 120,
  secondsPerShot: 600,
} as const;

/** Reconstructed: about 60 shots in the timed period of a singles game. */
const SECONDS_PER_SHOT = 20;

const count = (most: number): z.ZodInt => {
  const error = `give a whole number from 1 to ${most}`;
  return z.int({ error }).min(1, { error }).max(most, { error });
};
const between = (least: number, most: number): z.ZodNumber => {
  const error = `give a number from ${least} to ${most}`;
  return z.number({ error }).min(least, { error }).max(most, { error });
};
const oneOf = (choices: readonly (string | number)[]): { error: string } => ({
  error: `choose from ${choices.join(", ")}`,
});

const seed = z.int({ error: "give a whole number" });
const players = z.array(z.enum(PLAYERS, oneOf(PLAYERS)));
const VARIATIONS = [0, 1, 2, 3, 4] as const;

export const setupSchema: z.ZodType<Setup> = z.discriminatedUnion(
  "rules",
  [
    z.strictObject({
      rules: z.literal("etwa"),
      seed,
      format: z.enum(FORMATS, oneOf(FORMATS)),
      players: players.length(4, { error: "name who plays each of the four colours" }),
      minutes: between(0.1, SETUP_LIMITS.minutes),
      secondsPerShot: between(1, SETUP_LIMITS.secondsPerShot).nullable(),
    }),
    z
      .strictObject({
        rules: z.literal("1890"),
        seed,
        players,
        partners: z.boolean(),
        variation: z.literal(VARIATIONS, oneOf(VARIATIONS)),
        figure: z.enum(FIGURES, oneOf(FIGURES)),
        shots: count(SETUP_LIMITS.shots),
        tables: count(SETUP_LIMITS.tables),
        sittings: count(SETUP_LIMITS.sittings),
      })
      .superRefine((setup, context) => {
        const message = seatingProblem(setup);
        if (message !== null) context.addIssue({ code: "custom", path: ["players"], message });
      }),
  ],
  oneOf(["etwa", "1890"]),
);

export function setupOf(options: SetupOptions): Setup {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const parsed = setupSchema.safeParse({ ...defaultsFor(options), ...given }, { reportInput: true });
  if (parsed.success) return parsed.data;
  const { path, input, message } = parsed.error.issues[0]!;
  const value = typeof input === "number" || typeof input === "string" ? ` is ${input}` : "";
  throw new InputError(`The game cannot be set up. "${String(path[0] ?? "options")}"${value}: ${message}.`);
}

function defaultsFor(options: SetupOptions): Setup {
  if (options.rules !== "1890") {
    const format = options.format ?? "singles";
    return {
      rules: "etwa",
      seed: 1,
      format,
      players: ["person", "club", "person", "club"],
      minutes: TIMED_MINUTES[format],
      secondsPerShot: SECONDS_PER_SHOT,
    };
  }
  const tables = Math.min(options.tables ?? 1, SETUP_LIMITS.tables);
  const length = (options.partners ? 4 : 2) * tables;
  return {
    rules: "1890",
    seed: 1,
    players: Array.from({ length }, (_, index) => (index === 0 ? "person" : "club")),
    partners: false,
    variation: 0,
    figure: "circle",
    shots: 6,
    tables,
    sittings: tables,
  };
}

function seatingProblem({ players: { length }, partners, tables }: ParlourSetup): string | null {
  const seats = length / tables;
  const least = tables > 1 ? 2 : 1;
  if (!Number.isInteger(seats)) return `${length} cannot be shared evenly among ${tables} tables`;
  if (seats < least || seats > SETUP_LIMITS.playersAtTable) {
    return `a table seats ${least} to ${SETUP_LIMITS.playersAtTable}, not ${seats}`;
  }
  return partners && (seats < 4 || seats % 2 === 1)
    ? `partners need 4, 6 or 8 at a table, not ${seats}`
    : null;
}
