import { computed, effect, signal } from "@preact/signals-core";
import type { Game } from "../../../engine/game/game.ts";
import { turnOf } from "../../../engine/game/view.ts";
import { playDecision, type Decision } from "../../../engine/opponent/opponent.ts";
import { browserPool } from "../../../workbench/pool/browser.ts";
import type * as GameTasks from "../../../workbench/pool/tasks/game.ts";
import { constants } from "../../../workbench/shell/study.ts";
import { complain, isCancellation, notify } from "../../../workbench/shell/notify.ts";
import {
  advance,
  gameSession,
  isPaused,
  isPersonsTurn,
  isUnderWay,
  offer,
  secondsSinceMove,
  game,
} from "./play.ts";

/** Long enough to read whose turn it is, when there is no shot to watch. */
const PAUSE_BEFORE_PASS_MS = 500;

const pool = browserPool<typeof GameTasks>("game", 1);
const decided = signal<{ readonly game: Game; readonly decision: Decision } | null>(null);
const isComputersMove = computed(
  () => isUnderWay.value && (turnOf(game.value)?.player ?? "person") !== "person",
);

let withdrawComplaint = (): void => {};

function giveUp(problem: unknown): void {
  if (isCancellation(problem)) return;
  isPaused.value = true;
  withdrawComplaint = complain(problem, { label: "Try again", run: () => (isPaused.value = false) });
}

/** The computer thinks while the shot before is still being watched, and plays when the mat is free. */
export function startComputer(): void {
  effect(() => {
    if (!isComputersMove.value) return;
    withdrawComplaint();
    const question = { game: game.value, constants: constants.value };
    const thinking = new AbortController();
    pool
      .run("decide", question, { signal: thinking.signal })
      .then((decision) => (decided.value = { game: question.game, decision }), giveUp);
    return () => {
      thinking.abort();
      decided.value = null;
    };
  });

  effect(() => {
    const ready = decided.value;
    if (ready?.game !== game.value || gameSession.projector.showing.value) return;
    const play = async (): Promise<void> => {
      const options = { constants: constants.value, seconds: secondsSinceMove.value, record: true };
      await advance(playDecision(ready.game, ready.decision, options));
    };
    const timer = setTimeout(
      () => void play().catch(giveUp),
      ready.decision.kind === "shot" ? 0 : PAUSE_BEFORE_PASS_MS,
    );
    return () => clearTimeout(timer);
  });
}

export const isHinting = signal(false);

/** Sets up the stroke that the computer would play in the person's place. */
export async function hint(): Promise<void> {
  if (isHinting.value) return;
  const asked = game.value;
  isHinting.value = true;
  const decision = await pool
    .run("decide", { game: asked, constants: gameSession.aim.constants.value })
    .finally(() => (isHinting.value = false));
  if (game.value !== asked || !isPersonsTurn.value) return;
  if (decision.kind === "shot") offer(decision.wink, decision.stroke);
  else notify(decision.kind === "pass" ? "A club player would pass here." : "Nominate a colour first.");
}
