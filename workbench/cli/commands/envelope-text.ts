import { countOf, capitalised } from "../../../engine/words.ts";
import type { BestShot } from "../../../calibration/envelope/best-shot.ts";
import { formatChance } from "../../../calibration/envelope/chance.ts";
import type { Curves } from "../../../calibration/envelope/curves.ts";
import type { Envelope, Sampling } from "../../../calibration/envelope/envelope.ts";
import type { Reach } from "../../../calibration/envelope/reach.ts";
import { isAimed, type AimedShot, type Shot } from "../../../calibration/envelope/shot.ts";
import type { Spread } from "../../../calibration/envelope/spread.ts";
import type { Interval } from "../../../calibration/inference/problem.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import { nurdleDistance } from "../../../engine/rules/shot-names.ts";
import {
  commandFor,
  curveName,
  describeFitShare,
  describePlayer,
  describeReach,
  describeSearch,
  describeShot,
  describeSpin,
  formatDistances,
  formatSpan,
  millimetres,
  sourcesTable,
} from "../../../reports/figures/envelope/descriptions.ts";
import { describeChanceError } from "../../../reports/figures/envelope/hand-notes.ts";
import { linkToShot } from "../../shell/practice-link.ts";
import { formatTable, wrap } from "../output.ts";

export function envelopeText(envelope: Envelope, interval: Interval | null): string {
  const { question } = envelope;
  const { shot } = question;
  const { columns, rows } = sourcesTable(envelope);
  return [
    wrap(`${capitalised(describeShot(shot))}, ${describePlayer(question)}.`),
    spreadText(shot, envelope.hand, interval),
    formatTable(columns, rows, [columns.length - 1]),
    wrap(describeFitShare(envelope).join(" ")),
    ...(isAimed(shot) ? [practiseLine(shot, question)] : []),
  ].join("\n\n");
}

function practiseLine(shot: AimedShot, sampling: Sampling): string {
  return `Practise it:  ${linkToShot(shot, sampling)} (under winkbench serve)`;
}

function spreadText(
  { target }: Shot,
  { range, rest, made, bouncedOut }: Spread,
  interval: Interval | null,
): string {
  const distances = Object.entries({ Range: range, "Stops at": rest }).map(([name, measure]) => [
    name,
    formatDistances(measure),
    formatSpan(measure.interval50),
    formatSpan(measure.interval95),
  ]);
  const chances = [
    ...(made ? [[`Chance of the ${target!.kind}`, formatChance(made)]] : []),
    ...(bouncedOut ? [["In, and bounced out", formatChance(bouncedOut)]] : []),
  ];
  const table = formatTable(["", "Mean ± sd", "Middle 50%", "Middle 95%"], distances);
  return chances.length === 0
    ? table
    : `${formatTable([], chances)}\n${wrap(describeChanceError(interval))}\n\n${table}`;
}

export function bestShotText(best: BestShot, interval: Interval | null): string {
  const { question, winner, obstacle } = best;
  if (winner === null) return wrap(obstacle);
  const { shot, confirmed } = winner;
  return [
    wrap(`The best shot found is ${describeShot(shot)}, ${describePlayer(question)}.`),
    spreadText(shot, confirmed!, interval),
    wrap(describeSearch(best)),
    `Repeat it:    ${commandFor({ ...question, shot })}\n${practiseLine(shot, question)}`,
  ].join("\n\n");
}

export function curvesText({ question, curves }: Curves): string {
  const { kind, size, styles, distances, profile, samples } = question;
  const nurdled = kind === "pot" ? nurdleDistance(constantsOf(profile), size) : 0;
  const hasGap = curves.flat().some(({ shot }) => shot === null);
  const table = (title: string, measure: "made" | "bouncedOut"): string =>
    `${title}\n${formatTable(
      ["Distance", ...styles.map((style) => curveName(question, style))],
      distances.map((distance, index) => [
        millimetres(distance) + (distance < nurdled ? ", nurdled" : ""),
        ...curves
          .map((curve) => curve[index]!)
          .map((point) => (point.shot ? formatChance(point[measure]) : "no shot")),
      ]),
    )}`;
  return [
    wrap(
      `A ${size} wink${describeSpin(styles[0]!)}, ${describePlayer(question)}. Each chance is from ${countOf(samples, "shot")}.`,
    ),
    ...(kind === "pot"
      ? [table("Potted", "made"), table("In, and bounced out", "bouncedOut")]
      : [table("Squopped", "made")]),
    ...(hasGap ? [wrap("“No shot” means that no force at that angle comes down on the target.")] : []),
  ].join("\n\n");
}

/** Every sixth point of the curve is enough to read. */
const BOUND_STRIDE = 6;

export function reachText(reach: Reach): string {
  const rows = reach.bound
    .filter((_, index) => index % BOUND_STRIDE === 0)
    .map(({ x, y }) => [x, y].map(millimetres));
  return `${wrap(describeReach(reach, null))}\n\n${formatTable(["Distance", "Greatest height"], rows, [0, 1])}`;
}
