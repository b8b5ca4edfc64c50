import { batch } from "@preact/signals-core";
import { handOrigin } from "../../../calibration/envelope/hand-text.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import { findStroke } from "../../../engine/game/practice.ts";
import { InputError } from "../../../engine/input-error.ts";
import { complain } from "../../../workbench/shell/notify.ts";
import {
  parsePracticeLink,
  PRACTICE_HASH,
  type PracticeShot,
} from "../../../workbench/shell/practice-link.ts";
import { knownSquidger } from "../../../workbench/shell/squidger-choice.ts";
import { constants, profile } from "../../../workbench/shell/study.ts";
import { profileWith } from "../in-play.ts";
import { POT_CENTRE } from "../position.ts";
import { bearingOf } from "../session/targets.ts";
import { asksForSimple, isSimple } from "../simple.ts";
import { reenactment, type MeasuredShot } from "./ghosts.ts";
import { drill, PLAYED, positionOf, TARGET } from "./layout.ts";
import { arrange, companion, linkedHand, practiceSession, teach } from "./play.ts";
import { candidatesFor, SET_SHOTS, type SetShotName } from "./set-shots.ts";

const { aim, settings } = practiceSession;

/** Lays out a set shot, with a stroke that the engine has just seen make it on the felt and squidger in play. */
export function setUp(name: SetShotName): void {
  const layout = SET_SHOTS[name].layout(constants.value);
  const position = {
    ...positionOf(constants.value, layout),
    constants: constantsOf(profileWith(profile.value, settings.value.squidger, "large")),
  };
  const found = findStroke({ ...position, wink: PLAYED }, name, candidatesFor(name, position));
  if (found === undefined)
    throw new InputError(`No stroke was found that makes a ${name} on this mat. Choose another set shot.`);
  arrange(layout, () => {
    linkedHand.value = undefined;
    aim.set(PLAYED, found.stroke, found.target);
    teach(name);
  });
}

/** Sets up the shot that the address asks for, once: a reload then keeps what the user has made of it. */
export function followLink(): void {
  const { hash } = location;
  if (hash.startsWith(`${PRACTICE_HASH}?`)) history.replaceState(null, "", PRACTICE_HASH);
  const shot = parsePracticeLink(hash);
  if (shot === null) return;
  batch(() => {
    setUpLinked(shot);
    if (asksForSimple(hash)) isSimple.value = true;
    // Such a link comes with a chance, which only holds if the hand strays.
    if (shot.hand || asksForSimple(hash)) settings.value = { ...settings.value, scatter: true };
  });
}

function setUpLinked({ target, distance, size, force, hand, squidger, ...style }: PracticeShot): void {
  arrange(drill(constants.value, target, distance, size), () => {
    linkedHand.value = hand && handOrigin(profile.value, hand) === "given" ? hand : undefined;
    settings.value = { ...settings.value, squidger: knownSquidger(squidger) };
    aim.set(PLAYED);
    aim.pointAt(target === "pot" ? { kind: "pot" } : { kind: "wink", id: TARGET });
    aim.adjust(style);
    if (force !== undefined) aim.set(PLAYED, { ...aim.stroke.value, force });
  });
  if (squidger && knownSquidger(squidger) === null)
    complain(
      `This study has no squidger named “${squidger}”, so the link’s shot is set up with the usual one.`,
    );
}

/** Scatter is turned off, so that what differs from the ghost is the engine and not the hand. */
export function reenact(shot: MeasuredShot): void {
  const { layout, stroke } = reenactment(constants.value, shot);
  arrange(layout, () => aim.set(PLAYED, { ...stroke, aim: bearingOf(layout.winks[0]!, POT_CENTRE) }));
  settings.value = { ...settings.value, scatter: false };
  companion.value = { shot };
}
