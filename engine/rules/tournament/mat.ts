import type { Constants } from "../../constants.ts";
import type { Point } from "../../shadow.ts";
import type { Customs } from "../landing.ts";
import { alongEdge, lyingAt, setDown } from "../placing.ts";
import type { Line } from "../rule-set.ts";
import { labelOf, tableOf, WINKS_A_COLOUR, type Piece, type Table } from "../table.ts";
import { capitalised } from "../../words.ts";
import { SEATS } from "./state.ts";

/** Clockwise from the top left, seen from above. */
const CORNERS = [
  { x: -1, y: 1 },
  { x: 1, y: 1 },
  { x: 1, y: -1 },
  { x: -1, y: -1 },
] as const;

const LARGE_WINKS = 2;
/** Metres between the winks in a corner, and between them and the baseline. */
const START_GAP = 4e-3;
/** Metres between a returned wink and the mat's edge, and between it and any other wink. */
const RETURN_INSET = 22e-3;
const RETURN_GAP = 0.1;

function halfDiagonal(equipment: Constants): number {
  return Math.hypot(equipment.matLength, equipment.matWidth) / 2;
}

/**
 * A line square to the diagonal, a depth d from the corner, is d·(L/W + W/L) long. On a mat too small for the
 * profile's baseline, the line comes in until the six winks fit behind it.
 */
function baselineDistance(equipment: Constants): number {
  const { matLength, matWidth, largeDiameter } = equipment;
  const pitch = largeDiameter + START_GAP;
  const leastDepth = (WINKS_A_COLOUR * pitch) / (matLength / matWidth + matWidth / matLength) + pitch;
  return Math.min(equipment.baselineDistance, halfDiagonal(equipment) - leastDepth);
}

/** The part within a corner's quarter of the mat of a line square to its diagonal, `reach` from the centre. */
function lineAcross(equipment: Constants, seat: number, reach: number): Line {
  const [halfLength, halfWidth] = [equipment.matLength / 2, equipment.matWidth / 2];
  const [along, across] = [halfLength / halfDiagonal(equipment), halfWidth / halfDiagonal(equipment)];
  const pointAt = (x: number): Point => ({
    x: CORNERS[seat]!.x * x,
    y: (CORNERS[seat]!.y * (reach - x * along)) / across,
  });
  return {
    seat,
    from: pointAt(Math.max(0, (reach - halfWidth * across) / along)),
    to: pointAt(Math.min(halfLength, reach / along)),
  };
}

export function baselinesOf(equipment: Constants): Line[] {
  return SEATS.map((seat) => lineAcross(equipment, seat, baselineDistance(equipment)));
}

function isBehindBaseline(equipment: Constants, seat: number, { x, y }: Point): boolean {
  const corner = CORNERS[seat]!;
  const reach = (corner.x * x * equipment.matLength + corner.y * y * equipment.matWidth) / 2;
  return reach / halfDiagonal(equipment) > baselineDistance(equipment);
}

export function startingTable(equipment: Constants): Table {
  const pitch = equipment.largeDiameter + START_GAP;
  const winks = SEATS.flatMap((seat) => {
    const reach = baselineDistance(equipment) + equipment.largeDiameter / 2 + START_GAP;
    const { from, to } = lineAcross(equipment, seat, reach);
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    return Array.from({ length: WINKS_A_COLOUR }, (_, index) => {
      const share = 0.5 + (((WINKS_A_COLOUR - 1) / 2 - index) * pitch) / length;
      const point = { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
      const size = index < LARGE_WINKS ? "large" : "small";
      return lyingAt(equipment, { id: seat * WINKS_A_COLOUR + index, size, seat, status: "unplayed" }, point);
    });
  });
  return tableOf(equipment, winks);
}

export const TOURNAMENT_CUSTOMS: Customs = {
  rules: { rim: "rim", knockedOut: "knocked-out", bouncedOut: "bounced-out", laidFlat: "laid-flat" },
  hasLeftStart: ({ equipment }, { seat, position }) => !isBehindBaseline(equipment, seat, position),
  bringBack(table, ids, announce) {
    for (const id of ids) {
      announce("off-mat", `${capitalised(labelOf(id))} left the mat, and comes back near where it crossed.`);
    }
    const isInField = (point: Point): boolean =>
      SEATS.every((seat) => !isBehindBaseline(table.equipment, seat, point));
    function* places(piece: Piece): Generator<Point> {
      for (const point of alongEdge(table, piece, RETURN_INSET)) if (isInField(point)) yield point;
    }
    return setDown(table, ids, places, RETURN_GAP);
  },
};
