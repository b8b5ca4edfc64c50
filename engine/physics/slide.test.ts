import { expect, test } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS } from "../constants.ts";
import { flatWink } from "../place.ts";
import { throwWink } from "../play.ts";
import { winkOf } from "../wink.ts";

function slide(constants, size, speed, spin, { heading = 0, raised = 0 } = {}) {
  const flat = flatWink(constants, 0, size, 0, 0);
  const wink = { ...flat, position: { ...flat.position, z: flat.position.z + raised } };
  const [cosine, sine] = [Math.cos(heading), Math.sin(heading)];
  const { scene, events } = throwWink(constants, { winks: [wink], pot: false, edges: false }, 0, {
    velocity: { x: speed * cosine, y: speed * sine, z: 0 },
    spin: { x: 0, y: 0, z: spin },
  });
  const { x, y } = scene.winks[0].position;
  return { forward: x * cosine + y * sine, sideways: y * cosine - x * sine, time: events.at(-1).time };
}

// The uniform-pressure disc of Farkas, Bartels, Unger and Wolf (2003), integrated for a large wink with μ = 0.37.
test.each([
  [0.5, 0, 34.5e-3, 0.137],
  [0.5, 0.5 / 0.011, 43.9e-3, 0.184],
  [0.5, 0.5 / 0.011 / 0.653, 55.9e-3, 0.223],
  [0.2, 0.2 / 0.011 / 0.3, 16.7e-3, 0.153],
  [0, 50, 0, 0.113],
])(
  "a wink at %f m/s and %f rad/s goes straight for %f m and stops after %f s",
  (speed, spin, distance, time) => {
    // One that is let go just above the felt must come to the same.
    for (const raised of [0, 20e-6]) {
      const slid = slide(PRIOR_CONSTANTS, "large", speed, spin, { raised });
      expect(Math.abs(slid.forward - distance)).toBeLessThan(0.02 * distance + 0.05e-3);
      expect(Math.abs(slid.time / time - 1)).toBeLessThan(0.02);
      expect(Math.abs(slid.sideways)).toBeLessThan(raised ? 1e-3 : 1e-9);
    }
  },
);

/** Sums Coulomb friction over 40 rings of the half face, in 400 small steps or so. */
function bruteForce(radius, braking, speed, spin) {
  const step = (speed + radius * spin) / braking / 400;
  let [forward, time] = [0, 0];
  while (speed + radius * spin > 3 * braking * step) {
    let [force, torque] = [0, 0];
    for (let cell = 0; cell < 800; cell++) {
      const out = (radius * (Math.floor(cell / 20) + 0.5)) / 40;
      const share = out / radius / 400;
      const sine = Math.sin((((cell % 20) + 0.5) / 20 - 0.5) * Math.PI);
      const slip = Math.sqrt(speed ** 2 + (spin * out) ** 2 - 2 * speed * spin * out * sine);
      force += (share * (speed - spin * out * sine)) / slip;
      torque += (share * out * (spin * out - speed * sine)) / slip;
    }
    forward += (speed - (braking * force * step) / 2) * step;
    speed -= braking * force * step;
    spin -= (2 * braking * torque * step) / radius ** 2;
    time += step;
  }
  return { forward, time: time + 2.5 * step };
}

test.each([
  ["small", {}, 2, 20],
  ["small", { matFriction: 0.1, feltStiffness: 10e6, smallMass: 2e-3 }, 0.3, 400],
  ["large", { matFriction: 1.2, winkThickness: 3e-3 }, 1.5, 150],
  ["large", { largeDiameter: 0.03, feltStiffness: 500e6 }, 3, 4],
])(
  "a %s wink with %o, at %f m/s and %f rad/s, slides as a sum over its face does",
  (size, changes, speed, spin) => {
    const constants = { ...PRIOR_CONSTANTS, ...changes };
    const expected = bruteForce(winkOf(constants, size).radius, constants.matFriction * GRAVITY, speed, spin);
    const slid = slide(constants, size, speed, -spin, { heading: 2 });
    expect(Math.abs(slid.forward / expected.forward - 1)).toBeLessThan(0.02);
    expect(Math.abs(slid.time / expected.time - 1)).toBeLessThan(0.02);
    expect(Math.abs(slid.sideways)).toBeLessThan(1e-6);
  },
);
