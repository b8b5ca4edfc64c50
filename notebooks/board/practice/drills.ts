import {
  parsePracticeLink,
  PRACTICE_HASH,
  type PracticeShot,
} from "../../../workbench/shell/practice-link.ts";
import { constants } from "../../../workbench/shell/study.ts";
import { bearingOf } from "../session/targets.ts";
import { POT_CENTRE } from "../position.ts";
import { reenactment, type MeasuredShot } from "./ghosts.ts";
import { drill, PLAYED, TARGET, withWink } from "./layout.ts";
import { arrange, companion, FIRST_RANGE, practiceSession } from "./play.ts";

const { aim, settings } = practiceSession;

/** Metres. */
const SQUOP_RANGE = 0.04;
const BRING_IN_RANGE = 0.9;
const PILE_OFFSET = 0.006;
const BOONDOCK_DIG = 0.85;

function setUpShot({
  target,
  distance,
  size,
  ...stroke
}: Omit<PracticeShot, "tilt" | "angle"> & Partial<PracticeShot>): void {
  arrange(drill(constants.value, target, distance, size), () => {
    aim.set(PLAYED);
    aim.pointAt(target === "pot" ? { kind: "pot" } : { kind: "wink", id: TARGET });
    const { force, ...style } = stroke;
    aim.adjust(style);
    if (force !== undefined) aim.adjust({ force });
  });
}

export const DRILLS: Readonly<Record<string, () => void>> = {
  Pot: () => setUpShot({ target: "pot", distance: FIRST_RANGE, size: "large" }),
  Squop: () => setUpShot({ target: "squop", distance: SQUOP_RANGE, size: "large" }),
  "Bring in": () => {
    const range = Math.min(BRING_IN_RANGE, constants.value.matLength / 2);
    const laid = drill(constants.value, "pot", range, "large");
    const start = laid.winks[0]!;
    arrange(laid, () => {
      aim.set(PLAYED);
      aim.stopAt({ x: (start.x * FIRST_RANGE) / range, y: (start.y * FIRST_RANGE) / range });
    });
  },
  Pile: () => {
    const under = { id: TARGET, size: "large", x: -FIRST_RANGE, y: 0 } as const;
    const over = { ...under, id: PLAYED, x: under.x + PILE_OFFSET };
    arrange(withWink({ pot: true, winks: [under] }, over), () => {
      aim.set(PLAYED);
      aim.pointAt({ kind: "mat", point: { x: over.x - SQUOP_RANGE, y: 0 } });
      aim.adjust({ dig: BOONDOCK_DIG });
    });
  },
};

/** Sets up the shot that the address asks for, once: a reload then keeps what the user has made of it. */
export function followLink(): void {
  const { hash } = location;
  if (hash.startsWith(`${PRACTICE_HASH}?`)) history.replaceState(null, "", PRACTICE_HASH);
  const shot = parsePracticeLink(hash);
  if (shot) setUpShot(shot);
}

/** Scatter is turned off, so that what differs from the ghost is the engine and not the hand. */
export function reenact(shot: MeasuredShot): void {
  const { layout, stroke } = reenactment(constants.value, shot);
  arrange(layout, () => aim.set(PLAYED, { ...stroke, aim: bearingOf(layout.winks[0]!, POT_CENTRE) }));
  settings.value = { ...settings.value, scatter: false };
  companion.value = { shot };
}
