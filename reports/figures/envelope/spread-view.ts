import { countOf } from "../../../engine/words.ts";
import type { Envelope } from "../../../calibration/envelope/envelope.ts";
import type { Shot } from "../../../calibration/envelope/shot.ts";
import type { Spread, Distances } from "../../../calibration/envelope/spread.ts";
import type { Profile } from "../../../calibration/profile/profile.ts";
import type { Hand } from "../../../engine/hand.ts";
import type { LegendItem } from "../../drawing/legend.ts";
import { noteOf } from "../../drawing/observations.ts";
import { COLOURS, DASHES } from "../../theme.ts";
import { describePlayer, describeShot, reconstructedNote, steadyHandNote } from "./descriptions.ts";
import { handNote } from "./hand-notes.ts";
import * as Plot from "@observablehq/plot";
import { inMillimetres } from "../../drawing/marks.ts";

/** One shot, played many times by one hand. */
export interface SpreadView {
  readonly profile: Profile;
  readonly hand: Hand;
  readonly squidger?: string | null | undefined;
  readonly shot: Shot;
  readonly spread: Spread;
}

/** An envelope is drawn by its hand's spread. */
export function viewOf(shown: SpreadView | Envelope): SpreadView {
  return "question" in shown ? { ...shown.question, spread: shown.hand } : shown;
}

/** The 50% region is darker and has a full line, and the 95% one a broken line. */
export const REGION_LOOKS = {
  most: { label: "95%", colour: COLOURS.accent, fill: 0.13, dash: DASHES.dashed },
  half: { label: "50%", colour: COLOURS.accent, fill: 0.3, dash: DASHES.solid },
} as const satisfies Record<string, LegendItem>;

export const LEVELS = ["most", "half"] as const;

export function captionOf(view: SpreadView): string {
  const { shot, spread } = view;
  return `${countOf(spread.samples, "shot")} of ${describeShot(shot)}, ${describePlayer(view)}.`;
}

/** Fewer shots than this cannot place the edge of a 95% region. */
const FEWEST_FOR_REGION = 40;

export function noteFor(
  { profile, hand, shot, spread }: SpreadView,
  ...more: (string | null)[]
): string | undefined {
  const few = spread.samples < FEWEST_FOR_REGION ? "Too few shots yet to place a 95% region well." : null;
  const notes = [
    steadyHandNote(profile, hand, shot.tilt),
    ...more,
    few,
    handNote(profile, hand),
    ...reconstructedNote(profile, shot.tilt),
  ];
  return noteOf(...notes.filter((note) => note !== null));
}

interface Bar {
  readonly y: number | string;
  readonly distances: Distances;
}

/** A thin bar for 95%, a thick one for 50%, and a tick at the median, which is all that shows where nothing strays. */
export function intervalMarks(bars: readonly Bar[], colour: string): Plot.Markish {
  const rule = (interval: "interval50" | "interval95", strokeWidth: number): Plot.Markish =>
    Plot.ruleY(bars, {
      y: "y",
      x1: ({ distances }: Bar) => inMillimetres(distances[interval][0]),
      x2: ({ distances }: Bar) => inMillimetres(distances[interval][1]),
      stroke: colour,
      strokeWidth,
    });
  return [
    rule("interval95", 2),
    rule("interval50", 8),
    Plot.vector(bars, {
      x: ({ distances }: Bar) => inMillimetres(distances.median),
      y: "y",
      length: 13,
      shape: "spike",
      r: 0,
      anchor: "middle",
      stroke: COLOURS.ink,
      strokeWidth: 2,
    }),
  ];
}
