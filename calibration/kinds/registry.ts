import { DROP } from "./drop.ts";
import { PRESS } from "./press.ts";
import { SHOT } from "./shot.ts";
import { SLIDE } from "./slide.ts";
import { STOP } from "./stop.ts";
import { TALLY } from "./tally.ts";

/** Every kind of measurement, by the name that sheets give it. A new one goes last, so that seeds keep their sheets. */
export const KINDS = { shot: SHOT, drop: DROP, press: PRESS, slide: SLIDE, tally: TALLY, stop: STOP };
