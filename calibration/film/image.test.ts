import { describe, expect, it } from "vitest";
import { blankImage, copyInto, storedBox } from "./image.ts";

const WHOLE = { left: 0, top: 0, width: 4, height: 2 };
const plane = (data, more = {}) => ({ data, offset: 0, stride: 4, step: 1, width: 4, height: 2, ...more });

function copied(picture, rotation = 0) {
  const [width, height] = rotation % 180 === 0 ? [4, 2] : [2, 4];
  const image = blankImage(width, height, 2);
  copyInto(
    image,
    { box: WHOLE, ...picture },
    { width: 4, height: 2, rotation },
    { left: 0, top: 0, width, height },
  );
  return image.channels.map((samples) => [...samples]);
}

describe("copying a picture", () => {
  const luma = plane(Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8));
  const chroma = Uint8Array.of(10, 20, 30, 40);
  const interleaved = [
    luma,
    ...[0, 1].map((offset) => plane(chroma, { offset, step: 2, width: 2, height: 1 })),
  ];

  it.each([
    [0, [1, 2, 3, 4, 5, 6, 7, 8], [10, 30]],
    [90, [5, 1, 6, 2, 7, 3, 8, 4], [10, 30]],
    [180, [8, 7, 6, 5, 4, 3, 2, 1], [30, 10]],
    [270, [4, 8, 3, 7, 2, 6, 1, 5], [30, 10]],
  ])("turns NV12 by %i degrees clockwise", (rotation, lumas, blues) => {
    expect(copied({ planes: interleaved }, rotation).slice(0, 2)).toEqual([lumas, blues]);
  });

  it("takes ten bits to eight, and averages full-sized chroma", () => {
    const deep = plane(Uint16Array.of(400, 400, 800, 800, 0, 0, 1000, 1000));
    expect(copied({ planes: [deep, deep, deep], bits: 10 }).slice(0, 2)).toEqual([
      [100, 100, 200, 200, 0, 0, 250, 250],
      [50, 225],
    ]);
  });

  it("gives pure red the levels of BT.709", () => {
    const planes = [255, 0, 0].map((level) => plane(new Uint8Array(8).fill(level)));
    expect(copied({ planes, rgb: true }).map(([level]) => level)).toEqual([63, 102, 240]);
  });
});

it("the upright picture's top left is the bottom left of a frame that needs a quarter turn", () => {
  const box = storedBox({ width: 100, height: 60, rotation: 90 }, { left: 0, top: 0, width: 10, height: 20 });
  expect(box).toEqual({ left: 0, top: 50, width: 20, height: 10 });
});
