import { batch, computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals-core";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import { nominate, pass, type Game, newGame } from "../../../engine/game/game.ts";
import { canDig, constantsFor, objectionTo, replayShot, takeShot } from "../../../engine/game/shots.ts";
import { clockOf, markingsOf, sceneOf, seatOf, tableIn, turnOf, undo } from "../../../engine/game/view.ts";
import type { Constants } from "../../../engine/constants.ts";
import { handOf } from "../../../engine/hand.ts";
import { pieceOf, type Status } from "../../../engine/rules/table.ts";
import type { ShotOutcome, Stroke } from "../../../engine/scene.ts";
import { constants, profile, savedSignal } from "../../../workbench/shell/study.ts";
import { notify } from "../../../workbench/shell/notify.ts";
import { knownSquidger } from "../../../workbench/shell/squidger-choice.ts";
import { describeChanges, profileWith } from "../in-play.ts";
import { Aim } from "../session/aim.ts";
import { likeliestWink } from "../session/targets.ts";
import { playbackOf } from "../playback.ts";
import { isVisible, mode } from "../mode.ts";
import type { Position } from "../position.ts";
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

/** Metres from the pot. A wink from further off is offered a shot for position. */
const POTTING_RANGE = 0.3;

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
const settings = savedSettings("game");
const squidger = computed(() => knownSquidger(settings.value.squidger));
const aim = new Aim(
  position,
  (id) => canDig(shown.value.state, id),
  (size) => constantsFor(shown.value, constantsOf(profileWith(profile.value, squidger.value, size))),
);
const projector = new Projector();
const hand = computed(() => (settings.value.scatter ? handOf(constants.value) : null));
const turnsOffered = signal(0);

const choose = (id: number): void => aim.suggest(id, POTTING_RANGE);

effect(() => {
  const [table, ids] = [tableIn(shown.value), playable.value];
  untracked(() => {
    if (ids.length === 0) return aim.set(null);
    // An unplayed wink comes first, unless one has just been potted.
    const unplayed = shown.value.state.isExtraShot
      ? undefined
      : ids.find((id) => pieceOf(table, id).status === "unplayed");
    choose(unplayed ?? likeliestWink(position.value, ids));
    turnsOffered.value++;
  });
});

// Whatever replaced the game, an undo or another tab, the last shot is no longer its last.
game.subscribe((now) => now === watched.value?.after || projector.forget());

/** How the last shot's constants differ from those that the same shot would have now. */
export const changesSinceShot = computed(() => {
  const { moves, state } = game.value;
  const last = moves.findLast((move) => move.kind === "shot");
  if (last === undefined || state.ending !== null) return null;
  const size =
    seatOf(state, last.seat).player === "person" ? pieceOf(state.table, last.wink).size : undefined;
  const now = constantsOf(profileWith(profile.value, last.squidger, size));
  return describeChanges(last.constants, constantsFor(game.value, now));
});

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
  hand,
  occasion: turnsOffered,
  choose,
  objection: (id, stroke) => objectionTo(shown.value, aim.constants.value, id, stroke),
  shoot(id, stroke) {
    return advance(
      takeShot(game.value, id, stroke, {
        constants: aim.constants.value,
        squidger: squidger.value,
        hand: hand.value,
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
  if (undone?.kind !== "shot" || !isPersonsTurn.value) return;
  settings.value = { ...settings.value, squidger: undone.squidger ?? null };
  offer(undone.wink, undone.meant);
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
