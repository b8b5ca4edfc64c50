/**
 * A hand that may not be the profile's. A command or a link spells it "4,1.5,1.5,2": per cent of force, and then
 * degrees of angle, aim and lean.
 */
import { HAND_NAMES } from "../../engine/constants.ts";
import { handOf, type Hand } from "../../engine/hand.ts";
import { DEGREE } from "../../engine/units.ts";
import { constantsOf, type Profile } from "../profile/profile.ts";

/** Past these a stroke is no longer a stray from what was meant. */
const WILDEST = { percent: 50, degrees: 45 } as const;

export const HAND_FORMAT =
  `three numbers or four, such as 4,1.5,1.5,2: the force's scatter from 0 to ${WILDEST.percent} per cent, ` +
  `then the angle's, the aim's and any sideways lean's from 0 to ${WILDEST.degrees} degrees`;

export function handText({ force, angle, aim, lean = 0 }: Hand, figures: number): string {
  return [100 * force, angle / DEGREE, aim / DEGREE, lean / DEGREE]
    .map((value) => Number(value.toPrecision(figures)))
    .join();
}

const PART = /^\s*\+?((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*([%°]?)\s*$/i;

/** Null unless the text is in `HAND_FORMAT`. */
export function handFromText(text: string): Hand | null {
  const values = text.split(",").map((part, index) => {
    const [sign, most] = index === 0 ? ["%", WILDEST.percent] : ["°", WILDEST.degrees];
    const [, digits, unit] = PART.exec(part) ?? [];
    return (unit === "" || unit === sign) && Number(digits) <= most ? Number(digits) : NaN;
  });
  if (values.length < 3 || values.length > 4 || values.some(Number.isNaN)) return null;
  const [force, angle, aim, lean] = values as [number, number, number, number?];
  return {
    force: force / 100,
    angle: angle * DEGREE,
    aim: aim * DEGREE,
    ...(lean !== undefined && { lean: lean * DEGREE }),
  };
}

/** `guessed` is the profile's hand while no row has informed it, and `given` is any hand but the profile's. */
export type HandOrigin = "fitted" | "guessed" | "given";

/** A link holds five figures. */
const ROUNDING = 1e-4;

export function handOrigin(profile: Profile, hand: Hand): HandOrigin {
  const own = handOf(constantsOf(profile));
  const isOwn = (["force", "angle", "aim", "lean"] as const).every(
    (part) => Math.abs((hand[part] ?? 0) - own[part]) <= ROUNDING * own[part],
  );
  if (!isOwn) return "given";
  return HAND_NAMES.some((name) => profile.constants[name].sd !== null) ? "fitted" : "guessed";
}
