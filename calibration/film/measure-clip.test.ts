import { describe, expect, it } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { trackRows } from "../track/rows.ts";
import { fitFootage, watchClip } from "./measure-clip.ts";

// A level pinhole camera, 0.4 m from the line of play and 6 cm above the mat. Flights are parabolas.
const [WIDTH, HEIGHT, FOCAL, DEPTH, LIFT] = [480, 272, 480, 0.4, 0.06];
const FPS = 120;
const GREY = [150, 128, 128];
const BLUE = [60, 180, 110];

const shot = ({ at = 0.2, speed = 1.3, elevation = 1.05, spin = 80, sense = 1, radius = 0.011 } = {}) => {
  const duration = (2 * speed * Math.sin(elevation)) / GRAVITY;
  return (time) => {
    const since = Math.min(Math.max(time - at, 0), duration);
    if (time < at - 0.2 || time > at + duration + 0.15) return null;
    return {
      x: sense * (speed * Math.cos(elevation) * since - 0.08),
      y: speed * Math.sin(elevation) * since - (GRAVITY * since ** 2) / 2,
      angle: since < duration ? sense * spin * since : 0,
      radius,
    };
  };
};

const drop = (height, restitution) => (time) => {
  const [since, impact] = [Math.max(0, time - 0.15), Math.sqrt((2 * height) / GRAVITY)];
  const after = since - impact;
  const y =
    after < 0 ? height - (GRAVITY * since ** 2) / 2 : GRAVITY * after * (restitution * impact - after / 2);
  return { x: 0.03, y: Math.max(0, y), angle: 0, radius: 0.011 };
};

const slide = (speed, friction) => (time) => {
  const since = Math.min(Math.max(0, time - 0.15), speed / (friction * GRAVITY));
  return { x: since * (speed - (friction * GRAVITY * since) / 2) - 0.06, y: 0, angle: 0, radius: 0.011 };
};

const pixelOf = ({ x, y }) => ({
  x: WIDTH / 2 + (FOCAL * x) / DEPTH,
  y: HEIGHT / 2 + (FOCAL * (LIFT - y)) / DEPTH,
});

/** Whether the ray through a point of the picture meets either face of the wink, or the plane midway. */
function meets(u, v, { x, y, angle, radius }) {
  const [rayX, rayY] = [(u - WIDTH / 2) / FOCAL, (HEIGHT / 2 - v) / FOCAL];
  const [normalX, normalY, height] = [Math.sin(angle), Math.cos(angle), y - LIFT];
  const facing = rayX * normalX + rayY * normalY;
  const [one, other] = [-0.00075, 0.00075].map((face) => (x * normalX + height * normalY + face) / facing);
  const depth = Math.min(Math.max(DEPTH, Math.min(one, other)), Math.max(one, other));
  return Math.hypot(rayX * depth - x, rayY * depth - height, depth - DEPTH) < radius;
}

function paint(winks, time, colour, back) {
  const planes = back.map((level) => new Uint8Array(WIDTH * HEIGHT).fill(level));
  for (const pose of winks.map((wink) => wink(time)).filter(Boolean)) {
    const centre = pixelOf(pose);
    for (let row = Math.max(0, Math.round(centre.y) - 16); row < centre.y + 16; row++) {
      for (let column = Math.round(centre.x) - 16; column < centre.x + 16; column++) {
        let cover = 0;
        for (let ray = 0; ray < 5; ray++)
          cover += meets(column + (ray + 0.5) / 5, row + (((2 * ray) % 5) + 0.5) / 5, pose) / 5;
        planes.forEach(
          (plane, at) => (plane[row * WIDTH + column] = back[at] + cover * (colour[at] - back[at]) + 0.5),
        );
      }
    }
  }
  return planes;
}

function clipOf(
  winks,
  { seconds = 0.65, fps = FPS, fileRate = fps, colour = BLUE, back = GREY, lost = [], turned = false } = {},
) {
  const ticks = [...Array(Math.round(seconds * fps)).keys()].filter((tick) => !lost.includes(tick));
  const [width, height] = turned ? [HEIGHT, WIDTH] : [WIDTH, HEIGHT];
  // Read with these steps, the upright picture is one that needs a quarter turn clockwise.
  const layout = turned
    ? { offset: WIDTH - 1, stride: -1, step: WIDTH }
    : { offset: 0, stride: WIDTH, step: 1 };
  return {
    name: "drawn.mp4",
    width,
    height,
    rotation: turned ? 90 : 0,
    frameRate: fileRate,
    frameCount: ticks.length,
    async *read({ spans, every }) {
      for (const [frame, tick] of ticks.entries()) {
        if (frame % every !== 0 || !spans.some(({ first, last }) => frame >= first && frame <= last))
          continue;
        const planes = paint(winks, tick / fps, colour, back).map((data) => ({
          data,
          ...layout,
          width,
          height,
        }));
        yield { frame, time: tick / fileRate, box: { left: 0, top: 0, width, height }, planes };
      }
    },
  };
}

const fit = (footage, settings = {}) =>
  fitFootage(footage, { model: "vacuum", ...settings }, PRIOR_CONSTANTS);
const measure = async (clip, settings?) => fit(await watchClip(clip), settings);
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

function expectLaunch(found, { speed = 1.3, elevation = 1.05, spin = 80 } = {}) {
  expect(found.verdict).toBe("ok");
  expect(found.speed.sd / speed).toBeLessThan(0.03);
  expect(Math.abs(found.speed.value - speed)).toBeLessThan(3 * found.speed.sd);
  expect(Math.abs(found.elevation.value - elevation)).toBeLessThan(0.02);
  expect(Math.abs(found.spin.value - spin)).toBeLessThan(1.5);
}

describe("a clip of two shots", async () => {
  const squop = { at: 0.9, speed: 1, elevation: 0.75, spin: 14 };
  const progress = [];
  const footage = await watchClip(clipOf([shot(), shot(squop)], { seconds: 1.2 }), {
    onProgress: (now) => progress.push(now),
  });
  const { shots } = fit(footage);

  it("gives each one's launch, and its style from its spin", () => {
    expect(shots.map(({ name, wink, tilt, potted }) => [name, wink, tilt, potted])).toEqual([
      ["shot 1", "large", 1, false],
      ["shot 2", "large", 0, false],
    ]);
    expectLaunch(shots[0]);
    expectLaunch(shots[1], squop);
  });

  it("puts the path and the outlines on the wink", () => {
    expect(shots[0].path.length).toBeGreaterThan(22);
    for (const { frame, x, y } of [...shots[0].path, ...shots[0].outlines]) {
      const truth = pixelOf(shot()(frame / FPS));
      expect(Math.hypot(x - truth.x, y - truth.y)).toBeLessThan(0.7);
    }
  });

  it("gives rows of one batch, with the errors that they share", () => {
    const rows = trackRows(shots);
    expect(rows.map(({ kind, doubts }) => [kind, doubts])).toEqual(Array(2).fill(["shot", ["guessed-tilt"]]));
    expect(rows[0].batch).toBe(rows[1].batch);
    const [one, other] = rows.map(({ measured }) => measured.speed.shared["camera-1"]);
    expect(one * other).toBeGreaterThan(0);
  });

  it("reports progress that only rises, to the end", () => {
    const shares = progress.map(({ share }) => share);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(progress.at(-1)).toEqual({ stage: "measuring", share: 1, found: 2 });
  });

  it("fits the same from stored footage, and refuses another version's", () => {
    expect(fit(JSON.parse(JSON.stringify(footage))).shots).toEqual(shots);
    expect(() => fit({ ...footage, version: 2 })).toThrow(/Drop the clip again/);
  });

  it("takes one tilt a shot, and refuses another count", () => {
    expect(fit(footage, { tilt: [0.5, 1] }).shots.map(({ tilt, doubts }) => [tilt, doubts])).toEqual([
      [0.5, []],
      [1, []],
    ]);
    expect(() => fit(footage, { tilt: [0, 1, 1] })).toThrow(/2 shots, and 3 tilts/);
  });

  it("gives no row for a shot that is left out, and still draws it", () => {
    const changed = fit(footage, { shots: { [shots[0].id]: { dropped: true } } }).shots;
    expect(trackRows(changed).map(({ id }) => id)).toEqual(["drawn shot 2"]);
    expect(changed[0].outlines.length).toBe(shots[0].outlines.length);
  });

  it("uses a corrected centre, and leaves out a frame", () => {
    const [moved, gone] = [shots[0].path[8], shots[0].path[12]];
    const centre = { x: moved.x + 1, y: moved.y };
    const corrections = [
      { frame: moved.frame, centre },
      { frame: gone.frame, centre: null },
    ];
    const [changed] = fit(footage, { shots: { [shots[0].id]: { corrections } } }).shots;
    expect(changed.path).toContainEqual({ frame: moved.frame, ...centre });
    expect(changed.path.map(({ frame }) => frame)).not.toContain(gone.frame);
    expectLaunch(changed);
  });

  it("doubts a wink of the wrong size, and rejects a wrong frame rate", () => {
    const [small] = fit(footage, { wink: "small", fps: FPS }).shots;
    expect([small.verdict, small.doubts.includes("wink-size")]).toEqual(["suspect", true]);
    expect(small.warnings[0].cures[0].settings).toEqual({ wink: "large" });
    const [hasty] = fit(footage, { fps: 2 * FPS }).shots;
    expect([hasty.verdict, hasty.speed, codesOf(hasty)]).toEqual(["rejected", null, ["frame-rate"]]);
  });
});

describe("a shot", () => {
  it("from right to left with backspin, by a small wink, has its sense and size", async () => {
    const { shots } = await measure(clipOf([shot({ sense: -1, spin: -90, radius: 0.008 })]));
    expect(shots.map(({ wink }) => wink)).toEqual(["small"]);
    expectLaunch(shots[0], { spin: -90 });
  });

  it("is found by colour alone, in a picture that is stored on its side", async () => {
    const { shots, width } = await measure(clipOf([shot()], { colour: [150, 90, 175], turned: true }));
    expect([shots.length, width]).toEqual([1, WIDTH]);
    expectLaunch(shots[0]);
  });

  it("in slow motion that plays at 30 fps gets its true rate, and says so", async () => {
    const analysis = await measure(clipOf([shot()], { fileRate: 30 }));
    expect([analysis.fps, codesOf(analysis)]).toEqual([FPS, ["slow-motion"]]);
    expectLaunch(analysis.shots[0]);
  });

  it("keeps its time where the phone lost frames", async () => {
    expectLaunch((await measure(clipOf([shot()], { lost: [44] }))).shots[0]);
  });

  it("with too few frames for its spin lists the candidates, and takes a count of half turns", async () => {
    // Released on a frame and without blur, 110 rad/s and 110 − 60π look exactly alike.
    const footage = await watchClip(clipOf([shot({ spin: 110 })], { fps: 60 }));
    const [found] = fit(footage).shots;
    expect([found.spin, codesOf(found)]).toEqual([null, ["spin-alias"]]);
    const forward = found.spinCandidates.find(({ sense }) => sense === "forward");
    expect(forward.spin).toBeCloseTo(110, -0.5);
    expectLaunch(fit(footage, { shots: { [found.id]: { halfTurns: forward.halfTurns } } }).shots[0], {
      spin: 110,
    });
  });

  it("whose start is never seen gives no usable row", async () => {
    const { shots } = await measure(clipOf([(time) => (time < 0.23 ? null : shot()(time))]));
    expect(shots.map(codesOf)).toEqual([["release-unseen"]]);
    expect(trackRows(shots)[0].exclude).toMatch(/not seen at rest/);
  });
});

describe("the rest of a clip", () => {
  it("gives a flat drop's restitution", async () => {
    const { shots } = await measure(clipOf([drop(0.14, 0.4)]));
    expect(shots[0].bounces[0].restitution.value).toBeCloseTo(0.4, 1.7);
    expect(trackRows(shots).map(({ kind }) => kind)).toEqual(["drop"]);
  });

  it("gives a slide's friction, once the wink's size is known", async () => {
    const footage = await watchClip(clipOf([slide(0.9, 0.35)]));
    expect(codesOf(fit(footage).shots[0])).toEqual(["unchecked-scale"]);
    const { shots } = fit(footage, { wink: "large" });
    expect(shots[0].slides[0].friction.value).toBeCloseTo(0.35, 1.4);
    expect(trackRows(shots).map(({ kind, exclude }) => [kind, exclude])).toEqual([["slide", undefined]]);
  });

  it("ignores a wink that is eased into place", async () => {
    const eased = (time) => ({
      x: -0.06 * Math.cos(Math.PI * Math.min(1, time / 0.4)),
      y: 0,
      angle: 0,
      radius: 0.011,
    });
    const analysis = await measure(clipOf([eased]), { wink: "large" });
    expect([analysis.shots, codesOf(analysis)]).toEqual([[], ["no-flight"]]);
  });
});

describe("watching", () => {
  it("says when the picture is too dark", async () => {
    const analysis = await measure(clipOf([shot()], { back: [22, 128, 128], colour: [18, 130, 127] }));
    expect([analysis.shots, codesOf(analysis)]).toEqual([[], ["too-dark"]]);
  });

  it("stops when it is cancelled", async () => {
    const controller = new AbortController();
    const watching = watchClip(clipOf([shot()]), {
      signal: controller.signal,
      onProgress: () => controller.abort(),
    });
    await expect(watching).rejects.toMatchObject({ name: "AbortError" });
  });

  it.each([{ width: 7680, height: 4320 }, { frameCount: 1e6 }])(
    "refuses %o before it reads a frame",
    async (size) => {
      await expect(watchClip({ ...clipOf([]), ...size, read: null })).rejects.toThrow(InputError);
    },
  );
});
