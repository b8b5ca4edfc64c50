import { batch, computed, effect, signal, untracked } from "@preact/signals-core";
import { z } from "zod";
import { DEFAULT_HAND, strayStroke } from "../../../engine/hand.ts";
import { playShot } from "../../../engine/play.ts";
import { seededRandom } from "../../../engine/random.ts";
import { polar } from "../../../engine/rules/placing.ts";
import { MOST_LEAN, type ShotOutcome, type Stroke } from "../../../engine/scene.ts";
import { constants, savedSignal } from "../../../workbench/shell/study.ts";
import { field } from "../../../workbench/shell/inputs.ts";
import { Aim } from "../session/aim.ts";
import { playbackOf, type Playback } from "../playback.ts";
import { unpottedIn, winkIn } from "../position.ts";
import { freshSeed, savedSettings, type Session } from "../session/session.ts";
import { Projector } from "../session/projector.ts";
import { ghostOf, type Companion, type PlayedShot } from "./ghosts.ts";
import {
  drill,
  keptOnMat,
  LAYOUT,
  layoutOf,
  positionAt,
  positionOf,
  withWink,
  type Layout,
} from "./layout.ts";
import { describeOutcome } from "./outcome.ts";

/** Metres from the pot at which practice starts, and how far a wink is first aimed when there is no pot. */
export const FIRST_RANGE = 0.1;
const MOST_TRIES = 30;
/** Newtons. More than the stiffest, deadest felt ever needs. */
const MOST_STORED_FORCE = 1e4;

const share = z.number().min(0).max(1);
const STROKE = z.object({
  force: z.number().min(0).max(MOST_STORED_FORCE),
  tilt: share,
  angle: z
    .number()
    .min(0)
    .max(Math.PI / 2),
  aim: z.number(),
  dig: share,
  lean: z.number().min(-MOST_LEAN).max(MOST_LEAN).optional(),
  backspin: z.boolean().optional(),
});
const PRACTICE = z.object({
  layout: LAYOUT,
  putsBack: z.boolean(),
  inHand: z.object({ wink: z.int(), stroke: STROKE }).nullable(),
  /** Latest first. */
  tries: z.array(
    z.object({ number: z.int(), force: z.number(), told: z.string(), beside: z.string().nullable() }),
  ),
});

const saved = savedSignal("practice", "your practice", PRACTICE, {
  layout: drill(constants.peek(), "pot", FIRST_RANGE, "large"),
  putsBack: true,
  inHand: null,
  tries: [],
});

type Try = PlayedShot & { readonly number: number; readonly outcome: ShotOutcome };

const update = (change: Partial<z.infer<typeof PRACTICE>>): void =>
  void (saved.value = { ...saved.peek(), ...change });

export const layout = computed(() => saved.value.layout);
export const tries = computed(() => saved.value.tries);
export const putsBack = field(saved, "putsBack");
export const earlierLayouts = signal<readonly Layout[]>([]);
export const companion = signal<Companion | null>(null);
export const lastShot = signal<Try | null>(null);

const position = computed(() => positionOf(constants.value, layout.value));
const playable = computed(() => {
  const { squops } = position.value;
  const free = unpottedIn(position.value).filter(({ id }) => !squops.some(({ lower }) => lower === id));
  return free.map(({ id }) => id).sort((a, b) => a - b);
});
const aim = new Aim(position, (id) => position.value.squops.some(({ upper }) => upper === id));
const projector = new Projector();
const settings = savedSettings("practice");
const occasion = signal(0);

function choose(id: number): void {
  batch(() => {
    aim.set(id);
    if (layout.value.pot) aim.pointAt({ kind: "pot" });
    else aim.stopAt(polar(FIRST_RANGE, 0, winkIn(position.value, id)?.position));
  });
}

/** Lays the winks out anew. `then` takes one in hand; without it, the one in hand keeps its target. */
export function arrange(next: Layout, then?: () => void): void {
  batch(() => {
    earlierLayouts.value = [...earlierLayouts.value, layout.value];
    lay(next);
    if (then === undefined) return;
    then();
    occasion.value++;
  });
}

function lay(next: Layout): void {
  projector.forget();
  update({ layout: next });
  aim.follow();
}

export function takeBack(): void {
  const earlier = earlierLayouts.value.at(-1);
  batch(() => {
    earlierLayouts.value = earlierLayouts.value.slice(0, -1);
    if (earlier) lay(earlier);
  });
}

export function clearTries(): void {
  lastShot.value = null;
  update({ tries: [] });
}

function playbackWithGhost(shot: Try): {
  playback: Playback;
  beside: string | null;
} {
  const ghost = companion.value && ghostOf(companion.value, shot);
  return { playback: playbackOf(shot.before, shot, shot.outcome, ghost), beside: ghost?.told ?? null };
}

async function shoot(wink: number, meant: Stroke): Promise<void> {
  if (projector.showing.value && !putsBack.value) return projector.close();
  const before = position.value;
  const hand = settings.value.scatter ? DEFAULT_HAND : null;
  const stroke = strayStroke(before.constants, meant, hand, seededRandom("practice", freshSeed()));
  const outcome = playShot(before.constants, before.scene, wink, stroke, { record: true });
  // The try before may still be on the mat, and not yet listed.
  const number = 1 + Math.max(tries.value[0]?.number ?? 0, lastShot.value?.number ?? 0);
  const shot = { number, layout: layout.value, before, wink, stroke, outcome };
  const { playback, beside } = playbackWithGhost(shot);
  const attempt = {
    number,
    force: meant.force,
    told: describeOutcome(before, wink, outcome),
    beside,
  };
  lastShot.value = shot;
  await projector.show(playback);
  update({ inHand: { wink, stroke: meant }, tries: [attempt, ...tries.value].slice(0, MOST_TRIES) });
  if (putsBack.value || layout.value !== shot.layout) return;
  arrange(layoutOf(positionAt(before.constants, outcome.scene)), () => aim.follow());
}

/** The last shot exactly as the hand made it, beside whatever is now chosen to go with it. */
export function replay(): void {
  const shot = lastShot.value;
  if (shot === null) return;
  const { playback, beside } = playbackWithGhost(shot);
  update({ tries: tries.value.map((each) => (each.number === shot.number ? { ...each, beside } : each)) });
  projector.replay(playback);
  projector.latest.value = playback;
}

export const practiceSession: Session = {
  position,
  playable,
  aim,
  projector,
  settings,
  occasion,
  choose,
  objection: () => null,
  shoot,
  move(id, to) {
    const wink = layout.value.winks.find((each) => each.id === id);
    if (wink) arrange(withWink(layout.value, { ...wink, ...keptOnMat(constants.value, to) }));
  },
};

const { inHand } = saved.peek();
if (inHand) aim.set(inHand.wink, inHand.stroke);

// The wink in hand may have been covered, potted or taken away.
effect(() => {
  const [ids, held] = [playable.value, aim.wink.value];
  if (held && ids.includes(held.id)) return;
  untracked(() => (ids[0] === undefined ? aim.set(null) : choose(ids[0])));
});
