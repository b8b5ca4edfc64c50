import { PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { isTournament, makePlay, newGame, pass, type Game } from "../../engine/game/game.ts";
import type { SetupOptions } from "../../engine/game/setup.ts";
import { turnOf } from "../../engine/game/view.ts";
import { tumbled } from "../../engine/pose.ts";
import type { RuleId } from "../../engine/rules/citations.ts";
import { roundedPose, type ShotEffect } from "../../engine/rules/effect.ts";
import { restackPot } from "../../engine/rules/placing.ts";
import type { ShotName } from "../../engine/rules/shot-names.ts";
import { labelOf, withPieces, WINKS_A_COLOUR, type Piece } from "../../engine/rules/table.ts";
import type { TournamentState } from "../../engine/rules/tournament/state.ts";
import { COLOURS, type Colour } from "../../engine/rules/colours.ts";
import type { Pose } from "../../engine/scene.ts";

// Games made of stated outcomes, so that the rules are tested without any physics.

/** In millimetres. Layer 0 lies on the mat, and layer 1 on a wink. */
export type Spot =
  | readonly [x: number, y: number, layer?: number]
  | "pot"
  | { readonly off: readonly [x: number, y: number] }
  | { readonly at: readonly [x: number, y: number, z: number]; readonly leanDegrees: number };

/** By label, such as "red 3". Winks 1 and 2 of a tournament colour are large. */
export type Spots = Readonly<Record<string, Spot>>;

const STROKE = { force: 1, tilt: 0, angle: 1, aim: 0, dig: 0, offsetError: 0, lean: 0, backspin: false };
const THICKNESS = PRIOR_CONSTANTS.winkThickness * 1000;

export function idOf(label: string): number {
  const [colour, number] = label.split(" ");
  return COLOURS.indexOf(colour as Colour) * WINKS_A_COLOUR + Number(number) - 1;
}

export function winkIn(game: Game, label: string): Piece {
  return game.state.table.winks[idOf(label)]!;
}

function poseAt(spot: Exclude<Spot, { off: unknown }>): Pose {
  if (spot === "pot") return poseAt([0, 0, 1]);
  const [x, y, z] = "leanDegrees" in spot ? spot.at : [spot[0], spot[1], ((spot[2] ?? 0) + 0.5) * THICKNESS];
  const orientation = tumbled(0, "leanDegrees" in spot ? (spot.leanDegrees * Math.PI) / 180 : 0);
  return roundedPose({ position: { x: x / 1000, y: y / 1000, z: z / 1000 }, orientation });
}

/** Plays the first wink named, and leaves every wink named at its spot. */
export function shoot(
  game: Game,
  spots: Spots,
  events: { hits?: [string, string][]; enteredPot?: string[]; seconds?: number } = {},
): Game {
  const entries = Object.entries(spots).map(([label, spot]) => ({ id: idOf(label), spot }));
  const isOff = (spot: Spot): spot is Extract<Spot, { off: unknown }> =>
    typeof spot === "object" && "off" in spot;
  const effect: ShotEffect = {
    moved: entries.flatMap(({ id, spot }) => (isOff(spot) ? [] : [{ id, ...poseAt(spot) }])),
    offMat: entries.flatMap(({ id, spot }) =>
      isOff(spot) ? [{ id, x: spot.off[0] / 1000, y: spot.off[1] / 1000 }] : [],
    ),
    enteredPot: (events.enteredPot ?? []).map(idOf),
    hits: (events.hits ?? []).map(([first, second]) => [idOf(first), idOf(second)]),
  };
  const shot = { wink: entries[0]!.id, meant: STROKE, stroke: STROKE, constants: game.equipment, effect };
  return makePlay(game, { kind: "shot", ...shot }, events.seconds ?? 0);
}

/** A game in which blue is to play, after any squidge-off, and these winks lie at these spots. */
export function arranged(
  spots: Readonly<Record<string, Exclude<Spot, { off: unknown }>>> = {},
  options: SetupOptions = {},
  changes: Partial<TournamentState> = {},
): Game {
  const game = newGame(options, PRIOR_CONSTANTS);
  const pieces = Object.entries(spots).map(([label, spot]): Piece => ({
    ...winkIn(game, label),
    ...poseAt(spot),
    status: spot === "pot" ? "potted" : "live",
  }));
  const table = restackPot(withPieces(game.state.table, pieces));
  const { state } = game;
  return {
    ...game,
    state: isTournament(state) ? { ...state, table, squidgeOff: null, ...changes } : { ...state, table },
  };
}

/** The last `count` winks of a colour, in the pot. */
export function potted(colour: Colour, count: number): Record<string, "pot"> {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${colour} ${WINKS_A_COLOUR - index}`, "pot"]),
  );
}

export function passes(game: Game, count: number): Game {
  return count === 0 ? game : passes(pass(game), count - 1);
}

export function offered(game: Game): string[] {
  return turnOf(game)!.winks.map(labelOf);
}

/** The rules cited for the last move. */
export function rulings(game: Game): RuleId[] {
  return game.log.flatMap((entry) =>
    entry.kind === "ruling" && entry.move === game.moves.length - 1 ? [entry.rule] : [],
  );
}

export function lastNames(game: Game): readonly ShotName[] {
  return game.log.findLast((entry) => entry.kind === "shot")!.names;
}
