import { z } from "zod";
import {
  CONSTANT_SPECS,
  CONSTANT_NAMES,
  FELT_MODELS,
  FLIGHT_MODELS,
  mapConstants,
  specOf,
  type Constants,
} from "../constants.ts";
import { checkEquipment } from "../equipment.ts";
import { InputError, isInputError } from "../input-error.ts";
import type { ShotEffect } from "../rules/effect.ts";
import { idsOf } from "../rules/landing.ts";
import { labelOf, pieceOf } from "../rules/table.ts";
import type { Pose, Stroke } from "../scene.ts";
import type { Point } from "../shadow.ts";
import {
  isStored,
  latestVersion,
  upgraded,
  withLaterConstants,
  type Stored,
  type Upgrade,
} from "../stored-format.ts";
import { capitalised } from "../words.ts";
import { newGame, withMoves, type Game, type Move, type Shot } from "./game.ts";
import { setupSchema } from "./setup.ts";
import { SIZE_NAMES, strokeProblem } from "./shots.ts";

const FORMAT = "winkbench-game";
const UPGRADES: readonly Upgrade[] = [withLeanAndBackspin, withOptionalKeys];
const VERSION = latestVersion(UPGRADES);

/** Characters. A tournament game takes some tens of thousands; check a file's size against this before reading it. */
export const LARGEST_SAVED_GAME = 20_000_000;
const MOST_MOVES = 50_000;
const MOST_WINKS = 48;

const number = z.number();
const index = z.int().min(0);
const stroke = z.tuple([number, number, number, number, number, number, number, z.boolean()]);
const some = <Item extends z.ZodType>(item: Item, most = MOST_WINKS): z.ZodOptional<z.ZodArray<Item>> =>
  z.array(item).max(most).optional();
const turn = { seat: index, seconds: number.min(0).optional() };

const moveSchema = z.discriminatedUnion("kind", [
  z.strictObject({ ...turn, kind: z.literal("pass") }),
  z.strictObject({ ...turn, kind: z.literal("nominate"), nominated: index }),
  z.strictObject({
    ...turn,
    kind: z.literal("shot"),
    wink: index,
    constants: index,
    intent: z.union([z.literal("pot"), z.array(index).max(MOST_WINKS).readonly()]).optional(),
    squidger: z.string().min(1).optional(),
    meant: stroke,
    stroke,
    moved: some(z.tuple([index, number, number, number, number, number, number, number])),
    offMat: some(z.tuple([index, number, number])),
    enteredPot: some(index),
    hits: some(z.tuple([index, index]), MOST_WINKS ** 2),
  }),
]);

const constantsSchema = z
  .strictObject({
    ...mapConstants(() => number),
    model: z.enum(FLIGHT_MODELS),
    felt: z.enum(FELT_MODELS).optional(),
  })
  .superRefine((constants, context) => {
    for (const name of CONSTANT_NAMES) {
      const [low, high] = specOf(name, constants.felt).bounds;
      if (constants[name] < low || constants[name] > high)
        context.addIssue({ code: "custom", path: [name], message: `it should be from ${low} to ${high}` });
    }
  });

const savedSchema = z.strictObject({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  setup: setupSchema,
  constants: z
    .array(
      z.preprocess(
        (stored) => withLaterConstants(stored, (name) => CONSTANT_SPECS[name].value),
        constantsSchema,
      ),
    )
    .min(1),
  moves: z.array(moveSchema).max(MOST_MOVES),
});

type SavedMove = z.infer<typeof moveSchema>;
type SavedStroke = z.infer<typeof stroke>;

export function saveGame({ setup, equipment, moves }: Game): string {
  const places = new Map<string, number>();
  const placeOf = (constants: Constants): number => {
    const { model, felt } = constants;
    const key = JSON.stringify({ ...mapConstants((name) => constants[name]), model, felt });
    if (!places.has(key)) places.set(key, places.size);
    return places.get(key)!;
  };
  placeOf(equipment);
  const packed = moves.map((move) => packMove(move, placeOf));
  const constants = [...places.keys()].map((key): unknown => JSON.parse(key));
  return JSON.stringify({ format: FORMAT, version: VERSION, setup, constants, moves: packed });
}

/** Puts every saved outcome through the rules again. Anything corrupt, inconsistent or newer throws an InputError. */
export function loadGame(text: string, name = "The saved game"): Game {
  const refuse = (problem: string): InputError => new InputError(`${name} cannot be loaded. ${problem}`);
  const damaged = (place: string, problem: string): InputError =>
    refuse(`It is damaged at ${place}: ${problem.replace(/\.$/, "")}. Load another copy.`);
  const parsed = savedSchema.safeParse(readEnvelope(text, refuse));
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw damaged(placeIn(path), printable(message));
  }
  const { setup, constants, moves } = parsed.data;
  let place = "constants";
  try {
    constants.forEach((each) => checkEquipment(each));
    const start = newGame(setup, constants[0]!);
    const unpacked = function* (): Generator<Move> {
      for (const [count, saved] of moves.entries()) {
        place = `move ${count + 1}`;
        const move = unpackMove(saved, constants);
        const problem = move.kind === "shot" ? shotProblem(start, move) : null;
        if (problem !== null) throw new InputError(problem);
        yield move;
      }
    };
    return withMoves(start, unpacked());
  } catch (error) {
    throw isInputError(error) ? damaged(place, error.message) : error;
  }
}

function readEnvelope(text: string, refuse: (problem: string) => InputError): unknown {
  if (text.length > LARGEST_SAVED_GAME)
    throw refuse(`It is over ${LARGEST_SAVED_GAME / 1e6} MB, which no game needs.`);
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    throw refuse("It is not JSON, or it was cut short. Choose a file that the board saved.");
  }
  const envelope = z.object({ format: z.literal(FORMAT), version: z.unknown().optional() }).safeParse(json);
  if (!envelope.success) throw refuse("It is not a winkbench game. Choose a file that the board saved.");
  const { version } = envelope.data;
  if (typeof version === "number" && version > VERSION) {
    throw refuse(
      `A newer winkbench saved it, in format ${version}; this one reads format ${VERSION}. Update winkbench.`,
    );
  }
  return upgraded(json, UPGRADES);
}

function placeIn([first, second, ...rest]: readonly PropertyKey[]): string {
  if (first === "moves" && typeof second === "number")
    return [`move ${second + 1}`, ...rest.slice(0, 1).map(String)].join(", ");
  return first === undefined
    ? "the top level"
    : [first, second, ...rest]
        .filter((part) => part !== undefined)
        .map(String)
        .join(".");
}

/** A message about an unknown key quotes the file. */
function printable(message: string): string {
  return message.slice(0, 200).replace(/\p{C}/gu, "?");
}

function packMove(move: Move, placeOf: (constants: Constants) => number): SavedMove {
  const common = { seat: move.seat, seconds: move.seconds === 0 ? undefined : move.seconds };
  if (move.kind === "pass") return { kind: move.kind, ...common };
  if (move.kind === "nominate") return { kind: move.kind, ...common, nominated: move.nominated };
  const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  const { moved, offMat, enteredPot, hits } = move.effect;
  return {
    kind: move.kind,
    ...common,
    wink: move.wink,
    constants: placeOf(move.constants),
    squidger: move.squidger,
    intent: move.intent,
    meant: packStroke(move.meant),
    stroke: packStroke(move.stroke),
    moved: unlessEmpty(
      moved.map(({ id, position: p, orientation: q }) => [id, p.x, p.y, p.z, q.x, q.y, q.z, q.w]),
    ),
    offMat: unlessEmpty(offMat.map(({ id, x, y }) => [id, x, y])),
    enteredPot: unlessEmpty([...enteredPot]),
    hits: unlessEmpty(hits.map(([first, second]) => [first, second])),
  };
}

function unpackMove(saved: SavedMove, sets: readonly Constants[]): Move {
  const seconds = saved.seconds ?? 0;
  if (saved.kind !== "shot") return { ...saved, seconds };
  const constants = sets[saved.constants];
  if (constants === undefined)
    throw new InputError(`It names set ${saved.constants} of the constants, which is missing.`);
  const { kind, seat, wink, squidger, intent, moved = [], offMat = [], enteredPot = [], hits = [] } = saved;
  const effect: ShotEffect = {
    moved: moved.map(([id, x, y, z, qx, qy, qz, w]) => ({
      id,
      position: { x, y, z },
      orientation: { x: qx, y: qy, z: qz, w },
    })),
    offMat: offMat.map(([id, x, y]) => ({ id, x, y })),
    enteredPot,
    hits,
  };
  const shot: Shot = {
    kind,
    wink,
    constants,
    ...(squidger && { squidger }),
    ...(intent && { intent }),
    meant: unpackStroke(saved.meant),
    stroke: unpackStroke(saved.stroke),
    effect,
  };
  return { ...shot, seat, seconds };
}

function packStroke({
  force,
  tilt,
  angle,
  aim,
  dig,
  offsetError = 0,
  lean = 0,
  backspin = false,
}: Stroke): SavedStroke {
  return [force, tilt, angle, aim, dig, offsetError, lean, backspin];
}

function unpackStroke([force, tilt, angle, aim, dig, offsetError, lean, backspin]: SavedStroke): Stroke {
  return { force, tilt, angle, aim, dig, offsetError, lean, backspin };
}

/** In version 1 a stroke had six numbers: none leaned, and all tumbled forward. */
function withLeanAndBackspin(stored: Stored): Stored {
  if (!Array.isArray(stored.moves)) return stored;
  const widened = (old: unknown): unknown => (Array.isArray(old) ? old.concat(0, false) : old);
  const moves = stored.moves.map((move: unknown) =>
    isStored(move) && move.kind === "shot"
      ? { ...move, meant: widened(move.meant), stroke: widened(move.stroke) }
      : move,
  );
  return { ...stored, moves };
}

/** Version 2 had no `squidger`, `intent` or `felt`. Each may still be left out, and its absence means what it did. */
function withOptionalKeys(stored: Stored): Stored {
  return stored;
}

/** Metres. The engine may notice a fast wink's crossing a little late. */
const SLACK = 0.05;
/** Metres. Every wink of the largest game, stacked on the tallest pot, is lower. */
const HIGHEST_REST = 0.25;
const QUATERNION_SLACK = 1e-4;

/** What is impossible about a saved shot, whatever the position was; null if nothing is. */
function shotProblem(
  { equipment, state }: Game,
  { wink, constants, meant, stroke, effect }: Shot,
): string | null {
  const resized = SIZE_NAMES.find((name) => constants[name] !== equipment[name]);
  if (resized !== undefined) return `${resized} is not what the game began with.`;
  const ended = [...idsOf(effect.moved), ...idsOf(effect.offMat)];
  const stranger = [wink, ...ended, ...effect.enteredPot, ...effect.hits.flat()].find(
    (id) => id >= state.table.winks.length,
  );
  if (stranger !== undefined) return `There is no wink numbered ${stranger}.`;
  const problems = [
    [ended.find((id, place) => ended.indexOf(id) !== place), "ends in two places"],
    [effect.moved.find((pose) => !canRestAt(equipment, pose))?.id, "rests where no wink can"],
    [effect.moved.find((pose) => !isUnitTurn(pose))?.id, "has an impossible attitude"],
    [
      effect.offMat.find((point) => Math.abs(beyondEdge(equipment, point)) > SLACK)?.id,
      "leaves the mat far from its edge",
    ],
  ] as const;
  for (const [id, problem] of problems)
    if (id !== undefined) return `${capitalised(labelOf(id))} ${problem}.`;
  const { size } = pieceOf(state.table, wink);
  return strokeProblem(constants, size, meant) ?? strokeProblem(constants, size, stroke);
}

function beyondEdge({ matLength, matWidth }: Constants, { x, y }: Point): number {
  return Math.max(Math.abs(x) - matLength / 2, Math.abs(y) - matWidth / 2);
}

function canRestAt(equipment: Constants, { position }: Pose): boolean {
  return beyondEdge(equipment, position) <= 0 && position.z > 0 && position.z < HIGHEST_REST;
}

function isUnitTurn({ orientation: { x, y, z, w } }: Pose): boolean {
  return Math.abs(Math.hypot(x, y, z, w) - 1) < QUATERNION_SLACK;
}
