/** The ways of playing that a player's rows show, and a few named shots within each. No advice goes beyond them. */
import { greatest, groups, median, sum } from "d3";
import { DEGREE } from "../../engine/units.ts";
import type { Attempt } from "../kinds/tally.ts";
import { showsHand, type Row } from "../sheet/row.ts";
import { TRIES_A_ROUND } from "./round.ts";

export interface ShownStyle {
  readonly target: Attempt["target"];
  readonly tilt: number;
  /** The middle elevation of those that were filmed. */
  readonly filmedAt: number | undefined;
}

export interface NamedShot extends Pick<Attempt, "target" | "tilt" | "elevation"> {
  readonly name: string;
  readonly how: string;
}

/** With fewer than these, a chance would be the stand-in hand's and not the player's. */
const FEWEST = { tries: TRIES_A_ROUND, filmed: 3 };

const NAMED: Record<Attempt["target"], readonly Omit<NamedShot, "target" | "tilt">[]> = {
  pot: [
    { name: "Low pot", how: "skims in just over the rim", elevation: 48 * DEGREE },
    { name: "Standard pot", how: "an easy arc that drops in" },
    { name: "High lob", how: "goes well up and falls straight in", elevation: 72 * DEGREE },
  ],
  squop: [
    { name: "Flat squop", how: "stays low and slides on", elevation: 25 * DEGREE },
    { name: "Lifted squop", how: "hops up and settles on top", elevation: 50 * DEGREE },
  ],
};

const targetOf = ({ target, tilt = 1 }: Row): Attempt["target"] => target ?? (tilt >= 0.5 ? "pot" : "squop");
const tiltOf = (row: Row): number => row.tilt ?? (targetOf(row) === "pot" ? 1 : 0);
const shotsIn = (rows: readonly Row[]): number => sum(rows, ({ attempts = 1 }) => attempts);

function isEnough(rows: readonly Row[]): boolean {
  const filmed = rows.filter(({ kind }) => kind === "shot");
  return shotsIn(rows) >= FEWEST.tries || filmed.length >= FEWEST.filmed;
}

/** For pots and for squops, the tilt that has been played most, if it has been played enough. */
export function shownStyles(rows: readonly Row[]): ShownStyle[] {
  const played = rows.filter((row) => showsHand(row) && row.kind !== "stop" && !row.exclude);
  return (["pot", "squop"] as const).flatMap((target) => {
    const byTilt = groups(
      played.filter((row) => targetOf(row) === target),
      tiltOf,
    );
    const [tilt, usual] = greatest(byTilt, ([, alike]) => shotsIn(alike)) ?? [0, []];
    const filmedAt = median(usual, ({ kind, measured }) =>
      kind === "shot" ? measured.elevation?.value : null,
    );
    return isEnough(usual) ? { target, tilt, filmedAt } : [];
  });
}

export function namedShots({ target, tilt, filmedAt }: ShownStyle): NamedShot[] {
  const own = { name: `Your filmed ${target}`, how: "as steep as in your clip", elevation: filmedAt };
  return [...NAMED[target], ...(filmedAt === undefined ? [] : [own])].map((shot) => ({
    ...shot,
    target,
    tilt,
  }));
}
