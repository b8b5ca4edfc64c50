/** Paints the room, the hand, winks and shadows, with a depth for each pixel. Light is mixed linearly. */
import { type Camera, dot, plus, unit, type Vector } from "./camera.ts";
import { type Disc, type Pose, POT, THICKNESS } from "./motion.ts";
import type { Colour, Scene } from "./scene.ts";

export const TILE = 16;
/** Linear light is held in whole numbers, with this as white. */
export const WHITE = 16383;
const WALL = { width: 3, height: 1, texel: 0.001 };
const SAMPLES = 20;
/** Poses worked out across one frame's exposure, from which each sample takes the nearest. */
const MOMENTS = 48;

/** The rows' exposures: the top row's is centred on `top`, and each row's is `perRow` later than the one above. */
export interface Exposure {
  readonly top: number;
  readonly perRow: number;
  readonly shutter: number;
}

type Box = readonly [left: number, top: number, right: number, bottom: number];

/** Opposite pairs on a golden spiral, spread as a unit Gaussian. A pair shares its time, so blur has no false slant. */
const LENS = Float64Array.from({ length: 2 * SAMPLES }, (_, index) => {
  const pair = (3 * (index >> 2)) % (SAMPLES / 2);
  const radius = Math.sqrt(-2 * Math.log(1 - (pair + 0.5) / (SAMPLES / 2))) * (index & 2 ? -1 : 1);
  return radius * (index & 1 ? Math.sin(2.39996 * pair) : Math.cos(2.39996 * pair));
});

/** Between −0.5 and 0.5, and fixed for each pair of whole numbers. */
function speckle(a: number, b: number): number {
  const mixed = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b, 0x165667b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) / 2 ** 32;
}

/** Which poster, counted from 1, covers each texel of the wall. */
function posterMap({ posters }: Scene["room"]): Uint8Array {
  const columns = WALL.width / WALL.texel;
  const map = new Uint8Array((columns * WALL.height) / WALL.texel);
  for (const [index, { corner, size }] of posters.entries()) {
    const left = Math.round((corner[0] + WALL.width / 2) / WALL.texel);
    for (
      let row = Math.max(0, Math.round(corner[1] / WALL.texel));
      row * WALL.texel < corner[1] + size[1];
      row++
    ) {
      map.fill(index + 1, row * columns + left, row * columns + left + Math.round(size[0] / WALL.texel));
    }
  }
  return map;
}

export class Canvas {
  readonly rgb: Uint16Array;
  readonly depth: Float32Array;
  /** The tiles painted since this was last cleared, each as row × 256 + column. */
  readonly touched = new Set<number>();
  readonly camera: Camera;
  private readonly scene: Scene;
  private readonly light: Vector;

  constructor(scene: Scene, camera: Camera) {
    this.scene = scene;
    this.camera = camera;
    this.light = unit(scene.room.light);
    this.rgb = new Uint16Array(3 * camera.width * camera.height);
    this.depth = new Float32Array(camera.width * camera.height);
  }

  /** Puts back what `source` has in every touched tile. */
  restore(source: Canvas, tiles: Iterable<number> = this.touched): void {
    const { width, height } = this.camera;
    const { rgb, depth } = this;
    for (const tile of tiles) {
      const [left, top] = [(tile & 255) * TILE, (tile >> 8) * TILE];
      for (let y = top; y < Math.min(height, top + TILE); y++) {
        const end = y * width + Math.min(width, left + TILE);
        for (let at = y * width + left; at < end; at++) {
          depth[at] = source.depth[at]!;
          rgb[3 * at] = source.rgb[3 * at]!;
          rgb[3 * at + 1] = source.rgb[3 * at + 1]!;
          rgb[3 * at + 2] = source.rgb[3 * at + 2]!;
        }
      }
    }
  }

  private touch([left, top, right, bottom]: Box): Box {
    const { width, height } = this.camera;
    const { max, min, floor, ceil } = Math;
    const box: Box = [
      max(0, floor(left)),
      max(0, floor(top)),
      min(width, ceil(right)),
      min(height, ceil(bottom)),
    ];
    if (box[0] >= box[2] || box[1] >= box[3]) return [0, 0, 0, 0];
    for (let row = floor(box[1] / TILE); row * TILE < box[3]; row++) {
      for (let column = floor(box[0] / TILE); column * TILE < box[2]; column++)
        this.touched.add(row * 256 + column);
    }
    return box;
  }

  private touchAround(points: readonly Vector[], margin: number): Box {
    const pixels = points.map((point) => this.camera.project(point));
    const [xs, ys] = [pixels.map(([x]) => x), pixels.map(([, y]) => y)];
    const { min, max } = Math;
    return this.touch([min(...xs) - margin, min(...ys) - margin, max(...xs) + margin, max(...ys) + margin]);
  }

  private mix(at: number, colour: Colour, brightness: number, cover: number): void {
    const { rgb } = this;
    const gain = WHITE * brightness * cover * this.scene.settings.exposure;
    rgb[3 * at] = Math.min(WHITE, rgb[3 * at]! * (1 - cover) + colour[0] * gain);
    rgb[3 * at + 1] = Math.min(WHITE, rgb[3 * at + 1]! * (1 - cover) + colour[1] * gain);
    rgb[3 * at + 2] = Math.min(WHITE, rgb[3 * at + 2]! * (1 - cover) + colour[2] * gain);
  }

  paintRoom(): void {
    const { camera } = this;
    const { room, world } = this.scene;
    const { width, height, position, right, focalPixels } = camera;
    const posters = posterMap(room);
    this.touch([0, 0, width, height]);
    for (let row = 0; row < height; row++) {
      const first = camera.ray(0.5, row + 0.5);
      for (let column = 0; column < width; column++) {
        const step = column / focalPixels;
        const dx = first[0] + right[0] * step;
        const dy = first[1] + right[1] * step;
        const dz = first[2] + right[2] * step;
        const toWall = (room.wallDistance - position[1]) / dy;
        const depth = dz < 0 ? Math.min(toWall, -position[2] / dz) : toWall;
        const x = position[0] + dx * depth;
        const at = row * width + column;
        const falloff = 0.95 + 0.15 * x * room.light[0] - 0.3 * (column / width - 0.5) ** 2;
        this.depth[at] = depth;
        if (depth < toWall) {
          const y = position[1] + dy * depth;
          this.mix(at, room.mat, falloff * (1 + 0.1 * speckle(Math.floor(x * 900), Math.floor(y * 400))), 1);
        } else {
          const texel = Math.floor((position[2] + dz * depth) / WALL.texel) * (WALL.width / WALL.texel);
          const index = posters[texel + Math.floor((x + WALL.width / 2) / WALL.texel)] ?? 0;
          const poster = index > 0 ? room.posters[index - 1] : undefined;
          const stripe = poster && Math.sin(poster.stripes * x) > 0 ? 0.5 : 0.85;
          this.mix(at, poster?.colour ?? room.wall, falloff * stripe, 1);
        }
      }
    }
    this.paintShadow(plus(world.pot, [0, 0, POT.height / 2]), POT.topRadius, 1);
    this.paintPot();
    this.soften(3);
    this.soften(3 * width);
  }

  private soften(stride: number): void {
    const { rgb } = this;
    const sharp = rgb.slice();
    for (let at = stride; at < rgb.length - stride; at++) {
      rgb[at] = (sharp[at - stride]! + 2 * sharp[at]! + sharp[at + stride]!) >> 2;
    }
  }

  /** An open cone: the nearer of a ray's two crossings is its outside, and the farther its inside. */
  private paintPot(): void {
    const { camera, light } = this;
    const { pot } = this.scene.world;
    const flare = (POT.topRadius - POT.baseRadius) / POT.height;
    const eye = plus(camera.position, pot, -1);
    const eyeRadius = POT.baseRadius + flare * eye[2];
    const margin = (1.5 * POT.topRadius * camera.focalPixels) / camera.project(pot)[2];
    const [left, top, right, bottom] = this.touchAround([pot, plus(pot, [0, 0, POT.height])], margin);
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const ray = camera.ray(x + 0.5, y + 0.5);
        const a = ray[0] ** 2 + ray[1] ** 2 - (flare * ray[2]) ** 2;
        const b = eye[0] * ray[0] + eye[1] * ray[1] - eyeRadius * flare * ray[2];
        const root = Math.sqrt(b * b - a * (eye[0] ** 2 + eye[1] ** 2 - eyeRadius ** 2));
        for (const side of [1, -1]) {
          const depth = (side * root - b) / a;
          const hit = plus(eye, ray, depth);
          if (!(hit[2] > 0 && hit[2] < POT.height)) continue;
          const lit = Math.max(0, -side * dot(unit([hit[0], hit[1], 0]), light));
          this.mix(y * camera.width + x, this.scene.room.potColour, (side > 0 ? 0.3 : 0.55) + 0.6 * lit, 1);
          this.depth[y * camera.width + x] = depth;
        }
      }
    }
  }

  /** The soft, round shadow on the mat of something at `centre`. It widens and fades with height. */
  paintShadow(centre: Vector, radius: number, density: number): void {
    const { camera, rgb, depth } = this;
    const { position, right, focalPixels, width } = camera;
    const spot = plus(centre, this.light, -centre[2] / this.light[2]);
    const outer = 1.1 * radius + 0.08 * centre[2];
    const darkness = this.scene.room.shadow * density * (radius / outer);
    const corners = [-outer, outer].flatMap((x) => [-outer, outer].map((y) => plus(spot, [x, y, 0])));
    const box = this.touchAround(corners, 1);
    for (let y = box[1]; y < box[3]; y++) {
      const first = camera.ray(0.5, y + 0.5);
      for (let x = box[0]; x < box[2]; x++) {
        const at = y * width + x;
        const step = x / focalPixels;
        const far = depth[at]!;
        if (position[2] + (first[2] + right[2] * step) * far > 1e-4) continue;
        const across = position[0] + (first[0] + right[0] * step) * far - spot[0];
        const away = position[1] + (first[1] + right[1] * step) * far - spot[1];
        const inside = 1 - (across * across + away * away) / (outer * outer);
        if (inside <= 0) continue;
        const kept = 1 - darkness * Math.min(1, 1.8 * inside);
        for (let channel = 3 * at; channel < 3 * at + 3; channel++) rgb[channel] = rgb[channel]! * kept;
      }
    }
  }

  /** A rod with round ends, shaded as if lit from the front. */
  paintRod(from: Vector, to: Vector, thickness: number, colour: Colour): void {
    const { camera, depth } = this;
    const [x0, y0, far] = camera.project(from);
    const [x1, y1] = camera.project(to);
    const radius = (thickness * camera.focalPixels) / far;
    const [dx, dy] = [x1 - x0, y1 - y0];
    const perLength = 1 / (dx * dx + dy * dy);
    const outer = radius + 1;
    for (
      let band = Math.floor((Math.min(y0, y1) - outer) / TILE) * TILE;
      band < Math.max(y0, y1) + outer;
      band += TILE
    ) {
      const ends = [band - outer, band + TILE + outer].map(
        (y) => x0 + dx * Math.min(1, Math.max(0, (y - y0) / dy)),
      );
      const box = this.touch([Math.min(...ends) - outer, band, Math.max(...ends) + outer, band + TILE]);
      for (let y = box[1]; y < box[3]; y++) {
        for (let x = box[0]; x < box[2]; x++) {
          const share = Math.min(1, Math.max(0, ((x - x0) * dx + (y - y0) * dy) * perLength));
          const squared = (x - x0 - share * dx) ** 2 + (y - y0 - share * dy) ** 2;
          const at = y * camera.width + x;
          if (squared >= outer * outer || depth[at]! < far - thickness) continue;
          const cover = Math.min(1, (outer - Math.sqrt(squared)) / 2);
          this.mix(at, colour, 1 - (0.55 * squared) / (outer * outer), cover);
          if (cover > 0.5) depth[at] = far;
        }
      }
    }
  }

  /** Traces rays at a cylinder, spread over the lens's blur and each row's exposure. */
  paintWink(disc: Disc, colour: Colour, poseAt: (time: number) => Pose, exposure: Exposure): void {
    const { camera, depth } = this;
    const { focalPixels, width, height } = camera;
    const { softness } = this.scene.settings;
    const { top, perRow, shutter } = exposure;
    const [, roughRow, far] = camera.project(poseAt(top + (perRow * height) / 2).centre);
    const margin = (1.25 * disc.radius * focalPixels) / far + 2.5 * softness;
    const middle = top + perRow * roughRow;
    const span = shutter + perRow * (2 * margin + 60) + 1e-9;
    const poses = Array.from({ length: MOMENTS }, (_, at) =>
      poseAt(middle + span * ((at + 0.5) / MOMENTS - 0.5)),
    );
    const table = this.tabulate(poses);
    const box = this.touchAround(
      [0, MOMENTS / 2, MOMENTS - 1].map((at) => poses[at]!.centre),
      margin,
    );
    const [lx, ly, lz] = camera.turned(this.light);
    const radiusSquared = disc.radius ** 2;
    for (let y = box[1]; y < box[3]; y++) {
      const opens = ((top + perRow * y - shutter / 2 - middle) / span + 0.5) * MOMENTS;
      const perPair = ((shutter / span) * MOMENTS) / (SAMPLES / 2);
      for (let x = box[0]; x < box[2]; x++) {
        const at = y * width + x;
        let hits = 0;
        let brightness = 0;
        for (let sample = 0; sample < SAMPLES; sample++) {
          const moment =
            8 * Math.min(MOMENTS - 1, Math.max(0, Math.floor(opens + perPair * ((sample >> 1) + 0.5))));
          const u = (x + 0.5 + softness * LENS[2 * sample]! - width / 2) / focalPixels;
          const v = (y + 0.5 + softness * LENS[2 * sample + 1]! - height / 2) / focalPixels;
          const cx = table[moment]!;
          const cy = table[moment + 1]!;
          const cz = table[moment + 2]!;
          const nx = table[moment + 3]!;
          const ny = table[moment + 4]!;
          const nz = table[moment + 5]!;
          const axial = table[moment + 6]!;
          const slope = u * nx + v * ny + nz;
          const a = u * u + v * v + 1 - slope * slope;
          const b = u * cx + v * cy + cz - slope * axial;
          const discriminant = b * b - a * (table[moment + 7]! - radiusSquared);
          if (discriminant < 0) continue;
          const root = Math.sqrt(discriminant);
          const halfSlab = THICKNESS / 2 / Math.abs(slope);
          const atFace = axial / slope - halfSlab;
          const atRim = (b - root) / a;
          const enters = Math.max(atFace, atRim);
          if (enters > Math.min(atFace + 2 * halfSlab, (b + root) / a) || enters > depth[at]!) continue;
          const faceLit = nx * lx + ny * ly + nz * lz;
          const outward = (u * enters - cx) * lx + (v * enters - cy) * ly + (enters - cz) * lz;
          const lit =
            atFace > atRim
              ? -Math.sign(slope) * faceLit
              : (outward - (slope * enters - axial) * faceLit) / disc.radius;
          hits++;
          brightness += 0.5 + 0.6 * Math.max(0, lit);
        }
        if (hits > 0) this.mix(at, colour, brightness / hits, hits / SAMPLES);
        if (hits > SAMPLES / 2) depth[at] = Math.min(depth[at]!, far + disc.radius);
      }
    }
  }

  /** For each pose, on the camera's axes: the centre, the normal, and the eye's distance along and (squared) from the axis. */
  private tabulate(poses: readonly Pose[]): Float64Array {
    const table = new Float64Array(8 * poses.length);
    for (const [index, pose] of poses.entries()) {
      const centre = this.camera.turned(plus(pose.centre, this.camera.position, -1));
      const normal = this.camera.turned(pose.normal);
      const axial = dot(centre, normal);
      table.set([...centre, ...normal, axial, dot(centre, centre) - axial ** 2], 8 * index);
    }
    return table;
  }
}
