import { potOf } from "../pot.ts";
import { isPotted, type Squop } from "../squops.ts";
import type { Announce, RuleId } from "./citations.ts";
import type { ShotEffect } from "./effect.ts";
import { isLeaning, layFlat, restackPot } from "./placing.ts";
import { isInPile, labelOf, pieceOf, winksBelow, withPieces, type Piece, type Table } from "./table.ts";
import { capitalised } from "./words.ts";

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
  const say = (rule: RuleId, id: number, text: string): void =>
    announce(rule, `${capitalised(labelOf(id))} ${text}`);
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
  let after = withPieces(before, [...rested, ...crossed]);

  const inPot = [...rested, ...crossed].filter(({ status }) => status === "potted");
  const knockedOut = inPot.filter((piece) => crossed.includes(piece) || !isPotted(before.equipment, piece));
  const onRim = inPot.filter((piece) => !knockedOut.includes(piece) && isOnRim(before, piece));
  for (const { id } of knockedOut)
    say(customs.rules.knockedOut, id, "was knocked out of the pot, and goes back in.");
  for (const { id } of onRim) say(customs.rules.rim, id, "rests on the rim, so it is potted and is put in.");
  if (knockedOut.length + onRim.length > 0) after = restackPot(after);

  const leaning = rested.filter(
    (piece) =>
      !isPotted(before.equipment, piece) &&
      piece.status !== "potted" &&
      isLeaning(piece) &&
      !isInPile(after, piece.id),
  );
  for (const { id } of leaning)
    say(customs.rules.laidFlat, id, "is propped up, in no pile, and is laid flat.");
  after = layFlat(after, idsOf(leaning));

  const bouncedOut = effect.enteredPot.filter(
    (id) => !isPotted(before.equipment, pieceOf(after, id)) && pieceOf(after, id).status !== "potted",
  );
  for (const id of bouncedOut) {
    if (rested.some((piece) => piece.id === id)) {
      say(customs.rules.bouncedOut, id, "bounced out of the pot, and stays where it stopped.");
    }
  }

  const lost = crossed.filter(({ status }) => status !== "potted");
  if (lost.length > 0) after = customs.bringBack(after, idsOf(lost), announce);
  const potted = inPot.filter(({ id }) => pieceOf(before, id).status !== "potted");
  return { played, effect, before, after, potted, bouncedOut };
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
