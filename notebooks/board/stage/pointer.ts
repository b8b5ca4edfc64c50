import type { Signal } from "@preact/signals-core";
import { drag, pointer, select, type D3DragEvent } from "d3";
import { distance } from "../../../engine/rules/table.ts";
import type { PlacedWink } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import { isOverPot, winkAt } from "../session/targets.ts";
import { seatOfWink } from "../drawing/palette.ts";
import { radiusIn } from "../position.ts";
import type { Session } from "../session/session.ts";
import type { Camera } from "./camera.ts";

/** Pixels by which a pointer may miss a wink, and how far it goes before a press is a drag. */
const MOUSE_SLACK = 4;
const FINGER_SLACK = 12;
const DRAG_START = 5;
/** Pixels by which the sight reaches beyond its ring. */
const CROSS_HAIRS = 5;

const coarsePointer = matchMedia("(pointer: coarse)");

/** What a drag has hold of, in pixels so that d3 keeps the offset at which it was grabbed. */
interface Grip extends Point {
  /** Absent when it is the sight. */
  readonly wink?: PlacedWink;
  isMoving?: boolean;
}

interface Mat {
  readonly canvas: HTMLCanvasElement;
  readonly camera: Camera;
  readonly session: Session;
  readonly lifted: Signal<PlacedWink | null>;
}

/**
 * A click picks up a wink or aims at something. Dragging the sight, or out from a wink that can be played, moves
 * the landing point; in practice, dragging a wink moves it. Any other drag is the camera's.
 */
export function listenToPointer(mat: Mat): void {
  const { canvas, camera } = mat;
  type Drag = D3DragEvent<HTMLCanvasElement, unknown, Grip>;
  const dragging = drag<HTMLCanvasElement, unknown, Grip | undefined>()
    .container(canvas)
    .clickDistance(DRAG_START)
    .subject(({ x, y, active }: Drag) => (active > 0 ? undefined : gripAt(mat, camera.pointAt([x, y]))))
    .on("start", () => canvas.focus({ preventScroll: true }))
    .on("drag", ({ x, y, subject }: Drag) => {
      const isStarting = !subject.isMoving && distance({ x, y }, subject) > DRAG_START;
      if (isStarting) subject.isMoving = true;
      if (subject.isMoving) dragTo(mat, subject, camera.pointAt([x, y]), isStarting);
    })
    .on("end", () => void attempt(() => putDown(mat)));
  select(canvas).call(dragging);
  camera.listen();
  canvas.addEventListener(
    "click",
    (event) => void attempt(() => click(mat, camera.pointAt(pointer(event, canvas)))),
  );
  canvas.addEventListener("pointermove", (event) => {
    canvas.classList.toggle("grippable", gripAt(mat, camera.pointAt(pointer(event, canvas))) !== undefined);
  });
}

function slackOf(camera: Camera): number {
  return (coarsePointer.matches ? FINGER_SLACK : MOUSE_SLACK) / camera.lens.scale;
}

function gripAt({ camera, session }: Mat, point: Point): Grip | undefined {
  if (session.projector.showing.value) return undefined;
  const [position, preview] = [session.position.value, session.aim.preview.value];
  const wink = winkAt(position, point, slackOf(camera));
  const winkGrip = wink && { ...camera.lens.place(wink.position), wink };
  const sight = preview?.landing;
  if (sight) {
    const beyond = distance(sight.position, point) - radiusIn(position, sight);
    // The sight is drawn over the winks, so it is gripped first. Only a near miss goes to a wink that can be moved.
    const reach = wink && session.move ? CROSS_HAIRS / camera.lens.scale : 2 * slackOf(camera);
    const isOnPlayed =
      wink?.id === preview.wink.id && distance(wink.position, point) < distance(sight.position, point);
    if (beyond < reach && !isOnPlayed) return camera.lens.place(sight.position);
  }
  if (session.move) return winkGrip;
  return wink && session.playable.value.includes(wink.id) ? winkGrip : undefined;
}

function dragTo({ session, lifted }: Mat, { wink }: Grip, point: Point, isStarting: boolean): void {
  if (wink && session.move) {
    lifted.value = { ...wink, position: { ...point, z: session.position.value.constants.potHeight } };
    return;
  }
  if (wink && isStarting && wink.id !== session.aim.wink.value?.id) session.choose(wink.id);
  session.aim.landAt(point);
}

function putDown({ session, lifted }: Mat): void {
  const wink = lifted.value;
  lifted.value = null;
  if (wink) session.move?.(wink.id, wink.position);
}

function click({ camera, session }: Mat, point: Point): void {
  const { aim, projector, playable, position } = session;
  if (projector.showing.value) return projector.close();
  const inHand = aim.wink.value;
  const wink = winkAt(position.value, point, isOverPot(position.value, point) ? 0 : slackOf(camera));
  if (wink === undefined) {
    return isOverPot(position.value, point) ? aim.pointAt({ kind: "pot" }) : aim.stopAt(point);
  }
  if (wink.id === inHand?.id) return;
  // In practice every wink can be played, so one of another colour is taken for a target.
  const isTarget =
    session.move !== undefined && inHand !== null && seatOfWink(wink.id) !== seatOfWink(inHand.id);
  if (playable.value.includes(wink.id) && !isTarget) session.choose(wink.id);
  else aim.pointAt({ kind: "wink", id: wink.id });
}
