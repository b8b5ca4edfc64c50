import { potOf } from "../pot.ts";
import { isPotted, type Squop } from "../squops.ts";
import type { Announce, RuleId } from "./citations.ts";
import type { ShotEffect } from "./effect.ts";
import { isLeaning, layFlat, restackPot } from "./placing.ts";
import { isInPile, labelOf, pieceOf, winksBelow, withPieces, type Piece, type Table } from "./table.ts";
import { capitalised } from "../words.ts";

/** How a game deals with the places where winks end up. */
export interface Customs {
  readonly hasLeftStart: (table: Table, piece: Piece) => boolean;
  /** Each of these winks is given lying where it crossed the edge. */
  readonly bringBack: (table: Table, ids: readonly number[], announce: Announce) => Table;
  readonly rules: Readonly<Record<"rim" | "knockedOut" | "bouncedOut" | "laidFlat", RuleId>>;
}

/** A shot, once every wink is back in a lawful place. */
export interface Landing {
  readonly played: number;
  readonly effect: ShotEffect;
  readonly before: Table;
  readonly after: Table;
  readonly potted: readonly Piece[];
  readonly bouncedOut: readonly number[];
}

export function land(
  before: Table,
  played: number,
  effect: ShotEffect,
  customs: Customs,
  announce: Announce,
): Landing {
  const say: Say = (custom, ids, text) => {
    for (const id of ids) announce(customs.rules[custom], `${capitalised(labelOf(id))} ${text}`);
  };
  const crossed = effect.offMat.map(({ id, x, y }): Piece => {
    const piece = pieceOf(before, id);
    return {
      ...piece,
      position: { x, y, z: 0 },
      status: piece.status === "unplayed" ? "live" : piece.status,
    };
  });
  const rested = effect.moved.map((pose) =>
    restedPiece(before, { ...pieceOf(before, pose.id), ...pose }, customs),
  );
  const isOutOfPot = (piece: Piece): boolean =>
    piece.status !== "potted" && !isPotted(before.equipment, piece);

  let after = putInPot(withPieces(before, [...rested, ...crossed]), [...rested, ...crossed], say);

  const leaning = idsOf(
    after.winks.filter(
      (piece) =>
        isLeaning(piece) && isOutOfPot(piece) && !isInPile(after, piece.id) && !crossed.includes(piece),
    ),
  );
  say("laidFlat", leaning, "is propped up, in no pile, and is laid flat.");
  after = layFlat(after, leaning);

  const lost = idsOf(crossed.filter(isOutOfPot));
  const bouncedOut = effect.enteredPot.filter((id) => isOutOfPot(pieceOf(after, id)));
  say(
    "bouncedOut",
    bouncedOut.filter((id) => !lost.includes(id)),
    "bounced out of the pot, and stays where it stopped.",
  );
  if (lost.length > 0) after = customs.bringBack(after, lost, announce);

  const potted = rested.filter(
    ({ id, status }) => status === "potted" && pieceOf(before, id).status !== "potted",
  );
  return { played, effect, before, after, potted, bouncedOut };
}

type Say = (custom: keyof Customs["rules"], ids: readonly number[], text: string) => void;

/** Deals with any of the moved winks that count as potted and do not lie in the pot. */
function putInPot(table: Table, moved: readonly Piece[], say: Say): Table {
  const potted = moved.filter(({ status }) => status === "potted");
  const knockedOut = potted.filter((piece) => !isPotted(table.equipment, piece));
  const onRim = potted.filter((piece) => !knockedOut.includes(piece) && isOnRim(table, piece));
  say("knockedOut", idsOf(knockedOut), "was knocked out of the pot, and goes back in.");
  say("rim", idsOf(onRim), "rests on the rim, so it is potted and is put in.");
  return knockedOut.length + onRim.length > 0 ? restackPot(table) : table;
}

export function newSquops({ before, after }: Landing): Squop[] {
  return after.squops.filter(({ upper, lower }) => !winksBelow(before, upper).includes(lower));
}

/** The winks that `id` covers now and did not before. */
export function newlyCovered(landing: Landing, id: number): number[] {
  return newSquops(landing).flatMap(({ upper, lower }) => (upper === id ? [lower] : []));
}

export function idsOf(pieces: readonly { readonly id: number }[]): number[] {
  return pieces.map(({ id }) => id);
}

function restedPiece(table: Table, piece: Piece, customs: Customs): Piece {
  if (piece.status === "potted" || piece.status === "dead") return piece;
  if (isPotted(table.equipment, piece)) return { ...piece, status: "potted" };
  return piece.status === "unplayed" && customs.hasLeftStart(table, piece)
    ? { ...piece, status: "live" }
    : piece;
}

function isOnRim(table: Table, { position }: Piece): boolean {
  const pot = potOf(table.equipment);
  return position.z > pot.height - pot.wall;
}
