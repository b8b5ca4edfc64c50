import { expect, test } from "vitest";
import { priorProfile } from "../profile/profile.ts";
import { newStudy } from "../study/study.ts";
import { answerFor } from "./potting.ts";

function answerTo(days, { tapped = false } = {}) {
  const sheets = Object.entries(days).map(([date, rows], at) => ({
    id: `day-${at}`,
    file: `taps-${at}.csv`,
    date,
    text: `distance_cm,attempts,successes,wink,tilt,source\n${rows.map((row, line) => `${row},large,pot,${tapped ? `${date} round ${line}` : ""}\n`).join("")}`,
  }));
  return answerFor({ study: { ...newStudy("Mat", priorProfile()), sheets }, wink: "large" });
}

test("nine tries give no chance and no advice, since those would be the stand-in hand's", () => {
  expect(answerTo({ "2026-10-01": ["20,9,4"] })).toMatchObject({ tries: 9, potting: null, shots: [] });
});

test("each day's chance follows that day's tries, in order of date, and the answer lies between them", () => {
  const { potting } = answerTo({
    "2026-10-08": ["20,100,70"],
    "2026-10-01": ["20,100,30"],
    "2026-10-09": ["20,2,1"],
  });
  const [first, second, third] = potting.days;
  expect([first.date, second.date, third.odds]).toEqual(["2026-10-01", "2026-10-08", null]);
  expect(first.odds.chance).toBeCloseTo(0.3, 1);
  expect(second.odds.chance).toBeCloseTo(0.7, 1);
  expect(potting.headline.chance).toBeCloseTo(0.5, 1);
  expect(potting.trend).toBe("better");
});

test("someone who never pots, or never misses, is told so with room for doubt", () => {
  const { potting: never } = answerTo({ "2026-10-01": ["10,10,0", "20,10,0", "30,10,0"] });
  const { potting: always } = answerTo({ "2026-10-01": ["10,10,10", "20,10,10", "30,10,10"] });
  expect(never.headline.chance).toBeLessThan(0.08);
  expect(never.next.expected[0]).toBe(0);
  expect(always.headline.chance).toBeGreaterThan(0.92);
  expect(always.headline.interval95[0]).toBeLessThan(0.97);
  expect(always.next.expected[1]).toBe(10);
});

test("a sheet that was added twice counts once, and is not a second day", () => {
  const rows = ["10,10,8", "20,10,5", "30,10,3"];
  const { tries, potting } = answerTo({ "2026-10-01": rows, "2026-10-02": rows });
  expect([tries, potting.days.length]).toEqual([30, 1]);
});

test("two days of taps that happen to agree both count", () => {
  const rows = ["10,10,8", "20,10,5", "30,10,3"];
  const { tries, potting } = answerTo({ "2026-10-01": rows, "2026-10-02": rows }, { tapped: true });
  expect([tries, potting.days.length]).toEqual([60, 2]);
});
