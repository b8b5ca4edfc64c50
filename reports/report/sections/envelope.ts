import { formatChance } from "../../../calibration/envelope/chance.ts";
import type { Envelope } from "../../../calibration/envelope/envelope.ts";
import { sampleForReport, type ReportRequest } from "../../../calibration/report-shots.ts";
import { updateProfile } from "../../../calibration/profile/update.ts";
import type { Interval } from "../../../calibration/inference/problem.ts";
import { aboveFigure } from "../../figures/envelope/above.ts";
import {
  commandFor,
  describeBasis,
  describeFitShare,
  describeHand,
  describeShot,
  sourcesTable,
} from "../../figures/envelope/descriptions.ts";
import { curvesFigure } from "../../figures/envelope/curves.ts";
import { describeChanceError, describeHandSource } from "../../figures/envelope/hand-notes.ts";
import { sideFigure } from "../../figures/envelope/side.ts";
import { html, type Content } from "../../html.ts";
import { paragraphs, table, type ReportInput, type Section, type SectionContext } from "../section.ts";
import { seedOf } from "./reproduce.ts";
import { airGapOf, describeAirGap } from "../../../calibration/air-gap.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";

/** What `sampleForReport` is asked, for this report. */
export function envelopeRequestOf(
  input: Pick<ReportInput, "result" | "profile" | "crossChecks" | "seed">,
): ReportRequest {
  return { profile: updateProfile(input.profile, input.result).profile, seed: seedOf(input) };
}

export const ENVELOPE: Section = {
  id: "envelope",
  title: "Shot envelope and potting curve",
  body(context) {
    const { figure } = context;
    const { envelope, interval95, potting } = context.envelope ?? sampleForReport(envelopeRequestOf(context));
    const { profile, hand, seed } = potting.question;
    return [
      paragraphs(
        `These shots were played on the full engine with the fitted constants, from seed ${seed}. The hand strays ` +
          `${describeHand(hand)}, and the offset by its fitted scatter. ${describeHandSource(profile, hand)}`,
        describeBasis(profile, 1, ["pot"]).join(" "),
      ),
      envelope && oneShot(envelope, interval95, figure),
      figure(curvesFigure(potting)),
    ];
  },
};

function oneShot(envelope: Envelope, interval95: Interval | null, figure: SectionContext["figure"]): Content {
  const { question, hand: spread } = envelope;
  const { columns, rows } = sourcesTable(envelope);
  const airGap = airGapOf(constantsOf(question.profile), question.shot);
  return [
    paragraphs(
      `For ${describeShot(question.shot)}, the chance of the pot is ${formatChance(spread.made!)}. ` +
        `The share that go in and bounce out is ${formatChance(spread.bouncedOut!)}. ${describeChanceError(interval95)}` +
        (airGap ? ` ${describeAirGap(airGap)} To allow for drag, fit with the air model.` : ""),
    ),
    figure(sideFigure(envelope)),
    figure(aboveFigure(envelope)),
    table("The hand’s spread, and the fit’s uncertainty", columns, rows),
    paragraphs(describeFitShare(envelope).join(" ")),
    html`<p>
      Once the fit is written to the profile, this plays the same shots: <code>${commandFor(question)}</code>
    </p>`,
  ];
}
