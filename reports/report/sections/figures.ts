/** The sections that are mostly figures. Each is left out unless there are rows behind it. */
import type { FitResult } from "../../../calibration/fit/result.ts";
import { covarianceAmong } from "../../../calibration/profile/profile.ts";
import type { Quantity } from "../../../calibration/sheet/row.ts";
import { attitudeMapFigure, type MapView } from "../../figures/attitude/map.ts";
import { correlationsFigure } from "../../figures/correlations.ts";
import { dropFigure, pressFigure, slideFigure, slipFigure } from "../../figures/felt.ts";
import { flightsFigure } from "../../figures/flights.ts";
import { rotationLawFigure } from "../../figures/rotation-law.ts";
import { shotPoints, shotsOf } from "../../figures/shot-points.ts";
import { constantsByRelevance } from "../../verdict.ts";
import { paragraphs, type Section } from "../section.ts";

const showsRotation = ({ engine, rows }: FitResult): boolean => shotPoints(engine, rows).length > 0;

export const ROTATION: Section = {
  id: "rotation",
  title: "The rotation law",
  body({ result, figure }) {
    if (!showsRotation(result)) return null;
    return [
      paragraphs(
        "The felt throws the wink with one impulse, a little off its centre. That offset fixes how far the wink turns for " +
          "each millimetre it travels, however hard it is pressed, so shots of one style should fall on one line through the origin.",
      ),
      figure(rotationLawFigure(result)),
    ];
  },
};

export const FLIGHTS: Section = {
  id: "flights",
  title: "The flights",
  body({ result, figure }) {
    if (result.rows.every(({ launch }) => launch === null)) return null;
    return [
      paragraphs(
        "The fit finds each shot’s launch from all of its readings, and the engine flies it. The Calibrate notebook draws every one.",
      ),
      figure(flightsFigure(result)),
    ];
  },
};

export const FELT: Section = {
  id: "felt",
  title: "The felt",
  body({ result, pairs }) {
    const isMeasured = (quantity: Quantity): boolean =>
      result.rows.some(({ row, use }) => use !== "excluded" && row.measured[quantity] !== undefined);
    const figures = [
      isMeasured("depth") ? pressFigure(result) : null,
      isMeasured("reboundHeight") ? dropFigure(result) : null,
      isMeasured("slideDistance") ? slideFigure(result) : null,
      slipFigure(result),
    ].filter((figure) => figure !== null);
    if (figures.length === 0) return null;
    return [
      paragraphs("Each trial of the felt is set against the engine’s own simulation of it."),
      pairs(figures),
    ];
  },
};

export const CORRELATIONS: Section = {
  id: "correlations",
  title: "Correlations",
  body({ result, figure }) {
    const { touched } = constantsByRelevance(result);
    const covariance = covarianceAmong(
      result.covariance,
      (name) => touched.includes(name) && result.constants[name].sd > 0,
    );
    if (covariance.names.length < 2) return null;
    return [
      paragraphs(
        "The errors of two constants go together where the same rows bear on both.",
        ...result.combinations.map(({ explanation }) => explanation),
      ),
      figure(correlationsFigure({ covariance })),
    ];
  },
};

/** At these distances, in metres, the stripes are wide enough to read. A small wink turns twice as much. */
function mapViewOf({ rows }: FitResult): MapView {
  const onlySmall = shotsOf(rows).every(({ row }) => row.wink === "small");
  return onlySmall ? { size: "small", distance: 0.05 } : { size: "large", distance: 0.1 };
}

export const ATTITUDE: Section = {
  id: "attitude",
  title: "Landing attitude",
  body({ result, figure }) {
    if (!showsRotation(result)) return null;
    return [
      paragraphs(
        "The rotation law, φ = c·x/cos α, gives the turn when the centre is back at its starting height. A leaning rim " +
          "reaches the mat before that, and it is this first touch that decides the bounce, so the map shows it.",
      ),
      figure(attitudeMapFigure(result, mapViewOf(result))),
    ];
  },
};
