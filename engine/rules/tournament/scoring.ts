import type { Ending, Result } from "../rule-set.ts";
import { isSquopped, pottedCount, type Table } from "../table.ts";
import { colourOf } from "../colours.ts";
import { capitalised } from "../../words.ts";
import { SEATS, seatsOf, sideName, type TournamentState } from "./state.ts";

const POTTED_TIDDLIES = 3;
export const PLACE_POINTS = [4, 2, 1, 0];

/** Three for a potted wink and one for a free one. A squopped or unplayed wink scores nothing. */
export function tiddliesOf(table: Table, seat: number): number {
  const free = table.winks.filter(
    (wink) => wink.seat === seat && wink.status === "live" && !isSquopped(table, wink.id),
  );
  return POTTED_TIDDLIES * pottedCount(table, seat) + free.length;
}

/** Each colour's points if the game stopped here. They total 7. */
export function gamePointsOf({ table, pottedOut }: Pick<TournamentState, "table" | "pottedOut">): number[] {
  if (pottedOut.length === 0) return placePoints(SEATS.map((seat) => tiddliesOf(table, seat)));
  const merits = SEATS.map((seat) => {
    const place = pottedOut.findIndex((group) => group.includes(seat));
    return pottedCount(table, seat) + (place < 0 ? 0 : SEATS.length - place);
  });
  return withTransfer(placePoints(merits));
}

export function sidePoints(points: readonly number[], side: number): number {
  return seatsOf(side).reduce((sum, seat) => sum + points[seat]!, 0);
}

export function tournamentResult(state: TournamentState, ending: Ending): Result {
  const points = gamePointsOf(state);
  const side = leaderOf(points);
  const totals = [0, 1].map((each) => sidePoints(points, each)).sort((a, b) => b - a);
  const score = totals.map(pointsInWords).join("–");
  return {
    ending,
    winner: side === null ? "tie" : sideName(side),
    gamePoints: Object.fromEntries(SEATS.map((seat) => [colourOf(seat), points[seat]!])),
    summary: side === null ? `The game is tied, ${score}.` : `${capitalised(sideName(side))} win, ${score}.`,
  };
}

const SIXTHS = ["", "⅙", "⅓", "½", "⅔", "⅚"];

/** As players write them: 4⅔, 3½, 0. Shared places give halves, thirds and quarters. */
export function pointsInWords(points: number): string {
  const whole = Math.floor(points + 1e-9);
  const twelfths = Math.round(12 * (points - whole));
  const fraction = { 3: "¼", 9: "¾" }[twelfths] ?? SIXTHS[twelfths / 2];
  if (fraction === undefined) return points.toFixed(2);
  return whole === 0 && fraction !== "" ? fraction : `${whole}${fraction}`;
}

/** Colours that tie share the points of the places they fill. */
function placePoints(merits: readonly number[]): number[] {
  return merits.map((merit) => {
    const ahead = merits.filter((other) => other > merit).length;
    const level = merits.filter((other) => other === merit).length;
    return PLACE_POINTS.slice(ahead, ahead + level).reduce((sum, points) => sum + points, 0) / level;
  });
}

/** The point passes between the sides' better colours, so that no colour falls below zero. Level partners share. */
function withTransfer(points: readonly number[]): number[] {
  const winners = leaderOf(points);
  if (winners === null) return [...points];
  return points.map((own, seat) => {
    const partner = points[(seat + 2) % SEATS.length]!;
    const share = own === partner ? 0.5 : Number(own > partner);
    return own + (seatsOf(winners).includes(seat) ? share : -share);
  });
}

function leaderOf(points: readonly number[]): number | null {
  const lead = sidePoints(points, 0) - sidePoints(points, 1);
  return Math.abs(lead) < 1e-9 ? null : Number(lead < 0);
}
