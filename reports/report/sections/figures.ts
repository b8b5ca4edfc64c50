/** The sections that are mostly figures. */
import { range } from "d3";
import type { FitResult } from "../../../calibration/fit/result.ts";
import { attitudeMapFigure, type MapView } from "../../figures/attitude/map.ts";
import { correlationsFigure } from "../../figures/correlations.ts";
import { dropFigure, pressFigure, slideFigure, slipFigure } from "../../figures/felt.ts";
import { flightPageCount, flightsFigure } from "../../figures/flights.ts";
import { rotationLawFigure } from "../../figures/rotation-law.ts";
import { shotsOf } from "../../figures/shot-points.ts";
import { paragraphs, type Section } from "../section.ts";

export const ROTATION: Section = {
  id: "rotation",
  title: "The rotation law",
  body: ({ result, figure }) => [
    paragraphs(
      "The felt throws the wink with one impulse, a little off its centre. That offset fixes how far the wink turns for " +
        "each millimetre it travels, however hard it is pressed, so shots of one style should fall on one line through the origin.",
    ),
    figure(rotationLawFigure(result)),
  ],
};

/** Half a page each, so that they leave no great gap in print. */
const FLIGHTS_A_FIGURE = 6;
/** With more shots than fill these, one figure shows a sample. */
const MOST_FLIGHT_FIGURES = 10;

export const FLIGHTS: Section = {
  id: "flights",
  title: "The flights",
  body({ result, figure }) {
    if (result.rows.every(({ launch }) => launch === null))
      return paragraphs("No shot took part in the fit, so there is no flight to draw.");
    const pages = flightPageCount(result, FLIGHTS_A_FIGURE);
    return pages > MOST_FLIGHT_FIGURES
      ? figure(flightsFigure(result, undefined, FLIGHTS_A_FIGURE))
      : range(pages).map((page) => figure(flightsFigure(result, page, FLIGHTS_A_FIGURE)));
  },
};

export const FELT: Section = {
  id: "felt",
  title: "The felt",
  body({ result, pairs }) {
    const slides = result.rows.some(({ row }) => row.measured.slideDistance) ? slideFigure(result) : null;
    return pairs(
      [pressFigure(result), dropFigure(result), slides, slipFigure(result)].filter(
        (figure) => figure !== null,
      ),
    );
  },
};

export const CORRELATIONS: Section = {
  id: "correlations",
  title: "Correlations",
  body: ({ result, figure }) => [
    paragraphs(...result.combinations.map(({ explanation }) => explanation)),
    figure(correlationsFigure(result)),
  ],
};

/** At these distances, in metres, the stripes are wide enough to read. A small wink turns twice as much. */
function mapViewOf({ rows }: FitResult): MapView {
  const shots = shotsOf(rows);
  const onlySmall = shots.length > 0 && shots.every(({ row }) => row.wink === "small");
  return onlySmall ? { size: "small", distance: 0.05 } : { size: "large", distance: 0.1 };
}

export const ATTITUDE: Section = {
  id: "attitude",
  title: "Landing attitude",
  body: ({ result, figure }) => [
    paragraphs(
      "The rotation law, φ = c·x/cos α, gives the turn when the centre is back at its starting height. A leaning rim " +
        "reaches the mat before that, and it is this first touch that decides the bounce, so the map shows it.",
    ),
    figure(attitudeMapFigure(result, mapViewOf(result))),
  ],
};
