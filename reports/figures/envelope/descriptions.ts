/** What is said of an envelope, alike in the notebook, the report and the terminal. */
import { countOf, listOf } from "../../../engine/words.ts";
import type { BestShot } from "../../../calibration/envelope/best-shot.ts";
import { formatChance } from "../../../calibration/envelope/chance.ts";
import type { CurvesQuestion } from "../../../calibration/envelope/curves.ts";
import { constantSamplerOf } from "../../../calibration/envelope/constant-sampler.ts";
import {
  isUsuallyByFeel,
  knowsForces,
  type Envelope,
  type EnvelopeQuestion,
} from "../../../calibration/envelope/envelope.ts";
import { handOrigin, handText } from "../../../calibration/envelope/hand-text.ts";
import type { Reach } from "../../../calibration/envelope/reach.ts";
import type { Shot, Spin, Target } from "../../../calibration/envelope/shot.ts";
import type { Distances, Spread } from "../../../calibration/envelope/spread.ts";
import { FELT_NAMES } from "../../../calibration/profile/felt.ts";
import { constantsOf, type Profile } from "../../../calibration/profile/profile.ts";
import type { ConstantName, FittedName } from "../../../engine/constants.ts";
import type { Hand } from "../../../engine/hand.ts";
import { offsetScatterAt } from "../../../engine/laws/launch.ts";
import type { Style } from "../../../engine/solver.ts";
import { DEGREE, MILLIMETRE } from "../../../engine/units.ts";
import { titleOf } from "../../../calibration/display.ts";
import { shellWord } from "../../markup.ts";

/** Without trailing zeros or binary dust. */
export const brief = (value: number, figures = 3): string => String(Number(value.toPrecision(figures)));

const tenths = (metres: number): string => (metres / MILLIMETRE).toFixed(1);
export const millimetres = (metres: number): string => `${Math.round(metres / MILLIMETRE)} mm`;

export function describeHand({ force, angle, aim, lean }: Hand): string {
  const turns = Object.entries({ angle, aim, ...(lean ? { lean } : {}) });
  return listOf([
    `${brief(100 * force)}% in force`,
    ...turns.map(([name, sd]) => `${brief(sd / DEGREE)}° in ${name}`),
  ]);
}

/** "by a hand that strays 4% in force, …, with the squidger “Blue”". */
export function describePlayer({ hand, squidger }: Pick<EnvelopeQuestion, "hand" | "squidger">): string {
  return `by a hand that strays ${describeHand(hand)}${squidger ? `, with the squidger “${squidger}”` : ""}`;
}

/** Nothing for an upright stroke with forward spin, and otherwise such as ", with backspin, leaning 10° left". */
export function describeSpin({ lean, backspin }: Spin): string {
  const leaning = lean ? `, leaning ${brief(Math.abs(lean) / DEGREE)}° ${lean > 0 ? "right" : "left"}` : "";
  return (backspin ? ", with backspin" : "") + leaning;
}

export function describeTarget({ kind, distance }: Target): string {
  return `${kind === "pot" ? "the pot" : "a large wink"} ${brief(distance / MILLIMETRE, 5)} mm away`;
}

export function describeStroke(shot: Shot): string {
  return `tilt ${brief(shot.tilt)}, ${brief(shot.angle / DEGREE)}° and ${brief(shot.force)} N${describeSpin(shot)}`;
}

export function describeShot(shot: Shot): string {
  const where = shot.target ? `at ${describeTarget(shot.target)}` : "on an open mat";
  return `a ${shot.size} wink played ${where}, with ${describeStroke(shot)}`;
}

export function describeReach(
  { force, speed, highest, farthest, farthestPot, constants }: Reach,
  pot: number | null,
): string {
  const limits =
    `${brief(force)} N launches the wink at ${brief(speed)} m/s. It can rise ${millimetres(highest)}, ` +
    `or fly ${millimetres(farthest.distance)} at ${Math.round(farthest.angle / DEGREE)}°.`;
  if (farthestPot === null) {
    return `${limits} The pot is ${millimetres(constants.potHeight)} high, so no pot can be reached: press harder.`;
  }
  const atRim = `${limits} It can come down to the height of the pot’s rim up to ${millimetres(farthestPot.distance)} away`;
  if (pot === null) return `${atRim}.`;
  const verdict = pot <= farthestPot.distance ? "is within reach" : "cannot be reached: press harder";
  return `${atRim}, so a pot at ${millimetres(pot)} ${verdict}.`;
}

export function outOfReach({ kind }: Target): string {
  return `${kind === "pot" ? "The pot" : "The other wink"} cannot be reached.`;
}

export function describeObstacle(target: Target, obstacle: string): string {
  return `${outOfReach(target)} ${obstacle} What follows is the nearest thing: the shot that would land on the mat at that distance.`;
}

export function describeSearch({ winner, tried }: BestShot): string {
  if (!winner?.confirmed)
    return `Racing ${tried} candidates. The leader’s chance is flattered by luck until it is confirmed.`;
  return (
    `It won a race of ${tried} candidates, scoring ${formatChance(winner.inSearch)}. A winner tends to have been lucky, ` +
    `so the chance given is from ${countOf(winner.confirmed.samples, "fresh shot")} that had no part in choosing it. ` +
    "Shots close to it may be as good."
  );
}

export function curveName({ kind }: CurvesQuestion, { angle, tilt }: Style): string {
  return kind === "pot" ? `${brief(angle / DEGREE)}°` : `Tilt ${brief(tilt)}`;
}

/** Null for any hand that strays. A null tilt is any. */
export function steadyHandNote(profile: Profile, hand: Hand, tilt: number | null): string | null {
  if (hand.force > 0 || hand.angle > 0 || hand.aim > 0) return null;
  return offsetScatterAt(constantsOf(profile), tilt ?? 0.5) > 0 || hand.lean
    ? `This hand has no scatter in force, angle or aim, so every flight is the same. Only the spin varies, by the fitted scatter in the offset${hand.lean ? " and the hand’s lean" : ""}, and with it where the wink stops.`
    : "This hand has no scatter at all, so every shot is the same, and there is no spread to show.";
}

/** Null unless some shots stay under the height at which the target is met. */
export function tooLowNote({ tooLow, landingRegions }: Spread, target: Target | null): string | null {
  if (tooLow === null) return null;
  const height = target?.kind === "pot" ? "the pot’s rim" : "the top of the other wink";
  return landingRegions === null
    ? `No shot rises as high as ${height}.`
    : `${formatChance(tooLow)} of shots never rise as high as ${height}, and are left out of where it lands.`;
}

const CONTACTS: Record<Target["kind"] | "open", readonly ConstantName[]> = {
  open: ["rollingResistance"],
  pot: ["potFriction", "potRestitution", "rollingResistance"],
  squop: ["winkFriction", "winkRestitution", "rollingResistance"],
};

const inWords = (names: readonly ConstantName[]): string =>
  listOf(names.map((name) => titleOf(name).toLowerCase()));

function bearsOn(name: FittedName, tilt: number | null): boolean {
  return !((tilt === 1 && name.startsWith("squop")) || (tilt === 0 && name.startsWith("pot")));
}

/** The fitted constants behind a shot that no measurement stands behind. A null tilt is any. */
export function reconstructedOf(profile: Profile, tilt: number | null): FittedName[] {
  return constantSamplerOf(profile).names.filter(
    (name) => bearsOn(name, tilt) && profile.constants[name].provenance === "reconstructed",
  );
}

/** Short enough to stay inside a figure, and so with its download. */
export function reconstructedNote(profile: Profile, tilt: number | null): string[] {
  const count = reconstructedOf(profile, tilt).length;
  return count === 0
    ? []
    : [`Rests on ${countOf(count, "reconstructed constant")}, not measured on any mat.`];
}

/** Which of the numbers behind a result were invented, and what the stated errors leave out. */
export function describeBasis(
  profile: Profile,
  tilt: number | null,
  kinds: readonly (keyof typeof CONTACTS)[],
): string[] {
  const fitted = reconstructedOf(profile, tilt);
  const contacts = [...new Set(kinds.flatMap((kind) => CONTACTS[kind]))].filter(
    (name) => profile.constants[name].provenance === "reconstructed",
  );
  return [
    fitted.length > 0 &&
      `These results rest on reconstructed values, not measurements, of ${inWords(fitted)}. Fit your own sheets to replace them.`,
    contacts.length > 0 &&
      `No sheet measures ${inWords(contacts)}. The engine plays by reconstructed values, and no error shown here allows for that.`,
  ].filter((sentence) => sentence !== false);
}

/** Null where measurements stand behind the speed that a force gives. */
export function speedNote(profile: Profile): string | null {
  return knowsForces(profile)
    ? null
    : "The speed that a newton gives is reconstructed, not measured, so the force is only a rough guide.";
}

/** Below this the fit is not what limits the prediction. */
const SMALL_SHARE = 0.1;

/** Only all is called all, and only none is called none. */
function formatShare(share: number): string {
  if (share > 0.99 && share < 1) return "over 99%";
  return share > 0 && share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`;
}

export function describeFitShare(envelope: Envelope): string[] {
  const { profile, shot, byFeel } = envelope.question;
  const { fromPrior, keepsRatio } = constantSamplerOf(profile);
  const setsSpeed = (name: FittedName): boolean => FELT_NAMES.includes(name);
  const undetermined = fromPrior.filter((name) => bearsOn(name, shot.tilt) && !(byFeel && setsSpeed(name)));
  const { range, rest } = envelope.fitShare;

  return [
    range === null && rest === null
      ? "Neither the hand nor the fit moves this shot."
      : `The fit’s uncertainty makes ${formatShare(range ?? 0)} of the variance in range, and ${formatShare(rest ?? 0)} of that in where the wink stops.`,
    Math.max(range ?? 0, rest ?? 0) < SMALL_SHARE &&
      rest !== null &&
      "More measurements of the mat would change little: the spread is the hand’s.",
    undetermined.length > 0 &&
      `No rows determined ${inWords(undetermined)}, so ${undetermined.length === 1 ? "it is drawn from its prior" : "they are drawn from their priors"}.`,
    keepsRatio &&
      "Every draw keeps to the fitted ratio of energy return to stiffness, which sets how far a force sends a wink.",
    byFeel === true && "The force is found by feel, so doubt about what a newton does is left out.",
    !byFeel &&
      !keepsRatio &&
      undetermined.some(setsSpeed) &&
      "How far a newton sends a wink has not been measured. Put the mat on a kitchen scale, and note the peak force of five shots.",
  ].filter((sentence) => sentence !== false);
}

export const SOURCES = { hand: "The hand", fit: "The fit", both: "Both" } as const;

export function formatDistances({ mean, sd }: Distances): string {
  return `${tenths(mean)} ± ${tenths(sd)} mm`;
}

export function formatSpan([low, high]: readonly [number, number]): string {
  return low === high ? `${tenths(low)} mm` : `${tenths(low)} to ${tenths(high)} mm`;
}

/** A row for each source of spread. Distances are the mean ± the sd. */
export function sourcesTable(envelope: Envelope): { columns: string[]; rows: string[][] } {
  const kind = envelope.question.shot.target?.kind;
  return {
    columns: [
      "Spread from",
      "Range",
      "Stops at",
      ...(kind ? [kind === "pot" ? "Potted" : "Squopped"] : []),
      "Shots",
    ],
    rows: (Object.keys(SOURCES) as (keyof typeof SOURCES)[]).map((source) => {
      const { range, rest, made, samples } = envelope[source];
      // A machine's chance is no one's, and would read as a second answer.
      const chance = made ? [source === "fit" ? "–" : formatChance(made)] : [];
      return [
        SOURCES[source],
        formatDistances(range),
        formatDistances(rest),
        ...chance,
        samples.toLocaleString("en-GB"),
      ];
    }),
  };
}

/** More than any control is set to, and fewer than binary dust reaches. */
const FIGURES = 12;

/** The command that plays the same shots, given the same profile. */
export function commandFor({
  profile,
  shot,
  hand,
  squidger,
  samples,
  seed,
  byFeel,
}: EnvelopeQuestion): string {
  const exact = (value: number): string => brief(value, FIGURES);
  const { target, trim, lean, backspin } = shot;
  return [
    `npx winkbench envelope --wink ${shot.size} --tilt ${exact(shot.tilt)} --angle ${exact(shot.angle / DEGREE)}`,
    target ? `--${target.kind} ${exact(target.distance / MILLIMETRE)}` : `--force ${exact(shot.force)}`,
    trim ? `--trim ${exact(100 * trim)}` : "",
    lean ? `--lean ${exact(lean / DEGREE)}` : "",
    backspin ? "--backspin" : "",
    handOrigin(profile, hand) === "given" ? `--hand ${handText(hand, FIGURES)}` : "",
    squidger ? `--squidger ${shellWord(squidger)}` : "",
    profile.model === "air" ? "--model air" : "",
    byFeel === undefined || byFeel === isUsuallyByFeel(profile, shot)
      ? ""
      : `--${byFeel ? "" : "no-"}by-feel`,
    `--samples ${samples} --seed ${seed}`,
  ]
    .filter(Boolean)
    .join(" ");
}
