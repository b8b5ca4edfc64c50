import { batch, computed, effect, signal, untracked } from "@preact/signals-core";
import { z } from "zod";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import { PROFILE_SCHEMA } from "../../../calibration/profile/schema.ts";
import { namePracticeShot } from "../../../engine/game/practice.ts";
import { handOf, strayStroke } from "../../../engine/hand.ts";
import { playShot } from "../../../engine/play.ts";
import { seededRandom } from "../../../engine/random.ts";
import { SHOT_NAMES, type ShotName } from "../../../engine/rules/shot-names.ts";
import { MOST_LEAN, type ShotOutcome, type Stroke } from "../../../engine/scene.ts";
import { constants, profile, savedSignal } from "../../../workbench/shell/study.ts";
import { field } from "../../../workbench/shell/inputs.ts";
import { knownSquidger } from "../../../workbench/shell/squidger-choice.ts";
import { describeChanges, profileWith } from "../in-play.ts";
import { isCramped, likeliestWink } from "../session/targets.ts";
import { Aim } from "../session/aim.ts";
import { playbackOf, type Playback } from "../playback.ts";
import { unpottedIn, winkIn, type Position } from "../position.ts";
import { freshSeed, savedSettings, type Session } from "../session/session.ts";
import { isSimple } from "../simple.ts";
import { Projector } from "../session/projector.ts";
import { ghostOf, type Companion, type PlayedShot } from "./ghosts.ts";
import {
  drill,
  FIRST_RANGE,
  keptOnMat,
  LAYOUT,
  layoutOf,
  positionAt,
  positionOf,
  withWink,
  type Layout,
} from "./layout.ts";
import { describeOutcome } from "./outcome.ts";
import type { SetShotName } from "./set-shots.ts";

const MOST_TRIES = 30;
/** Newtons. More than the stiffest, deadest felt ever needs. */
const MOST_STORED_FORCE = 1e4;

const share = z.number().min(0).max(1);
const spread = z.number().min(0);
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
    z.object({
      number: z.int(),
      force: z.number(),
      squidger: z.string().nullish(),
      names: z.array(z.enum(Object.keys(SHOT_NAMES) as ShotName[])).optional(),
      told: z.string(),
      beside: z.string().nullable(),
      /** How its constants differed from those of the try before. */
      changes: z.string().nullish(),
    }),
  ),
  /** From a link, in place of the profile's. */
  hand: z.object({ force: spread, angle: spread, aim: spread, lean: spread.optional() }).optional(),
  /** The profile of the latest try, and the one before its constants last changed. */
  playedBy: PROFILE_SCHEMA.optional(),
  earlier: PROFILE_SCHEMA.optional(),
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
export const linkedHand = field(saved, "hand");
export const earlierLayouts = signal<readonly Layout[]>([]);
export const companion = signal<Companion | null>(null);
export const lastShot = signal<Try | null>(null);

const position = computed(() => positionOf(constants.value, layout.value));
const playable = computed(() => {
  const { squops } = position.value;
  const free = unpottedIn(position.value).filter(({ id }) => !squops.some(({ lower }) => lower === id));
  return free.map(({ id }) => id).sort((a, b) => a - b);
});
const settings = savedSettings("practice");
const squidger = computed(() => knownSquidger(settings.value.squidger));
const aim = new Aim(
  position,
  (id) => position.value.squops.some(({ upper }) => upper === id),
  (size) => constantsOf(profileWith(profile.value, squidger.value, size)),
);
const projector = new Projector();
const occasion = signal(0);
const hand = computed(() => (settings.value.scatter ? (linkedHand.value ?? handOf(constants.value)) : null));
const choose = (id: number): void => aim.suggest(id);

/** Equal for as long as the winks, the stroke and the constants stay as they are. */
const shotKey = computed(() =>
  JSON.stringify([layout.value, aim.wink.value?.id, aim.stroke.value, aim.constants.value]),
);

const taught = signal<{
  readonly name: SetShotName;
  readonly layout: Layout;
  readonly untried: string | null;
} | null>(null);

/** The set shot on the mat. Its first try is played without scatter, unless it has been changed. */
export const lesson = computed(() => {
  const set = taught.value;
  return set?.layout === layout.value ? { name: set.name, isExact: set.untried === shotKey.value } : null;
});

export function teach(name: SetShotName): void {
  taught.value = { name, layout: layout.value, untried: shotKey.value };
}

const captionKey = signal<string | null>(null);
export const captioned = computed(() => captionKey.value === shotKey.value);

const NO_RUN = { key: "", count: 0, potted: 0, onTop: 0 };
const run = signal(NO_RUN);
const runKey = computed(() => JSON.stringify([shotKey.value, hand.value]));
/** The latest tries of the stroke in hand, to set beside a predicted chance. */
export const tally = computed(() => (run.value.key === runKey.value ? run.value : NO_RUN));

const playedBy = computed(() => saved.value.playedBy);

/** How a write has changed the constants of the shot in hand since the latest try. */
export const changesSinceTry = computed(() => {
  if (playedBy.value === undefined) return null;
  const before = profileWith(playedBy.value, squidger.value, aim.wink.value?.size ?? "large");
  return describeChanges(constantsOf(before), aim.constants.value);
});

const beforeChange = computed(() => (changesSinceTry.value === null ? saved.value.earlier : playedBy.value));
export const earlierProfile = computed(
  () => beforeChange.value && { ...beforeChange.value, name: "Earlier constants" },
);

/** Lays the winks out anew. `then` takes one in hand; without it, the one in hand keeps its target. */
export function arrange(next: Layout, then?: () => void): void {
  batch(() => {
    earlierLayouts.value = [...earlierLayouts.value, layout.value];
    lay(next);
    if (then === undefined) return;
    then();
    const wink = aim.wink.value;
    update({ inHand: wink && { wink: wink.id, stroke: aim.stroke.value } });
    occasion.value++;
  });
}

function lay(next: Layout): void {
  projector.forget();
  captionKey.value = null;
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
  run.value = NO_RUN;
  update({ tries: [], playedBy: undefined });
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
  const before = { ...position.value, constants: aim.constants.value };
  const isExact = lesson.value?.isExact === true;
  const luck = seededRandom("practice", freshSeed());
  const stroke = strayStroke(before.constants, meant, isExact ? null : hand.value, luck);
  const outcome = playShot(before.constants, before.scene, wink, stroke, { record: true });
  const after = positionAt(constants.value, outcome.scene);
  // The try before may still be on the mat, and not yet listed.
  const number = 1 + Math.max(tries.value[0]?.number ?? 0, lastShot.value?.number ?? 0);
  const shot = { number, layout: layout.value, before, wink, squidger: squidger.value, stroke, outcome };
  const { playback, beside } = playbackWithGhost(shot);
  const listed = {
    number,
    force: meant.force,
    squidger: shot.squidger,
    names: namePracticeShot(before.constants, before.scene, { wink, meant }, outcome),
    told: describeOutcome(before, wink, outcome),
    beside,
  };
  const [key, counted, playing] = [shotKey.value, isExact ? null : runKey.value, profile.value];
  lastShot.value = shot;
  if (taught.value) taught.value = { ...taught.value, untried: null };
  await projector.show(playback);

  batch(() => {
    const last = playedBy.value;
    const size = winkIn(before, wink)!.size;
    const changes =
      last && describeChanges(constantsOf(profileWith(last, shot.squidger, size)), before.constants);
    update({
      inHand: { wink, stroke: meant },
      tries: [{ ...listed, changes }, ...tries.value].slice(0, MOST_TRIES),
      playedBy: playing,
      ...(changes && { earlier: last }),
    });
    if (counted !== null) count(counted, after, wink);
    if (layout.value !== shot.layout) return;
    if (!putsBack.value) arrange(layoutOf(after), playOn);
    captionKey.value = putsBack.value ? key : shotKey.value;
  });
}

function count(key: string, { potted, squops }: Position, wink: number): void {
  const before = run.value.key === key ? run.value : NO_RUN;
  run.value = {
    key,
    count: before.count + 1,
    potted: before.potted + Number(potted.includes(wink)),
    onTop: before.onTop + Number(squops.some(({ upper }) => upper === wink)),
  };
}

/** Keeps the wink in hand while it has a shot. It may have been covered, potted or taken away, or lie against the pot. */
function playOn(): void {
  const [ids, held] = [playable.value, aim.wink.value];
  if (ids.length === 0) aim.set(null);
  else if (!held || !ids.includes(held.id) || isCramped(position.value, held))
    choose(likeliestWink(position.value, ids));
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
  hand,
  linkedHand,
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
// The simple view shows no force to compare, so there a stroke is worked out afresh for new constants.
if (inHand && !(isSimple.peek() && changesSinceTry.peek())) aim.set(inHand.wink, inHand.stroke);
aim.constants.subscribe(() => isSimple.peek() && aim.adjust({}));

effect(() => {
  const held = aim.wink.value;
  if (!playable.value.some((id) => id === held?.id)) untracked(playOn);
});
