import { GRAVITY } from "../constants.ts";
import type { Body } from "./body.ts";

/** m/s at the rim, below which a wink is trembling, and the share of a tremor that is lost each second. */
const TREMOR_SPEED = 0.04;
const TREMOR_DAMPING = 40;

/** Drag at the velocity of the step's middle, found by a half step, which makes it second order. */
export function applyDrag(body: Body, drag: number, duration: number): void {
  const kept = 1 / (1 + (drag * body.speed() * duration) / 2);
  const x = body.vx * kept;
  const y = body.vy * kept;
  const z = body.vz * kept - (GRAVITY * duration) / 2;
  const loss = drag * Math.sqrt(x * x + y * y + z * z) * duration;
  body.vx -= loss * x;
  body.vy -= loss * y;
  body.vz -= loss * z;
}

/**
 * Rigid winks that rock on each other without slipping would lose nothing, and never stop. This stands for
 * the air under their faces. It is viscous, so it holds nothing up, and it fades out at a visible speed.
 */
export function dampTremor(body: Body, duration: number, alone: boolean): void {
  const speed = body.speed();
  const rocking = body.tiltRate() * body.radius;
  // A lone wink's slides and bounces are the felt's business: only its last wobble is damped.
  if (alone && rocking <= 2 * speed) return;
  const share = 1 - (speed + rocking) / TREMOR_SPEED;
  if (share > 0) body.scaleMotion(1 / (1 + share * TREMOR_DAMPING * duration));
}
