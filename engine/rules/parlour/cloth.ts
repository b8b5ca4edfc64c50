import { type Constants } from "../../constants.ts";
import { INCH } from "../../units.ts";
import type { Point } from "../../shadow.ts";
import type { Customs } from "../landing.ts";
import { alongEdge, lyingAt, polar, setDown } from "../placing.ts";
import type { FigurePart, Markings } from "../rule-set.ts";
import { distance, labelOf, radiusOf, tableOf, WINKS_A_COLOUR, type Piece, type Table } from "../table.ts";
import { capitalised } from "../../words.ts";
import { seatCount, upTo, type FigureName, type ParlourSetup } from "./state.ts";

const LINE_TO_POT = 8 * INCH;
const RING_RADIUS = 2 * INCH;
const RETURN_INSET = INCH;
/** Metres between the counters in a starting line. */
const START_GAP = 6e-3;

/** The figures and their numbers are reconstructed. High and low numbers lie side by side, as on a dartboard. */
export const POT_SCORE = 10;
const FIGURE_REACH = 5 * INCH;
const SECTOR_SCORES = [8, 1, 6, 3, 7, 2, 5, 4];
const SQUARE_SCORES = [6, 1, 8, 3, 5, 4, 7, 2, 9];
const ARC_STEPS = 12;

/** The first seat is at the bottom, seen from above, and the rest follow clockwise. */
function alongLine(equipment: Constants, seats: number, seat: number, place: number): Point {
  const bearing = -Math.PI / 2 - (2 * Math.PI * seat) / seats;
  const middle = polar(LINE_TO_POT + equipment.potBaseDiameter / 2, bearing);
  const offset = (place - (WINKS_A_COLOUR - 1) / 2) * (equipment.smallDiameter + START_GAP);
  return polar(offset, bearing + Math.PI / 2, middle);
}

export function startingPlace(table: Table, { id, seat }: Piece): Point {
  return alongLine(table.equipment, table.winks.length / WINKS_A_COLOUR, seat, id % WINKS_A_COLOUR);
}

export function startingCloth(equipment: Constants, seats: number): Table {
  const counters = upTo(seats * WINKS_A_COLOUR).map((id) => {
    const seat = Math.floor(id / WINKS_A_COLOUR);
    const place = alongLine(equipment, seats, seat, id % WINKS_A_COLOUR);
    return lyingAt(equipment, { id, size: "small", seat, status: "unplayed" }, place);
  });
  return tableOf(equipment, counters);
}

export function parlourMarkings(setup: ParlourSetup, equipment: Constants): Markings {
  const seats = seatCount(setup);
  return {
    lines: upTo(seats).map((seat) => ({
      seat,
      from: alongLine(equipment, seats, seat, -0.5),
      to: alongLine(equipment, seats, seat, WINKS_A_COLOUR - 0.5),
    })),
    ringRadius: [1, 2, 3].includes(setup.variation) ? RING_RADIUS : null,
    figure: setup.variation === 4 ? FIGURE_PARTS[setup.figure] : [],
  };
}

/** A counter lies where its centre does. */
export function isInRing(piece: Piece): boolean {
  return piece.status === "live" && distance(piece.position) < RING_RADIUS;
}

export function figureScore(figure: FigureName, piece: Piece): number {
  if (piece.status === "potted") return POT_SCORE;
  return FIGURE_PARTS[figure].find(({ outline }) => isInside(outline, piece.position))?.score ?? 0;
}

export const PARLOUR_CUSTOMS: Customs = {
  rules: {
    rim: "parlour-pot",
    knockedOut: "parlour-pot",
    bouncedOut: "parlour-pot",
    laidFlat: "parlour-pot",
  },
  hasLeftStart: (table, piece) =>
    distance(piece.position, startingPlace(table, piece)) > radiusOf(table, piece),
  bringBack(table, ids, announce) {
    for (const id of ids) {
      announce(
        "parlour-off-table",
        `${capitalised(labelOf(id))} fell off, and is put back an inch from the edge.`,
      );
    }
    return setDown(table, ids, (piece) => alongEdge(table, piece, RETURN_INSET));
  },
};

const FIGURE_PARTS: Readonly<Record<FigureName, readonly FigurePart[]>> = {
  circle: SECTOR_SCORES.map((score, index) => {
    const bearing = (share: number): number => (2 * Math.PI * (index + share)) / SECTOR_SCORES.length;
    const arc = upTo(ARC_STEPS + 1).map((step) => polar(FIGURE_REACH, bearing(step / ARC_STEPS)));
    return { score, outline: [{ x: 0, y: 0 }, ...arc], label: polar(0.7 * FIGURE_REACH, bearing(0.5)) };
  }),
  square: SQUARE_SCORES.map((score, index) => {
    const side = (2 * FIGURE_REACH) / 3;
    const centre = { x: ((index % 3) - 1) * side, y: (1 - Math.floor(index / 3)) * side };
    const outline = upTo(4).map((corner) => polar(side / Math.SQRT2, (Math.PI * (corner + 0.5)) / 2, centre));
    // Towards a corner, since the pot stands on the middle square.
    return { score, outline, label: { x: centre.x - 0.36 * side, y: centre.y + 0.36 * side } };
  }),
};

/** For a convex outline that runs anticlockwise. */
function isInside(outline: readonly Point[], { x, y }: Point): boolean {
  return outline.every((from, index) => {
    const to = outline[(index + 1) % outline.length]!;
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x) >= 0;
  });
}
