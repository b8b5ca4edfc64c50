/** The player's hand, and how the study's earlier predictions fared. */
import { MILLIMETRES, formatValue } from "../../../calibration/display.ts";
import { describeChance, type FittedHand } from "../../../calibration/hand/summary.ts";
import { presentChecks } from "../../../calibration/study/study.ts";
import { handOf } from "../../../engine/hand.ts";
import { countOf } from "../../../engine/words.ts";
import { predictionsFigure } from "../../figures/diagnostics/predictions.ts";
import { describeHand } from "../../figures/envelope/descriptions.ts";
import { styleOfTally, talliesFigure } from "../../figures/tallies.ts";
import { paragraphs, table, type Section } from "../section.ts";

const MOST_TALLIES = 30;

function steadinessText({ steadiness }: FittedHand): string | null {
  if (steadiness === null) return null;
  const [value, low, high] = [steadiness.value, ...steadiness.interval95].map((each) => each.toPrecision(2));
  return (
    "Tallies fix only a hand’s overall steadiness, and not how its slips divide among force, angle and aim. " +
    `This hand’s are ${value} times the size of the prior’s (${low} to ${high}), where less is steadier.`
  );
}

export const HAND: Section = {
  id: "hand",
  title: "The hand",
  body({ result: { hand, engine }, figure }) {
    if (!hand) return null;
    const { tallies, message } = hand;
    const drawn = talliesFigure(hand);
    const rows = tallies
      .slice(0, MOST_TALLIES)
      .map((tally) => [
        styleOfTally(tally),
        formatValue(tally.distance, null, MILLIMETRES),
        `${tally.successes} of ${tally.attempts}`,
        describeChance(tally),
      ]);
    const caption =
      rows.length < tallies.length ? `The first ${rows.length} of ${tallies.length} tallies` : "The tallies";
    return [
      paragraphs(
        `${message ?? ""} The hand that fits best strays ${describeHand({ ...handOf(engine), lean: 0 })}; ` +
          "the table of constants says how sure each is.",
        steadinessText(hand),
      ),
      drawn && [
        figure(drawn),
        table(caption, ["Shot", "Distance", "Made", "Fitted chance (95% interval)"], rows),
      ],
    ];
  },
};

export const PREDICTIONS: Section = {
  id: "predictions",
  title: "Predictions, scored",
  body({ study, figure }) {
    const checks = study ? presentChecks(study).filter(({ count }) => count > 0) : [];
    const latest = checks.at(-1);
    if (latest === undefined) return null;
    return [
      paragraphs(
        `New rows were scored against the profile before they were fitted, on ${countOf(checks.length, "occasion")}. ` +
          `${checks.length > 1 ? "The latest" : "The result"}: ${latest.headline}`,
      ),
      latest.predictions.length > 0 ? figure(predictionsFigure(latest)) : null,
    ];
  },
};
