/** The shots behind a report: one ordinary pot, and the potting curve. They are few, so that every report has them. */
import { handOf } from "../engine/hand.ts";
import { chanceIntervalOf } from "./chance-interval.ts";
import { DEGREES } from "./display.ts";
import type { Interval } from "./inference/problem.ts";
import { constantsOf, type Profile } from "./profile/profile.ts";
import { curvesSimulation, potCurves, type Curves } from "./envelope/curves.ts";
import { envelopeSimulation, type Envelope } from "./envelope/envelope.ts";
import { aimAt } from "./envelope/shot.ts";
import { runSimulation } from "./envelope/simulation.ts";

export interface ReportRequest {
  /** The one that the fit would write. */
  readonly profile: Profile;
  readonly seed: number;
}

export interface ReportEnvelope {
  /** Null where the equipment leaves no force that plays the shot. */
  readonly envelope: Envelope | null;
  /** Of that shot's chance, allowing for the doubt in a fitted hand. */
  readonly interval95: Interval | null;
  readonly potting: Curves;
}

const STYLE = { size: "large", tilt: 1, angle: 65 * DEGREES.size } as const;
const TARGET = { kind: "pot", distance: 0.15 } as const;
const ENVELOPE_SAMPLES = 200;
const SAMPLES_A_POINT = 50;

export function sampleForReport({ profile, seed }: ReportRequest): ReportEnvelope {
  const sampling = { profile, hand: handOf(constantsOf(profile)), seed };
  const { shot } = aimAt(constantsOf(profile), STYLE, TARGET);
  const all = potCurves({ ...sampling, samples: SAMPLES_A_POINT }, STYLE.size, STYLE.tilt);
  const styles = all.styles.filter((_, index) => index % 2 === 1);
  const envelope =
    shot && runSimulation(envelopeSimulation({ ...sampling, samples: ENVELOPE_SAMPLES, shot }));
  return {
    envelope,
    interval95: envelope && chanceIntervalOf(envelope.question),
    potting: runSimulation(curvesSimulation({ ...all, styles })),
  };
}
