import { computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals-core";
import { distance } from "../../../engine/rules/table.ts";
import type { PlacedWink } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { type Content, html } from "../../../reports/html.ts";
import { button } from "../../../workbench/shell/inputs.ts";
import { trialsOf, type Trials } from "../session/trials.ts";
import { keepDrawn, sizeOf, type Pen } from "../drawing/canvas.ts";
import { drawSideView } from "../drawing/side-view.ts";
import { drawMatAtRest, drawMatInPlay } from "../drawing/top-view.ts";
import { allTracks, type Playback } from "../playback.ts";
import { POT_CENTRE, unpottedIn } from "../position.ts";
import type { Session } from "../session/session.ts";
import { Camera } from "./camera.ts";
import { forecast, objectionIn, strokeDials, turnButton, winkPicker, replayBar } from "./controls.ts";
import { listenToKeys, ZOOM_STEP } from "./keys.ts";
import { listenToPointer } from "./pointer.ts";
import "./stage.css";

interface Furniture {
  /** Above the mat. */
  readonly status: Content;
  /** Over the mat: what the last shot did. */
  readonly caption: () => string | null;
  /** Beside the Shoot button. */
  readonly actions?: Content;
}

/** The mat, the side view and the controls for a stroke. */
export function stage(session: Session, { status, caption, actions }: Furniture): Element {
  const { aim, projector } = session;
  const trials = trialsOf(session);
  const isReady = computed(() => aim.wink.value !== null && objectionIn(session) === null);
  const shoot = (): unknown => isReady.value && session.shoot(aim.wink.value!.id, aim.stroke.value);
  const { element: mat, followShot } = matView(session, trials, shoot);
  const atPot = turnButton(
    "Aim at pot",
    () => aim.pointAt({ kind: "pot" }),
    () => aim.wink.value !== null && session.position.value.scene.pot,
  );
  // In practice, quick presses are quick tries.
  const shootButton = turnButton("Shoot", shoot, () => isReady.value, { once: session.move === undefined });
  shootButton.classList.add("primary", "shoot");
  mat.append(
    html`<p class="caption" aria-live="polite">
      ${live(() => (projector.showing.value ? null : caption()))}
    </p>`,
  );
  // Touching the stroke is a wish to get on.
  aim.stroke.subscribe(() => projector.showing.value?.kind === "replay" && projector.close());
  return html`<div class="stage">
    <div class="status">${status}</div>
    ${mat}
    <div class="trigger">
      ${winkPicker(session, followShot)}
      <div class="actions">${atPot}${actions}${shootButton}</div>
    </div>
    <div class="side">${forecast(session, trials)}${sideView(session)}</div>
    ${strokeDials(session)}
  </div>`;
}

/** The stage, and a panel beside it. */
export function board(onStage: Element, label: string, ...panel: readonly Content[]): Element {
  const element = html`<div class="board">
    ${onStage}
    <aside aria-label=${label}>${panel}</aside>
  </div>`;
  // A button that its own press takes away or disables, such as Nominate or the last Undo, leaves the focus on the mat.
  element.addEventListener("click", ({ target }) => {
    const isLost = document.activeElement === document.body || document.activeElement?.matches(":disabled");
    if (target instanceof HTMLButtonElement && (target.disabled || !target.isConnected) && isLost)
      onStage.querySelector("canvas")!.focus({ preventScroll: true });
  });
  return element;
}

function matView(
  session: Session,
  trials: ReadonlySignal<Trials | null>,
  shoot: () => unknown,
): { element: Element; followShot: () => void } {
  const { aim, projector, position } = session;
  const canvas = html<HTMLCanvasElement>`<canvas
    tabindex="0"
    role="application"
    aria-label="The mat from above. Arrow keys aim, and Enter shoots."
  ></canvas>`;
  const size = sizeOf(canvas);
  const camera = new Camera(canvas, size, () => position.peek().constants);
  const lifted = signal<PlacedWink | null>(null);
  const frameShot = (): void => camera.frame(pointsOfInterest(session));
  const followShot = (): void => camera.follow(pointsOfInterest(session));
  listenToPointer({ canvas, camera, session, lifted });
  listenToKeys(canvas, camera, session, { shoot, frameShot });

  const subject = (): ((pen: Pen) => void) => {
    const playback = projector.showing.value?.playback;
    const time = playback ? projector.time.value : 0;
    const atRest = {
      position: position.value,
      playable: session.move ? [] : session.playable.value,
      preview: aim.preview.value,
      stops: trials.value?.stops ?? [],
      lastShot: projector.latest.value,
      lifted: lifted.value,
    };
    return (pen) => (playback ? drawMatInPlay(pen, playback, time) : drawMatAtRest(pen, atRest));
  };
  keepDrawn(
    canvas,
    size,
    () => ({ lens: camera.lens, draw: subject() }),
    (surface, { lens, draw }) => draw({ ...surface, ...lens }),
  );

  frameShot();
  session.occasion.subscribe(() => aim.wink.value && followShot());
  effect(() => {
    const showing = projector.showing.value;
    if (showing)
      untracked(() =>
        camera[showing.kind === "own" ? "include" : "follow"](pointsOfPlayback(showing.playback)),
      );
  });

  const element = html`<div class="mat">
    ${canvas}
    <div class="view-buttons">
      ${button("+", () => camera.zoomBy(ZOOM_STEP), { name: "Zoom in" })}
      ${button("−", () => camera.zoomBy(1 / ZOOM_STEP), { name: "Zoom out" })}
      ${button("Shot", frameShot, { name: "Frame the shot" })}
      ${button("Mat", () => camera.frameWholeMat(), { name: "Show the whole mat" })}
    </div>
    ${replayBar(projector)}
  </div>`;
  return { element, followShot };
}

/** Metres. Winks this near the one in hand, or near where it will land, are kept in view with it. */
const NEIGHBOURLY = 0.13;

function pointsOfInterest({ aim, position }: Session): Point[] {
  const preview = aim.preview.value;
  const ends = preview ? [preview.wink, preview.landing] : [];
  const matters = (wink: PlacedWink): boolean =>
    preview === null || ends.some((end) => distance(end.position, wink.position) < NEIGHBOURLY);
  const winks = [...ends, ...unpottedIn(position.value).filter(matters)];
  return [...winks.map((wink) => wink.position), ...(position.value.scene.pot ? [POT_CENTRE] : [])];
}

function pointsOfPlayback(playback: Playback): Point[] {
  const paths = allTracks(playback).flatMap(({ samples }) => samples.map(({ position }) => position));
  return [playback.played.position, ...paths, ...(playback.before.scene.pot ? [POT_CENTRE] : [])];
}

/** Shows a shot as it is played, and keeps it until there is a new stroke to preview. */
function sideView({ aim, projector, position }: Session): Element {
  const canvas = html<HTMLCanvasElement>`<canvas role="img" aria-label="The shot from the side"></canvas>`;
  const isRetouched = signal(true);
  aim.stroke.subscribe(() => (isRetouched.value = true));
  projector.latest.subscribe((playback) => (isRetouched.value = playback === null));
  const subject = (): { playback: Playback | null; time: number } => {
    const [showing, preview] = [projector.showing.value, aim.preview.value];
    if (showing) return { playback: showing.playback, time: projector.time.value };
    if (preview === null || !isRetouched.value) return { playback: projector.latest.value, time: Infinity };
    const { wink: played, track } = preview;
    const playback = {
      before: position.value,
      played,
      aim: aim.stroke.value.aim,
      tracks: [track],
      ghost: null,
      duration: track.duration,
    };
    return { playback, time: track.duration };
  };
  keepDrawn(canvas, sizeOf(canvas), subject, (surface, { playback, time }) =>
    drawSideView(surface, playback, time),
  );
  return canvas;
}
