import { batch, computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals-core";
import { least } from "d3";
import { nominate, pass, type Game, newGame } from "../../../engine/game/game.ts";
import { canDig, constantsFor, objectionTo, replayShot, takeShot } from "../../../engine/game/shots.ts";
import { clockOf, markingsOf, sceneOf, tableIn, turnOf, undo } from "../../../engine/game/view.ts";
import type { Constants } from "../../../engine/constants.ts";
import { DEFAULT_HAND } from "../../../engine/hand.ts";
import { polar } from "../../../engine/rules/placing.ts";
import { distance, pieceOf, type Piece, type Status } from "../../../engine/rules/table.ts";
import type { ShotOutcome, Stroke } from "../../../engine/scene.ts";
import { constants, savedSignal } from "../../../workbench/shell/study.ts";
import { notify } from "../../../workbench/shell/notify.ts";
import { Aim } from "../session/aim.ts";
import { bearingOf } from "../session/targets.ts";
import { playbackOf } from "../playback.ts";
import { isVisible, mode } from "../mode.ts";
import { POT_CENTRE, type Position } from "../position.ts";
import { savedSettings, type Session, freshSeed } from "../session/session.ts";
import { Projector } from "../session/projector.ts";
import { z } from "zod";
import { loadGame, saveGame } from "../../../engine/game/saved-game.ts";

const TICK_MS = 250;

/** Loading puts every move through the rules again, so a game that this page already holds is not loaded twice. */
let known: { readonly text: string; readonly game: Game } | null = null;

function gameIn(text: string): Game {
  if (known?.text !== text) known = { text, game: loadGame(text) };
  return known.game;
}

function parse(stored: unknown): string {
  const text = z.string().parse(stored);
  gameIn(text);
  return text;
}

const savedText = savedSignal<string | null>("game", "your game", { parse }, null);
const firstGame = newGame({ seed: freshSeed() }, constants.peek());

/** The game in progress. It survives a reload, and follows moves made in another tab. */
export const game = computed(() => (savedText.value === null ? firstGame : gameIn(savedText.value)));

export function keep(next: Game): void {
  known = { text: saveGame(next), game: next };
  savedText.value = known.text;
}

/** Metres from the pot. A wink within the first is offered a pot if it has one; any other, a shot that stops at the second. */
const POTTING_RANGE = 0.3;
const APPROACH_TO = 0.1;

/** A move is saved as soon as it is made. While it is being watched, the page goes on showing the game before it. */
const watched = signal<{ readonly before: Game; readonly after: Game } | null>(null);
export const shown = computed(() => watched.value?.before ?? game.value);
export const turn = computed(() => turnOf(shown.value));
export const isPersonsTurn = computed(() => watched.value === null && turn.value?.player === "person");

export const isPaused = signal(false);
/** The computer and a real-time clock wait while nobody is looking. */
export const isUnderWay = computed(() => mode.value === "game" && isVisible.value && !isPaused.value);

const isTicking = computed(() => isUnderWay.value && clockOf(game.value)?.ticking === true);
export const secondsSinceMove = stopwatch(isTicking, game);
export const clock = computed(() =>
  clockOf(clockOf(game.value)?.ticking ? game.value : shown.value, secondsSinceMove.value),
);

function positionOf(of: Game, playedBy: Constants): Position {
  const { winks, squops } = tableIn(of);
  const having = (wanted: Status): number[] =>
    winks.filter(({ status }) => status === wanted).map(({ id }) => id);
  return {
    constants: playedBy,
    scene: sceneOf(of),
    squops,
    potted: having("potted"),
    dead: having("dead"),
    markings: markingsOf(of),
  };
}

const position = computed(() => positionOf(shown.value, constantsFor(shown.value, constants.value)));
const playable = computed(() => (isPersonsTurn.value ? turn.value!.winks : []));
const aim = new Aim(position, (id) => canDig(shown.value.state, id));
const projector = new Projector();
const settings = savedSettings("game");
const turnsOffered = signal(0);

function choose(id: number): void {
  const from = pieceOf(tableIn(shown.value), id).position;
  batch(() => {
    aim.set(id);
    const isNear = distance(from) < POTTING_RANGE;
    if (isNear) aim.pointAt({ kind: "pot" });
    if (!isNear || aim.advice.value !== null) aim.stopAt(polar(APPROACH_TO, bearingOf(POT_CENTRE, from)));
  });
}

/** An unplayed wink, unless one has just been potted; otherwise the one nearest the pot. */
function likeliestWink(pieces: readonly Piece[]): number {
  const unplayed = shown.value.state.isExtraShot
    ? undefined
    : pieces.find(({ status }) => status === "unplayed");
  return (unplayed ?? least(pieces, (piece) => distance(piece.position))!).id;
}

effect(() => {
  const [table, ids] = [tableIn(shown.value), playable.value];
  untracked(() => {
    if (ids.length === 0) return aim.set(null);
    choose(likeliestWink(ids.map((id) => pieceOf(table, id))));
    turnsOffered.value++;
  });
});

// Whatever replaced the game, an undo or another tab, the last shot is no longer its last.
game.subscribe((now) => now === watched.value?.after || projector.forget());

/** Makes a move, and shows it if it was a shot. */
export async function advance({
  game: after,
  outcome,
}: {
  game: Game;
  outcome: ShotOutcome | null;
}): Promise<void> {
  const move = after.moves.at(-1);
  if (outcome === null || move?.kind !== "shot") return replace(after);
  const before = game.value;
  const playback = playbackOf(positionOf(before, move.constants), move, outcome);
  const screening = batch(() => {
    const kind = isPersonsTurn.value ? "own" : "computer";
    watched.value = { before, after };
    replace(after);
    return projector.show(playback, kind);
  });
  await screening;
  if (watched.value?.after === after) watched.value = null;
}

export function replace(next: Game): void {
  batch(() => {
    isPaused.value = false;
    keep(next);
  });
}

export const gameSession: Session = {
  position,
  playable,
  aim,
  projector,
  settings,
  occasion: turnsOffered,
  choose,
  objection: (id, stroke) => objectionTo(shown.value, constants.value, id, stroke),
  shoot(id, stroke) {
    const hand = settings.value.scatter ? DEFAULT_HAND : null;
    return advance(
      takeShot(game.value, id, stroke, {
        constants: constants.value,
        hand,
        seconds: secondsSinceMove.value,
        record: true,
      }),
    );
  },
};

export function passTurn(): void {
  if (isPersonsTurn.value) replace(pass(game.value, secondsSinceMove.value));
}

export function nominateColour(seat: number): void {
  replace(nominate(game.value, seat, secondsSinceMove.value));
}

/** Offers again the stroke that was taken back. A computer would only repeat its move, so it is paused. */
export function takeBack(): void {
  const [before, earlier] = [game.value, undo(game.value)];
  batch(() => {
    watched.value = null;
    replace(earlier);
    isPaused.value = turnOf(earlier)?.player !== "person";
  });
  const undone = before.moves[earlier.moves.length];
  if (undone?.kind === "shot" && isPersonsTurn.value) offer(undone.wink, undone.meant);
}

export function offer(id: number, stroke: Stroke): void {
  aim.set(id, stroke);
  turnsOffered.value++;
}

/** The last shot, unless a move's index is given. */
export function replay(index?: number): void {
  const past = replayShot(game.value, index);
  const move = past && game.value.moves[past.before.moves.length];
  if (!past || move?.kind !== "shot") return;
  projector.replay(playbackOf(positionOf(past.before, move.constants), move, past.outcome));
  if (!past.faithful)
    notify(
      "This shot was saved by another browser or version, and ends differently here. The saved ending stands.",
    );
}

/** The seconds for which `isRunning` has held since `lap` last changed. */
function stopwatch(isRunning: ReadonlySignal<boolean>, lap: ReadonlySignal<unknown>): ReadonlySignal<number> {
  const seconds = signal(0);
  lap.subscribe(() => (seconds.value = 0));
  effect(() => {
    if (!isRunning.value) return;
    let before = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      seconds.value += (now - before) / 1000;
      before = now;
    }, TICK_MS);
    return () => clearInterval(timer);
  });
  return seconds;
}
