import { expect, test } from "vitest";
import { parsePracticeLink, practiceLink } from "./practice-link.ts";

test("a link is written in millimetres and degrees, and read back in SI units", () => {
  const shot = {
    target: "pot",
    distance: 0.1,
    size: "large",
    tilt: 1,
    angle: Math.PI / 3,
    force: 6.2,
  } as const;
  const link = practiceLink(shot);
  expect(link).toBe("board.html#practice?target=pot&distance=100&wink=large&tilt=1&angle=60&force=6.2");
  expect(parsePracticeLink(link.slice(link.indexOf("#")))).toEqual({
    ...shot,
    angle: expect.closeTo(shot.angle, 12),
  });
});

test("a link that names only its target gets that target's usual style, and no force", () => {
  const shot = parsePracticeLink("#practice?target=squop");
  expect(shot).toMatchObject({ tilt: 0, distance: 0.1 });
  expect(shot).not.toHaveProperty("force");
});

test("other addresses ask for no shot", () => {
  expect(["", "#practice", "#game?target=pot"].map(parsePracticeLink)).toEqual([null, null, null]);
});

test("every bad value in a link is named, with what it should be", () => {
  expect(() => parsePracticeLink("#practice?distance=far&tilt=&wink=huge")).toThrow(
    /distance is "far", and should be a number from 1 to 3000 \(mm\); wink is "huge".*tilt is ""/,
  );
});

test("a link carries a lean and backspin", () => {
  const shot = {
    target: "pot",
    distance: 0.1,
    size: "large",
    tilt: 1,
    angle: 1,
    lean: -Math.PI / 18,
    backspin: true,
  } as const;
  const link = practiceLink(shot);
  expect(link).toMatch(/&lean=-10&spin=back$/);
  expect(parsePracticeLink(link.slice(link.indexOf("#")))).toMatchObject({
    lean: expect.closeTo(shot.lean),
    backspin: true,
  });
});

test("a link carries the hand, and a squidger of any name", () => {
  const hand = { force: 0.085, angle: Math.PI / 60, aim: Math.PI / 90, lean: 0 };
  const shot = { target: "pot", distance: 0.1, size: "large", tilt: 1, angle: 1, hand } as const;
  const link = practiceLink({ ...shot, squidger: "Tom & #2 <é>" });
  expect(link).toMatch(/&hand=8.5,3,2,0$/);
  expect(parsePracticeLink(link.slice(link.indexOf("#")))).toMatchObject({
    squidger: "Tom & #2 <é>",
    hand: { force: 0.085, angle: expect.closeTo(hand.angle, 9), aim: expect.closeTo(hand.aim, 9), lean: 0 },
  });
});

test.each(["4,1", "4,1,1,1,1", "51,1,1", "4,-1,1", "4,,1", "4°,1,1"])("the hand %s is refused", (hand) => {
  expect(() => parsePracticeLink(`#practice?hand=${hand}`)).toThrow(/hand is .*three numbers or four/);
});
