import { outerRadiusAt } from "../pot.ts";
import type { ShotEvent } from "../scene.ts";
import { isPotted } from "../squops.ts";
import type { Mat } from "./mat.ts";
import type { Pair } from "./pair.ts";
import type { Piece } from "./piece.ts";

/** Seconds by which a step may pass the mat's edge, so that a slowing wink does get there. */
const PAST_EDGE = 1e-5;

/** Turns what happens to the pieces into the events that the rules read. */
export class EventLog {
  readonly events: ShotEvent[] = [];
  private readonly mat: Mat;

  constructor(mat: Mat) {
    this.mat = mat;
  }

  launch({ placed, body }: Piece, speed: number, spin: number): void {
    this.events.push({ kind: "launch", time: 0, wink: placed.id, position: body.position(), speed, spin });
  }

  feltImpact({ placed, body }: Piece, speed: number, time: number): void {
    this.events.push({
      kind: "impact",
      time,
      wink: placed.id,
      position: body.position(),
      surface: "mat",
      speed,
    });
  }

  /** Between two winks, the event belongs to the faster. */
  hardImpact(pair: Pair, speed: number, time: number): void {
    const [first, second] = this.mat.sides.get(pair)!;
    const [striker, struck] =
      second && second.body.speed() > first.body.speed() ? [second, first] : [first, second];
    const wink = striker.placed.id;
    const position = striker.body.position();
    this.events.push(
      struck === null
        ? { kind: "impact", time, wink, position, surface: "pot", speed }
        : { kind: "impact", time, wink, position, surface: "wink", other: struck.placed.id, speed },
    );
  }

  rest(piece: Piece, time: number): void {
    const { constants, scene } = this.mat;
    if (!piece.moved) return;
    if (scene.pot) this.setInPot(piece, isPotted(constants, piece.body.pose()), time);
    this.add("rest", piece, time);
  }

  timeToEdge({ body }: Piece): number {
    const { matLength, matWidth } = this.mat.constants;
    const along = (matLength / 2 - body.x * Math.sign(body.vx)) / Math.abs(body.vx);
    const across = (matWidth / 2 - body.y * Math.sign(body.vy)) / Math.abs(body.vy);
    return Math.max(0, Math.min(along, across)) + PAST_EDGE;
  }

  /** Call after each step. */
  watch(piece: Piece, time: number): void {
    const { scene } = this.mat;
    piece.moved ||= piece.start.hasStrayed();
    if (scene.pot) this.watchPot(piece, time);
    if (scene.edges) this.watchEdges(piece, time);
  }

  /** A wink enters as its centre drops through the mouth, and has not left until its centre is outside the rim. */
  private watchPot(piece: Piece, time: number): void {
    const { pot } = this.mat;
    const { x, y, z } = piece.body;
    const out = Math.sqrt(x * x + y * y);
    if (out > pot.topRadius) {
      if (piece.moved) this.setInPot(piece, false, time);
    } else if (z < pot.height && out < outerRadiusAt(pot, z) - pot.wall) this.setInPot(piece, true, time);
  }

  /** A wink is off the mat as soon as its centre crosses an edge, in the air or not. */
  private watchEdges(piece: Piece, time: number): void {
    const { body } = piece;
    const endX = this.mat.constants.matLength / 2;
    const endY = this.mat.constants.matWidth / 2;
    if (Math.abs(body.x) <= endX && Math.abs(body.y) <= endY) return;
    piece.offMat = piece.moved = true;
    const x = Math.max(-endX, Math.min(endX, body.x));
    const y = Math.max(-endY, Math.min(endY, body.y));
    this.events.push({ kind: "off-mat", time, wink: piece.placed.id, position: { x, y, z: body.z } });
  }

  private setInPot(piece: Piece, inPot: boolean, time: number): void {
    if (piece.inPot === inPot) return;
    piece.inPot = inPot;
    this.add(inPot ? "enter-pot" : "leave-pot", piece, time);
  }

  private add(kind: "enter-pot" | "leave-pot" | "rest", { placed, body }: Piece, time: number): void {
    this.events.push({ kind, time, wink: placed.id, position: body.position() });
  }
}
