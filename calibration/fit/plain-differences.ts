/** How two fits differ, in a player's words: "bouncier, and winks stop about 2 cm sooner". */
import { deviation, mean } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { DEFAULT_HAND } from "../../engine/hand.ts";
import { fly } from "../../engine/laws/flight.ts";
import { launchOf } from "../../engine/laws/launch.ts";
import { solveLanding } from "../../engine/solver.ts";
import { DEGREE } from "../../engine/units.ts";
import { winkOf } from "../../engine/wink.ts";
import { listOf } from "../../engine/words.ts";
import { playBatch } from "../envelope/trial.ts";
import type { SheetDifference } from "./result.ts";

type Words = Partial<Record<SheetDifference["name"], readonly [lower: string, higher: string]>>;

/** Each completes "the second mat is …". */
const OF_THE_MAT: Words = {
  matRestitution: ["less bouncy", "bouncier"],
  matFriction: ["more slippery", "grippier"],
  feltStiffness: ["softer", "firmer"],
};
const OF_THE_PLAY: Words = {
  potOffset: ["pots spin more slowly", "pots spin faster"],
  squopOffset: ["squops spin more slowly", "squops spin faster"],
  dragCoefficient: ["the air slows winks less", "the air slows winks more"],
  forceScatter: ["the hand is steadier in force", "the hand is less steady in force"],
  angleScatter: ["the hand is steadier in angle", "the hand is less steady in angle"],
  aimScatter: ["the aim is steadier", "the aim is less steady"],
};

/** An ordinary approach shot. One landing is chaotic, so many are played. */
const APPROACH = { style: { size: "large", tilt: 0, angle: 35 * DEGREE }, range: 0.2, shots: 150 } as const;

/** Only what differs by more than the noise is carried from the second fit into the first's engine. Null if nothing does. */
export function plainDifferences(engine: Constants, all: readonly SheetDifference[]): string | null {
  const differences = all.filter(({ differs }) => differs);
  const say = (words: Words): string[] =>
    differences.flatMap(({ name, sigmas }) => words[name]?.[Number(sigmas > 0)] ?? []);
  const changes = differences.flatMap(({ name, second }) =>
    name in OF_THE_MAT ? [[name, second.value]] : [],
  );
  const ratio = differences.find(({ name }) => name === "returnPerStiffness");
  const stops = changes.length > 0 ? stopping(engine, { ...engine, ...Object.fromEntries(changes) }) : [];
  const effects = [
    ...(ratio ? carrying(engine, ratio.second.value / ratio.first.value) : []),
    ...say(OF_THE_PLAY),
  ];
  const traits = say(OF_THE_MAT);
  if (traits.length === 0) return effects.length === 0 ? null : `On the second mat ${listOf(effects)}.`;
  const first = [`The second mat is ${listOf(traits)}`, ...stops].join(", and ");
  return effects.length === 0 ? `${first}.` : `${first}. On it, ${listOf(effects)}.`;
}

function stopsOn(constants: Constants): number[] | null {
  const solution = solveLanding(constants, APPROACH.style, APPROACH.range);
  if (!solution.solved) return null;
  const shot = { ...APPROACH.style, force: solution.force, target: null };
  const batch = { constants, shot, hand: DEFAULT_HAND, stream: "two mats", from: 0, to: APPROACH.shots };
  return playBatch(batch).map(({ rest }) => rest.x);
}

/** The same strokes are played on both mats, and each is made to land at the same place. */
function stopping(first: Constants, second: Constants): string[] {
  const [before, after] = [stopsOn(first), stopsOn(second)];
  if (before === null || after === null) return [];
  const gaps = after.map((stop, index) => stop - before[index]!);
  const centimetres = Math.round(100 * mean(gaps)!);
  const isNoise = Math.abs(mean(gaps)!) < (2 * deviation(gaps)!) / Math.sqrt(gaps.length);
  const where =
    isNoise || centimetres === 0
      ? "in about the same place"
      : `about ${Math.abs(centimetres)} cm ${centimetres < 0 ? "sooner" : "later"}`;
  return [`winks that land ${100 * APPROACH.range} cm away stop ${where}`];
}

/** `factor` is that by which η/K differs. */
function carrying(engine: Constants, factor: number): string[] {
  const solution = solveLanding(engine, APPROACH.style, APPROACH.range);
  if (!solution.solved) return [];
  const livelier = { ...engine, energyReturn: engine.energyReturn * factor };
  const wink = winkOf(engine, APPROACH.style.size);
  const flight = fly(
    livelier,
    wink,
    launchOf(livelier, wink, { ...APPROACH.style, force: solution.force }),
    0,
  );
  return flight
    ? [`a press that carried ${100 * APPROACH.range} cm carries ${Math.round(100 * flight.range)} cm`]
    : [];
}
