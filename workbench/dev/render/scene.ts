/** Draws a phone, a room and a player's trials from a seed. */
import { seededRandom } from "../../../engine/random.ts";
import { between, plus, type Point, type Sensor, type Stand, type Vector } from "./camera.ts";
import {
  DISCS,
  ease,
  gyrationSquared,
  lyingAt,
  POT,
  reach,
  slid,
  THICKNESS,
  thrown,
  type Disc,
  type Motion,
  type Pose,
  type Surroundings,
  type Throw,
} from "./motion.ts";

/** `potted` is a pot shot that goes in. `placed` is a wink pushed a long way by a finger, and never played. */
export type TrialKind = "pot" | "squop" | "potted" | "drop" | "slide" | "placed";

/** Red, green and blue reflectance. */
export type Colour = Vector;

/** Everything that a seed decides and a case may fix instead. Lengths are in metres, times in seconds, angles in degrees. */
export interface Settings extends Sensor {
  readonly trials: readonly TrialKind[];
  readonly wink: keyof typeof DISCS;
  readonly direction: 1 | -1;
  readonly spinSense: 1 | -1;
  readonly potOffset: number;
  readonly squopOffset: number;
  readonly fps: number;
  readonly shutter: number;
  /** From the sensor's first row to its last. */
  readonly readout: number;
  /** The width of the upright picture, at the shots. */
  readonly view: number;
  /** How far to the right of the shots the phone points. */
  readonly aside: number;
  readonly lift: number;
  readonly yaw: number;
  readonly roll: number;
  /** The standard deviation of the lens's blur on a wink, in pixels. */
  readonly softness: number;
  readonly exposure: number;
  /** The standard deviation of luma, in levels of 255. */
  readonly noise: number;
  /** The share of luma that the mains takes away at its dimmest. */
  readonly flicker: number;
  readonly clutter: number;
  /** The amplitude of the phone's shaking, in pixels. */
  readonly tremble: number;
  /** The phone is knocked before each of these trials, which count from 0. */
  readonly nudges: readonly number[];
  /** The file claims this rate, as slow motion that was shared does. */
  readonly savedFps: number | null;
  /** The first and last trials run at full speed, with frames left out to suit `savedFps`. */
  readonly fastEnds: boolean;
  /** Idle time before each trial. */
  readonly pause: number;
  readonly crf: number;
}

export type Recipe = { readonly seed: number } & Partial<Settings>;

export interface Trial {
  readonly kind: TrialKind;
  readonly colour: Colour;
  readonly start: Throw;
  readonly offset: number;
  readonly motion: Motion;
  /** Where the wink waits, and when the hand starts to bring it from there. */
  readonly stock: Vector;
  readonly fetched: number;
  readonly placed: number;
  readonly release: number;
}

export interface Room {
  readonly mat: Colour;
  readonly wall: Colour;
  readonly potColour: Colour;
  readonly skin: Colour;
  readonly sleeve: Colour;
  readonly wallDistance: number;
  /** Towards the lamp. */
  readonly light: Vector;
  readonly shadow: number;
  readonly mains: number;
  readonly posters: readonly { corner: Point; size: Point; colour: Colour; stripes: number }[];
  readonly spares: readonly { centre: Vector; disc: Disc; colour: Colour }[];
}

export interface Scene {
  readonly seed: number;
  readonly settings: Settings;
  readonly disc: Disc;
  readonly world: Surroundings;
  readonly room: Room;
  readonly trials: readonly Trial[];
  /** Each holds from its time until the next one's. */
  readonly stands: readonly (Stand & { readonly from: number })[];
  /** Where the squidger's tip is at each time. */
  readonly handPath: readonly (readonly [time: number, tip: Vector])[];
  readonly duration: number;
}

const DEGREE = Math.PI / 180;
const WINK_COLOURS: readonly Colour[] = [
  [0.62, 0.03, 0.03],
  [0.02, 0.08, 0.5],
  [0.02, 0.3, 0.07],
  [0.85, 0.65, 0.03],
];
const MAT_COLOURS: readonly Colour[] = [
  [0.62, 0.6, 0.5],
  [0.7, 0.7, 0.68],
  [0.3, 0.31, 0.33],
  [0.45, 0.38, 0.28],
  [0.05, 0.16, 0.09],
  [0.09, 0.09, 0.11],
];

class Dice {
  private readonly random;

  constructor(seed: number, stream: string) {
    this.random = seededRandom("rendered clip", seed, stream);
  }

  range(low: number, high: number): number {
    return low + (high - low) * this.random.uniform();
  }

  within(limit: number): number {
    return this.range(-limit, limit);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.range(0, items.length))] as Item;
  }

  colour(low: number, high: number): Colour {
    return [this.range(low, high) ** 2, this.range(low, high) ** 2, this.range(low, high) ** 2];
  }

  tinted([red, green, blue]: Colour, by: number): Colour {
    return [red * (1 + this.within(by)), green * (1 + this.within(by)), blue * (1 + this.within(by))];
  }
}

function drawSettings({ seed, ...fixed }: Recipe): Settings {
  const dice = new Dice(seed, "settings");
  const either = <Key extends keyof Settings>(key: Key, drawn: Settings[Key]): Settings[Key] =>
    (fixed as Partial<Settings>)[key] ?? drawn;
  const fps = either("fps", dice.pick([240, 240, 240, 240, 240, 120, 120, 120, 60]));
  const portrait = either("portrait", dice.range(0, 1) < 0.2);
  const width = either("width", dice.pick(fps < 240 ? [1280, 1280, 1920] : [960, 1280, 1280]));
  const pot = dice.pick<TrialKind>(["pot", "pot", "potted"]);
  return {
    trials: [pot, "squop", pot, dice.pick([pot, "squop"]), dice.pick([pot, "squop"])],
    wink: dice.pick(["large", "large", "small"]),
    direction: dice.pick([1, -1]),
    spinSense: dice.pick([1, -1]),
    potOffset: dice.range(1.4e-3, 2.5e-3),
    squopOffset: dice.range(0.2e-3, 0.55e-3),
    fps,
    portrait,
    width,
    height: (width * 9) / 16,
    focal: dice.range(24, 38),
    shutter: Math.min(0.9 / fps, 0.0005 * 8 ** dice.range(0, 1)),
    readout: dice.range(0.4, 0.95) * Math.min(1 / fps, 0.01),
    view: portrait ? dice.range(0.33, 0.4) : dice.range(0.44, 0.68),
    aside: dice.within(0.015),
    lift: dice.range(0.04, 0.17),
    yaw: dice.within(18),
    roll: dice.within(4),
    softness: dice.range(0.4, 0.9),
    exposure: dice.range(0.5, 1.15),
    noise: dice.range(0.8, 3),
    flicker: dice.pick([0, 0.02, 0.04, 0.08]),
    clutter: dice.pick([0, 10, 30, 60]),
    tremble: dice.pick([0, 0, 0, 0.7]),
    nudges: dice.pick([[], [], [], [2]]),
    savedFps: dice.range(0, 1) < 0.2 && fps > 60 ? 30 : null,
    fastEnds: false,
    pause: 0,
    crf: Math.round(dice.range(21, 27)),
    ...fixed,
  };
}

function drawRoom(dice: Dice, settings: Settings): Room {
  const grey = dice.range(0.2, 0.7);
  const tan = dice.range(0.25, 1);
  return {
    mat: dice.tinted(dice.pick(MAT_COLOURS), 0.1),
    wall: dice.tinted([grey, grey, grey], 0.2),
    potColour: dice.tinted(dice.pick(WINK_COLOURS), 0.2),
    skin: [0.7 * tan, 0.4 * tan ** 1.2, 0.28 * tan ** 1.3],
    sleeve: dice.colour(0.1, 0.7),
    wallDistance: dice.range(0.3, 0.8),
    light: [dice.within(0.7), dice.range(-0.8, 0.2), 1],
    shadow: dice.range(0.15, 0.55),
    mains: dice.pick([50, 60]),
    posters: Array.from({ length: settings.clutter }, () => ({
      corner: [dice.within(0.9), dice.range(-0.05, 0.4)],
      size: [dice.range(0.015, 0.16), dice.range(0.03, 0.2)],
      colour: dice.colour(0.15, 0.9),
      stripes: dice.pick([0, 0, 0, dice.range(200, 600)]),
    })),
    spares: Array.from({ length: dice.pick([2, 4, 7]) }, () => ({
      centre: [
        dice.within(0.25),
        dice.pick([dice.range(0.04, 0.2), dice.range(-0.09, -0.04)]),
        THICKNESS / 2,
      ],
      disc: dice.pick([DISCS.large, DISCS.small]),
      colour: dice.pick(WINK_COLOURS),
    })),
  };
}

/** The throw that a kind of trial calls for, and the offset of the impulse that gives its spin. */
function drawThrow(dice: Dice, kind: TrialKind, settings: Settings, world: Surroundings): [Throw, number] {
  const disc = DISCS[settings.wink];
  const from: Vector = [dice.within(0.012) - 0.1 * settings.direction, dice.within(0.012), THICKNESS / 2];
  const ahead = (settings.direction > 0 ? 0 : Math.PI) + dice.within(4 * DEGREE);
  const still = { from, heading: ahead, speed: 0, elevation: 0, spin: 0 };
  if (kind === "placed") return [{ ...still, from: [0.08 * settings.direction, from[1], from[2]] }, 0];
  if (kind === "drop") return [{ ...still, from: [dice.within(0.06), from[1], dice.range(0.08, 0.12)] }, 0];
  if (kind === "slide") return [{ ...still, speed: dice.range(0.8, 1.15) }, 0];
  const isSquop = kind === "squop";
  const offset = (isSquop ? settings.squopOffset : settings.potOffset) * (1 + dice.within(0.12));
  const elevation = DEGREE * (isSquop ? dice.range(32, 46) : dice.range(55, 69));
  const [x, y] = plus(world.pot, from, -1);
  const heading = kind === "potted" ? Math.atan2(y, x) : ahead;
  const at = (speed: number): Throw => {
    return {
      from,
      heading,
      speed,
      elevation,
      spin: (settings.spinSense * speed * offset) / gyrationSquared(disc),
    };
  };
  if (kind !== "potted") return [at(isSquop ? dice.range(0.88, 1.2) : dice.range(1.2, 1.55)), offset];
  let [slow, fast] = [1, 3];
  while (fast - slow > 0.005) {
    const middle = (slow + fast) / 2;
    if (reach(disc, world, at(middle), POT.height) < Math.hypot(x, y)) slow = middle;
    else fast = middle;
  }
  return [at(fast), offset];
}

function drawStands(dice: Dice, settings: Settings, trials: readonly Trial[]): Scene["stands"] {
  const { lift, portrait, width, height } = settings;
  const distance = (settings.view * settings.focal * (portrait ? width / height : 1)) / 36;
  const yaw = settings.yaw * DEGREE;
  const position: Vector = [settings.aside - distance * Math.sin(yaw), -distance * Math.cos(yaw), lift];
  const pitch = Math.atan2(lift - dice.range(0.03, 0.06), distance);
  let stand = { from: -Infinity, position, yaw, pitch, roll: settings.roll * DEGREE };
  const stands = [stand];
  for (const trial of trials.filter((_, index) => settings.nudges.includes(index))) {
    stand = {
      from: trial.fetched + 0.1,
      position: plus(stand.position, [dice.within(0.004), dice.within(0.008), 0]),
      yaw: stand.yaw + dice.pick([1, -1]) * dice.range(0.3, 1) * DEGREE,
      pitch: stand.pitch + dice.within(0.6 * DEGREE),
      roll: stand.roll + dice.within(0.6 * DEGREE),
    };
    stands.push(stand);
  }
  return stands;
}

export function drawScene(recipe: Recipe): Scene {
  const { seed } = recipe;
  const settings = drawSettings(recipe);
  const { direction } = settings;
  const disc = DISCS[settings.wink];
  const room = drawRoom(new Dice(seed, "room"), settings);
  const dice = new Dice(seed, "play");
  const world: Surroundings = {
    faceDrag: dice.range(0.9, 1.2),
    edgeDrag: dice.range(0.08, 0.25),
    restitution: dice.range(0.25, 0.45),
    friction: dice.range(0.3, 0.55),
    pot: [
      direction * dice.range(0.05, 0.09),
      settings.trials.includes("potted") ? 0 : dice.range(0.07, 0.15),
      0,
    ],
  };
  // Nobody could follow a green wink on a green mat.
  const colours = WINK_COLOURS.filter((colour) => Math.hypot(...plus(colour, room.mat, -1)) > 0.25);
  const handPath: [number, Vector][] = [[0, [-0.2 * direction, 0.03, 0.04]]];
  let time = 0.12;
  const trials = settings.trials.map((kind, index): Trial => {
    const [start, offset] = drawThrow(dice, kind, settings, world);
    const motion = kind === "slide" || kind === "placed" ? slid(world, start) : thrown(disc, world, start);
    const stock: Vector = [-direction * (0.135 + 0.025 * (index % 2)), 0.03 + 0.013 * index, THICKNESS / 2];
    const fetched = time + settings.pause;
    const placed = fetched + (kind === "placed" || kind === "drop" ? 0.45 : 0.2);
    const release = placed + dice.range(0.12, 0.16);
    const behind = (by: number, up: number): Vector => plus(start.from, [-direction * by, 0, up]);
    handPath.push([fetched, stock], [placed, start.from]);
    // The squidger is drawn back across the wink and off its edge.
    if (kind === "drop" || kind === "placed") handPath.push([release, start.from]);
    else handPath.push([release, behind(disc.radius, 0)], [release + 0.04, behind(disc.radius + 0.004, 0)]);
    handPath.push([release + 0.22, behind(dice.range(0.025, 0.05), dice.range(0.005, 0.03))]);
    time = release + Math.max(0.35, motion.duration) + 0.02;
    const colour = dice.tinted(dice.pick(colours), 0.2);
    return { kind, colour, start, offset, motion, stock, fetched, placed, release };
  });
  const stands = drawStands(new Dice(seed, "phone"), settings, trials);
  return { seed, settings, disc, world, room, trials, stands, handPath, duration: time + 0.05 };
}

export function winkPose(trial: Trial, time: number): Pose {
  if (time >= trial.release) return trial.motion.poseAt(time - trial.release);
  const share = ease((time - trial.fetched) / (trial.placed - trial.fetched));
  return lyingAt(between(trial.stock, trial.start.from, share));
}

export function squidgerTip({ handPath }: Scene, time: number): Vector {
  const last = handPath.findLastIndex(([at]) => at <= time);
  const [since, from] = handPath[last] ?? [0, [0, 0, 0]];
  const [until, to] = handPath[last + 1] ?? [Infinity, from];
  return between(from, to, ease((time - since) / (until - since)));
}
