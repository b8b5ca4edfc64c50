import { describe, expect, test } from "vitest";
import { PRIOR_CONSTANTS } from "./constants.ts";
import { flatWink } from "./place.ts";
import { loneShot, playShot } from "./play.ts";
import { solveLanding, solvePot } from "./solver.ts";

const at = (degrees, tilt = 1) => ({ size: "large", tilt, angle: (degrees * Math.PI) / 180 });

describe.each(["vacuum", "air"])("in %s", (model) => {
  const constants = { ...PRIOR_CONSTANTS, model };

  test("the solved force brings the simulated wink down on the target", () => {
    const style = at(45, 0);
    const { force, flight } = solveLanding(constants, style, 0.6, 0.03);
    const { trajectory } = loneShot(constants, "large", { ...style, force }, { record: true }).outcome;
    const { x, z } = trajectory.poseAt(0, flight.flightTime).position;
    expect(x).toBeCloseTo(0.6, 4);
    expect(z - trajectory.poseAt(0, 0).position.z).toBeCloseTo(0.03, 4);
  });

  test("the solved force drops a wink through the pot's mouth untouched", () => {
    const { force, clearance } = solvePot(constants, at(70), 0.1);
    const scene = { winks: [flatWink(constants, 0, "large", -0.1, 0)], pot: true, edges: true };
    const { events } = playShot(constants, scene, 0, { ...at(70), force, aim: 0, dig: 0 });
    expect(clearance).toBeGreaterThan(0);
    expect(events[1].kind).toBe("enter-pot");
  });

  test("where no force will do, the answer says why", () => {
    expect(solvePot(constants, at(15), 0.1).reason).toBe("too-flat");
    expect(solvePot(constants, at(30), 0.1).reason).toBe("too-flat");
    expect(solvePot(constants, at(40), 0.1).reason).toBe("hits-pot");
    expect(solvePot(constants, at(85), 0.02).reason).toBe("too-near");
    expect(solveLanding(constants, at(90), 0.1).reason).toBe("too-steep");
    expect(solveLanding(constants, at(0), 0.1).reason).toBe("too-flat");
    expect(solveLanding(constants, at(45), 200).reason).toBe("too-far");
  });
});

test("a question that makes no sense is refused", () => {
  expect(() => solveLanding(PRIOR_CONSTANTS, at(120), 0.1)).toThrow(/120°/);
  expect(() => solveLanding(PRIOR_CONSTANTS, at(45), NaN)).toThrow(/distance/);
});
