import { describe, expect, test } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { newGame } from "../../engine/game/game.ts";
import { takeShot } from "../../engine/game/shots.ts";
import { tableIn } from "../../engine/game/view.ts";
import { DEFAULT_HAND } from "../../engine/hand.ts";
import { flatWink } from "../../engine/place.ts";
import { loneShot } from "../../engine/play.ts";
import { withPieces } from "../../engine/rules/table.ts";
import { priorProfile } from "../profile/profile.ts";
import { envelopeOf } from "./ask.ts";
import { envelopeSimulation } from "./envelope.ts";
import { holds } from "./region.ts";
import { aimAt } from "./shot.ts";
import { spreadOf } from "./spread.ts";
import { runSimulation } from "./simulation.ts";
import { playBatch } from "./trial.ts";
import { DEGREE } from "../../engine/units.ts";

const STEADY = { force: 0, angle: 0, aim: 0 };
const OPEN = { size: "large", tilt: 1, angle: 45 * DEGREE, force: 6, target: null } as const;
/** v²/g, where v² = F²η/(mKA). */
const RANGE = (6 ** 2 * 0.45) / (PRIOR_CONSTANTS.largeMass * 65e6 * Math.PI * 0.011 ** 2) / GRAVITY;

const play = (shot, hand, to, stream = "test") =>
  playBatch({ constants: PRIOR_CONSTANTS, shot, hand, stream, from: 0, to });
const aimed = (kind, distance, angle, tilt = 1) =>
  aimAt(PRIOR_CONSTANTS, { size: "large", tilt, angle: angle * DEGREE }, { kind, distance });

function profileWith(change) {
  const profile = priorProfile();
  const entries = Object.entries(profile.constants).map(([name, constant]) => [
    name,
    { ...constant, ...change(name, constant) },
  ]);
  return { ...profile, constants: Object.fromEntries(entries) };
}

describe("the hand", () => {
  test("5% scatter in force alone gives 10% in range", () => {
    const { range } = spreadOf(play(OPEN, { ...STEADY, force: 0.05 }, 3000), null);
    // The sd of an sd from n shots is 1/√2n of it: 1.3% here.
    expect(Math.abs(range.sd / range.mean / 0.1 - 1)).toBeLessThan(0.04);
    expect(Math.abs(range.mean / (RANGE * (1 + 0.05 ** 2)) - 1)).toBeLessThan(0.006);
  });

  test("scatter in angle gives 2·cot 2α times as much in range, and scatter in aim moves it sideways alone", () => {
    const trials = play({ ...OPEN, angle: 30 * DEGREE }, { force: 0, angle: DEGREE, aim: 2 * DEGREE }, 1000);
    const { range, landingRegions } = spreadOf(trials, null);
    expect(range.sd / range.mean / ((2 * DEGREE) / Math.tan(60 * DEGREE))).toBeCloseTo(1, 1);
    expect(
      Math.abs(landingRegions.most.side / (range.mean * 2 * DEGREE) / Math.sqrt(-2 * Math.log(0.05)) - 1),
    ).toBeLessThan(0.1);
  });

  test.each([
    ["on an open mat", OPEN],
    ["squop-style", { ...OPEN, tilt: 0, angle: 35 * DEGREE }],
  ])("of fresh shots %s, the outer regions hold 93 to 97 in 100, and the inner ones half", (_, shot) => {
    const { landingRegions, restRegions } = spreadOf(play(shot, DEFAULT_HAND, 3000), shot.target);
    const fresh = play(shot, DEFAULT_HAND, 3000, "fresh");
    for (const [regions, place] of [
      [landingRegions, "landing"],
      [restRegions, "rest"],
    ]) {
      const share = (region) => fresh.filter((trial) => holds(region, trial[place])).length / fresh.length;
      expect(share(regions.most)).toBeGreaterThanOrEqual(0.93);
      expect(share(regions.most)).toBeLessThanOrEqual(0.97);
      expect(Math.abs(share(regions.half) - 0.5)).toBeLessThan(0.045);
    }
  });

  test("a shot is the same whichever batch it is played in", () => {
    const experiment = { constants: PRIOR_CONSTANTS, shot: OPEN, hand: DEFAULT_HAND, stream: "test" };
    expect(playBatch({ ...experiment, from: 7, to: 10 })).toEqual(play(OPEN, DEFAULT_HAND, 10).slice(7));
  });
});

describe("the fit's share", () => {
  const sureBut = (sds) => profileWith((name, { value }) => ({ sd: (sds[name] ?? 0) * value }));
  const question = {
    profile: sureBut({ energyReturn: 0.1 }),
    shot: OPEN,
    hand: { ...STEADY, force: 0.05 },
    seed: 1,
  };

  test("10% sampler in energy return and 5% scatter in force each give 10% in range, so each is half the variance", () => {
    const envelope = runSimulation(envelopeSimulation({ ...question, samples: 1000 }));
    const relative = (source) => envelope[source].range.sd / envelope[source].range.mean;
    expect(Math.abs(relative("hand") - 0.1)).toBeLessThan(0.007);
    expect(Math.abs(relative("fit") - 0.1)).toBeLessThan(0.007);
    expect(Math.abs(relative("both") - Math.hypot(0.1, 0.1))).toBeLessThan(0.01);
    expect(envelope.fitShare.range).toBeCloseTo(0.5, 1);
  });

  test("a flat slide stops in v²/2μg, so 10% sampler in friction is half the variance in where it stops", () => {
    const profile = profileWith((name, { value }) => ({
      sd: name === "matFriction" ? 0.1 * value : 0,
      ...(name.startsWith("squop") && { value: 0 }),
    }));
    const shot = { ...OPEN, tilt: 0, angle: 0 };
    const { fitShare } = runSimulation(envelopeSimulation({ ...question, profile, shot, samples: 1000 }));
    expect(fitShare.rest).toBeCloseTo(0.5, 1);
  });

  test("a player who finds the force by feel meets none of that sampler", () => {
    expect(
      runSimulation(envelopeSimulation({ ...question, samples: 20, byFeel: true })).fit.range.sd,
    ).toBeLessThan(1e-12);
  });

  test("with no scatter and no sampler, every shot is the engine's one shot", () => {
    const profile = profileWith((name) => ({ sd: 0, ...(/^(pot|squop)Scatter/.test(name) && { value: 0 }) }));
    const envelope = runSimulation(envelopeSimulation({ ...question, profile, hand: STEADY, samples: 10 }));
    const { range, rest } = loneShot(PRIOR_CONSTANTS, "large", OPEN);
    expect(envelope.hand).toMatchObject({ range: { mean: range, sd: 0 }, rest: { mean: rest, sd: 0 } });
    expect(envelope.fitShare.range).toBeNull();
  });
});

describe("the pot", () => {
  test("a predicted chance agrees with the same shot played many times on the board", () => {
    const [shots, distance] = [600, 0.2];
    const { shot } = aimAt(
      PRIOR_CONSTANTS,
      { size: "small", tilt: 1, angle: 62 * DEGREE },
      { kind: "pot", distance },
    );
    const predicted = spreadOf(play(shot, DEFAULT_HAND, shots), shot.target).made;
    const potted = Array.from({ length: shots }, (_, seed) => {
      const game = newGame({ rules: "1890", players: ["person"], seed }, PRIOR_CONSTANTS);
      const wink = tableIn(game).winks[0];
      const placed = { ...wink, ...flatWink(PRIOR_CONSTANTS, wink.id, "small", 0, distance) };
      const others = tableIn(game)
        .winks.filter(({ id }) => id !== wink.id)
        .map((other) => ({
          ...other,
          ...flatWink(PRIOR_CONSTANTS, other.id, other.size, 0.8, 0.03 * other.id),
        }));
      const laid = {
        ...game,
        state: { ...game.state, table: withPieces(tableIn(game), [placed, ...others]) },
      };
      const stroke = { ...shot, aim: -Math.PI / 2, dig: 0 };
      const after = takeShot(laid, wink.id, stroke, { constants: PRIOR_CONSTANTS, hand: DEFAULT_HAND }).game;
      return tableIn(after).winks[wink.id].status === "potted";
    }).filter(Boolean).length;
    expect(predicted.value).toBeGreaterThan(0.3);
    expect(predicted.value).toBeLessThan(0.9);
    expect(Math.abs(potted / shots - predicted.value)).toBeLessThan(3 * Math.SQRT2 * predicted.sd);
  });

  test("an angle too flat for the pot is named, and its nearest shot never rises to the rim", () => {
    const { shot, obstacle } = aimed("pot", 0.1, 15);
    expect(obstacle).toMatch(/raise the angle above 37.3°/);
    const spread = spreadOf(play(shot, DEFAULT_HAND, 20), shot.target);
    expect(spread).toMatchObject({ made: { value: 0 }, tooLow: { value: 1 }, landingRegions: null });
  });

  test.each([
    ["pot", 0.025, "31 mm"],
    ["squop", 0.02, "22 mm"],
  ])("a wink that would overlap the %s has no shot", (kind, distance, least) => {
    expect(aimed(kind, distance, 80)).toEqual({ shot: null, obstacle: expect.stringContaining(least) });
  });
});

describe("an envelope in one call", () => {
  const pot = { angle: 65 * DEGREE, target: { kind: "pot", distance: 0.15 } };
  const shaky = profileWith((name) => (name === "forceScatter" ? { value: 0.1, sd: 0.01 } : {}));

  test("is played by the profile's hand: 10% in force is 20% in range", () => {
    const { range } = envelopeOf(shaky, { angle: Math.PI / 4, force: 4, tilt: 0 }, { samples: 150 }).hand;
    expect(range.sd / range.mean).toBeCloseTo(0.2, 1);
  });

  test.each(["vacuum", "air"])("at a target holds the flight until forces are measured, in %s", (model) => {
    const spread = (options) => {
      const { sd, mean } = envelopeOf({ ...priorProfile(), model }, pot, { samples: 12, ...options }).fit
        .range;
      return sd / mean;
    };
    expect(spread({})).toBeLessThan(0.005);
    expect(spread({ byFeel: false })).toBeGreaterThan(0.2);
  });

  test("spins by the chosen squidger's offset: twice the offset is twice the spin", () => {
    const { potOffset } = priorProfile().constants;
    const offsets = [
      { squidger: "Blue", constants: { potOffset: { ...potOffset, value: potOffset.value / 2 } } },
    ];
    const profile = { ...profileWith((name) => (name === "potScatter" ? { value: 0 } : {})), offsets };
    const spin = (squidger) =>
      envelopeOf(profile, pot, { samples: 1, squidger }).hand.examples[0].launch.spin;
    expect(spin(null) / spin("blue")).toBeCloseTo(2, 9);
  });

  test.each([
    [{ angle: 60, force: 5 }, /radians/],
    [{ angle: 1 }, /a force or a target/],
    [{ ...pot, force: 5 }, /finds its own force/],
    [{ ...pot, angle: 0.1 }, /raise the angle/],
  ])("refuses %j", (shot, cure) => {
    expect(() => envelopeOf(priorProfile(), shot)).toThrow(cure);
  });
});
