import { effect, signal, type ReadonlySignal } from "@preact/signals-core";
import type { Ending, Rehearsal } from "../../../engine/game/practice.ts";
import { distance } from "../../../engine/rules/table.ts";
import type { Point } from "../../../engine/shadow.ts";
import { isPotted, squopsOf } from "../../../engine/squops.ts";
import { browserPool } from "../../../workbench/pool/browser.ts";
import type * as BoardTasks from "../../../workbench/pool/tasks/board.ts";
import { unpottedIn } from "../position.ts";
import type { Session } from "./session.ts";

export interface Trials {
  readonly stops: readonly (Point & { readonly id: number })[];
  /** Such as "Of 16 trials, 12 potted." */
  readonly summary: string;
}

const TRIALS = 16;
/** A stroke is tried once it has stood still for this long. */
const SETTLING_MS = 120;
/** Metres. */
const JOGGED = 2e-3;
/** These say more than whether the wink ended on top. */
const FEATS = ["boondock", "gromp", "Bristol", "nurdle"] as const;

const pool = browserPool<typeof BoardTasks>("board", 1);

/** Plays the stroke in hand several times off the main thread, to show where it may end. Null until it has. */
export function trialsOf(session: Session): ReadonlySignal<Trials | null> {
  const trials = signal<Trials | null>(null);
  let queue = Promise.resolve();
  effect(() => {
    trials.value = null;
    const rehearsal = rehearsalOf(session);
    if (rehearsal === null) return;
    let isWanted = true;
    async function rehearse(wanted: Rehearsal): Promise<void> {
      if (!isWanted) return;
      // They are only an aid: if they fail, the shot can be played without them.
      const endings = await pool.run("rehearse", wanted).catch(() => null);
      if (isWanted && endings) trials.value = summarise(wanted, endings);
    }
    // Queued and never aborted, since a worker that is stopped takes long to replace.
    const timer = setTimeout(() => (queue = queue.then(() => rehearse(rehearsal))), SETTLING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  });
  return trials;
}

function rehearsalOf({ aim, position, settings, hand }: Session): Rehearsal | null {
  if (!settings.value.trials || aim.wink.value === null) return null;
  return {
    constants: aim.constants.value,
    scene: { ...position.value.scene, winks: unpottedIn(position.value) },
    wink: aim.wink.value.id,
    stroke: aim.stroke.value,
    hand: hand.value,
    count: hand.value ? TRIALS : 1,
  };
}

function summarise({ constants, scene, wink }: Rehearsal, endings: readonly Ending[]): Trials {
  const starts = new Map(scene.winks.map(({ id, position }) => [id, position]));
  const stops = endings
    .flatMap(({ winks }) => winks)
    .filter(({ id, position }) => distance(position, starts.get(id)) > JOGGED);
  const fates = endings.map(({ winks, names }) => {
    const played = winks.find(({ id }) => id === wink);
    if (played === undefined) return "off the mat";
    if (scene.pot && isPotted(constants, played)) return "potted";
    const feat = FEATS.find((name) => names.includes(name));
    if (feat) return feat;
    return squopsOf(constants, { ...scene, winks }).some(({ upper }) => upper === wink) ? "on top" : null;
  });
  const counts = (["potted", ...FEATS, "on top", "off the mat"] as const)
    .map((fate) => ({ fate, count: fates.filter((each) => each === fate).length }))
    .filter(({ count }) => count > 0);
  const told = counts.map(({ fate, count }) => (endings.length === 1 ? fate : `${count} ${fate}`)).join(", ");
  return {
    stops: stops.map(({ id, position: { x, y } }) => ({ id, x, y })),
    summary: told === "" ? "" : `${endings.length === 1 ? "Trial" : `Of ${endings.length} trials`}: ${told}.`,
  };
}
