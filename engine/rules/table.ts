import type { Constants } from "../constants.ts";
import type { PlacedWink, Scene } from "../scene.ts";
import type { Point } from "../shadow.ts";
import { squopsOf, type Squop } from "../squops.ts";
import { winkOf } from "../wink.ts";
import { colourOf } from "./colours.ts";

export const WINKS_A_COLOUR = 6;

/** `unplayed` is still behind its baseline or on its starting line. Only the 1890 game has `dead` winks. */
export type Status = "unplayed" | "live" | "potted" | "dead";

export interface Piece extends PlacedWink {
  readonly seat: number;
  readonly status: Status;
}

/** Where everything lies. A wink's id is its index, and seat s owns ids 6s to 6s + 5. */
export interface Table {
  /** The constants that the game began with. The rules measure by these. */
  readonly equipment: Constants;
  readonly winks: readonly Piece[];
  readonly squops: readonly Squop[];
}

export function tableOf(equipment: Constants, winks: readonly Piece[]): Table {
  const unpotted = winks.filter((wink) => wink.status !== "potted");
  return { equipment, winks, squops: squopsOf(equipment, { winks: unpotted, pot: true, edges: true }) };
}

export function withPieces(table: Table, changed: readonly Piece[]): Table {
  if (changed.length === 0) return table;
  const winks = [...table.winks];
  for (const piece of changed) winks[piece.id] = piece;
  return tableOf(table.equipment, winks);
}

export function sceneOfTable(table: Table): Scene {
  return { winks: table.winks, pot: true, edges: true };
}

export function pieceOf(table: Table, id: number): Piece {
  return table.winks[id]!;
}

export function winksAbove(table: Table, id: number): number[] {
  return table.squops.filter(({ lower }) => lower === id).map(({ upper }) => upper);
}

export function winksBelow(table: Table, id: number): number[] {
  return table.squops.filter(({ upper }) => upper === id).map(({ lower }) => lower);
}

/** Everything that would have to be lifted to get at these winks. */
export function winksOnTopOf(table: Table, ids: readonly number[]): number[] {
  const found = new Set(ids);
  for (const id of found) for (const upper of winksAbove(table, id)) found.add(upper);
  return [...found].filter((id) => !ids.includes(id));
}

export function isSquopped(table: Table, id: number): boolean {
  return table.squops.some(({ lower }) => lower === id);
}

export function isInPile(table: Table, id: number): boolean {
  return table.squops.some(({ upper, lower }) => upper === id || lower === id);
}

export function isPlayable(table: Table, { id, status }: Piece): boolean {
  return (status === "unplayed" || status === "live") && !isSquopped(table, id);
}

export function playableOf(table: Table, seat: number): Piece[] {
  return table.winks.filter((wink) => wink.seat === seat && isPlayable(table, wink));
}

export function pottedCount(table: Table, seat: number): number {
  return table.winks.filter((wink) => wink.seat === seat && wink.status === "potted").length;
}

export function radiusOf(table: Table, wink: PlacedWink): number {
  return winkOf(table.equipment, wink.size).radius;
}

/** Seen from above. Without `to`, from the middle of the pot. */
export function distance(from: Point, to: Point = { x: 0, y: 0 }): number {
  return Math.sqrt((from.x - to.x) ** 2 + (from.y - to.y) ** 2);
}

/** "red 3": the number is the one that the board prints on the wink. */
export function labelOf(id: number): string {
  return `${colourOf(Math.floor(id / WINKS_A_COLOUR))} ${(id % WINKS_A_COLOUR) + 1}`;
}
