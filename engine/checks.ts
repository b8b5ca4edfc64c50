import type { Constants } from "./constants.ts";
import { checkEquipment } from "./equipment.ts";
import type { Launch } from "./laws/flight.ts";
import { InputError } from "./input-error.ts";
import { forceFor, launchSpeed } from "./laws/felt.ts";
import { FASTEST_LAUNCH } from "./laws/launch.ts";
import { MOST_LEAN, type Scene, type Stroke, type Throw } from "./scene.ts";
import { DEGREE } from "./units.ts";
import { WINK_SIZES, type Wink } from "./wink.ts";

/** Rad/s. Above what the fastest launch gives the smallest wink at the greatest offset. */
const FASTEST_SPIN = 20_000;

const rounded = (value: number): number => Number(value.toPrecision(4));

export function checkAngle(angle: number): void {
  if (angle >= 0 && angle <= Math.PI / 2) return;
  throw new InputError(`The angle is ${rounded((angle * 180) / Math.PI)}°: give one from 0° to 90°.`);
}

export function checkTilt(tilt: number): void {
  if (!(tilt >= 0 && tilt <= 1))
    throw new InputError(`The tilt is ${tilt}: give one from 0 (squop) to 1 (pot).`);
}

export function checkFinite(name: string, value: number): void {
  if (!Number.isFinite(value)) throw new InputError(`The ${name} is ${value}: give a number.`);
}

export function checkLean(lean: number): void {
  if (typeof lean === "number" && Math.abs(lean) <= MOST_LEAN) return;
  const most = rounded(MOST_LEAN / DEGREE);
  throw new InputError(
    `The lean is ${rounded(lean / DEGREE)}°: give one from -${most}° (left) to ${most}° (right).`,
  );
}

export function checkStroke(constants: Constants, wink: Wink, stroke: Stroke): void {
  const { force, dig } = stroke;
  if (!(force >= 0)) throw new InputError(`The force is ${force} N: give one of 0 or more.`);
  const speed = launchSpeed(constants, wink, force);
  if (speed > FASTEST_LAUNCH) {
    throw new InputError(
      `A force of ${rounded(force)} N would launch the wink at ${rounded(speed)} m/s, and the ` +
        `engine plays up to ${FASTEST_LAUNCH} m/s: give at most ${Math.floor(forceFor(constants, wink, FASTEST_LAUNCH))} N.`,
    );
  }
  checkTilt(stroke.tilt);
  if (!(dig >= 0 && dig <= 1)) throw new InputError(`The dig is ${dig}: give one from 0 to 1.`);
  checkFinite("offset error", stroke.offsetError ?? 0);
  checkLean(stroke.lean ?? 0);
  if (typeof (stroke.backspin ?? false) !== "boolean")
    throw new InputError(`The backspin is ${JSON.stringify(stroke.backspin)}: give true or false.`);
}

/** Programs in plain JavaScript call `throwWink`, so nothing is assumed of the shape. */
export function checkThrow(thrown: Partial<Throw> | undefined): void {
  for (const [name, unit, most] of [
    ["velocity", "m/s", FASTEST_LAUNCH],
    ["spin", "rad/s", FASTEST_SPIN],
  ] as const) {
    const vector = thrown?.[name];
    if (!vector || ![vector.x, vector.y, vector.z].every(Number.isFinite))
      throw new InputError(`The ${name} is not three numbers: give { x, y, z } in ${unit}.`);
    const size = Math.hypot(vector.x, vector.y, vector.z);
    if (size > most)
      throw new InputError(`The ${name} is ${rounded(size)} ${unit}: give one of at most ${most} ${unit}.`);
  }
}

export function checkLaunch({ speed, elevation, spin }: Launch, aim: number): void {
  if (!(speed >= 0 && speed <= FASTEST_LAUNCH)) {
    throw new InputError(`The speed is ${rounded(speed)} m/s: give one from 0 to ${FASTEST_LAUNCH} m/s.`);
  }
  if (!(Math.abs(spin) <= FASTEST_SPIN)) {
    throw new InputError(`The spin is ${rounded(spin)} rad/s: give one of at most ${FASTEST_SPIN} rad/s.`);
  }
  checkAngle(elevation);
  checkFinite("aim", aim);
}

export function checkScene(constants: Constants, scene: Scene): void {
  checkEquipment(constants);
  const ids = new Set<number>();
  for (const { id, size, position, orientation } of scene.winks) {
    const { x, y, z, w } = orientation;
    if (ids.has(id)) throw new InputError(`Two winks have the id ${id}: give each its own.`);
    if (!WINK_SIZES.includes(size))
      throw new InputError(`Wink ${id} has the size "${size}": give large or small.`);
    if (
      !Number.isFinite(position.x + position.y + position.z) ||
      !(Math.abs(x * x + y * y + z * z + w * w - 1) < 1e-3)
    ) {
      throw new InputError(`Wink ${id} has no proper pose: give a finite position and a unit quaternion.`);
    }
    ids.add(id);
  }
}

/** The place of a wink in a scene. */
export function indexOfWink(scene: Scene, id: number): number {
  const index = scene.winks.findIndex((wink) => wink.id === id);
  if (index < 0) throw new InputError(`There is no wink ${id} on the mat: choose one that is.`);
  return index;
}
