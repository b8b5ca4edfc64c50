/** Turns a scene into YUV 4:2:0 frames. The room is painted once for each stand, and after that only the tiles that change. */
import { seededRandom } from "../../../engine/random.ts";
import { Camera, plus, type Point, type Vector } from "./camera.ts";
import { Canvas, type Exposure, TILE, WHITE } from "./canvas.ts";
import { ease, lyingAt } from "./motion.ts";
import { type Scene, squidgerTip, type Trial, winkPose } from "./scene.ts";

/** Seconds that a knock takes to swing the picture. */
const KNOCK = 0.06;
const GAMMA = Uint8Array.from({ length: WHITE + 1 }, (_, level) =>
  Math.round(255 * (level / WHITE) ** (1 / 2.2)),
);

/** The phone at one instant: its camera, and how far shaking has slid the frame across the canvas. */
export class Phone {
  readonly margin: number;
  private readonly scene: Scene;
  private readonly cameras: readonly Camera[];

  constructor(scene: Scene) {
    const { settings, stands } = scene;
    this.scene = scene;
    this.margin =
      8 * Math.ceil((1 + 1.5 * settings.tremble + (stands.length > 1 ? settings.width / 45 : 0)) / 8);
    this.cameras = stands.map((stand) => new Camera(settings, stand, this.margin));
  }

  at(time: number): { camera: Camera; corner: Point; exposure: Exposure } {
    const { settings, stands, seed } = this.scene;
    const index = stands.findLastIndex(({ from }) => from <= time);
    const camera = this.cameras[index]!;
    const [before, after] = [camera, this.cameras[index + 1] ?? camera].map((each) =>
      each.project([0, 0, 0]),
    );
    const knock = plus(before!, after!, -1);
    const knocked = ease(1 - ((stands[index + 1]?.from ?? Infinity) - time) / KNOCK);
    const wave = (hertz: number): number => Math.sin(2 * Math.PI * hertz * time + seed * hertz);
    const slide = (axis: 0 | 1): number => {
      const shake = settings.tremble * (wave(1.3 + 0.6 * axis) + 0.4 * wave(8.1 - 1.4 * axis));
      return this.margin + Math.max(-this.margin, Math.min(this.margin - 1, shake + knock[axis] * knocked));
    };
    const perRow = settings.readout / settings.height;
    const exposure = { top: time - (perRow * camera.height) / 2, perRow, shutter: settings.shutter };
    return { camera, corner: [slide(0), slide(1)], exposure };
  }

  /** Where the frame exposed at `time` shows a wink's centre, in pixels of the upright picture. */
  centreOf(trial: Trial, time: number): Point {
    const { camera, corner, exposure } = this.at(time);
    const { portrait, height } = this.scene.settings;
    const row = camera.project(winkPose(trial, time).centre)[1];
    const [x, y] = camera.project(winkPose(trial, exposure.top + exposure.perRow * row).centre);
    return portrait ? [height - (y - corner[1]), x - corner[0]] : [x - corner[0], y - corner[1]];
  }
}

function paintHand(canvas: Canvas, scene: Scene, time: number): void {
  const { skin, sleeve } = scene.room;
  const tip = squidgerTip(scene, time);
  const flex = 0.003 * Math.sin(5 * time);
  const at = (back: number, away: number, up: number): Vector =>
    plus(tip, [-scene.settings.direction * back, away, up]);
  canvas.paintShadow(at(0.06, 0.01, 0.06), 0.04, 0.8);
  canvas.paintRod(at(0.13, 0.03, 0.085), at(0.4, 0.03, 0.16), 0.03, sleeve);
  canvas.paintRod(at(0.065, 0.02, 0.07), at(0.11, 0.02, 0.078), 0.028, skin);
  canvas.paintRod(at(0, 0, 0.002), at(0.016, 0, 0.03), 0.0012, [0.8, 0.8, 0.75]);
  for (const finger of [0, 1, 2]) {
    const end = at(0.018 + 0.019 * finger + flex * finger, -0.002, 0.031 - 0.002 * finger);
    canvas.paintRod(end, at(0.042 + 0.018 * finger, -0.002, 0.072), 0.008, skin);
  }
}

/** One stand's pictures: the bare room, the room with the winks that lie still, and the current frame. */
class Stage {
  readonly yuv: Uint8Array;
  readonly camera: Camera;
  private readonly scene: Scene;
  private readonly room: Canvas;
  private readonly still: Canvas;
  private readonly live: Canvas;
  private lying: string | undefined;

  constructor(scene: Scene, camera: Camera) {
    this.scene = scene;
    this.camera = camera;
    // Reading a word at a time runs a little past the last pixel.
    this.yuv = new Uint8Array(1.5 * camera.width * camera.height + 2 * camera.width);
    this.room = new Canvas(scene, camera);
    this.still = new Canvas(scene, camera);
    this.live = new Canvas(scene, camera);
    this.room.paintRoom();
    for (const { centre, disc, colour } of scene.room.spares) {
      this.room.paintShadow(centre, disc.radius, 1);
      this.room.paintWink(disc, colour, () => lyingAt(centre), { top: 0, perRow: 0, shutter: 0 });
    }
    for (const tile of this.room.touched) this.still.touched.add(tile);
  }

  paint(time: number, exposure: Exposure): void {
    const { scene, room, still, live } = this;
    const paintWink = (canvas: Canvas, trial: Trial): void => {
      const { centre, normal } = winkPose(trial, time);
      canvas.paintShadow(centre, scene.disc.radius, 0.25 + 0.75 * Math.abs(normal[2]));
      canvas.paintWink(scene.disc, trial.colour, (at) => winkPose(trial, at), exposure);
    };
    const moving = scene.trials.filter(
      ({ fetched, release, motion }) => time > fetched - 0.01 && time < release + motion.duration + 0.01,
    );
    const stale = new Set(live.touched);
    const lying = scene.trials.map((trial) => (moving.includes(trial) ? "-" : time < trial.release)).join();
    if (lying !== this.lying) {
      this.lying = lying;
      still.restore(room);
      for (const tile of still.touched) stale.add(tile);
      still.touched.clear();
      for (const trial of scene.trials) if (!moving.includes(trial)) paintWink(still, trial);
      for (const tile of still.touched) stale.add(tile);
    }
    live.restore(still, stale);
    live.touched.clear();
    paintHand(live, scene, time);
    for (const trial of moving) paintWink(live, trial);
    for (const tile of live.touched) stale.add(tile);
    for (const tile of stale) this.convert((tile & 255) * TILE, (tile >> 8) * TILE);
  }

  /** BT.709, in video's limited range. */
  private convert(left: number, top: number): void {
    const { width, height } = this.camera;
    const { yuv } = this;
    const { rgb } = this.live;
    for (let y = top; y < Math.min(height, top + TILE); y += 2) {
      for (let x = left; x < Math.min(width, left + TILE); x += 2) {
        let blueness = 0;
        let redness = 0;
        for (let corner = 0; corner < 4; corner++) {
          const at = (y + (corner >> 1)) * width + x + (corner & 1);
          const red = GAMMA[rgb[3 * at]!]!;
          const green = GAMMA[rgb[3 * at + 1]!]!;
          const blue = GAMMA[rgb[3 * at + 2]!]!;
          yuv[at] = (47 * red + 157 * green + 16 * blue + 4224) >> 8;
          blueness += 112 * blue - 26 * red - 86 * green;
          redness += 112 * red - 102 * green - 10 * blue;
        }
        const at = width * height + (y >> 1) * (width >> 1) + (x >> 1);
        yuv[at] = 128 + ((blueness + 512) >> 10);
        yuv[at + ((width * height) >> 2)] = 128 + ((redness + 512) >> 10);
      }
    }
  }
}

/** Four pixels' noise in each word, as a sum, so that one addition applies it. Limited range leaves room for ±15. */
function noiseWords(seed: number, deviation: number): Int32Array {
  const random = seededRandom("sensor noise", seed);
  const level = (): number => Math.max(-15, Math.min(15, Math.round(deviation * random.normal())));
  return Int32Array.from(
    { length: 1 << 15 },
    () => level() + (level() << 8) + (level() << 16) + (level() << 24),
  );
}

/** Weighs two words of four pixels each, with weights in 256ths that add to at most 256. */
function weigh(a: number, aWeight: number, b: number, bWeight: number): number {
  const lanes = 0x00ff00ff;
  const even = (Math.imul(a & lanes, aWeight) + Math.imul(b & lanes, bWeight) + 0x00800080) | 0;
  const odd =
    (Math.imul((a >>> 8) & lanes, aWeight) + Math.imul((b >>> 8) & lanes, bWeight) + 0x00800080) | 0;
  return ((even >>> 8) & lanes) | (odd & ~lanes);
}

/** The frames exposed at `times`. Each is good only until the next is asked for. */
export function* paintFrames(scene: Scene, times: readonly number[]): Generator<Uint8Array> {
  const { width, height, noise, flicker } = scene.settings;
  const phone = new Phone(scene);
  const frame = new Int32Array((1.5 * width * height) / 4);
  const [lumaNoise, chromaNoise] = [noiseWords(scene.seed, noise), noiseWords(scene.seed, noise / 2)];
  const random = seededRandom("noise offsets", scene.seed);
  let stage: Stage | undefined;
  for (const time of times) {
    const { camera, corner, exposure } = phone.at(time);
    if (stage?.camera !== camera) stage = new Stage(scene, camera);
    stage.paint(time, exposure);
    const source = new DataView(stage.yuv.buffer);
    let written = 0;
    for (const start of [0, 1, 1.25]) {
      const shrink = start === 0 ? 1 : 2;
      const stride = camera.width / shrink;
      const [x, y] = [corner[0] / shrink, corner[1] / shrink];
      const grain = start === 0 ? lumaNoise : chromaNoise;
      for (let row = 0; row < height / shrink; row++) {
        const hum = Math.sin(2 * Math.PI * scene.room.mains * (exposure.top + exposure.perRow * row)) ** 2;
        const gain = start === 0 ? Math.round(256 * (1 - flicker * hum)) : 256;
        const from = start * camera.width * camera.height + (Math.floor(y) + row) * stride + Math.floor(x);
        const words = width / shrink / 4;
        const out = frame.subarray(written, (written += words));
        if (x % 4 === 0 && y % 1 === 0) out.set(new Int32Array(source.buffer, from, words));
        else readRow(source, from, stride, Math.round(256 * (x % 1)), Math.round(256 * (y % 1)), out);
        expose(out, gain, grain, Math.floor(random.uniform() * (grain.length - words)));
      }
    }
    yield new Uint8Array(frame.buffer);
  }
}

/** Reads a row that starts `right` and `down` 256ths of a pixel beyond `from`. */
function readRow(
  source: DataView,
  from: number,
  stride: number,
  right: number,
  down: number,
  out: Int32Array,
): void {
  for (let word = 0, at = from | 0; word < out.length; word++, at += 4) {
    const upper = weigh(source.getInt32(at, true), 256 - right, source.getInt32(at + 1, true), right);
    const lower = weigh(
      source.getInt32(at + stride, true),
      256 - right,
      source.getInt32(at + stride + 1, true),
      right,
    );
    out[word] = weigh(upper, 256 - down, lower, down);
  }
}

function expose(row: Int32Array, gain: number, grain: Int32Array, offset: number): void {
  const black = 0x10101010;
  for (let word = 0; word < row.length; word++) {
    row[word] =
      (gain === 256 ? row[word]! : weigh(row[word]!, gain, black, 256 - gain)) + grain[offset + word]!;
  }
}
