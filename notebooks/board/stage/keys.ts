import { distance } from "../../../engine/rules/table.ts";
import type { Point } from "../../../engine/shadow.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import type { Target } from "../session/targets.ts";
import { unpottedIn } from "../position.ts";
import type { Session } from "../session/session.ts";
import type { Camera } from "./camera.ts";

export const ZOOM_STEP = 1.5;
const PAN_PIXELS = 60;
/** Metres that an arrow key moves the sight, and with Shift. */
const FINE_STEP = 1e-3;
const COARSE_STEP = 0.02;

const UP = { x: 0, y: 1 };
const DOWN = { x: 0, y: -1 };
const LEFT = { x: -1, y: 0 };
const RIGHT = { x: 1, y: 0 };

export const KEYS_HELP: Readonly<Record<string, string>> = {
  "Enter or Space": "Shoot",
  "Arrow keys": "Move the sight by 1 mm, or by 20 mm with Shift",
  N: "Pick up the next wink",
  P: "Aim at the pot",
  T: "Aim at each wink in turn, nearest first",
  "+ and −": "Zoom",
  "W, A, S and D": "Pan",
  "F and M": "Frame the shot, or the whole mat",
  Escape: "Skip a shot or a replay",
};

interface Commands {
  readonly shoot: () => unknown;
  readonly frameShot: () => void;
}

/** The keys work while the mat has the focus, so that they never take typing from a field. */
export function listenToKeys(
  canvas: HTMLCanvasElement,
  camera: Camera,
  session: Session,
  { shoot, frameShot }: Commands,
): void {
  const { aim, projector } = session;
  const times = ({ x, y }: Point, factor: number): Point => ({ x: x * factor, y: y * factor });
  const nudge = (way: Point) => (event: KeyboardEvent) =>
    aim.nudge(times(way, event.shiftKey ? COARSE_STEP : FINE_STEP));
  const pan = (way: Point) => () => camera.panBy(times(way, PAN_PIXELS));
  const shootOnce = (event: KeyboardEvent): unknown => event.repeat || shoot();
  let targetsTried = 0;
  aim.wink.subscribe(() => (targetsTried = 0));
  const actions = new Map<string, (event: KeyboardEvent) => unknown>(
    Object.entries({
      enter: shootOnce,
      " ": shootOnce,
      arrowup: nudge(UP),
      arrowdown: nudge(DOWN),
      arrowleft: nudge(LEFT),
      arrowright: nudge(RIGHT),
      n: () => (chooseNext(session), frameShot()),
      p: () => session.position.value.scene.pot && aim.pointAt({ kind: "pot" }),
      t: () => {
        const targets = winksToAimAt(session);
        if (targets.length > 0) aim.pointAt(targets[targetsTried++ % targets.length]!);
      },
      "+": () => camera.zoomBy(ZOOM_STEP),
      "=": () => camera.zoomBy(ZOOM_STEP),
      "-": () => camera.zoomBy(1 / ZOOM_STEP),
      w: pan(UP),
      a: pan(LEFT),
      s: pan(DOWN),
      d: pan(RIGHT),
      f: frameShot,
      m: () => camera.frameWholeMat(),
      escape: () => projector.close(),
    }),
  );
  canvas.addEventListener("keydown", (event) => {
    const action = actions.get(event.key.toLowerCase());
    if (action === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const before = aim.preview.value;
    void attempt(() => action(event));
    const after = aim.preview.value;
    if (after && after !== before && !camera.shows([after.landing.position])) frameShot();
  });
}

function chooseNext({ playable, aim, choose }: Session): void {
  const ids = playable.value;
  const next = ids[(ids.findIndex((id) => id === aim.wink.value?.id) + 1) % ids.length];
  if (next !== undefined) choose(next);
}

function winksToAimAt({ aim, position }: Session): Target[] {
  const inHand = aim.wink.value;
  if (inHand === null) return [];
  return unpottedIn(position.value)
    .filter(({ id }) => id !== inHand.id)
    .sort((a, b) => distance(a.position, inHand.position) - distance(b.position, inHand.position))
    .map(({ id }) => ({ kind: "wink", id }));
}
