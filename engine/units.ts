/** Everyday units, in SI: `45 * DEGREE` is in radians, and `range / MILLIMETRE` is in millimetres. */

export const DEGREE = Math.PI / 180;
export const MILLIMETRE = 1e-3;
export const INCH = 0.0254;
export const FOOT = 12 * INCH;
