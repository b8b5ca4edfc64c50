/** Why a clip or a shot gave no number, or a doubtful one: each cause with its cure. */
import { countOf, listSome } from "../../engine/words.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { warning, type SpinCandidate, type TrackWarning } from "../track/track.ts";
import { curveOf, halfLengthOf } from "./trajectory.ts";
import { lengthOf } from "./curve.ts";
import type { Passage } from "./passage.ts";
import type { Footage } from "./watch.ts";

/** Pixels across a wink. Below the first its outline cannot be measured, and below the second it is doubtful. */
const [SMALLEST_WINK, SMALL_WINK] = [10, 14];
/** Diameters that its rim moves in one exposure. */
const MOST_SMEAR = 1;
/** Of 255. Black is 16. */
const DARK = 50;
/** Frames a second, under which a squop is over in a handful of frames. */
const SLOW_RATE = 50;

const MORE_LIGHT = "Add light, such as a desk lamp or daylight, and film again.";
const COME_CLOSER = "Move the phone closer, until a shot fills half of the picture's width.";
const SLOW_MOTION = "Film in slow motion, at 120 frames a second or more.";
const PROP_IT = "Prop the phone against something, and do not hold it.";
const WHOLE_FLIGHT =
  "Move the phone back or turn it, so that the picture holds the wink at rest and its whole flight.";

const rate = (fps: number): string => `${Number(fps.toPrecision(4))} frames a second`;
const clipTime = (frame: number, fileRate: number): string => `${(frame / fileRate).toFixed(1)} s`;
const millimetres = (metres: number): string => `${(1000 * metres).toFixed(1)} mm`;

function tooSmall(severity: TrackWarning["severity"], pixels: number): TrackWarning {
  const message = `The wink is only about ${Math.round(pixels)} pixels across, and needs ${SMALL_WINK}. ${COME_CLOSER}`;
  return warning(severity, "too-small", message);
}

/** The likeliest cause, for a clip in which nothing could be measured. */
export function nothingFound({
  unmeasured,
  shaken,
  brightness,
  fileRate,
  object,
  leftPicture,
  movingLength,
}: Footage): TrackWarning {
  const fault = (code: string, message: string): TrackWarning => warning("fault", code, message);
  if (shaken > 0.3)
    return fault("moving-camera", `No flight was found, because the camera moves. ${PROP_IT}`);
  if (object) {
    return fault(
      "no-flight",
      "No flight was found. The object must rise or fall freely by three times its own size, in five frames or more, and stand out from what is behind it.",
    );
  }
  if (brightness < DARK)
    return fault("too-dark", `No shot was found, and the picture is too dark. ${MORE_LIGHT}`);
  if (fileRate < 24) {
    return fault(
      "too-few-frames",
      `No shot was found. At ${rate(fileRate)} a flight is over in three or four. ${SLOW_MOTION}`,
    );
  }
  const [seen] = unmeasured;
  if (seen && seen.length < SMALL_WINK) return tooSmall("fault", seen.length);
  if (seen) {
    return fault(
      "too-blurred",
      `Something flies at ${clipTime(seen.frame, fileRate)}, but it is too blurred or faint to measure as a wink. Tap the screen to focus on the wink. ${MORE_LIGHT} If it is no wink, measure it as an object.`,
    );
  }
  if (movingLength !== null && movingLength < SMALL_WINK) {
    return fault(
      "too-small",
      `No shot was found. What moves is only about ${Math.round(movingLength)} pixels across, and a wink needs ${SMALL_WINK}. ${COME_CLOSER}`,
    );
  }
  if (leftPicture)
    return fault(
      "out-of-frame",
      `Something fast leaves the picture, and no whole flight is in it. ${WHOLE_FLIGHT}`,
    );
  const hint = fileRate < SLOW_RATE ? ` The clip plays at ${rate(fileRate)}. ${SLOW_MOTION}` : "";
  return fault(
    "no-flight",
    `No shot was found. Film from the side, with the whole flight in the picture, and a wink that is at least ${SMALL_WINK} pixels across and stands out from what is behind it.${hint}`,
  );
}

export function someUnmeasured({ unmeasured, fileRate }: Footage): TrackWarning {
  const times = listSome(unmeasured.map(({ frame }) => clipTime(frame, fileRate)));
  const message = `${countOf(unmeasured.length, "other flight")} could not be measured as a wink's, at ${times}. A plainer background and more light would help.`;
  return warning("note", "unmeasured", message);
}

/** What the pictures alone say against a passage. */
export function pictureFaults(passage: Passage, { object }: Footage): TrackWarning[] {
  const found: TrackWarning[] = [];
  if (passage.isShaken)
    found.push(warning("fault", "moving-camera", `The camera moves during this shot. ${PROP_IT}`));
  if (object) return found;
  const pixels = 2 * halfLengthOf(passage);
  if (pixels < SMALL_WINK) found.push(tooSmall(pixels < SMALLEST_WINK ? "fault" : "doubt", pixels));
  const speed = lengthOf(curveOf(passage.sightings).velocityAt(passage.sightings[0]!.tick));
  const smear = passage.exposure * (speed / pixels + Math.abs(passage.turns[0] ?? 0) / 2);
  if (smear > MOST_SMEAR) {
    const message = `The wink is blurred over ${smear.toFixed(1)} times its own length. ${SLOW_MOTION} ${MORE_LIGHT}`;
    found.push(warning("doubt", "too-blurred", message));
  }
  return found;
}

export function tooFewFrames(count: number, fps: number): TrackWarning {
  const cure = fps < 100 ? SLOW_MOTION : WHOLE_FLIGHT;
  const message = `The wink is clear in only ${countOf(count, "frame")}, at ${rate(fps)}, which is too few. ${cure}`;
  return warning("fault", "too-few-frames", message);
}

export function notFree(severity: TrackWarning["severity"]): TrackWarning {
  const message =
    "The path is not that of a free flight. The wink may have touched something, or the clip may change speed here. Correct the frames that stray, or leave the shot out.";
  return warning(severity, "not-a-flight", message);
}

export function releaseUnseen(isAtEdge: boolean): TrackWarning {
  const what = "so the speed and elevation are those of its first clear frame, and not of the release.";
  return isAtEdge
    ? warning("doubt", "out-of-frame", `The shot starts outside the picture, ${what} ${WHOLE_FLIGHT}`)
    : warning(
        "doubt",
        "release-unseen",
        `The wink was not seen at rest, ${what} Film from the side away from your hand, with a wink that stands out from the mat.`,
      );
}

export function leavesPicture(severity: TrackWarning["severity"]): TrackWarning {
  return warning(
    severity,
    "out-of-frame",
    `The wink leaves the picture early in its flight, which widens its errors. ${WHOLE_FLIGHT}`,
  );
}

export function tooUncertain(share: number, fps: number): TrackWarning {
  const message = `The speed is known only to ${Math.round(100 * share)}%, since so little of the flight is clear. ${fps < 100 ? SLOW_MOTION : WHOLE_FLIGHT}`;
  return warning("doubt", fps < 100 ? "too-few-frames" : "short-arc", message);
}

export function slowMotion(fps: number, fileRate: number): TrackWarning {
  const message = `The clip plays at ${rate(fileRate)}, but the wink's size and its fall show slow motion filmed at ${Number(fps.toPrecision(4))}. That rate is used.`;
  return warning("note", "slow-motion", message);
}

export function uncertainRate(fps: number, other: number): TrackWarning {
  const message = `A wink of the other size, filmed at ${rate(other)} and not ${Math.round(fps)}, would look the same. Give the wink's size or the frame rate.`;
  const cures = [fps, other].map((value) => ({
    label: `${Math.round(value)} fps`,
    settings: { fps: value },
  }));
  return warning("doubt", "frame-rate", message, cures);
}

export function otherSpeed(severity: TrackWarning["severity"], fps: number): TrackWarning {
  const verb = severity === "fault" ? "is" : "may be";
  const message = `This shot ${verb} in a part of the clip that does not run at the steady ${rate(fps)}. Phones play the ends of slow motion at full speed: wait a few seconds before the first shot and after the last.`;
  return warning(severity, "speed-ramp", message);
}

export function wrongRate(fps: number, implied: number): TrackWarning {
  const message = `At ${rate(fps)} the wink falls at the wrong rate for its size, which suggests about ${Math.round(implied)}. Give the rate at which the clip was filmed, or none. If it is no wink, measure it as an object.`;
  return warning("fault", "frame-rate", message);
}

export function wrongSize(
  measured: number,
  expected: number,
  size: WinkSize,
  likelier: WinkSize | null,
): TrackWarning {
  const cure = likelier
    ? `It looks like a ${likelier} one.`
    : "Enter your winks' diameters in the profile, or give the frame rate.";
  const message = `Gravity makes this wink ${millimetres(measured)} across, and a ${size} wink is ${millimetres(expected)}. ${cure}`;
  return warning(
    "doubt",
    "wink-size",
    message,
    likelier ? [{ label: `A ${likelier} wink`, settings: { wink: likelier } }] : [],
  );
}

export function objectScale(diameter: number, fps: number): TrackWarning {
  const isLarge = diameter > 0.35;
  const message = `The scale is from gravity alone. At ${rate(fps)} the object is about ${diameter.toPrecision(2)} m across. If it is smaller, the clip is slow motion: give the rate at which it was filmed.`;
  const cures = isLarge ? [240, 120].filter((value) => value > 1.5 * fps) : [];
  return warning(
    isLarge ? "doubt" : "note",
    "object-scale",
    message,
    cures.map((value) => ({ label: `${value} fps`, settings: { fps: value } })),
  );
}

export function aliasedSpin(candidates: readonly SpinCandidate[], fps: number): TrackWarning {
  const labels = candidates.map(
    ({ spin, halfTurns, sense }) => `${Math.round(spin!)} rad/s (${halfTurns} half turns ${sense})`,
  );
  const message = `At ${rate(fps)} these spins look alike, so none is used: ${listSome(labels)}. Choose one. ${SLOW_MOTION}`;
  const cures = candidates.map(({ halfTurns }, at) => ({ label: labels[at]!, settings: { halfTurns } }));
  return warning("note", "spin-alias", message, cures);
}

export const UNSTEADY_SPIN = warning(
  "note",
  "wobble",
  "The wink does not tumble steadily end over end, so no spin is given. Film square to the shot, and from near the mat.",
);

export const DROPPED = warning("fault", "dropped", "You left this one out.");

export const NOT_FLAT = warning(
  "note",
  "not-flat",
  "The wink does not land flat, so this drop gives no row. Hold it level, and drop it from lower down.",
);

export const NO_REBOUND = warning(
  "fault",
  "no-rebound",
  "The rebound is too low to measure. Drop the wink from higher up, or move the phone closer.",
);

export const SLIDE_UNCHECKED = warning(
  "doubt",
  "unchecked-scale",
  "A slide cannot show the wink's size or the frame rate. Give both, or play a shot or a drop in the same clip.",
);
